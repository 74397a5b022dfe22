"""The longest-route solver `patching`: a best cycle cover, merged into one route."""

from knightboard.graphs.circuits.branch_and_bound import Branch, BranchAndBound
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
    with BranchAndBound(problem, run) as tree:
        patch(tree, problem, run.seed)
    return tree.answer(proves_none=False)


def patch(tree: BranchAndBound, problem: LongestPath, seed: int) -> None:
    random = rng.state(seed)
    walk_cases(tree)
    _Patcher(tree, random).search(_PATIENCE * (int((problem.board.costs > 0).sum()) + 100))


class _Patcher:
    """Runs one `Merger` on each open branch."""

    def __init__(self, tree: BranchAndBound, random: State) -> None:
        self._tree, self._random = tree, random
        self._mergers: dict[Branch, Merger] = {}

    def search(self, patience: float) -> None:
        """Go on until the gap is closed, or `patience` units of work have not narrowed it."""
        tree, idle = self._tree, 0
        gap = tree.bound - tree.value
        while idle < patience and (branch := tree.choose(split=True)):
            if branch in self._mergers:
                idle += self._step(branch, self._mergers[branch])
            else:
                self._begin(branch)
            if tree.bound - tree.value < gap:
                gap, idle = tree.bound - tree.value, 0

    def _begin(self, branch: Branch) -> None:
        cover = cycle_cover(branch.graph, self._tree.check_clock)
        self._tree.limit(branch, None if cover is None else cover.value)
        self._mergers = {
            other: merger
            for other, merger in self._mergers.items()
            if other.bound > self._tree.value
        }
        if cover is not None and branch.bound > self._tree.value:
            self._mergers[branch] = Merger(branch.graph, cover.successor, self._random)

    def _step(self, branch: Branch, merger: Merger) -> int:
        work, exchanges = merger.work, merger.exchanges
        merger.step(branch.bound)
        self._tree.stats["steps"] += merger.exchanges - exchanges
        if merger.value > self._tree.value:
            self._tree.offer(merger.value, merger.route())
        branch.work += merger.work - work
        return merger.work - work
