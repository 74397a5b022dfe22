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

from knightboard.problems.board import Board, has_letter, letter_codes, twins
from knightboard.problems.budget import Budget
from knightboard.problems.pieces import directions, line_directions, reach
from knightboard.problems.rules import OnBoard, geometry_of, periods
from knightboard.problems.squares import Shape, Square
from knightboard.problems.terrain import BARRIER

NO_SQUARE = -1
_NO_LINES = np.empty(0, bool)
_QUICK_SQUARES = 250_000  # up to here a grid is built however short the time limit
_CACHED_SQUARES = 16_384  # the moves of so many fit in the processor's cache


@dataclass(frozen=True, eq=False)
class MoveGrid:
    """Bit k of `masks[s]` is set if a piece on s may leap in `directions[k]`.

    On a plain grid that is every move, and it leads to `s + offsets[k]`. Moves between its two
    teleports are left out: where such a step is not a crossing, it only returns to a square that
    the piece has just left for free. Any other grid keeps them in its masks.
    """

    shape: Shape
    cost: NDArray[np.int32]  # of landing; 0 where no piece can land
    masks: NDArray[np.unsignedinteger[Any]]  # uint8 for up to eight directions, else uint64
    directions: tuple[Square, ...]  # (rows, columns) of each leap, in sorted order
    lines: tuple[Square, ...]  # the steps along which it rides; k and -1 - k are opposite
    free: NDArray[np.bool_]  # False on a barrier; it may be empty if there are no lines
    periods: Shape  # 0 where the board does not wrap
    twins: dict[int, int]
    is_plain: bool  # a leaper, on a flat board with at most one pair of teleports
    left_out: tuple[tuple[int, int], ...]  # the moves between the teleports, as (square, k)

    @cached_property
    def offsets(self) -> NDArray[np.int64]:
        assert not (self.lines or any(self.periods)), "offsets hold only leaps on a flat board"
        offsets = np.array([self.index(step) for step in self.directions], np.int64)
        offsets.flags.writeable = False
        return offsets

    @cached_property
    def teleports(self) -> tuple[int, int]:
        """The one pair; both are NO_SQUARE on a board without."""
        first, second = sorted(self.twins) or [NO_SQUARE] * 2
        return first, second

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
        return self.twins.get(index, NO_SQUARE)

    def moves(self, index: int) -> Iterator[int]:
        """The squares one move away but the twin, in the order of `directions` and `lines`."""
        mask = int(self.masks[index])
        if self.is_plain:
            return (index + offset for bit, offset in self._bits if mask & bit)
        found = [self._beyond(index, x) for k, x in enumerate(self.directions) if mask >> k & 1]
        found += [square for step in self.lines for square in self._line(index, step)]
        cost, twin = self.cost.data, self.twin(index)
        return (x for x in dict.fromkeys(found) if cost[x] and x != twin)

    def vector(self, source: int, target: int) -> Square:
        """How far down and to the right a legal move goes, by its shortest way."""
        mask = int(self.masks[source])
        ways = [x for k, x in enumerate(self.directions) if mask >> k & 1]
        ways = [x for x in ways if self._beyond(source, x) == target]
        for step in self.lines:
            passed = enumerate(self._line(source, step), 1)
            ways += [(k * step[0], k * step[1]) for k, square in passed if square == target]
        return min(ways, key=lambda way: abs(way[0]) + abs(way[1]))

    def _line(self, index: int, step: Square) -> Iterator[int]:
        square, free = index, self.free.data
        while (square := self._beyond(square, step)) not in (NO_SQUARE, index) and free[square]:
            yield square

    def _beyond(self, index: int, step: Square) -> int:
        height, width = self.shape
        row, column = index // width + step[0], index % width + step[1]
        if (self.periods[0] or 0 <= row < height) and (self.periods[1] or 0 <= column < width):
            return row % height * width + column % width
        return NO_SQUARE

    @cached_property
    def _bits(self) -> list[tuple[int, int]]:
        return [(1 << k, offset) for k, offset in enumerate(self.offsets.tolist())]

    def adjacency(self) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
        """Of a plain grid: the moves from s go to `targets[first[s] : first[s + 1]]`."""
        assert self.is_plain
        bits = np.left_shift(1, np.arange(len(self.offsets), dtype=self.masks.dtype))
        degree = np.zeros(len(self.masks) + 1, np.uint8)
        for bit in bits:
            degree[1:] += self.masks & bit != 0
        first, offsets = degree.cumsum(dtype=np.int64), self.offsets.astype(np.int32)
        targets = np.empty(first[-1], np.int32)
        for at in range(0, len(self.masks), _CACHED_SQUARES):
            masks = self.masks[at : at + _CACHED_SQUARES, None]
            ahead = np.arange(at, at + len(masks), dtype=np.int32)[:, None] + offsets
            targets[first[at] : first[at + len(masks)]] = ahead[masks & bits != 0]
        return first, targets


_grids: WeakKeyDictionary[Board, dict[tuple[str, str, str], MoveGrid]] = WeakKeyDictionary()


