"""`auto` for the longest route: patching against the bounds, then exact search on what is left."""

from collections.abc import Iterator
from dataclasses import replace

from knightboard.graphs.circuits.branch_and_bound import BranchAndBound
from knightboard.graphs.circuits.limits import too_many_cases
from knightboard.graphs.circuits.warnsdorff import walk_cases
from knightboard.kernels.deferral import deferrable
from knightboard.kernels.jit import interpreted
from knightboard.problems.board import open_count
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import LongestPath
from knightboard.search.longest.backtracking import exhaust
from knightboard.solvers.frontier import MEMORY_MIB, too_large_to_plan
from knightboard.support.clock import off_clock

# The most open squares for each stage.
_INTERPRETED = 100
_BACKTRACKING = 150
_CPSAT = 2500

_INTERPRETED_EFFORT = 20_000  # a fraction of the time that numba takes to load
_BACKTRACKING_EFFORT = 20_000_000  # about as long as CP-SAT takes to load

# Patching's work for each square, before the quick try; and what a slice that counts none is worth.
_HEAD_START, _WORK_OF_A_BOUND = 300, 60
# Allowances of `frontier`: about 0.4 ms and 10 ms for each square.
_QUICK_TRY, _LONG_TRY = (4e3, 2e4), (2e7, 5e5)


def solve(problem: LongestPath, run: Run, *, to_the_end: bool = True) -> Answer:
    """Unless `to_the_end`, the long try of `frontier` and CP-SAT are left out."""
    if why := too_many_cases(problem):
        return Answer(reason=f"patching {why}")
    squares = open_count(problem.board)
    with deferrable():
        tree = BranchAndBound(problem, run)
    with tree:
        with deferrable():
            slices = _start(tree, problem, run, squares)
        if proof := _by_frontier(tree, problem, run, _QUICK_TRY):
            return proof
        with deferrable():
            for _ in slices:
                pass
            if squares <= _BACKTRACKING:
                exhaust(tree, _BACKTRACKING_EFFORT)
        share = run.part(run.budget.remaining() / 2) if squares <= _CPSAT else run
        if to_the_end and (proof := _by_frontier(tree, problem, share, _LONG_TRY)):
            return proof
    answer = tree.answer()
    if tree.closed or squares > _CPSAT or run.budget.expired() or not to_the_end:
        return answer
    try:
        return close_gap(problem, run, answer)
    except OutOfTime:
        return answer


def _start(tree: BranchAndBound, problem: LongestPath, run: Run, squares: int) -> Iterator[int]:
    """The cheap stages, which settle most maps. Returns the slices of patching that are left."""
    if squares <= _INTERPRETED:
        with interpreted():
            walk_cases(tree)
            exhaust(tree, _INTERPRETED_EFFORT)
        if tree.closed:
            return iter(())
    with off_clock():
        from knightboard.heuristics.longest.patching import patch_in_slices
    slices, left = patch_in_slices(tree, problem, run.seed), _HEAD_START * squares
    for work in slices:
        if (left := left - (work or _WORK_OF_A_BOUND * squares)) < 0:
            break
    return slices


def _by_frontier(
    tree: BranchAndBound, problem: LongestPath, run: Run, allowance: tuple[float, float]
) -> Answer | None:
    """Its answer, if that is proved. It has a tree of its own, which free ends have not split."""
    if tree.closed or too_large_to_plan(problem):
        return None
    with off_clock():
        from knightboard.search.frontier import longest as frontier
    if allowance is _QUICK_TRY and not frontier.looks_narrow(tree):
        return None
    quiet, most = replace(run, trace=None), frontier.Allowance(*allowance)
    answer = frontier.solve(problem, quiet, memory=MEMORY_MIB, allowance=most)
    if answer.status not in ("optimal", "infeasible"):
        return None
    run.note(answer.bound, answer.bound)
    return replace(answer, stats={**tree.stats, **(answer.stats or {})})


def close_gap(problem: LongestPath, run: Run, known: Answer) -> Answer:
    """Hand CP-SAT a route and a bound. The answer is never worse than the known one in either."""
    with off_clock():
        from knightboard.models.improve import improve
    return improve(problem, run, known)
