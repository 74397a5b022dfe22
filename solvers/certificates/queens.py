"""Certificates that there is no placement: Hall's sets between rows and one family of lines."""

from collections.abc import Iterator

import numpy as np

from knightboard.problems.budget import Budget
from knightboard.problems.certificates.proof import Certificate, Ints
from knightboard.problems.certificates.queens import SLOPES, free_places, line_of
from knightboard.problems.queens.problem import Queens
from knightboard.solvers.queens.proofs import obstacle

_MOST_MATCHED = 3000  # rows


def candidates(problem: Queens, bound: float | None, budget: Budget) -> Iterator[Certificate]:
    if not problem.placed and not problem.blocked and problem.n > _MOST_MATCHED:
        return
    for of, axis in (("rows", 0), ("columns", 1)):
        for row in _suspects(problem, axis).tolist():
            budget.check()
            if not len(next(free_places(problem, of, np.array([row])))):
                yield _lines(of, [row])
    for of in ("rows", "columns") if problem.n <= _MOST_MATCHED else ():
        yield from _crowded(problem, of, budget)


def _lines(of: str, rows: list[int], **lines: list[int]) -> Certificate:
    return {"type": "lines", "of": of, "numbers": rows} | {x: lines.get(x, []) for x in SLOPES}


def _suspects(problem: Queens, axis: int) -> Ints:
    """The rows that may have no free square: of a large board, only those with a plain fault."""
    n = problem.n
    if n <= _MOST_MATCHED:
        return np.arange(n)
    if not obstacle(problem):
        return np.zeros(0, np.int64)
    placed = np.array(problem.placed, np.int64).reshape(-1, 2)
    is_faulty = np.isin(placed @ (n, 1), [row * n + column for row, column in problem.blocked])
    for line in (*placed.T, *(line_of(problem, x, *placed.T) for x in (1, -1))):
        _, which, counts = np.unique(line, return_inverse=True, return_counts=True)
        is_faulty |= counts[which] > 1
    for leap in ((1, 2), (1, -2), (2, 1), (2, -1)) if problem.piece == "amaze" else ():
        is_faulty |= np.isin((placed + leap) @ (2 * n, 1), placed @ (2 * n, 1))
    lines, counts = np.unique([x[axis] for x in problem.blocked], return_counts=True)
    return np.append(placed[is_faulty, axis][:1], lines[counts == n][:1]).astype(np.int64)


def _crowded(problem: Queens, of: str, budget: Budget) -> Iterator[Certificate]:
    from knightboard.solvers.certificates import sparse  # which loads scipy

    n = problem.n
    free = list(free_places(problem, of, np.arange(n)))
    rows, places = np.repeat(np.arange(n), list(map(len, free))), np.concatenate(free)
    for name, slope in SLOPES.items():
        lines = line_of(problem, slope, rows, places)
        asking = sparse.Neighbours((rows, lines), np.ones(2 * n, np.int64), budget.check)
        asking.ask(np.arange(2 * n) < n)
        if len(unserved := np.flatnonzero(asking.short())):
            crowd = sparse.reached(asking.rivals(), 2 * n, unserved[:1])
            used = np.unique(lines[crowd[rows]]).tolist()
            yield _lines(of, np.flatnonzero(crowd).tolist(), **{name: used})
