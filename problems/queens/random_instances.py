"""Random instances with a given number of constraints, for experiments on phase transitions.

The three families are those of Gent, Jefferson and Nightingale, "Complexity of n-Queens
Completion" (JAIR 59, 2017). No solution is planted, so an instance may have none.
"""

from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.queens.problem import Queens, leaps
from knightboard.problems.squares import Square
from knightboard.support.errors import InputError
from knightboard.support.values import whole

MAX_RANDOM_N = 1000

_SQUARES_TO_TRY = 500_000  # over all the draws for one instance
_LINES = [(0, 1), (1, 0), (1, 1), (1, -1)]
_LEAPS = [(1, 2), (1, -2), (2, 1), (2, -1)]


def completion(empty: Problem, random: Random, *, placed: Any) -> Queens:
    """Pieces are placed one by one, each on a random square that the others do not attack."""
    empty = _require_empty(empty)
    count = whole(placed, "placed", 0, empty.n)
    for _ in _draws(empty.n):
        chosen: list[Square] = []
        attacked: set[Square] = set()
        for square in _some_squares(empty.n, random, empty.n**2):
            if len(chosen) < count and square not in attacked:
                chosen.append(square)
                attacked.update(_attacks(empty, square))
        if len(chosen) == count:
            return replace(empty, placed=tuple(chosen))
    raise InputError(
        f"no random draw left room for {count:,} pieces at size {empty.n}; place fewer"
    )


def blocked_squares(empty: Problem, random: Random, *, blocked: Any) -> Queens:
    """Every set of this many squares is equally likely."""
    empty = _require_empty(empty)
    count = whole(blocked, "blocked", 0, empty.n**2)
    return replace(empty, blocked=tuple(_some_squares(empty.n, random, count)))


def excluded_diagonals(empty: Problem, random: Random, *, diagonals: Any, free: Any) -> Queens:
    """Random diagonals are blocked, but none that would leave a row or column under `free`."""
    empty = _require_empty(empty)
    n = empty.n
    count, least = whole(diagonals, "diagonals", 0, 4 * n - 2), whole(free, "free")
    for _ in _draws(n):
        blocked: set[Square] = set()
        in_row, in_column, excluded = [n] * n, [n] * n, 0
        for diagonal in _shuffled_diagonals(n, random):
            if excluded == count:
                break
            lost = [square for square in diagonal if square not in blocked]
            if all(min(in_row[row], in_column[column]) > least for row, column in lost):
                excluded += 1
                blocked.update(lost)
                for row, column in lost:
                    in_row[row] -= 1
                    in_column[column] -= 1
        if excluded == count:
            return replace(empty, blocked=tuple(blocked))
    raise InputError(
        f"no random draw of {count:,} diagonals at size {n} left {least:,} free squares in every "
        "row and column; exclude fewer, or lower `free`"
    )


def _require_empty(problem: Problem) -> Queens:
    if not isinstance(problem, Queens):
        raise InputError(f"this generator is for queens and amazes, not for {problem.kind}")
    if problem.placed or problem.blocked:
        raise InputError("this generator starts from an empty board; drop `placed` and `blocked`")
    whole(problem.n, "the size", 1, MAX_RANDOM_N)
    return problem


def _draws(n: int) -> range:
    return range(min(max(_SQUARES_TO_TRY // n**2, 2), 5000))


def _some_squares(n: int, random: Random, count: int) -> Iterator[Square]:
    return (divmod(at, n) for at in random.sample(range(n * n), count))


def _attacks(problem: Queens, square: Square) -> Iterator[Square]:
    n, (row, column) = problem.n, square
    steps = [(far * down, far * across) for down, across in _LINES for far in range(1, n)]
    for down, across in steps + _LEAPS * leaps(problem):
        for r, c in ((row + down, column + across), (row - down, column - across)):
            yield (
                r % n if problem.wrap in ("rows", "both") else r,
                c % n if problem.wrap in ("columns", "both") else c,
            )


def _shuffled_diagonals(n: int, random: Random) -> Iterator[list[Square]]:
    """Each diagonal once. A coin picks the direction while both have some left."""
    left = {slope: random.sample(range(2 * n - 1), 2 * n - 1) for slope in (-1, 1)}
    while slopes := [slope for slope in left if left[slope]]:
        slope = random.choice(slopes)
        total = left[slope].pop()
        rows = range(max(total - n + 1, 0), min(total + 1, n))
        yield [(row, total - row if slope < 0 else n - 1 - total + row) for row in rows]
