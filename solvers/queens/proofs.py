"""Reasons, found without search, why a problem of queens has no solution."""

from collections import Counter
from math import gcd

from knightboard.problems.queens.problem import Queens, leaps
from knightboard.problems.squares import Square
from knightboard.problems.terms.constraints import Symmetric
from knightboard.problems.terms.problem import is_varied
from knightboard.solvers.queens.squares import with_visits

_LINES = (
    "along a row",
    "along a column",
    *["along a diagonal"] * 2,
    *["along a diagonal, over the edge"] * 2,
)
_LEAPS_UP = ((-1, -2), (-1, 2), (-2, -1), (-2, 1))


def obstacle(problem: Queens) -> str | None:
    """A contradiction among the constraints, if there is one.

    Without one, the placed pieces are at peace and every row and column has a square that
    is not blocked.
    """
    if is_varied(problem):
        return _asymmetry(problem) or obstacle(with_visits(problem))
    if not problem.placed and not problem.blocked:
        return _by_polya(problem)
    return _on_a_block(problem) or _attack(problem) or _closed_line(problem) or _by_polya(problem)


def _by_polya(problem: Queens) -> str | None:
    """It is about the torus, but on a square board any wrap joins the same diagonals."""
    if problem.wrap == "none" or gcd(problem.n, 6) == 1:
        return None
    return (
        f"{3 if problem.n % 2 else 2} divides {problem.n:,}, so some two {problem.piece}s share a "
        "diagonal of a board that wraps (Polya's theorem)"
    )


def _asymmetry(problem: Queens) -> str | None:
    for name in (x.name for x in problem.constraints if isinstance(x, Symmetric)):
        if name == "quarter-turn" and problem.n % 4 > 1:
            return f"a quarter-turn moves pieces in fours, and only one of {problem.n:,} can stay"
        if not name.endswith("turn") and problem.n > 1:
            return f"a piece attacks its {name} image, and only one can stand on the axis"
    return None


def _on_a_block(problem: Queens) -> str | None:
    both = set(problem.placed).intersection(problem.blocked)
    return f"the placed {problem.piece} on {min(both)} stands on a blocked square" if both else None


def _attack(problem: Queens) -> str | None:
    placed = set(problem.placed) if leaps(problem) else set()
    holders: list[dict[int, Square]] = [{} for _ in range(6)]
    n, wrap = problem.n, problem.wrap
    for square in problem.placed:
        row, column = square
        lines = [row, column, row - column, row + column]
        lines += [(row - column) % n, (row + column) % n] if wrap != "none" else []
        for holder, line, how in zip(holders, lines, _LINES, strict=False):
            if holder.setdefault(line, square) != square:
                return _pair(problem, holder[line], square, how)
        for up, across in _LEAPS_UP if placed else ():
            if (row + up, column + across) in placed:
                return _pair(problem, (row + up, column + across), square, "by a knight's move")
            other = (
                (row + up) % n if wrap in ("rows", "both") else row + up,
                (column + across) % n if wrap in ("columns", "both") else column + across,
            )
            if other in placed and other != square:
                return _pair(problem, other, square, "by a knight's move, over the edge")
    return None


def _pair(problem: Queens, first: Square, second: Square, how: str) -> str:
    return f"the placed {problem.piece}s on {first} and {second} attack each other {how}"


def _closed_line(problem: Queens) -> str | None:
    for axis, name in enumerate(("row", "column")):
        for line, blocked in Counter(square[axis] for square in problem.blocked).items():
            if blocked == problem.n:
                return f"every square of {name} {line} is blocked"
    return None
