"""The flag --explain."""

from knightboard.cli.jobs import Job
from knightboard.problems.budget import Budget, Run
from knightboard.problems.explanation import Explanation
from knightboard.problems.results import Result
from knightboard.solvers.choice import is_own
from knightboard.solvers.explaining.explain import run_explanation
from knightboard.support.errors import SolverError


def explanation(job: Job, result: Result, run: Run) -> Explanation:
    """In the time that the solver has left. A user's solver is not believed that there is none."""
    is_proof = result.status == "infeasible" and not is_own(job.flags["solver"])
    left = None if run.budget.time_limit is None else max(run.budget.remaining(), 1e-6)
    try:
        rest = Run(run.seed, run.threads, Budget(left))
        return run_explanation(job.problem, rest, result if result or is_proof else None)
    except SolverError as error:
        raise RuntimeError(str(error)) from error  # a built-in solver's fault is ours
