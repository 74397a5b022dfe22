"""The longest-route solver `warnsdorff`: one greedy walk for each way to use the teleports."""

from knightboard.graphs.circuits.branch_and_bound import BranchAndBound
from knightboard.graphs.circuits.warnsdorff import walk_cases
from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import LongestPath


def solve(problem: LongestPath, run: Run) -> Answer:
    with BranchAndBound(problem, run) as tree:
        walk_cases(tree, run.budget.steps)
    tree.stats["walked"] = run.budget.steps.taken
    return tree.answer(proves_none=False)