def move_grid(rules: OnBoard, budget: Budget | None = None) -> MoveGrid:
    """The array form of a problem's moves. It is read-only, and kept while the board lives.

    Building that of a large board raises `OutOfTime` when `budget` ends.
    """
    known = _grids.setdefault(rules.board, {})
    key = (rules.barrier, rules.piece, rules.wrap)
    if key not in known:
        if budget is None or rules.board.costs.size <= _QUICK_SQUARES:
            budget = Budget()
        known[key] = _build(rules, budget)
    return known[key]


def forget_grids() -> None:
    """Drop the kept grids, so that the next run pays for its own."""
    _grids.clear()


def _build(rules: OnBoard, budget: Budget) -> MoveGrid:
    board, width, wraps = rules.board, rules.board.shape[1], periods(rules)
    leaps, lines = directions(rules.piece), line_directions(rules.piece)
    is_walled = has_letter(board, BARRIER)
    free = letter_codes(board) != ord(BARRIER) if is_walled or lines else _NO_LINES
    if reach(rules.piece):  # a single step along a line is a leap that passes over nothing
        leaps, lines, is_walled = lines, (), False
    is_open = board.costs > 0
    masks: NDArray[Any] = np.zeros(board.shape, np.uint8 if len(leaps) <= 8 else np.uint64)
    for lowest in range(0, len(leaps), 8):  # a byte at a time: wide masks are slow to pass over
        byte = np.zeros(board.shape, np.uint8) if len(leaps) > 8 else masks
        for bit, step in enumerate(leaps[lowest : lowest + 8]):
            budget.check()
            if is_a_move(step, board.shape, wraps):
                legal = window(is_open, step, (0, 0), wraps) & window(is_open, step, step, wraps)
                if is_walled:
                    legal &= _unobstructed(free, step, rules.barrier, wraps)
                sources = window(byte, step, (0, 0), wraps)
                sources |= legal.view(np.uint8) * np.uint8(1 << bit)
        if byte is not masks:
            masks |= np.left_shift(byte, lowest, dtype=np.uint64)
    is_plain, left_out, pairs = not geometry_of(rules), [], twins(board).items()
    for here, there in pairs if is_plain else ():
        step = (there[0] - here[0], there[1] - here[1])
        if step in leaps and int(masks[here]) >> leaps.index(step) & 1:
            masks[here] ^= masks.dtype.type(1 << leaps.index(step))
            left_out.append((here[0] * width + here[1], leaps.index(step)))
    masks.flags.writeable = free.flags.writeable = False
    return MoveGrid(
        board.shape,
        board.costs.ravel(),
        masks.ravel(),
        leaps,
        lines,
        free.ravel(),
        wraps,
        {a[0] * width + a[1]: b[0] * width + b[1] for a, b in pairs},
        is_plain,
        tuple(left_out),
    )


def is_a_move(step: Square, shape: Shape, wraps: Shape) -> bool:
    """Whether this step fits on the board, and does not come round to where it began."""
    fits = all(period or abs(x) < side for x, side, period in zip(step, shape, wraps, strict=True))
    return fits and any(x % side for x, side in zip(step, shape, strict=True))


def window(array: NDArray[Any], step: Square, shift: Square, wraps: Shape) -> NDArray[Any]:
    """The values at `shift` from each square that can take `step` and stay on the board.

    Without a shift, it is a view.
    """
    for axis in (0, 1):
        if not wraps[axis]:
            first = max(-step[axis], 0) + shift[axis]
            part = slice(first, first + array.shape[axis] - abs(step[axis]))
            array = array[:, part] if axis else array[part]
        elif shift[axis]:
            array = np.roll(array, -shift[axis], axis)
    return array


def _unobstructed(
    free: NDArray[np.bool_], step: Square, barrier: str, wraps: Shape
) -> NDArray[np.bool_]:
    """Whether the rule lets each leap through. Its two ways are the sides of a rectangle."""
    down, right = step
    vertical, horizontal = (
        _clear_runs(free, down, wraps[0]),
        _clear_runs(free.T, right, wraps[1]).T,
    )
    vertical_first = window(vertical, (0, right), (0, 0), wraps) & window(
        horizontal, (down, 0), (down, 0), wraps
    )
    horizontal_first = window(horizontal, (down, 0), (0, 0), wraps) & window(
        vertical, (0, right), (0, right), wraps
    )
    if barrier == "long-first" and abs(down) != abs(right):
        return np.asarray(vertical_first if abs(down) > abs(right) else horizontal_first)
    combine = np.logical_and if barrier == "both" else np.logical_or
    return np.asarray(combine(vertical_first, horizontal_first))


def _clear_runs(free: NDArray[np.bool_], down: int, period: int) -> NDArray[np.bool_]:
    """For each square that can go so far down, whether its way is free. A pass doubles the run."""
    covered = 0
    while shift := min(covered + 1, abs(down) - covered):
        free = free & np.roll(free, -shift, 0) if period else free[:-shift] & free[shift:]
        covered += shift
    return np.roll(free, -down, 0) if period and down < 0 else free
