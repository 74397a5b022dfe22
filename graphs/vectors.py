"""Every move of any piece as a bit, with one for each vector that a move has on the flat board.

A rider has a vector for each distance, and a move over an edge has another than the same move
within the board. The two have one heading, which is what `turns` compares.
"""

from collections.abc import Iterator
from itertools import count, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.grid import MoveGrid, is_a_move, window
from knightboard.problems.budget import Budget
from knightboard.problems.squares import Square

Mask = NDArray[np.bool_]


class Vectors(NamedTuple):
    """Bit k of `planes[byte, s]` is a move to `s + offsets[8 * byte + k]`, twins included."""

    planes: NDArray[np.uint8]
    offsets: list[int]
    headings: list[int]  # numbered from 0


def vectors_of(grid: MoveGrid, budget: Budget) -> Vectors:
    if grid.lines or any(grid.periods):
        return _unfolded(grid, budget)
    little = grid.masks.astype(grid.masks.dtype.newbyteorder("<"), copy=False)
    used = little.view(np.uint8).reshape(len(little), -1)[:, : -(-len(grid.offsets) // 8)]
    planes = used.T.copy()
    for square, k in grid.left_out:
        planes[k // 8, square] |= 1 << k % 8
    return Vectors(planes, grid.offsets.tolist(), list(range(len(grid.offsets))))


def _unfolded(grid: MoveGrid, budget: Budget) -> Vectors:
    (height, width), planes = grid.shape, [np.zeros(grid.shape, np.uint8)]
    bits, numbers, headings = dict[Square, int](), dict[Square, int](), list[int]()
    for step, legal in _moves(grid):
        budget.check()
        for (down, rows), (right, columns) in product(*map(_ways, step, grid.shape, grid.periods)):
            if (part := legal[rows, columns]).any():
                if (k := bits.setdefault((down, right), len(bits))) == len(headings):
                    heading = (
                        down % height if grid.periods[0] else down,
                        right % width if grid.periods[1] else right,
                    )
                    headings.append(numbers.setdefault(heading, len(numbers)))
                    planes += [np.zeros(grid.shape, np.uint8)] if k == 8 * len(planes) else []
                planes[k // 8][rows, columns] |= part.view(np.uint8) * np.uint8(1 << k % 8)
    return Vectors(np.reshape(planes, (len(planes), -1)), list(map(grid.index, bits)), headings)


def _ways(leg: int, side: int, period: int) -> list[tuple[int, slice]]:
    """What a leg comes to on the flat board, and from which rows or columns."""
    legs = (leg % side, leg % side - side) if period else (leg,)
    return [(x, slice(max(-x, 0), side - max(x, 0))) for x in legs]


def _moves(grid: MoveGrid) -> Iterator[tuple[Square, Mask]]:
    """Each leap and each distance along a line, with the squares that may make it."""
    shape, wraps = grid.shape, grid.periods
    for k, step in enumerate(grid.directions):
        yield step, grid.masks.reshape(shape) >> grid.masks.dtype.type(k) & 1 != 0
    is_open = grid.cost.reshape(shape) > 0
    for down, right in grid.lines:
        is_clear = is_open.copy()
        for step in ((down * k, right * k) for k in count(1)):
            if not (is_a_move(step, shape, wraps) and is_clear.any()):
                break
            sources = window(is_clear, step, (0, 0), wraps)
            sources &= window(grid.free.reshape(shape), step, step, wraps)
            legal = np.zeros(shape, bool)
            window(legal, step, (0, 0), wraps)[:] = sources & window(is_open, step, step, wraps)
            yield step, legal
