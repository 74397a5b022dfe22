"""A board with one piece to a row, and the counts that price a move in constant time.

The cost of a position is its number of attacking pairs, whether or not a piece stands between them.
Counts and prices have 16 bits. The classic searches take no board that could overflow them, and
`min-conflicts` piles pieces on a line only where nearly all the rest of their rows is blocked.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from knightboard.kernels import rng
from knightboard.problems.squares import Square

# The column of a row without a piece: out of a knight's reach of every real column.
NOWHERE = -3
# The price of a square that a piece may not move to.
BARRED = 2**15 - 1


class Position(NamedTuple):
    columns: np.ndarray
    lines: np.ndarray  # Pieces on each column, then on each diagonal, then on each antidiagonal.
    fixed: np.ndarray  # Whether each row's piece was placed beforehand.
    blocked: np.ndarray  # row * n + column of each blocked square, ascending.
    leaps: bool


def empty(n: int, leaps: bool, placed: Sequence[Square], blocked: Sequence[Square]) -> Position:
    """A position with the placed pieces. A start must set the other columns and count the lines."""
    position = Position(
        np.empty(n, np.int32),
        np.zeros(5 * n, np.int16),
        np.zeros(n, np.bool_),
        np.array([row * n + column for row, column in blocked], np.int64),
        leaps,
    )
    for row, column in placed:
        position.columns[row] = column
        position.fixed[row] = True
    return position


def diagonal(n: int, row: int, column: int) -> int:
    return 2 * n + column - row


def antidiagonal(n: int, row: int, column: int) -> int:
    return 3 * n + column + row


def count(position: Position, row: int, column: int, change: int) -> None:
    """Add `change` to the three lines through a square."""
    n = len(position.columns)
    position.lines[column] += change
    position.lines[diagonal(n, row, column)] += change
    position.lines[antidiagonal(n, row, column)] += change


def leapers(columns: np.ndarray, row: int, column: int) -> int:
    """The number of pieces a knight's move from a square."""
    found = 0
    for distance in (1, 2):
        if row >= distance:
            found += abs(columns[row - distance] - column) == 3 - distance
        if row + distance < len(columns):
            found += abs(columns[row + distance] - column) == 3 - distance
    return found


def attackers(position: Position, row: int, column: int) -> int:
    """The number of pieces in other rows that attack a square."""
    n, lines = len(position.columns), position.lines
    found = lines[column] + lines[diagonal(n, row, column)] + lines[antidiagonal(n, row, column)]
    if position.columns[row] == column:
        found -= 3
    if position.leaps:
        found += leapers(position.columns, row, column)
    return found


def move(position: Position, row: int, column: int) -> None:
    """Put the row's piece on a column."""
    if position.columns[row] != NOWHERE:
        count(position, row, position.columns[row], -1)
    position.columns[row] = column
    count(position, row, column, 1)


def price_row(position: Position, row: int, prices: np.ndarray) -> int:
    """Fill `prices` with `attackers` of each square of a row; return how many squares are open."""
    n, columns, lines = len(position.columns), position.columns, position.lines
    diagonals, antidiagonals = lines[diagonal(n, row, 0) :], lines[antidiagonal(n, row, 0) :]
    for column in range(n):
        prices[column] = lines[column] + diagonals[column] + antidiagonals[column]
    if columns[row] != NOWHERE:
        prices[columns[row]] -= 3
    if position.leaps:
        for other in range(max(row - 2, 0), min(row + 3, n)):
            sideways = 3 - abs(other - row)
            for column in (columns[other] - sideways, columns[other] + sideways):
                if other != row and 0 <= column < n:
                    prices[column] += 1
    first, end = _blocked_span(position, row)
    for index in range(first, end):
        prices[position.blocked[index] - row * n] = BARRED
    return n - (end - first)


def is_blocked(position: Position, row: int, column: int) -> bool:
    key = row * len(position.columns) + column
    index = _rank(position.blocked, key)
    return index < len(position.blocked) and position.blocked[index] == key


def other_column(position: Position, row: int, state: np.ndarray) -> int:
    """A random open column of a row, other than its piece's own; `NOWHERE` if there is none."""
    n, own = len(position.columns), position.columns[row]
    first, end = _blocked_span(position, row)
    choices = n - (end - first) - (own != NOWHERE)
    if choices == 0:
        return NOWHERE
    column = rng.below(state, choices)
    if own != NOWHERE:
        open_before_own = own - (_rank(position.blocked, row * n + own) - first)
        column += column >= open_before_own
    for index in range(first, end):
        column += position.blocked[index] - row * n <= column
    return column


def _blocked_span(position: Position, row: int) -> tuple[int, int]:
    n = len(position.columns)
    return _rank(position.blocked, row * n), _rank(position.blocked, row * n + n)


def _rank(keys: np.ndarray, key: int) -> int:
    """How many of the ascending keys are below `key`."""
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) >> 1
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low
