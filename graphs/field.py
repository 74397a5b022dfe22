"""Costs from one square to the others: the record that every shortest-route search fills.

A search settles landings. Once it has landed on a teleport it moves on from the twin, and also
from the teleport itself where crossing is optional or the route starts there.
"""

import heapq
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.grid import NO_SQUARE, MoveGrid, move_grid
from knightboard.problems.board import Board, require_board
from knightboard.problems.budget import Budget
from knightboard.problems.lazy import load
from knightboard.problems.rules import OnBoard, as_rules, open_square
from knightboard.problems.squares import Square, SquareLike
from knightboard.problems.values import choice

UNREACHED = -1
SMALL = 128 * 128  # up to here, plain Python is done before the compiler has even been imported
_QUICK_ROUTE = 50_000  # squares; a route up to here is spelt out even once the time is up


@dataclass
class Field:
    grid: MoveGrid
    weight: NDArray[np.int32]  # what landing on each square adds
    forced: bool
    start: int
    goals: tuple[int, int]  # the end and its twin, or NO_SQUARE
    cost: NDArray[np.int64]  # of the best known landing on each square, or UNREACHED
    expanded: int = 0
    reached: int = NO_SQUARE  # the goal that was settled
    bound: int | None = None  # set when a limit stopped the search: no goal costs less

    @classmethod
    def blank(
        cls,
        rules: OnBoard,
        start: Square,
        end: Square | None,
        minimize: str,
        budget: Budget | None = None,
    ) -> "Field":
        grid = move_grid(rules, budget)
        weight = grid.cost if minimize == "cost" else np.minimum(grid.cost, 1)
        weight.flags.writeable = False  # as the board's own costs are: one compiled signature
        goals = (grid.index(end), grid.twin(grid.index(end))) if end else (NO_SQUARE, NO_SQUARE)
        cost = np.full(len(weight), UNREACHED, np.int64)
        cost[grid.index(start)] = 0
        return cls(grid, weight, rules.teleport == "forced", grid.index(start), goals, cost)

    def route(self, budget: Budget) -> NDArray[np.int32]:
        """The squares from the start to the end, once a goal has been reached.

        The searches keep no parents: a square's is any neighbour whose cost accounts for its own.
        """
        grid, steps = self.grid, list(enumerate(self.grid.offsets.tolist()))
        cost, weight, masks = self.cost.data, self.weight.data, grid.masks.data
        backwards = [self.goals[0]] if self.reached != self.goals[0] else []
        square = self.reached
        while square != self.start:
            if len(backwards) > _QUICK_ROUTE:
                budget.check()
            backwards.append(square)
            before = cost[square] - weight[square]
            source, square = next(
                (source, landing)
                for k, offset in steps
                if 0 <= (source := square - offset) < len(masks) and masks[source] >> k & 1
                for landing in self._landings(source)
                if cost[landing] == before
            )
            if source != square:
                backwards.append(source)
        return grid.squares([self.start, *reversed(backwards)])

    def _landings(self, source: int) -> tuple[int, ...]:
        """Where a piece that moves on from `source` may have landed."""
        if source not in self.grid.teleports:
            return (source,)
        twin = self.grid.twin(source)
        return (twin,) if self.forced and source != self.start else (source, twin)


def settle_small(field: Field, budget: Budget) -> None:
    """Dijkstra's search in plain Python.

    A move's cost depends only on where it lands, so the first landing on a square is its best.
    """
    grid = field.grid
    cost = field.cost.tolist()
    weight, masks = field.weight.tolist(), grid.masks.tolist()
    steps = [(1 << k, offset) for k, offset in enumerate(grid.offsets.tolist())]
    heap = [(0, field.start)]
    while heap:
        paid, square = heapq.heappop(heap)
        if square in field.goals:
            field.reached = square
            break
        if field.expanded == budget.max_nodes or (field.expanded % 512 == 511 and budget.expired()):
            field.bound = paid
            break
        field.expanded += 1
        sources: tuple[int, ...] = (square,)
        if square in grid.teleports:
            must_cross = field.forced and square != field.start
            sources = (grid.twin(square),) if must_cross else (square, grid.twin(square))
        for source in sources:
            mask = masks[source]
            for bit, offset in steps:
                if mask & bit and cost[target := source + offset] == UNREACHED:
                    cost[target] = paid + weight[target]
                    heapq.heappush(heap, (cost[target], target))
    field.cost[:] = cost


def settle(field: Field, budget: Budget) -> None:
    """Dijkstra's search, compiled where the board is large enough to repay it."""
    search = settle_small if len(field.cost) <= SMALL else load("graphs.queues:settle_compiled")
    search(field, budget)


def distances(
    board: Board,
    start: SquareLike,
    *,
    barrier: str = "either",
    teleport: str = "forced",
    piece: str = "knight",
    minimize: str = "cost",
) -> NDArray[Any]:
    """The cost of the best route from `start` to every square, and -1 where there is none.

    >>> distances(Board.parse("...\\n..W\\n..."), (0, 0)).tolist()
    [[0, 4, 2], [3, -1, 2], [3, 1, 4]]
    """
    rules = as_rules(require_board(board), barrier, teleport, piece)
    minimize = choice(minimize, "objective", ("cost", "moves"))
    field = Field.blank(rules, open_square(board, start, "the start"), None, minimize)
    settle(field, Budget())
    if board.teleports:
        # A route may end on the teleport that it lands on, or cross and end on the other.
        pair = list(field.grid.teleports)
        field.cost[pair] = min((x for x in field.cost[pair] if x != UNREACHED), default=UNREACHED)
    return field.cost.reshape(board.shape)
