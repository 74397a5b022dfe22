"""Why the conditions of a conflict, or the puzzle itself, leave no solution."""

from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.budget import Budget, OutOfTime
from knightboard.problems.results import Result
from knightboard.problems.terms.problem import Modelled
from knightboard.solvers.certificates.finding import find

_TO_CERTIFY = 5.0  # seconds, at least


def cause_of(
    problem: Problem, proof: Result | None, budget: Budget, *, has_conditions: bool
) -> dict[str, Any]:
    """The `cause` and the `certificate` of an explanation. `proof` is a solver's."""
    reason = None if proof is None else proof.reason
    # A solver that did no work has seen the conditions clash, and says how more plainly.
    is_direct = has_conditions and reason and proof is not None and not proof.stats
    grounds = "no certificate was found; this rests on a theorem or on search"
    try:
        budget.check()
        if isinstance(problem, Modelled) and not problem.constraints:  # it would not see them
            found = find(problem, None, budget.part(max(_TO_CERTIFY, 3 * budget.elapsed())))
            if found:
                cause = reason if is_direct else found.proof.words
                return {"cause": cause, "certificate": found.certificate}
    except OutOfTime:
        grounds = "there was no time to find a certificate"
    if has_conditions:
        return {"cause": reason}
    return {"cause": f"{reason} ({grounds})" if reason else grounds}
