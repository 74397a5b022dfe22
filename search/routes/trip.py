"""A route problem with constraints, as weights on the nodes of its graph of steps."""

import copy
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from knightboard.graphs.grid import move_grid
from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.steps import Steps
from knightboard.graphs.shortest.sweep import FAR, Sweeper
from knightboard.problems.budget import Budget
from knightboard.problems.routes.problem import ShortestPath
from knightboard.problems.terms.tables import UNBOUNDED, Limit, Sum, Tables, tabulate
from knightboard.search.routes.errands import Errands

# The columns of `Trip.sums`. Past MOST no route can come back, and past CAP all amounts are alike.
# SENSE is 1 where less is better, -1 where more is, and 0 where neither is.
INITIAL, TURN, LOW, HIGH, EXCLUDED, MOST, CAP, SENSE = range(8)
_GRACE_SECONDS = 0.5  # past the time limit, to spell out an order that was found within it


class Floor(NamedTuple):
    """Weights whose sum over the rest of a route is at most what a term will add.

    That holds from any node, once `rebate` is added if the next step may be a crossing.
    """

    weights: Ints
    rebate: int
    turn: int  # what each turn adds beyond these weights
    least: int
    greatest: int


class Trip:
    """Row 0 of `weights` and `sums` is the objective, and the others are the limits."""

    def __init__(self, problem: ShortestPath, budget: Budget, tables: Tables | None = None) -> None:
        self.problem, self.budget = problem, budget
        self.tables = tables = tables or tabulate(problem)
        assert tables.objective is not None
        grid = move_grid(problem, budget)
        self.start, end = grid.index(problem.start), grid.index(problem.end)
        self.steps = steps = Steps(grid, problem.teleport == "forced", self.start, end, budget)
        self.is_open = self._open_nodes()
        self.weights = np.empty((1 + len(tables.limits), steps.nodes), np.int64)
        limits = [Limit(tables.objective, -UNBOUNDED, UNBOUNDED), *tables.limits]
        self.sums = np.array([self._weigh(*x) for x in enumerate(limits)], np.int64)
        lists = [[grid.index(x) for x in squares] for squares in tables.sequences]
        anyway = {self.start, end, *(square for squares in lists for square in squares)}
        self.waypoints = [x for x in map(grid.index, tables.waypoints) if x not in anyway]
        lists += [[x] for x in self._outermost_first(self.waypoints)]
        self.errands = Errands(steps, lists, self.start)
        self.sweeper = Sweeper(steps.backward, self.is_open, budget)

    def floor(self, row: int, sign: int = 1) -> Floor:
        """Of a sum times `sign`. A landing takes over what its turn and its crossing could save."""
        weights, squares = self.weights[row], self.steps.squares
        turn = sign * int(self.sums[row, TURN])
        saved, rebate = min(turn, 0), 0
        if sign < 0 or saved or self.steps.crossed:
            weights = weights * sign
            weights[:squares] += saved
        for square, node in self.steps.crossed.items():
            gain = min(int(weights[node]), 0)
            weights[self.steps.grid.twin(square)] += gain
            weights[node] -= gain
            rebate = min(rebate, gain)
        used = weights if weights.min() >= 0 else weights * self.is_open
        return Floor(used, rebate, turn - saved, int(used.min()), int(used.max()))

    def distances(self, weights: Ints, points: Ints) -> Ints:
        """`into[b, a]`, from point a to point b; the last row is to the end.

        Where every route can be run backwards, half of these give the others.
        """
        steps, count = self.steps, len(points)
        into = np.zeros((count + 1, count), np.int64)
        if count == 1 or not self._is_reversible(weights, points):
            for row, goals in enumerate([*points[:, None], steps.ends]):
                if row or self.errands.returns_to_start:
                    into[row] = self.sweeper.distances(weights, points, goals)
            return into
        nodes = np.append(points, steps.end)
        whole = np.zeros((count + 1, count + 1), np.int64)
        order = self._outermost_first(nodes.tolist(), places=True)  # so the searches shrink
        for at, row in enumerate(order[:-1]):
            others = np.array(order[at + 1 :])
            found = self.sweeper.distances(weights, nodes[others], [nodes[row]])
            whole[row, others] = found
            back = found - weights[nodes[row]] + weights[nodes[others]]
            whole[others, row] = np.where(found < FAR, back, FAR)
        return np.ascontiguousarray(whole[:, :count])

    def path_through(self, weights: Ints, order: list[int], by: Sweeper | None = None) -> Ints:
        """The lightest path over these nodes in order, to the end. There must be one."""
        legs, sweeper = [np.array(order[:1])], copy.copy(by or self.sweeper)
        if self.budget.time_limit is not None:
            sweeper.budget = Budget(self.budget.remaining() + _GRACE_SECONDS)
        for source, goals in zip(order, [*([x] for x in order[1:]), self.steps.ends], strict=True):
            sweeper.distances(weights, np.array([source]), goals)
            legs.append(sweeper.path(source)[1:])
        return np.concatenate(legs)

    def turns(self, path: Ints) -> int:
        squares = self.steps.route(path)
        moves = (squares[1:] - squares[:-1])[path[1:] < self.steps.squares]
        moves = np.where(self.steps.grid.periods, moves % self.steps.grid.shape, moves)
        return int((moves[1:] != moves[:-1]).any(axis=1).sum())

    def images(self, squares: Ints) -> list[Ints]:
        """The squares under each symmetry that the route must have."""
        height, width = self.steps.grid.shape
        rows, columns = np.divmod(squares, width)
        up, left = height - 1 - rows, width - 1 - columns
        images = {
            "half-turn": (up, left),
            "quarter-turn": (columns, up),
            "left-right": (rows, left),
            "top-bottom": (up, columns),
            "diagonal": (columns, rows),
        }
        return [images[name][0] * width + images[name][1] for name in self.tables.symmetries]

    def unmatched_moves(self, path: Ints) -> list[tuple[int, int]]:
        """The images of a path's moves that it lacks, each as its lower and its higher square."""
        if not self.tables.symmetries:
            return []
        squares, is_move = self.steps.squares_of(path), path[1:] < self.steps.squares

        def moves(route: Ints) -> set[tuple[int, int]]:
            steps = zip(pairwise(route.tolist()), is_move, strict=True)
            return {(min(step), max(step)) for step, counts in steps if counts}

        return sorted(set().union(*map(moves, self.images(squares))) - moves(squares))

    def repeated_squares(self, path: Ints) -> list[int]:
        """Those that a path takes twice, if it may not."""
        if not self.tables.no_revisit:
            return []
        squares = np.sort(self.steps.squares_of(path))
        return sorted(set(squares[1:][squares[1:] == squares[:-1]].tolist()))

    def _open_nodes(self) -> np.ndarray:
        steps = self.steps
        squares = (steps.grid.cost > 0) & ~self.tables.avoided.ravel()
        is_open = np.concatenate([squares, squares[steps.extras]])
        if self.tables.symmetries:
            for image in self.images(np.arange(steps.squares)):
                is_open[: steps.squares] &= squares[image]
            is_open[steps.start] = squares[self.start]  # a route may make no move at all
        return is_open.view(np.uint8)

    def _weigh(self, row: int, limit: Limit) -> list[int]:
        """Fill a row of `weights`, turned round if it only falls, and return its row of `sums`."""
        self.budget.check()
        total: Sum = limit.sum
        weights, standing, steps = self.weights[row], total.standing.ravel(), self.steps
        np.add(standing, total.landing.ravel(), out=weights[: steps.squares])
        weights[steps.squares :] = standing[steps.extras]
        if steps.start >= steps.squares:  # no step enters it, and a sweep takes no weight below 0
            weights[steps.start] = 0
        initial, turn = int(standing[self.start]) + total.constant, total.turns
        low, high, excluded = limit.low, limit.high, limit.excluded
        if row == 0:
            return [initial, turn, low, high, FAR, FAR, FAR, 1]
        weights *= self.is_open
        if weights.max() <= 0 and turn <= 0:
            weights *= -1
            initial, turn, low, high = -initial, -turn, -high, -low
            excluded = None if excluded is None else -excluded
        most = cap = FAR
        if weights.min() >= 0 and turn >= 0:
            most = high
            cap = FAR if high < UNBOUNDED else low if excluded is None else excluded + 1
        sense = 0 if excluded is not None else (high < UNBOUNDED) - (low > -UNBOUNDED)
        return [initial, turn, low, high, FAR if excluded is None else excluded, most, cap, sense]

    def _is_reversible(self, weights: Ints, points: Ints) -> bool:
        steps = self.steps
        if self.problem.barrier == "long-first":
            return False
        ways = {square: weights[[square, node]].tolist() for square, node in steps.crossed.items()}
        is_on_teleport = {*steps.squares_of(points).tolist(), steps.end} & steps.crossed.keys()
        is_lopsided = any(
            ways[a] != ways[b] or self.tables.symmetries for a, b in steps.grid.twins.items()
        )
        return not (is_on_teleport or is_lopsided)

    def _outermost_first(self, squares: list[int], places: bool = False) -> list[int]:
        if not squares:
            return []
        spots = np.array(np.divmod(squares, self.steps.grid.shape[1]))
        spread = ((spots - spots.mean(axis=1, keepdims=True)) ** 2).sum(axis=0)
        order = np.argsort(-spread, kind="stable").tolist()
        return order if places else [squares[at] for at in order]
