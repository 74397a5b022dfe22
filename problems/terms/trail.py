"""What the checker sees of a solution that keeps the puzzle's own rules."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.problems.board import Board


class Trail(NamedTuple):
    board: Board
    squares: NDArray[np.int64]  # (n, 2): the solution's squares, in order
    moves: NDArray[np.int64]  # (m, 2, 2): from and to, in order; no crossings; none for pieces
    is_closed: bool = False  # the last move comes before the first
    is_placement: bool = False
    periods: tuple[int, int] = (0, 0)  # of the rows and the columns, where the board wraps
