"""Seeded instances that are rich in corner cases, and simpler variants of an instance."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random

from knightboard.problems.maps.small_boards import fewer, stay
from knightboard.problems.queens.problem import Queens, leaps
from knightboard.problems.squares import Relocate, Square

_LEAPS = [(1, 2), (1, -2), (2, 1), (2, -1)]
_PLANTING_STEPS = 20_000


def awkward_instance(random: Random, n: int, piece: str, wrap: str = "none") -> Queens:
    """An instance of size n. Many hide a solution, or something one attack short of one."""
    empty = Queens(n, piece=piece, wrap=wrap)
    style = random.choice(("empty", "loose", "loose", "planted", "planted", "near miss", "walled"))
    squares = [(row, column) for row in range(n) for column in range(n)]
    if style == "empty":
        return empty
    if style == "walled":
        # A row or column with at most one open square, often on the edge.
        axis, line = random.randrange(2), random.choice((0, n - 1, random.randrange(n)))
        wall = [square for square in squares if square[axis] == line]
        return replace(empty, blocked=tuple(random.sample(wall, n - (random.random() < 0.7))))
    hidden = None if style == "loose" else _hidden(random, empty, style == "near miss")
    if hidden is None:
        placed = (
            _clash(random, n)
            if random.random() < 0.3
            else random.choices(squares, k=random.randrange(3))
        )
        density = random.choice((0, 0.05, 0.2, 0.45))
        blocked = [square for square in squares if random.random() < density]
        return Queens(n, piece=piece, placed=placed, blocked=blocked, wrap=wrap)
    density = random.choice((0, 0, 0.3, 0.7, 1))
    return Queens(
        n,
        piece=piece,
        wrap=wrap,
        placed=random.sample(hidden, random.choice((0, 1, n // 2, n - 1, n))),
        blocked=[
            square for square in squares if square not in hidden and random.random() < density
        ],
    )


def _clash(random: Random, n: int) -> list[Square]:
    """Two pieces on one line, or a knight's move apart, where the board has room."""
    far = random.randrange(1, max(n, 2))
    down, across = random.choice([(0, far), (far, 0), (far, far), (far, -far), *_LEAPS])
    if down >= n or abs(across) >= n:
        return []
    row, column = random.randrange(n - down), random.randrange(n - abs(across)) + max(-across, 0)
    return [(row, column), (row + down, column + across)]


def _hidden(random: Random, empty: Queens, flawed: bool) -> list[Square] | None:
    """A random full placement, by a short search.

    If `flawed`, the search overlooks one direction of attack, as a faulty solver might.
    """
    n = empty.n
    rays = [[(far, far * slope) for far in range(1, n)] for slope in (-1, 1)]
    directions = [[leap] for leap in _LEAPS] if leaps(empty) else []
    if empty.wrap != "none":
        rays += [[(far, (n - far) * slope) for far in range(1, n)] for slope in (-1, 1)]
        directions += [_over_the_edge(n, empty.wrap, leap) for leap in _LEAPS if directions]
    overlooked = random.choice(directions or rays) if flawed else None
    attacks = {step for steps in rays + directions if steps is not overlooked for step in steps}
    columns: list[int] = []
    untried = [random.sample(range(n), n)]
    for _ in range(_PLANTING_STEPS):
        if not untried[-1]:
            if not columns:
                return None
            untried.pop()
            columns.pop()
            continue
        row, column = len(columns), untried[-1].pop()
        if not any((row - r, column - c) in attacks for r, c in enumerate(columns)):
            columns.append(column)
            if len(columns) == n:
                return list(enumerate(columns))
            untried.append(random.sample(sorted(set(range(n)) - set(columns)), n - len(columns)))
    return None


def _over_the_edge(n: int, wrap: str, leap: Square) -> list[Square]:
    """The steps down the board that this leap, or the way back, amounts to if it passes an edge."""
    down, across = leap
    beyond = across - n if across > 0 else across + n
    steps = {"columns": [(down, beyond)], "rows": [(n - down, -across)]}
    return steps.get(wrap) or [*steps["columns"], *steps["rows"], (n - down, -beyond)]


def simpler_instances(problem: Queens) -> Iterator[tuple[Queens, Relocate]]:
    """Variants with a smaller board or fewer given squares, the boldest first."""
    n, queens = problem.n, partial(Queens, piece=problem.piece, wrap=problem.wrap)
    for smaller in sorted({*range(1, min(n, 13)), n // 2, n - 1} - {0}):
        yield queens(smaller), partial(_within, smaller)
    if problem.placed or problem.blocked:
        yield queens(n), stay
    corners = [(row, column) for row in (n - 1, 0) for column in (n - 1, 0)]
    for square in dict.fromkeys([*corners, *problem.placed]) if n > 1 else ():
        relocate = partial(_without_lines, square)
        placed, blocked = (
            filter(None, map(relocate, x)) for x in (problem.placed, problem.blocked)
        )
        yield queens(n - 1, placed=placed, blocked=blocked), relocate
    for rest in fewer(problem.blocked):
        yield replace(problem, blocked=rest), stay
    for rest in fewer(problem.placed):
        yield replace(problem, placed=rest), stay


def _within(n: int, square: Square) -> Square | None:
    return square if max(square) < n else None


def _without_lines(through: Square, square: Square) -> Square | None:
    """Where a square lies once a row and a column are cut out."""
    (row, column), (r, c) = through, square
    return None if r == row or c == column else (r - (r > row), c - (c > column))
