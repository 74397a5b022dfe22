"""Costs from one square to the others: the record that every shortest-route search fills.

A search settles landings. Once it has landed on a teleport it moves on from the twin, and also
from the teleport itself where crossing is optional or the route starts there.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.grid import NO_SQUARE, MoveGrid, move_grid
from knightboard.problems.budget import Budget, OutOfTime
from knightboard.problems.rules import OnBoard
from knightboard.problems.squares import Square

UNREACHED = -1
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
    sources: NDArray[np.int32] | None = None  # where each landing's move began, if that is kept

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
        """The squares from the start to the end, once a goal has been reached."""
        way = self.way_to(self.reached, budget)
        if self.reached == self.goals[0]:
            return way
        return np.concatenate([way, self.grid.squares([self.goals[0]])])

    def way_to(self, square: int, budget: Budget) -> NDArray[np.int32]:
        """The squares from the start to one that is settled.

        Without `sources`, a square's parent is any neighbour whose cost accounts for its own.
        """
        grid, sources = self.grid, None if self.sources is None else self.sources.data
        steps = list(enumerate(grid.offsets.tolist())) if sources is None else []
        cost, weight, masks = self.cost.data, self.weight.data, grid.masks.data
        backwards: list[int] = []
        while square != self.start:
            if len(backwards) > _QUICK_ROUTE and not budget.remaining():
                raise OutOfTime
            backwards.append(square)
            before = cost[square] - weight[square]
            neighbours = (
                x
                for k, offset in steps
                if 0 <= (x := square - offset) < len(masks) and masks[x] >> k & 1
            )
            source, square = next(
                (source, landing)
                for source in (neighbours if sources is None else [sources[square]])
                for landing in self._landings(source)
                if cost[landing] == before
            )
            if source != square:
                backwards.append(source)
        return grid.squares([self.start, *reversed(backwards)])

    def _landings(self, source: int) -> tuple[int, ...]:
        """Where a piece that moves on from `source` may have landed."""
        if source not in self.grid.twins:
            return (source,)
        twin = self.grid.twin(source)
        return (twin,) if self.forced and source != self.start else (source, twin)
