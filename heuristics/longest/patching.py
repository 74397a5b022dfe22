"""The longest-route solver `patching`: a best cycle cover, merged into one route."""

from knightboard.graphs.circuits.branch_and_bound import Branch, BranchAndBound
from knightboard.graphs.circuits.cycle_cover import cycle_cover
from knightboard.graphs.circuits.warnsdorff import walk_cases
from knightboard.heuristics.longest.merging import Merger
from knightboard.kernels import rng
from knightboard.problems.board import open_count
from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import LongestPath

_PATIENCE = 4000  # units of work for each open square


def solve(problem: LongestPath, run: Run) -> Answer:
    with BranchAndBound(problem, run) as tree:
        patch(tree, problem, run.seed)
    return tree.answer(proves_none=False)


def patch(tree: BranchAndBound, problem: LongestPath, seed: int) -> None:
    """Run a `Merger` on each open branch, until the gap is closed or has long stood still."""
    walk_cases(tree)
    random, patience = rng.state(seed), _PATIENCE * (open_count(problem.board) + 100)
    mergers: dict[Branch, Merger] = {}
    gap, idle = tree.bound - tree.value, 0
    while idle < patience and (branch := tree.choose(split=True)):
        if branch in mergers:
            idle += _step(tree, branch, mergers[branch])
        else:
            cover = cycle_cover(branch.graph, tree.check_clock)
            tree.limit(branch, None if cover is None else cover.value)
            mergers = {other: mergers[other] for other in mergers if other.bound > tree.value}
            if cover is not None and branch.bound > tree.value:
                mergers[branch] = Merger(branch.graph, cover.successor, random)
        if tree.bound - tree.value < gap:
            gap, idle = tree.bound - tree.value, 0


def _step(tree: BranchAndBound, branch: Branch, merger: Merger) -> int:
    work, exchanges = merger.work, merger.exchanges
    merger.step(branch.bound)
    tree.stats["steps"] += merger.exchanges - exchanges
    if merger.value > tree.value:
        tree.offer(merger.value, merger.route())
    branch.work += merger.work - work
    return merger.work - work
