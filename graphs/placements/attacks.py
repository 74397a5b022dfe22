"""Who attacks whom, as sparse arrays. A square is the number `row * columns + column`.

A rider's attacks are kept as lines, so that they take a few numbers to a square, not to a pair.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array, triu, vstack

from knightboard.problems.board import letter_codes
from knightboard.problems.budget import Budget
from knightboard.problems.pieces import directions, line_directions, reach
from knightboard.problems.rules import OnBoard, periods
from knightboard.problems.squares import Shape, Square
from knightboard.problems.terrain import BARRIER

Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Sparse = Any  # a `csr_array`


@dataclass(frozen=True, eq=False)
class Attacks:
    is_open: Mask
    leaps: Sparse  # 1 at (s, t) if a piece on s attacks t by a leap or a king's step
    lines: tuple[Ints, ...]  # for each direction, the line of each square; barriers end a line
    blocks: tuple[Ints, ...]  # the king's: four ways to tile the board, or more if it wraps

    def members(self, parts: tuple[Ints, ...]) -> Sparse:
        """A row for each line or block, with its open squares."""
        squares, size = np.flatnonzero(self.is_open), len(self.is_open)
        rows = [ones(x[squares], squares, (int(x.max()) + 1, size)) for x in parts]
        return vstack([csr_array((0, size), dtype=np.int32), *rows], format="csr")

    def cliques(self) -> Sparse:
        """Rows of squares that hold at most one piece of a packing. Every attack is in one."""
        if self.blocks:
            return self.members(self.blocks)
        pairs = triu(self.leaps + self.leaps.T, format="coo")
        ends = np.stack([pairs.row, pairs.col], axis=1).ravel()
        edges = csr_array(
            (np.ones(len(ends), np.int32), ends, np.arange(0, len(ends) + 1, 2, dtype=np.int32)),
            shape=(pairs.nnz, len(self.is_open)),
        )
        return vstack([self.members(self.lines), edges], format="csr") if self.lines else edges


def ones(rows: Ints, columns: Ints, shape: Shape) -> Sparse:
    """An array with a 1 at each of these places, however often it is named."""
    places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    matrix = csr_array((np.ones(len(rows), np.int32), places), shape=shape)
    matrix.data[:] = 1
    return matrix


def attacks_of(rules: OnBoard, budget: Budget) -> Attacks:
    board, piece, wraps = rules.board, rules.piece, periods(rules)
    is_open, free, size = board.costs > 0, letter_codes(board) != ord(BARRIER), board.costs.size
    is_king, has_barrier = reach(piece) == 1, not free.all()
    pairs: list[Ints] = [np.zeros((2, 0), np.int32)]
    for step in line_directions(piece) if is_king else directions(piece):
        budget.check()
        is_clear = _clear(free, step, rules.barrier) if has_barrier and not is_king else True
        pairs.append(_steps(is_open & is_clear, is_open, step, wraps))
    lines = []
    for step in () if is_king else line_directions(piece):
        budget.check()
        if step > (0, 0):
            here, there = _steps(free, free, step, wraps)
            lines.append(csgraph.connected_components(ones(here, there, (size, size)))[1])
    here, there = np.concatenate(pairs, axis=1)
    blocks = _blocks(board.shape, wraps) if is_king else ()
    return Attacks(is_open.ravel(), ones(here, there, (size, size)), tuple(lines), blocks)


def _steps(leaves: Mask, lands: Mask, step: Square, wraps: Shape) -> Ints:
    """The squares at which this step can begin, and below them those at which it ends."""
    (height, width), (down, right) = leaves.shape, step
    rows = np.arange(height, dtype=np.int32)[:, None] + down
    columns = np.arange(width, dtype=np.int32) + right
    inside = (bool(wraps[0]) | (rows // height == 0)) & (bool(wraps[1]) | (columns // width == 0))
    here = np.flatnonzero(leaves & inside).astype(np.int32)
    there = (rows % height * width + columns % width).ravel()[here]
    is_move = lands.ravel()[there] & (here != there)
    return np.stack([here[is_move], there[is_move]])


def _clear(free: Mask, step: Square, barrier: str) -> Mask:
    """Whether the rule lets a leap from each square through, if it ends on the board."""
    down, right = step
    vertical, horizontal = _run(free, down, 0), _run(free, right, 1)
    vertical_first = vertical & np.roll(horizontal, -down, 0)
    horizontal_first = horizontal & np.roll(vertical, -right, 1)
    if barrier == "long-first" and abs(down) != abs(right):
        return vertical_first if abs(down) > abs(right) else horizontal_first
    return (np.logical_and if barrier == "both" else np.logical_or)(  # type: ignore[no-any-return]
        vertical_first, horizontal_first
    )


def _run(free: Mask, length: int, axis: int) -> Mask:
    """Whether a square and the next `length` along an axis are free. Each pass doubles the run."""
    covered = 0
    while shift := min(covered + 1, abs(length) - covered):
        free = free & np.roll(free, -shift if length > 0 else shift, axis)
        covered += shift
    return free


def _blocks(shape: Shape, wraps: Shape) -> tuple[Ints, ...]:
    """Tilings by blocks of at most 2x2, such that any two neighbours share a block in one."""

    def pairings(length: int, is_joined: int) -> list[Ints]:
        places = np.arange(length)
        over_the_edge = [(places + 1) % length // 2] if is_joined else []
        return [places // 2, (places + 1) // 2, *over_the_edge]

    return tuple(
        (rows[:, None] * (columns.max() + 1) + columns).ravel()
        for rows in pairings(shape[0], wraps[0])
        for columns in pairings(shape[1], wraps[1])
    )
