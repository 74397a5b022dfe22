"""The state of a search for the longest route: the best route so far, and the cases still open.

Invariant: every route is worth no more than the best so far, or than the bound of an open case.
So the largest of those is a true bound whenever the search stops.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from knightboard.graphs.circuits import free_ends
from knightboard.graphs.circuits.circuit import Circuit, cases, circuit
from knightboard.graphs.circuits.degree_bound import by_degrees
from knightboard.graphs.circuits.move_lists import (
    NO_ROUTE,
    Index,
    Mask,
    Moves,
    board_moves,
    end_squares,
)
from knightboard.graphs.circuits.pruning import prune
from knightboard.graphs.circuits.two_factor import Links
from knightboard.graphs.grid import move_grid
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Answer, Status
from knightboard.problems.routes.problem import LongestPath, measure
from knightboard.problems.rules import geometry_of

_MOST_NODES = 2_000_000  # in all the parts of one case, since each may come to hold a graph
_QUICK_SQUARES = 100_000


@dataclass(eq=False)
class Branch:
    """A share of the routes, none of which is worth more than `bound`."""

    bound: int
    build: Callable[[], Circuit]
    whole: Circuit | None = None  # if built ahead, until it is pruned
    pruned: Circuit | None = None
    has_degree_bound: bool = False
    links: Links | None = None  # that the degree bound has left
    has_split: bool = False
    work: int = 0  # spent on searching it

    @property
    def graph(self) -> Circuit:
        assert self.pruned is not None, "a branch is built before it is handed out"
        return self.pruned


class BranchAndBound:
    """Use as a context manager: it ends the block quietly when time runs out."""

    def __init__(self, problem: LongestPath, run: Run) -> None:
        self._problem, self._run = problem, run
        self.budget, self.check_clock = run.budget, run.budget.check
        self.stats: Counter[str] = Counter()
        self.value = -1
        self._route = np.empty(0, np.int32)
        self._open: list[Branch] = []
        starts, ends = end_squares(problem)
        if problem.start == problem.end != "any":
            self.offer(0, np.flatnonzero(starts).astype(np.int32))
        else:
            moves = board_moves(
                problem,
                by_cost=measure(problem) == "cost",
                budget=run.budget if geometry_of(problem) else None,
            )
            self._open = list(_first_branches(moves, starts, ends))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        return kind is OutOfTime

    @property
    def bound(self) -> int:
        return max([self.value, *(branch.bound for branch in self._open)])

    @property
    def closed(self) -> bool:
        return not self._open

    def offer(self, value: int, route: Index) -> None:
        """Keep a route if it is the best so far."""
        if value > self.value:
            self.value, self._route = value, route
            self._update()

    def limit(self, branch: Branch, bound: int | None) -> None:
        """Record a proved bound. None says that the branch has no route better than the best."""
        branch.bound = -1 if bound is None else min(branch.bound, bound)
        self._update()

    def _update(self) -> None:
        self._open = [branch for branch in self._open if branch.bound > self.value]
        if self.bound >= 0:
            self._run.note(self.value if self.value >= 0 else None, self.bound)

    def each(self) -> Iterator[Branch]:
        """Every branch that is still open when its turn comes, the most promising first."""
        done: set[Branch] = set()
        while waiting := [branch for branch in self._open if branch not in done]:
            branch = max(waiting, key=lambda branch: branch.bound)
            if branch.pruned is None:
                self._build(branch)
            else:
                done.add(branch)
                yield branch

    def preview(self) -> Circuit | None:
        """The unpruned graph of the most promising branch, if pruning it would take a while."""
        branch = max(self._open, key=lambda branch: branch.bound, default=None)
        if branch is None or branch.pruned or self._problem.board.costs.size <= _QUICK_SQUARES:
            return None
        self.check_clock()
        branch.whole = branch.build()
        return branch.whole

    def choose(self, *, split: bool) -> Branch | None:
        """The branch to search next, with its bounds worked out; None once all are closed.

        Branches with higher bounds get more of the work, but none starves. With `split`, one that
        resists the search is divided by where its free ends lie.
        """
        while self._open:
            self.check_clock()
            top = self.bound
            branch = min(self._open, key=lambda branch: _wait(branch, top))
            if branch.pruned is None:
                self._build(branch)
            elif not branch.has_degree_bound:
                branch.has_degree_bound = True
                bound, branch.links = by_degrees(branch.graph, self.check_clock) or (None, None)
                self.limit(branch, bound)
            elif split and not branch.has_split and branch.work > 30 * branch.graph.size:
                branch.has_split = True
                self._split(branch)
            else:
                return branch
        return None

    def _build(self, branch: Branch) -> None:
        # However short the time limit, a board of ordinary size gets a first route.
        hurry = self.value >= 0 or self._problem.board.costs.size > _QUICK_SQUARES
        check_clock = self.check_clock if hurry else lambda: None
        check_clock()
        graph = branch.pruned = prune(branch.whole or branch.build(), check_clock)
        branch.whole = None
        if graph is None:
            self.limit(branch, None)
            return
        self.limit(branch, int(graph.weight.sum() - graph.weight[graph.starts].min()))
        if min(len(graph.starts), len(graph.ends)) > 1 and (parts := free_ends.islands(graph)):
            self._replace(branch, parts)

    def _split(self, branch: Branch) -> None:
        graph = branch.graph
        if len(graph.starts) == len(graph.ends) == 1:
            return
        if (parts := free_ends.by_ends(graph, self.check_clock)) is None:
            return
        parts = [part for part in parts if part.bound > self.value]
        self.limit(branch, max((part.bound for part in parts), default=None))
        if len(parts) * graph.size <= _MOST_NODES:
            self._replace(branch, parts)

    def _replace(self, branch: Branch, parts: list[free_ends.Part]) -> None:
        self._open += [Branch(min(part.bound, branch.bound), part.build) for part in parts]
        self.limit(branch, None)

    def squares(self, route: Index) -> Index:
        return move_grid(self._problem).squares(route)

    def answer(self, *, proves_none: bool = True) -> Answer:
        stats = dict(self.stats)
        if self.value >= 0:
            route = self.squares(self._route)
            status: Status = "optimal" if self.closed else "feasible"
            return Answer(route, status=status, bound=self.bound, stats=stats)
        if self.closed:
            return Answer(
                status="infeasible" if proves_none else "unknown", reason=NO_ROUTE, stats=stats
            )
        return Answer(bound=self.bound, reason=self.budget.why_stopped(), stats=stats)


def _first_branches(moves: Moves, starts: Mask, ends: Mask) -> Iterator[Branch]:
    for case in cases(moves, starts, ends):
        total = moves.weight[case.squares].sum() - moves.weight[case.starts].min()
        yield Branch(int(total), partial(circuit, moves, case))


def _wait(branch: Branch, top: int) -> float:
    """Lowest goes first. A branch that has not been searched is costed as if it had, a little."""
    return (branch.work + 50_000) * (1 + 3 * min(top - branch.bound, 100))
