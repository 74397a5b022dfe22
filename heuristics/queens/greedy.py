"""The greedy start of Sosič and Gu: row by row, a random unused column that nothing attacks.

It takes about three tries a row and leaves a few dozen rows empty, however large the board. Its
cost is memory traffic, so the columns are shuffled once and then read in order, and the diagonals
are kept as bits, which stay in the cache, until the last row is done.
"""

from collections.abc import Callable

import numpy as np

from knightboard.heuristics.queens.position import (
    NOWHERE,
    Position,
    antidiagonal,
    diagonal,
    is_blocked,
    leapers,
)
from knightboard.kernels import rng
from knightboard.kernels.integers import uint64
from knightboard.kernels.jit import kernel, sliced

_TRIES = 256
_SLICE = 1 << 19
_SPARE, _CURSOR, _TRIED = range(3)


def start(
    position: Position,
    rows: np.ndarray,
    pool: np.ndarray,
    state: np.ndarray,
    check_clock: Callable[[], None],
) -> tuple[int, int]:
    """Place the free pieces afresh and count the lines; return the empty rows and the tries.

    The rows left empty are written to the front of `rows`, and as many vacant columns to the front
    of `pool`. The placed pieces must not attack each other.
    """
    n = len(position.columns)
    taken = np.zeros(5 * n // 8 + 1, np.uint8)
    tally = np.zeros(3, np.int64)
    for first in range(0, n, _SLICE):
        _clear(position, taken, first, min(first + _SLICE, n))
        check_clock()
    for first in range(0, n, _SLICE):
        _shuffle(pool, taken, tally, first, min(first + _SLICE, n), state)
        check_clock()
    empty_rows = 0
    stride = sliced(_SLICE // 64 if len(position.blocked) else _SLICE)
    for first in range(0, n, stride):
        empty_rows += _fill(
            position, rows[empty_rows:], pool, taken, tally, first, min(first + stride, n)
        )
        check_clock()
    for first in range(n, 5 * n, 8 * _SLICE):
        lines = position.lines[first : first + 8 * _SLICE]
        bits = np.unpackbits(taken[first >> 3 :], count=(first & 7) + len(lines), bitorder="little")
        lines[:] = bits[first & 7 :]
        check_clock()
    position.lines[:n] = 1
    position.lines[pool[:empty_rows]] = 0
    return empty_rows, int(tally[_TRIED])


@kernel
def _clear(position: Position, taken: np.ndarray, first: int, end: int) -> None:
    """Lift the free pieces of some rows, and mark the lines of the placed ones in `taken`."""
    n, columns = len(position.columns), position.columns
    for row in range(first, end):
        if position.fixed[row]:
            _set(taken, columns[row])
            _set(taken, diagonal(n, row, columns[row]))
            _set(taken, antidiagonal(n, row, columns[row]))
        else:
            columns[row] = NOWHERE


@kernel
def _shuffle(
    pool: np.ndarray, taken: np.ndarray, tally: np.ndarray, first: int, end: int, state: np.ndarray
) -> None:
    """Add the unused columns of a range to the pool, each at a random place (Fisher and Yates)."""
    spare = tally[_SPARE]
    for column in range(first, end):
        if not _get(taken, column):
            other = uint64(rng.below(state, spare + 1))
            pool[uint64(spare)] = pool[other]
            pool[other] = column
            spare += 1
    tally[_SPARE] = spare


@kernel
def _fill(
    position: Position,
    rows: np.ndarray,
    pool: np.ndarray,
    taken: np.ndarray,
    tally: np.ndarray,
    first: int,
    end: int,
) -> int:
    """Give each row the next safe column of the pool; list and count the rows that find none."""
    n, columns = len(position.columns), position.columns
    spare, cursor = tally[_SPARE], tally[_CURSOR]
    tried = empty_rows = 0
    for row in range(first, end):
        if columns[uint64(row)] != NOWHERE:
            continue
        for _ in range(min(spare, _TRIES)):
            cursor = cursor + 1 if cursor + 1 < spare else 0
            column = pool[uint64(cursor)]
            tried += 1
            down, up = diagonal(n, row, column), antidiagonal(n, row, column)
            if _get(taken, down) | _get(taken, up):
                continue
            if position.leaps and leapers(columns, row, column):
                continue
            if len(position.blocked) and is_blocked(position, row, column):
                continue
            _set(taken, down)
            _set(taken, up)
            columns[uint64(row)] = column
            spare -= 1
            pool[uint64(cursor)] = pool[uint64(spare)]
            break
        else:
            rows[empty_rows] = row
            empty_rows += 1
    tally[_SPARE], tally[_CURSOR] = spare, cursor
    tally[_TRIED] += tried
    return empty_rows


def _get(bits: np.ndarray, index: int) -> int:
    return bits[uint64(index >> 3)] >> (index & 7) & 1


def _set(bits: np.ndarray, index: int) -> None:
    bits[uint64(index >> 3)] |= 1 << (index & 7)
