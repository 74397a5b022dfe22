"""Breadth-first, depth-first, best-first and A* search: four orders for one loop."""

import math
from collections import deque
from heapq import heappop, heappush

from knightboard.problems.budget import Run
from knightboard.problems.judge import beats
from knightboard.search.engine.loop import Search
from knightboard.search.engine.space import Space
from knightboard.search.engine.tree import NONE
from knightboard.support.values import brief


class BreadthFirst(Search):
    """Finds a solution of the fewest steps.

    Once every state above depth d is expanded, and no goal is among them, each solution starts
    with d steps that the search has seen. So d times the cheapest step seen is a bound, and the
    search finishes its layer before it stops.
    """

    def __init__(self, space: Space, run: Run) -> None:
        super().__init__(space, run)
        self.queue: deque[int] = deque()
        self.layer = 0
        self.has_goal_layer = False

    def push(self, nodes: list[int]) -> None:
        self.queue.extend(nodes)

    def pop(self) -> int:
        return self.queue.popleft() if self.queue else NONE

    def is_finished(self, node: int) -> bool:
        depth = self.tree.depth[node]
        if not self.has_goal_layer and (depth > self.layer or node == 0):
            self.layer, self.has_goal_layer = depth, self.best != NONE
            self.bound = max(self.bound, depth * self.cheapest_step if depth else 0)
            self.run.note(bound=min(self.bound, self.best_cost) or None)
        return self.has_goal_layer or self.best_cost <= self.bound


class DepthFirst(Search):
    """Follows the first successor first, and backs up only from a dead end."""

    def __init__(self, space: Space, run: Run) -> None:
        super().__init__(space, run)
        self.stack: list[int] = []

    def push(self, nodes: list[int]) -> None:
        self.stack.extend(reversed(nodes))

    def pop(self) -> int:
        return self.stack.pop() if self.stack else NONE

    def is_better(self, number: int, cost: float, depth: int) -> bool:
        tree, old = self.tree, self.tree.newest[number]
        if self.max_depth is not None:
            return super().is_better(number, cost, depth)
        if tree.is_expanded[number] or depth == tree.depth[old]:
            return False
        tree.is_live[old] = False  # it still waits lower on the stack, and is due now
        return True


class BestFirst(Search):
    """Expands the state that looks best; among equals, the one generated first."""

    def __init__(self, space: Space, run: Run) -> None:
        super().__init__(space, run)
        self.heap: list[tuple[float, int]] = []

    def push(self, nodes: list[int]) -> None:
        priority = self.space.priority or self.space.estimate or _zero
        for node in nodes:
            heappush(self.heap, (priority(self.tree.state(node)), node))

    def pop(self) -> int:
        return heappop(self.heap)[1] if self.heap else NONE


class AStar(Search):
    """Hart, Nilsson and Raphael's A*. Ties go to the lower estimate, then to the older node.

    A state that is reached more cheaply is opened again, so the estimate need not be consistent.
    Under a depth limit a dearer but shallower way may be the only one that gets through, so a
    state keeps every node that no other beats in both cost and depth.
    """

    def __init__(self, space: Space, run: Run) -> None:
        super().__init__(space, run)
        self.heap: list[tuple[float, float, int]] = []
        self.estimates: list[float] = []  # by state
        self.cut: list[int] = []  # nodes left at the depth limit
        self.cut_bound = math.inf

    def push(self, nodes: list[int]) -> None:
        tree, estimates, estimate = self.tree, self.estimates, self.space.estimate or _zero
        estimates.extend(map(estimate, tree.states[len(estimates) :]))
        for node in nodes:
            left = estimates[tree.number[node]]
            heappush(self.heap, (tree.cost[node] + left, left, node))

    def pop(self) -> int:
        return heappop(self.heap)[2] if self.heap else NONE

    def is_better(self, number: int, cost: float, depth: int) -> bool:
        tree = self.tree
        if self.max_depth is None:
            if cost >= tree.cost[tree.newest[number]]:
                return False
            tree.is_live[tree.newest[number]] = False
            return True
        rivals = tree.live_nodes(number)
        if any(tree.cost[old] <= cost and tree.depth[old] <= depth for old in rivals):
            return False
        for old in rivals:
            tree.is_live[old] = tree.cost[old] < cost or tree.depth[old] < depth
        return True

    def _total(self, node: int) -> float:
        return self.tree.cost[node] + self.estimates[self.tree.number[node]]

    def is_finished(self, node: int) -> bool:
        total = self._total(node)
        if total > self.bound:
            self._raise_bound(min(total, self.cut_bound))
        if self.tree.depth[node] == self.max_depth:
            self.cut.append(node)
            self.cut_bound = min(self.cut_bound, total)
        if total < self.best_cost or self.space.is_goal is None:
            return False
        # With no solution, only dead ends remain; that proves nothing if a node was cut off.
        return self.best != NONE or self.bound == math.inf

    def _raise_bound(self, bound: float) -> None:
        self.bound = max(self.bound, min(bound, self.best_cost))
        if self.bound < math.inf:
            self.run.note(bound=self.bound)

    def conclude(self, *, emptied: bool) -> str | None:
        """Any cheaper solution passes a node that is live, and is cut off or not yet expanded."""
        waiting = self.cut if emptied else [*self.cut, self.current]
        totals = [self._total(node) for node in waiting if self.tree.is_live[node]]
        self._raise_bound(min([*totals, self.heap[0][0] if self.heap else math.inf]))
        return self._overestimate()

    def _overestimate(self) -> str | None:
        """The solution itself may show that the estimate is no lower bound."""
        tree = self.tree
        for node in tree.path(self.best):
            known = tree.number[node] < len(self.estimates)
            if known and beats("min", self.best_cost, self._total(node)):
                if self.run.trace:
                    self.run.trace[:] = [point._replace(bound=None) for point in self.run.trace]
                return (
                    f"the estimate of {brief(tree.state(node))} is "
                    f"{self.estimates[tree.number[node]]}, but a goal is only "
                    f"{self.best_cost - tree.cost[node]} away, so a cheaper solution may exist"
                )
        return None


def _zero(state: object) -> int:
    return 0
