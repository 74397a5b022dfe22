"""The board's geometry: which lines a queen claims, for each way that the join frames the board.

A quadrant is a square of side `n // 2`. Its rows and columns are numbered outward from the middle
of the board, so that a symmetry of the board carries a set of them to the same bit mask. On an odd
board the middle row and the middle column get the number `n // 2`.

A claim is two words, and two queens can stand together if both words are disjoint. The *shared*
word has a bit for each diagonal that leaves a quadrant. The *private* word has the row in its low
bits, then the diagonals that only cut off the quadrant's corner, then the order of the arms.
"""

from enum import IntEnum
from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST = range(4)
SHARED, PRIVATE = range(2)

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
def claims(n: int, frame: Frame) -> NDArray[np.int64]:
    """What a queen claims, indexed by quadrant, column, row and word."""
    lines = range(n // 2 + 1)
    squares = product(range(4), lines, lines)
    table = np.array([_claim(n, frame, *square) for square in squares], np.int64)
    table.flags.writeable = False
    return table.reshape(4, len(lines), len(lines), 2)


def _reach(n: int) -> int:
    """The greatest distance from a main diagonal at which a diagonal leaves its quadrant."""
    return (n - 1) // 2


def _claim(n: int, frame: Frame, quadrant: int, column: int, row: int) -> tuple[int, int]:
    half = n // 2
    on_arm = half in (row, column)
    if on_arm and (frame != Frame.ARMS or quadrant != NORTH_WEST or row == column):
        return 0, CLOSED
    # The queen on the centre, or a queen's own image, holds the main diagonals.
    if row == column and frame != Frame.ARMS and (n % 2 or frame != Frame.QUADRANTS):
        return 0, CLOSED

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
    return shared, private


def _shared_diagonals(n: int, y: int, x: int) -> int:
    reach = _reach(n)
    offsets = ((x - y) // 2, (x + y) // 2)
    return sum(
        1 << 2 * (offset + reach) + family
        for family, offset in enumerate(offsets)
        if abs(offset) <= reach
    )
