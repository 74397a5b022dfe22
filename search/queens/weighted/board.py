"""A problem of queens with constraints or an objective, as the arrays that kernels read."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from knightboard.problems.queens.problem import Queens, leaps
from knightboard.problems.terms.tables import UNBOUNDED, Limit, Tables, tabulate


class Board(NamedTuple):
    """A placement keeps to the open squares, and holds each sum of weights within its range.

    Sum 0 leads the search, which makes it small. It is the objective, or else a limit with one
    side, or else zero. No weight is negative, and a square weighs the same as its images.
    """

    is_open: np.ndarray  # [row, column]
    weights: np.ndarray  # [sum, row, column]
    low: np.ndarray
    high: np.ndarray
    excluded: np.ndarray  # a value that the sum may not have, or -1
    most: np.ndarray  # no placement's sum is larger
    spread: np.ndarray  # the size of a typical weight; never 0
    images: int  # of a piece, with itself: 1, 2 for a half-turn, or 4 for a quarter-turn
    leaps: bool
    periods: tuple[int, int]  # n for the rows, and for the columns, if they wrap; else 0


class Scale(NamedTuple):
    """From a board's leading sum to the problem's objective."""

    offset: int
    factor: int
    images: int

    def objective(self, total: float) -> int:
        """The objective at this sum, or at the next that a placement can have."""
        return self.offset + self.factor * -(-math.ceil(total) // self.images)

    def total(self, objective: int) -> int:
        """The least sum whose objective is this one, or worse."""
        return self.images * -((self.offset - objective) // self.factor)


class _Sum(NamedTuple):
    weights: np.ndarray
    low: int
    high: int
    excluded: int
    most: int
    offset: int = 0
    divisor: int = 1


def weigh(problem: Queens) -> tuple[Board, Scale | None]:
    """The board, and its scale if the problem has an objective."""
    tables, n = tabulate(problem), problem.n
    images = 4 if "quarter-turn" in tables.symmetries else 2 if tables.symmetries else 1
    is_open = _open_squares(problem, tables)
    sums = [_reduced(limit, is_open) for limit in tables.limits]
    sums = [x for x in sums if x.low > 0 or x.high < x.most or x.excluded >= 0]
    scale = None
    if tables.objective:
        lead = _reduced(Limit(tables.objective, -UNBOUNDED, UNBOUNDED), is_open)
        offset = tables.sign * (lead.offset + tables.objective.constant)
        scale = Scale(offset, tables.sign * lead.divisor, images)
    else:
        one_sided = (_as_ceiling(x, is_open) for x in sums if (x.low == 0) != (x.high == x.most))
        lead = next(one_sided, _Sum(np.zeros((n, n), np.int64), 0, 0, -1, 0))
    sums = _merged(lead, sums, is_open)
    weights = symmetrised(np.array([x.weights for x in sums]), images)
    low, high, excluded, most = (images * np.array([x[at] for x in sums]) for at in range(1, 5))
    spread = np.maximum(weights.sum(axis=(1, 2), dtype=float) / max(is_open.sum(), 1), images)
    rules = images, leaps(problem), _periods(problem, tables)
    return Board(is_open, weights, low, high, excluded, most, spread, *rules), scale


def symmetrised(values: np.ndarray, images: int) -> np.ndarray:
    """For each square, the sum of its value and its images'."""
    for turns in (2, 1)[: images // 2]:
        values = values + np.rot90(values, turns, (-2, -1))
    return np.ascontiguousarray(values)


def attacks(down: Any, across: Any, leaping: bool) -> Any:
    """Whether two pieces this far apart clash. It also works on arrays."""
    product = abs(down * across)
    return (product == 0) | (abs(down) == abs(across)) | (leaping & (product == 2))


def attacks_over_the_edge(down: Any, across: Any, leaping: bool, periods: tuple[int, int]) -> Any:
    """The clashes that a board adds if it wraps. A period of 0 changes no product."""
    rows, columns = abs(periods[0] - abs(down)), abs(periods[1] - abs(across))
    leap = (rows * columns == 2) | (rows * abs(across) == 2) | (abs(down) * columns == 2)
    return (abs(down) + abs(across) == max(periods[0], periods[1])) | (leaping & leap)


def _periods(problem: Queens, tables: Tables) -> tuple[int, int]:
    """A quarter-turn swaps the two pairs of edges, so its placements are at peace over both.

    Only a piece in a corner leaps over both at once, and that shares a row with its image.
    """
    wrap, n = problem.wrap, problem.n
    wrap = "both" if wrap != "none" and "quarter-turn" in tables.symmetries else wrap
    return n * (wrap in ("rows", "both")), n * (wrap in ("columns", "both"))


def turned(n: int, images: int, row: int, column: int) -> tuple[int, int]:
    """The next image of a square."""
    if images == 4:
        return column, n - 1 - row
    return (n - 1 - row, n - 1 - column) if images == 2 else (row, column)


def _open_squares(problem: Queens, tables: Tables) -> np.ndarray:
    n, is_open = problem.n, ~tables.avoided
    is_open[tuple(np.array(problem.blocked, np.int64).reshape(-1, 2).T)] = False
    rows = np.arange(n)
    for row, column in {*problem.placed, *tables.waypoints}:
        was_open = is_open[row, column]
        is_open[row] = is_open[:, column] = False
        for columns in (column + rows - row, column - rows + row):
            is_inside = (columns >= 0) & (columns < n)
            is_open[rows[is_inside], columns[is_inside]] = False
        if leaps(problem):  # with the lines, its leaps fill a 5x5 block
            is_open[max(row - 2, 0) : row + 3, max(column - 2, 0) : column + 3] = False
        is_open[row, column] = was_open
    r, c = np.indices((n, n), np.int32, sparse=True)
    half = (n - 1 - r, n - 1 - c)
    maps = {
        "half-turn": [half],
        "quarter-turn": [half, (c, n - 1 - r)],
        "left-right": [(r, n - 1 - c)],
        "top-bottom": [(n - 1 - r, c)],
        "diagonal": [(c, r)],
    }
    # A reflection leaves only the squares on its axis, which a search finds too few.
    for image in (x for name in tables.symmetries for x in maps[name]):
        down, across = image[0] - r, image[1] - c
        clashes = attacks(down, across, leaps(problem))
        if problem.wrap != "none":
            clashes |= attacks_over_the_edge(
                down, across, leaps(problem), _periods(problem, tables)
            )
        is_open &= ~clashes | (down == 0) & (across == 0)
        is_open &= is_open[image]
    return is_open


def _reduced(limit: Limit, is_open: np.ndarray) -> _Sum:
    """Take each row's least weight off it, and divide by what the rest have in common."""
    weights = limit.sum.standing
    least = weights.min(axis=1, where=is_open, initial=weights.max())
    weights = (weights - least[:, None]) * is_open
    offset, divisor = int(least.sum()), _common_divisor(weights)
    weights //= divisor
    most = int(weights.max(axis=1).sum())
    low, high = -((offset - limit.low) // divisor), (limit.high - offset) // divisor
    excluded, rest = (-1, 0) if limit.excluded is None else divmod(limit.excluded - offset, divisor)
    excluded = -1 if rest or not 0 <= excluded <= most else excluded
    low, high = min(max(low, 0), most + 1), max(min(high, most), -1)
    return _Sum(weights, low, high, excluded, most, offset, divisor)


def _common_divisor(weights: np.ndarray) -> int:
    divisor = 0
    for row in weights:
        if (divisor := math.gcd(divisor, np.gcd.reduce(row))) == 1:
            break
    return divisor or 1


def _negated(x: _Sum, is_open: np.ndarray) -> _Sum:
    weights = (x.weights.max(axis=1, keepdims=True) - x.weights) * is_open
    excluded = -1 if x.excluded < 0 else x.most - x.excluded
    return _Sum(weights, x.most - x.high, x.most - x.low, excluded, x.most)


def _as_ceiling(x: _Sum, is_open: np.ndarray) -> _Sum:
    return x if x.low == 0 else _negated(x, is_open)


def _merged(lead: _Sum, sums: list[_Sum], is_open: np.ndarray) -> list[_Sum]:
    """The leading sum, which takes over the limits on its own weights, and then the others."""
    others = []
    for limit in sums:
        forms = (limit, _negated(limit, is_open)) if limit.most == lead.most else ()
        same = next((x for x in forms if np.array_equal(x.weights, lead.weights)), None)
        if same is None or same.excluded >= 0:
            others.append(limit)
        else:
            lead = lead._replace(low=max(lead.low, same.low), high=min(lead.high, same.high))
    return [lead, *others]
