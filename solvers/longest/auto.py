"""`auto` for the longest route: patching against the bounds, then exact search on what is left."""

from knightboard.graphs.circuits.branch_and_bound import BranchAndBound
from knightboard.graphs.circuits.limits import too_many_cases
from knightboard.graphs.circuits.warnsdorff import walk_cases
from knightboard.kernels.deferral import deferrable
from knightboard.kernels.jit import interpreted
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import LongestPath
from knightboard.search.longest.backtracking import exhaust
from knightboard.support.clock import off_clock

# The most open squares for each stage.
_INTERPRETED = 100
_BACKTRACKING = 150
_CPSAT = 2500

_INTERPRETED_EFFORT = 20_000  # a fraction of the time that numba takes to load
_BACKTRACKING_EFFORT = 20_000_000  # about as long as CP-SAT takes to load


def solve(problem: LongestPath, run: Run, *, to_the_end: bool = True) -> Answer:
    """Unless `to_the_end`, CP-SAT is left out."""
    if why := too_many_cases(problem):
        return Answer(reason=f"patching {why}")
    squares = int((problem.board.costs > 0).sum())
    with deferrable(), BranchAndBound(problem, run) as tree:
        if squares <= _INTERPRETED:
            with interpreted():
                walk_cases(tree)
                exhaust(tree, _INTERPRETED_EFFORT)
            if tree.closed:
                return tree.answer()
        with off_clock():
            from knightboard.heuristics.longest.patching import patch
        patch(tree, problem, run.seed)
        if squares <= _BACKTRACKING:
            exhaust(tree, _BACKTRACKING_EFFORT)
    answer = tree.answer()
    if tree.closed or squares > _CPSAT or run.budget.expired() or not to_the_end:
        return answer
    try:
        return close_gap(problem, run, answer)
    except OutOfTime:
        return answer


def close_gap(problem: LongestPath, run: Run, known: Answer) -> Answer:
    """Hand CP-SAT a route and a bound. The answer is never worse than the known one in either."""
    with off_clock():
        from knightboard.models.improve import improve
    return improve(problem, run, known)
