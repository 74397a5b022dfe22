"""The longest-route solver `patching`: a best cycle cover, merged into one route."""

from __future__ import annotations

from knightboard.graphs.circuits.branch_and_bound import Branch, Frontier
from knightboard.graphs.circuits.cycle_cover import cycle_cover
from knightboard.graphs.circuits.warnsdorff import walk_cases
from knightboard.heuristics.longest.merging import Merger
from knightboard.kernels import rng
from knightboard.kernels.rng import State
from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import LongestPath

_PATIENCE = 4000  # units of work for each open square


def solve(problem: LongestPath, run: Run) -> Answer:
    with Frontier(problem, run) as frontier:
        patch(frontier, problem, run.seed)
    return frontier.answer(proves_none=False)


def patch(frontier: Frontier, problem: LongestPath, seed: int) -> None:
    random = rng.state(seed)
    walk_cases(frontier)
    _Patcher(frontier, random).search(_PATIENCE * (int((problem.board.costs > 0).sum()) + 100))


class _Patcher:
    """Runs one `Merger` on each open case of a frontier."""

    def __init__(self, frontier: Frontier, random: State) -> None:
        self._frontier, self._random = frontier, random
        self._mergers: dict[Branch, Merger] = {}

    def search(self, patience: float) -> None:
        """Go on until the gap is closed, or `patience` units of work have not narrowed it."""
        frontier, idle = self._frontier, 0
        gap = frontier.bound - frontier.value
        while idle < patience and (branch := frontier.choose(split=True)):
            if branch in self._mergers:
                idle += self._step(branch, self._mergers[branch])
            else:
                self._begin(branch)
            if frontier.bound - frontier.value < gap:
                gap, idle = frontier.bound - frontier.value, 0

    def _begin(self, branch: Branch) -> None:
        cover = cycle_cover(branch.graph, self._frontier.check_clock)
        self._frontier.limit(branch, None if cover is None else cover.value)
        self._mergers = {
            other: merger
            for other, merger in self._mergers.items()
            if other.bound > self._frontier.value
        }
        if cover is not None and branch.bound > self._frontier.value:
            self._mergers[branch] = Merger(branch.graph, cover.successor, self._random)

    def _step(self, branch: Branch, merger: Merger) -> int:
        work, exchanges = merger.work, merger.exchanges
        merger.step(branch.bound)
        self._frontier.stats["steps"] += merger.exchanges - exchanges
        if merger.value > self._frontier.value:
            self._frontier.offer(merger.value, merger.route())
        branch.work += merger.work - work
        return merger.work - work
