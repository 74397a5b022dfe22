"""The loop that all four searches share."""

import math
from abc import ABC, abstractmethod
from typing import Any

from knightboard.problems.budget import Run
from knightboard.problems.packed import LONGEST_LIST
from knightboard.problems.results import Answer, RecordedAnswer
from knightboard.search.engine.space import Space
from knightboard.search.engine.tree import NONE, Tree
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError
from knightboard.support.values import brief

MAX_RECORDED = 1_000_000  # nodes, with three steps counted as one; about 1.2 kB each
_SECONDS_TO_FREE = 2e-7  # a node; freeing millions would otherwise overrun the time limit


class _Stopped(Exception):
    """A limit ended the search. The message names it."""


class Search(ABC):
    """Graph search without recursion. A subclass chooses the order, and says what that proves.

    Each generated state is hashed once, by one dictionary operation that both looks it up and
    enters it. The goal test runs once for each state, when it is first generated, so a search
    that is stopped still returns the best solution that it has seen.
    """

    def __init__(self, space: Space, run: Run) -> None:
        self.space, self.run, self.tree = space, run, Tree()
        self.max_depth = run.budget.max_depth
        self.current = NONE  # the node last taken off the frontier
        self.latest = 0  # the node last expanded
        self.best, self.best_cost = NONE, math.inf
        self.bound = space.floor
        self.cheapest_step = math.inf
        self.expanded = self.generated = self.reopened = 0
        self.recording: Any = None
        if run.record:
            with off_clock():
                from knightboard.search.engine.recording import Recording
            self.recording = Recording(space)

    @abstractmethod
    def push(self, nodes: list[int]) -> None:
        """Put the children of one node on the frontier."""

    @abstractmethod
    def pop(self) -> int:
        """Take the next node off the frontier, or `NONE` if it is empty."""

    def is_better(self, number: int, cost: float, depth: int) -> bool:
        """Whether a known state deserves a new node. If so, retire the nodes that it replaces.

        Under a depth limit a shallower way always does, since it can see further.
        """
        old = self.tree.newest[number]
        if self.max_depth is None or depth >= self.tree.depth[old]:
            return False
        self.tree.is_live[old] = False
        return True

    def is_finished(self, node: int) -> bool:
        """Whether the search has its answer, now that `node` is next. It may raise `bound`."""
        return self.best != NONE

    def conclude(self, *, emptied: bool) -> str | None:
        """Settle `bound` after the loop. Returns a doubt about it, if there is one."""
        return None

    def answer(self) -> Answer:
        """Search within the run's limits. The answer holds the graph if the run asks for it."""
        try:
            emptied, reason = self._explore(), None
        except _Stopped as limit:
            emptied, reason = False, f"stopped by {limit}"
        if emptied and 0 in self.tree.is_expanded:
            reason = f"stopped by the depth limit of {self.max_depth:,}"
        doubt = self.conclude(emptied=emptied)
        path = self.tree.path(self.best)
        claim: dict[str, Any] = {"reason": doubt or reason, "stats": self._stats()}
        if not doubt and (self.bound > 0 or self.best_cost == 0):  # else it says nothing
            claim["bound"] = min(self.bound, self.best_cost)
        if path:
            claim["solution"] = self.space.spell([self.tree.move[node] for node in path[1:]])
        elif reason is None or self.bound == math.inf:
            claim |= {"status": "infeasible", "reason": self.space.no_goal}
        if self.recording is None:
            return Answer(**claim)
        graph = self.recording.finish([self.tree.state(node) for node in path])
        return RecordedAnswer(**claim, graph=graph)

    def _stats(self) -> dict[str, int]:
        return {
            "expanded": self.expanded,
            "generated": self.generated,
            "states": len(self.tree.states),
            "reopened": self.reopened,
        }

    def _explore(self) -> bool:
        """Expand nodes until the answer is known (False) or the frontier is empty (True)."""
        tree, budget = self.tree, self.run.budget
        steps = budget.steps
        is_counted = bool(steps.watcher or steps.limit)
        tree.numbers[self.space.start] = 0
        self._add_state(self.space.start)
        self.push([self._add_node(0, NONE, None, 0, 0)])
        steps.begin(self._read_latest)
        while (node := self.pop()) != NONE:
            if not tree.is_live[node]:
                continue
            self.current = node
            if self.is_finished(node) and not self.run.exhaust:
                return False
            if tree.depth[node] == self.max_depth:
                continue
            if self.expanded == budget.max_nodes:
                raise _Stopped(f"the node limit of {budget.max_nodes:,}")
            if steps.is_spent:
                raise _Stopped(f"the step limit of {steps.limit:,}")
            self._require_room()
            self.latest = node
            if is_counted:
                steps.took(1, "expand", self._read_latest)
            self.push(self._expand(node))
        return True

    def _read_latest(self) -> tuple[Any, float]:
        """The way to the node that was expanded last."""
        tree = self.tree
        if tree.depth[self.latest] > LONGEST_LIST and not self.run.budget.steps.watcher:
            return None, tree.cost[self.latest]  # spelling it out would overrun the time limit
        moves = [tree.move[node] for node in tree.path(self.latest)[1:]]
        return self.space.spell(moves), tree.cost[self.latest]

    def _require_room(self) -> None:
        nodes = len(self.tree.number)
        if self.run.budget.remaining() <= nodes * _SECONDS_TO_FREE:
            raise _Stopped("the time limit")
        is_full = nodes >= self.space.capacity or (
            self.recording and nodes + self.generated // 3 >= MAX_RECORDED
        )
        if is_full and self.run.budget.max_nodes is None:
            raise _Stopped(f"its memory limit, at {nodes:,} nodes; a node limit replaces that")

    def _expand(self, node: int) -> list[int]:
        """Generate a node's successors, and return the nodes made for them."""
        tree, recording = self.tree, self.recording
        states, enter = tree.states, tree.numbers.setdefault
        source, paid, depth = tree.number[node], tree.cost[node], tree.depth[node] + 1
        self.expanded += 1
        self.reopened += tree.is_expanded[source]
        tree.is_expanded[source] = True
        if recording:
            recording.expand(source, self.expanded)
        children = []
        for move, state, cost in self.space.successors(states[source]):
            fresh = len(states)
            try:
                number = enter(state, fresh)
            except TypeError as error:
                raise InputError(
                    f"the state {brief(state)} cannot be hashed ({error}); use tuples, not lists"
                ) from error
            if number == fresh:
                self._add_state(state)
            if number == fresh or self.is_better(number, paid + cost, depth):
                children.append(self._add_node(number, node, move, paid + cost, depth))
            if recording:
                recording.step(source, number, move, cost)
            if cost < self.cheapest_step:
                self.cheapest_step = cost
            self.generated += 1
            if not self.generated & 255:  # one state may have successors without end
                self._require_room()
        return children

    def _add_state(self, state: Any) -> None:
        test = self.space.is_goal
        is_goal = test is not None and bool(test(state))
        self.tree.add_state(state, is_goal)
        if self.recording:
            self.recording.add(state, is_goal)

    def _add_node(self, number: int, parent: int, move: Any, cost: float, depth: int) -> int:
        tree = self.tree
        node = tree.add_node(number, parent, move, cost, depth)
        if tree.is_goal[number] and cost < self.best_cost:
            self.best, self.best_cost = node, cost
            self.run.note(objective=cost)
        if self.recording:
            source = None if parent == NONE else tree.number[parent]
            self.recording.reach(number, source, cost, depth, self.max_depth is not None)
        return node
