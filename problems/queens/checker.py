"""The judge of placements."""

from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any

import numpy as np

from knightboard.problems.packed import Packed
from knightboard.problems.queens.problem import Queens, pieces
from knightboard.problems.squares import as_pair
from knightboard.problems.verdict import Verdict, invalid
from knightboard.support.values import as_integer, brief

# Up to this many rows a list is quicker to judge than an array.
_LONGEST_LIST = 200
_CHUNK = 1 << 15

# Two squares share a line if `column + slope * row` is the same for both.
_LINES = ((0, "along a column"), (-1, "along a diagonal"), (1, "along a diagonal"))

Columns = list[int] | np.ndarray


def check_placement(problem: Queens, solution: Any) -> Verdict:
    """Judge each row's column, or else the pieces' squares in any order."""
    columns = as_columns(problem, solution)
    fault = columns if isinstance(columns, str) else next(_faults(problem, columns), None)
    return invalid(fault) if fault else Verdict(True)


def as_columns(problem: Queens, solution: Any) -> Columns | str:
    """One column on the board for each row, or the reason why `solution` is not that."""
    n = problem.n
    if isinstance(solution, Packed):
        solution = np.asarray(solution)
    if isinstance(solution, np.ndarray):
        is_whole = solution.dtype.kind in "iu" and solution.shape == (n,)
        if is_whole and n > _LONGEST_LIST and solution.min() >= 0 and solution.max() < n:
            return solution if solution.dtype.kind == "i" else solution.astype(np.int64)
        solution = solution.tolist()
    try:
        items = None if isinstance(solution, str | bytes | Mapping) else list(solution)
    except TypeError:
        items = None
    if items and as_pair(items[0]):
        columns = _from_squares(problem, items)
    elif items is None or isinstance(solution, Set):
        return f"a placement lists each row's column, such as [1, 3, 0, 2], not {brief(solution)}"
    else:
        columns = _from_numbers(problem, items)
    return columns if isinstance(columns, str) or n <= _LONGEST_LIST else np.array(columns)


def _from_numbers(problem: Queens, items: list[Any]) -> list[int] | str:
    n = problem.n
    if len(items) != n:
        return f"the placement has {pieces(problem, len(items))}, not {n:,}"
    if set(map(type, items)) != {int}:
        for row, item in enumerate(items):
            if as_integer(item) is None:
                return f"the column of row {row} is {brief(item)}, which is not a whole number"
        items = [int(item) for item in items]
    if min(items) >= 0 and max(items) < n:
        return items
    row = next(row for row, column in enumerate(items) if not 0 <= column < n)
    fault = (
        f"column {brief(items[row])} in row {row} is off the board: columns run from 0 to {n - 1}"
    )
    return fault + (
        ", and these seem to count from 1" if (min(items), max(items)) == (1, n) else ""
    )


def _from_squares(problem: Queens, items: list[Any]) -> list[int] | str:
    n = problem.n
    columns: dict[int, int] = {}
    for item in items:
        square = as_pair(item)
        if square is None:
            return f"{brief(item)} is not a square"
        row, column = square
        if not (0 <= row < n and 0 <= column < n):
            return f"({brief(row)}, {brief(column)}) is off the {n}x{n} board"
        if columns.get(row) == column:
            return f"{square} is listed twice"
        if row in columns:
            return _attack(problem, (row, columns[row]), square, "along a row")
        columns[row] = column
    if len(columns) < n:
        return f"row {next(row for row in range(n) if row not in columns)} has no {problem.piece}"
    return [columns[row] for row in range(n)]


def _faults(problem: Queens, columns: Columns) -> Iterator[str]:
    for row, column in problem.placed:
        if columns[row] != column:
            yield f"the placed {problem.piece} on {(row, column)} is missing"
    for row, column in problem.blocked:
        if columns[row] == column:
            yield f"the {problem.piece} on {(row, column)} stands on a blocked square"
    for first, second, how in _attacks(problem, columns):
        yield _attack(problem, (first, int(columns[first])), (second, int(columns[second])), how)


def _attack(problem: Queens, first: Sequence[int], second: Sequence[int], how: str) -> str:
    return f"the {problem.piece}s on {first} and {second} attack each other {how}"


def _attacks(problem: Queens, columns: Columns) -> Iterator[tuple[int, int, str]]:
    """The rows of an attacking pair, for each way of attacking that occurs."""
    for slope, how in _LINES:
        if rows := _sharing_a_line(columns, slope):
            yield *rows, how
    if problem.wrap != "none":
        yield from _attacks_over_the_edge(problem, np.asarray(columns))
    if problem.piece == "amaze":
        for down, across in ((1, 2), (2, 1)):
            if (row := _leaping(columns, down, across)) is not None:
                yield row, row + down, "by a knight's move"


def _attacks_over_the_edge(problem: Queens, columns: np.ndarray) -> Iterator[tuple[int, int, str]]:
    """On a square board, joining either pair of edges joins the same diagonals."""
    n, rows = problem.n, np.arange(problem.n)
    for slope in (-1, 1):
        lines = (columns + slope * rows) % n
        if (held := np.bincount(lines)).max() > 1:
            first, second = np.flatnonzero(lines == held.argmax())[:2].tolist()
            yield first, second, "along a diagonal, over the edge"
    for down, across in ((1, 2), (1, -2), (2, 1), (2, -1)) if problem.piece == "amaze" else ():
        below = rows + down if problem.wrap == "columns" else (rows + down) % n
        beside = columns + across if problem.wrap == "rows" else (columns + across) % n
        hits = (below < n) & (below != rows) & (columns[below % n] == beside)
        if hits.any():
            yield int(hits.argmax()), int(below[hits.argmax()]), "by a knight's move, over the edge"


def _sharing_a_line(columns: Columns, slope: int) -> tuple[int, int] | None:
    """The first row whose piece stands on a line already taken, and the row that took it."""
    n = len(columns)
    if isinstance(columns, list):
        owners: dict[int, int] = {}
        for row, column in enumerate(columns):
            if (owner := owners.setdefault(column + slope * row, row)) != row:
                return owner, row
        return None
    taken = np.zeros(2 * n, bool)  # Negative lines wrap round to the upper half.
    for start in range(0, n, _CHUNK):
        rows = np.arange(start, min(start + _CHUNK, n))
        taken[columns[start : start + _CHUNK] + slope * rows] = True
    if np.count_nonzero(taken) == n:
        return None
    lines = columns + slope * np.arange(n)
    repeats = np.ones(n, bool)
    repeats[np.unique(lines, return_index=True)[1]] = False
    row = int(repeats.argmax())
    return int((lines == lines[row]).argmax()), row


def _leaping(columns: Columns, down: int, across: int) -> int | None:
    """The first row whose piece is `across` columns from the piece `down` rows below."""
    if isinstance(columns, list):
        pairs = enumerate(zip(columns, columns[down:], strict=False))
        return next((row for row, (upper, lower) in pairs if abs(upper - lower) == across), None)
    for start in range(0, len(columns) - down, _CHUNK):
        part = columns[start : start + _CHUNK + down]
        hits = np.abs(part[down:] - part[:-down]) == across
        if hits.any():
            return start + int(hits.argmax())
    return None
