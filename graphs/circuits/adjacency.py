"""Any piece's moves on any board, as sparse rows. A square is `row * columns + column`."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.grid import MoveGrid, move_grid
from knightboard.problems.budget import Budget
from knightboard.problems.rules import OnBoard
from knightboard.problems.squares import Shape, Square

Index = NDArray[np.int32]

_BLOCK = 1 << 20  # moves that are sorted between two looks at the clock
_QUICK_MOVES = 500_000  # so many are listed however short the time limit


def adjacency(rules: OnBoard, budget: Budget | None = None) -> tuple[NDArray[np.int64], Index]:
    """The moves from s go to `targets[first[s] : first[s + 1]]`, each once.

    A step between twin teleports is a crossing, so it is left out.
    """
    grid = move_grid(rules, budget)
    if grid.is_plain:
        return grid.adjacency()
    size, found = len(grid.cost), []
    for targets in _targets(grid):
        found.append(targets)
        if budget and len(found) * size > _QUICK_MOVES:
            budget.check()
    is_open, twin = np.append(grid.cost > 0, False), twin_array(grid)
    counts, rows, stride = [np.zeros(1, np.int64)], [], _BLOCK // len(found) + 1
    for at in range(0, size, stride):
        if budget and at:
            budget.check()
        sources = np.arange(at, min(at + stride, size))[:, None]
        block = np.sort(np.stack([x[at : at + stride] for x in found], axis=1))
        is_move = is_open[sources] & is_open[block] & (block != sources) & (block != twin[sources])
        is_move[:, 1:] &= block[:, 1:] != block[:, :-1]  # over an edge, two may join one pair
        counts.append(is_move.sum(axis=1))
        rows.append(block[is_move])
    return np.concatenate(counts).cumsum(), np.concatenate(rows)


def twin_array(grid: MoveGrid) -> Index:
    """By square: the other teleport of its pair, or -1."""
    twin = np.full(len(grid.cost), -1, np.int32)
    twin[list(grid.twins)] = list(grid.twins.values())
    return twin


def wrapped(pairs: NDArray[np.int64], period: Shape) -> NDArray[np.int64]:
    """Squares or vectors, brought within the board along each axis that has a period."""
    return np.where(period, pairs % np.maximum(period, 1), pairs) if any(period) else pairs


def _targets(grid: MoveGrid) -> Iterator[Index]:
    """For each leap, and each distance along each line: where it takes each square, or -1."""
    for bit, step in enumerate(grid.directions):
        yield np.where(grid.masks >> bit & 1, _ahead(grid, step), -1)
    for step in grid.lines:
        ahead = _ahead(grid, step)
        yield from _ride(np.where(grid.free[ahead], ahead, -1))


def _ride(ahead: Index) -> Iterator[Index]:
    """One step after another, until each ride has ended or is back where it began."""
    onward, starts = np.append(ahead, np.int32(-1)), np.arange(len(ahead))
    yield (at := ahead)
    while (at := np.where(at == starts, -1, onward[at])).max() >= 0:
        yield at


def _ahead(grid: MoveGrid, step: Square) -> Index:
    """The square that one step leads to, or -1 beyond an edge that does not wrap."""
    ahead = np.roll(
        np.arange(len(grid.cost), dtype=np.int32).reshape(grid.shape), np.negative(step), (0, 1)
    )
    for lines, leg, period in zip((ahead, ahead.T), step, grid.periods, strict=True):
        if leg and not period:
            lines[slice(-leg, None) if leg > 0 else slice(-leg)] = -1
    return ahead.ravel()
