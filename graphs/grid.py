"""The array form of a board's moves: one bit mask to a square, and no graph.

A square is the number `row * columns + column`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from knightboard.problems.board import Board, has_letter, letter_codes
from knightboard.problems.budget import Budget
from knightboard.problems.pieces import directions
from knightboard.problems.rules import OnBoard, geometry_of
from knightboard.problems.squares import Shape, Square
from knightboard.problems.terrain import BARRIER

NO_SQUARE = -1
_QUICK_SQUARES = 250_000  # up to here a grid is built however short the time limit


@dataclass(frozen=True, eq=False)
class MoveGrid:
    """Bit k of `masks[s]` is set if a piece on s may move to `s + offsets[k]`.

    Moves between the two teleports are left out: where such a step is not a crossing, it only
    returns to a square that the piece has just left for free.
    """

    shape: Shape
    cost: NDArray[np.int32]  # of landing; 0 where no piece can land
    masks: NDArray[np.unsignedinteger[Any]]  # uint8 for up to eight directions, else uint64
    offsets: NDArray[np.int64]
    directions: tuple[Square, ...]  # (rows, columns) of each offset, in sorted order
    teleports: tuple[int, int]  # both NO_SQUARE on a board without
    left_out: tuple[tuple[int, int], ...]  # the moves between the teleports, as (square, k)

    def index(self, square: Square) -> int:
        return square[0] * self.shape[1] + square[1]

    def square(self, index: int) -> Square:
        return divmod(int(index), self.shape[1])

    def squares(self, indices: Any) -> NDArray[np.int32]:
        """Square numbers as an array of (row, column), which a solver may return as a route."""
        flat = np.asarray(indices, np.int32)
        squares = np.empty((len(flat), 2), np.int32)
        np.divmod(flat, np.int32(self.shape[1]), out=(squares[:, 0], squares[:, 1]))
        return squares

    def twin(self, index: int) -> int:
        """The other teleport, or NO_SQUARE if this square is none."""
        first, second = self.teleports
        return second if index == first else first if index == second else NO_SQUARE

    def moves(self, index: int) -> Iterator[int]:
        """The squares one move away, in the order of `directions`."""
        mask = int(self.masks[index])
        return (index + offset for bit, offset in self._bits if mask & bit)

    @cached_property
    def _bits(self) -> list[tuple[int, int]]:
        return [(1 << k, offset) for k, offset in enumerate(self.offsets.tolist())]

    def adjacency(self) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """The moves as sparse rows: those from s go to `targets[first[s] : first[s + 1]]`."""
        bits = np.left_shift(1, np.arange(len(self.offsets), dtype=self.masks.dtype))
        allowed = (self.masks[:, None] & bits) != 0
        sources, which = np.nonzero(allowed)
        first = np.zeros(len(self.masks) + 1, np.int64)
        np.cumsum(allowed.sum(axis=1), out=first[1:])
        return first, (sources + self.offsets[which]).astype(np.int32)


_grids: WeakKeyDictionary[Board, dict[tuple[str, str], MoveGrid]] = WeakKeyDictionary()


def move_grid(rules: OnBoard, budget: Budget | None = None) -> MoveGrid:
    """The array form of a problem's moves. It is read-only, and kept while the board lives.

    Building that of a large board raises `OutOfTime` when `budget` ends.
    """
    assert not geometry_of(rules), "masks hold only a leaper on a flat board with one teleport pair"
    known = _grids.setdefault(rules.board, {})
    key = (rules.barrier, rules.piece)
    if key not in known:
        if budget is None or rules.board.costs.size <= _QUICK_SQUARES:
            budget = Budget()
        known[key] = _build(rules.board, *key, budget)
    return known[key]


def forget_grids() -> None:
    """Drop the kept grids, so that the next run pays for its own."""
    _grids.clear()


def _build(board: Board, barrier: str, piece: str, budget: Budget) -> MoveGrid:
    height, width = board.shape
    steps = directions(piece)
    is_open = board.costs > 0
    free = letter_codes(board) != ord(BARRIER) if has_letter(board, BARRIER) else None
    masks: NDArray[Any] = np.zeros(board.shape, np.uint8 if len(steps) <= 8 else np.uint64)
    for lowest in range(0, len(steps), 8):  # a byte at a time: wide masks are slow to pass over
        byte = np.zeros(board.shape, np.uint8) if len(steps) > 8 else masks
        for bit, step in enumerate(steps[lowest : lowest + 8]):
            budget.check()
            if abs(step[0]) < height and abs(step[1]) < width:
                legal = _window(is_open, step, (0, 0)) & _window(is_open, step, step)
                if free is not None:
                    legal &= _unobstructed(free, step, barrier)
                sources = _window(byte, step, (0, 0))
                sources |= legal.view(np.uint8) * np.uint8(1 << bit)
        if byte is not masks:
            masks |= np.left_shift(byte, lowest, dtype=np.uint64)
    left_out = []
    for here, there in zip(board.teleports, reversed(board.teleports), strict=True):
        step = (there[0] - here[0], there[1] - here[1])
        if step in steps and int(masks[here]) >> steps.index(step) & 1:
            masks[here] ^= masks.dtype.type(1 << steps.index(step))
            left_out.append((here[0] * width + here[1], steps.index(step)))
    offsets = np.array([down * width + right for down, right in steps], np.int64)
    first, second = [row * width + column for row, column in board.teleports] or [NO_SQUARE] * 2
    masks.flags.writeable = offsets.flags.writeable = False
    cost, teleports = board.costs.ravel(), (first, second)
    return MoveGrid(board.shape, cost, masks.ravel(), offsets, steps, teleports, tuple(left_out))


def _window(array: NDArray[Any], step: Square, shift: Square) -> NDArray[Any]:
    """The values at `shift` from each square that can take `step` and stay on the board."""
    (height, width), (down, right) = array.shape, step
    top, left = max(-down, 0) + shift[0], max(-right, 0) + shift[1]
    return array[top : top + height - abs(down), left : left + width - abs(right)]


def _unobstructed(free: NDArray[np.bool_], step: Square, barrier: str) -> NDArray[np.bool_]:
    """Whether the rule lets each leap through. Its two ways are the sides of a rectangle."""
    down, right = step
    vertical, horizontal = _clear_runs(free, abs(down)), _clear_runs(free.T, abs(right)).T
    vertical_first = _window(vertical, (0, right), (0, 0)) & _window(
        horizontal, (down, 0), (down, 0)
    )
    horizontal_first = _window(horizontal, (down, 0), (0, 0)) & _window(
        vertical, (0, right), (0, right)
    )
    if barrier == "long-first" and abs(down) != abs(right):
        return np.asarray(vertical_first if abs(down) > abs(right) else horizontal_first)
    combine = np.logical_and if barrier == "both" else np.logical_or
    return np.asarray(combine(vertical_first, horizontal_first))


def _clear_runs(free: NDArray[np.bool_], length: int) -> NDArray[np.bool_]:
    """Whether a square and the `length` below it are all free. Each pass doubles the run."""
    covered = 0
    while shift := min(covered + 1, length - covered):
        free = free[:-shift] & free[shift:]
        covered += shift
    return free
