"""Reasons, found without search, why a problem of queens has no solution."""

from collections import Counter

from knightboard.problems.queens.problem import Queens, leaps
from knightboard.problems.squares import Square
from knightboard.problems.terms.constraints import Symmetric
from knightboard.problems.terms.problem import is_varied
from knightboard.solvers.queens.squares import with_visits

_LEAPS_UP = ((-1, -2), (-1, 2), (-2, -1), (-2, 1))


def obstacle(problem: Queens) -> str | None:
    """A contradiction among the constraints, if there is one.

    Without one, the placed pieces are at peace and every row and column has a square that
    is not blocked.
    """
    if is_varied(problem):
        return _asymmetry(problem) or obstacle(with_visits(problem))
    if not problem.placed and not problem.blocked:
        return None
    return _on_a_block(problem) or _attack(problem) or _closed_line(problem)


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
    holders: list[dict[int, Square]] = [{}, {}, {}, {}]
    for square in problem.placed:
        row, column = square
        lines = (row, column, row - column, row + column)
        names = ("along a row", "along a column", "along a diagonal", "along a diagonal")
        for holder, line, how in zip(holders, lines, names, strict=True):
            if holder.setdefault(line, square) != square:
                return _pair(problem, holder[line], square, how)
        for up, across in _LEAPS_UP if placed else ():
            if (row + up, column + across) in placed:
                return _pair(problem, (row + up, column + across), square, "by a knight's move")
    return None


def _pair(problem: Queens, first: Square, second: Square, how: str) -> str:
    return f"the placed {problem.piece}s on {first} and {second} attack each other {how}"


def _closed_line(problem: Queens) -> str | None:
    for axis, name in enumerate(("row", "column")):
        for line, blocked in Counter(square[axis] for square in problem.blocked).items():
            if blocked == problem.n:
                return f"every square of {name} {line} is blocked"
    return None
