"""The board's geometry: which lines a queen claims, for each way that the join frames the board.

A quadrant is a square of side `n // 2`. Its rows and columns are numbered outward from the middle
of the board, so that a symmetry of the board carries a set of them to the same bit mask. On an odd
board the middle row and the middle column get the number `n // 2`.

A claim is three words, and two queens can stand together if the first two are disjoint. The
*shared* word has a bit for each diagonal that leaves a quadrant. The *private* word has the row in
its low bits, then the diagonals that only cut off the quadrant's corner, then the order of the
arms. An amaze also has a *rung*, and near the middle a *post* in its shared word: see `seams`.
"""

from enum import IntEnum
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from knightboard.search.queens.join.seams import post

NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST = range(4)
SHARED, PRIVATE, RUNG = range(3)

CLOSED = 1 << 62
"""A private bit that is taken from the start: a square that claims it can hold no queen."""

_CORNER_BITS = 16
_ORDER_BITS = 32
_DIRECTIONS = ((-1, -1), (-1, 1), (1, -1), (1, 1))


class Frame(IntEnum):
    """A family of solutions, which is counted by itself."""

    ARMS = 0
    """Odd boards whose middle row and middle column hold two different queens.

    Exactly one of such a solution's eight images has these queens on the west and the north arm,
    with the western one farther out. They belong to the north-west quadrant.
    """
    QUADRANTS = 1
    """Even boards, and odd boards with a queen on the centre."""
    HALF_TURN = 2
    """Solutions that a half turn leaves unchanged. A queen also claims its image's diagonals."""
    QUARTER_TURN = 3
    """Solutions that a quarter turn leaves unchanged, likewise."""


def shared_bits(n: int) -> int:
    """How many diagonals leave a quadrant."""
    return 2 * (2 * _reach(n) + 1)


@lru_cache(maxsize=8)
def claims(n: int, frame: Frame, leaps: bool = False) -> NDArray[np.int64]:
    """What a queen claims, or with `leaps` an amaze, indexed by quadrant, column, row and word."""
    lines = range(n // 2 + 1)
    squares = product(range(4), lines, lines)
    table = np.array([_claim(n, frame, leaps, *square) for square in squares], np.int64)
    table.flags.writeable = False
    return table.reshape(4, len(lines), len(lines), 3)


def _reach(n: int) -> int:
    """The greatest distance from a main diagonal at which a diagonal leaves its quadrant."""
    return (n - 1) // 2


def _claim(
    n: int, frame: Frame, leaps: bool, quadrant: int, column: int, row: int
) -> tuple[int, int, int]:
    half = n // 2
    on_arm = half in (row, column)
    if on_arm and (frame != Frame.ARMS or quadrant != NORTH_WEST or row == column):
        return 0, CLOSED, 0
    # The queen on the centre, or a queen's own image, holds the main diagonals.
    if row == column and frame != Frame.ARMS and (n % 2 or frame != Frame.QUADRANTS):
        return 0, CLOSED, 0
    if leaps and n % 2 and frame != Frame.ARMS and row + column == 1:  # a leap from the centre
        return 0, CLOSED, 0

    # Coordinates from the centre in half squares, which are whole numbers on every board.
    y, x = (
        0 if line == half else sign * (2 * line + 1 + n % 2)
        for line, sign in zip((row, column), _DIRECTIONS[quadrant], strict=True)
    )
    shared = _shared_diagonals(n, y, x)
    if frame in (Frame.HALF_TURN, Frame.QUARTER_TURN):
        shared |= _shared_diagonals(n, -y, -x)
    if frame == Frame.QUARTER_TURN:
        shared |= _shared_diagonals(n, x, -y) | _shared_diagonals(n, -x, y)

    private = 1 << row
    beyond = (abs(x) + abs(y)) // 2 - _reach(n)
    if beyond > 0:
        private |= 1 << _CORNER_BITS + beyond
    if row == half:
        private |= 1 << _ORDER_BITS + column
    if column == half:
        private |= (2 << row) - 1 << _ORDER_BITS
    if not leaps:
        return shared, private, 0
    rung = 1 if row == half else 2 << row
    if frame == Frame.QUARTER_TURN:
        # The image in the north-east has this row for its column, and this column for its row.
        return shared | post(row, column + 1), private, rung
    return shared | _post(n, frame, y, x), private, rung


def _post(n: int, frame: Frame, y: int, x: int) -> int:
    """The seam lies below the middle row, if there is one."""
    rows_between = (-y if y <= 0 else y - 1) // 2
    if frame == Frame.HALF_TURN:
        # Only the second row and the first row's image can be a leap apart, on an even board.
        if n % 2:
            return 0
        x = x if rows_between else -x
    return post(rows_between, (x + n - 1) // 2 + 3)


def _shared_diagonals(n: int, y: int, x: int) -> int:
    reach = _reach(n)
    offsets = ((x - y) // 2, (x + y) // 2)
    return sum(
        1 << 2 * (offset + reach) + family
        for family, offset in enumerate(offsets)
        if abs(offset) <= reach
    )
