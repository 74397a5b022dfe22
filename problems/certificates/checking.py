"""Holding a result's status and bound against its certificate."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.certificates import longest, placements, queens, routes, tours
from knightboard.problems.certificates.proof import Certificate, Proof
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import STATUSES, Result
from knightboard.problems.terms.linear import Term
from knightboard.problems.terms.problem import Modelled
from knightboard.problems.verdict import Verdict, invalid
from knightboard.support.errors import InputError
from knightboard.support.values import brief, choice

Checker = Callable[[Any, Certificate], Proof]

# By kind of problem, and by the certificate's `type`.
_CHECKERS: dict[str, dict[str, Checker]] = {
    "path": {"potentials": routes.potentials, "closed-set": routes.closed_set},
    "longest": {"cases": longest.by_cases, "closed-set": routes.closed_set},
    "tour": {
        "clash": tours.clash,
        "colouring": tours.colouring,
        "degrees": tours.degrees,
        "cut": tours.cut,
        "distance": tours.distance,
    },
    "queens": {"lines": queens.lines},
    "pack": {
        "clash": placements.clash,
        "partition": placements.partition,
        "weights": placements.weights,
    },
    "cover": {
        "clash": placements.clash,
        "uncovered": placements.uncovered,
        "weights": placements.weights,
    },
}


def proof_of(problem: Problem, certificate: Any) -> Proof:
    """What a certificate proves of a problem. Raises `InputError` if it proves nothing.

    The checkers look only at the bare puzzle. Constraints take solutions away, so its proofs hold
    under them. Its bounds say nothing of another objective.
    """
    if problem.kind not in _CHECKERS:
        raise InputError(f"no certificate exists for {problem.kind}")
    if not isinstance(certificate, dict) or "type" not in certificate:
        raise InputError(f"it must be a table with the key 'type', not {brief(certificate)}")
    checkers = _CHECKERS[problem.kind]
    proof = checkers[choice(certificate["type"], "type", checkers)](problem, certificate)
    if proof.bound is not None and has_other_objective(problem):
        raise InputError("it bounds the puzzle's own objective, and this problem has another")
    return proof


def has_other_objective(problem: Problem) -> bool:
    goals = (problem.minimize, problem.maximize) if isinstance(problem, Modelled) else ()
    return any(isinstance(goal, Term) for goal in goals)


def check_certificate(result: Result) -> Verdict:
    """Judge a result's status and bound by its certificate, without solving anything.

    The verdict is truthy if they are proved, and the solution, if there is one, is valid. A result
    that claims neither a bound, nor `optimal`, nor `infeasible` needs no certificate.
    """
    if not isinstance(result, Result):
        raise InputError(f"expected a result, as certify returns, not {brief(result)}")
    if result.edited:
        return invalid("the claim is about an edited model, which no certificate covers")
    if result.certificate is None and makes_claim(vars(result)):
        why = result.uncertified or "make one with certify"
        return invalid(f"the result has no certificate: {why}")
    flaw = flaw_in(result.problem, vars(result), result.certificate)
    return invalid(flaw) if flaw else Verdict(True, result.objective)


def makes_claim(claim: Mapping[str, Any]) -> bool:
    """Whether it says more than a solution can show."""
    return claim["status"] in ("optimal", "infeasible") or claim["bound"] is not None


def flaw_in(problem: Problem, claim: Mapping[str, Any], certificate: Any) -> str | None:
    """Why the `status`, `objective`, `bound` and `solution` of `claim` are not proved, if so."""
    if flaw := contradiction(problem, claim):
        return flaw
    if certificate is None and not makes_claim(claim):
        return None
    try:
        return shortfall(problem, claim, proof_of(problem, certificate))
    except InputError as error:
        return f"the certificate fails: {error}"


def claimed_bounds(claim: Mapping[str, Any]) -> list[Any]:
    given = (claim["bound"], claim["objective"] if claim["status"] == "optimal" else None)
    return [bound for bound in given if bound is not None]


def shortfall(problem: Problem, claim: Mapping[str, Any], proof: Proof) -> str | None:
    """What a claim says beyond a proof. Python compares an int with a float exactly."""
    if proof.bound is None:
        return None
    if claim["status"] == "infeasible":
        return f"the certificate proves the bound {proof.bound}, not that there is no solution"
    is_least = kind_of(problem).sense(problem) == "min"
    for bound in claimed_bounds(claim):
        if not (bound <= proof.bound if is_least else bound >= proof.bound):
            return f"the certificate proves the bound {proof.bound}, not {brief(bound)}"
    return None


def contradiction(problem: Problem, claim: Mapping[str, Any]) -> str | None:
    """What is wrong with a claim whatever its certificate."""
    status, solution, bound = claim["status"], claim["solution"], claim["bound"]
    kind, objective = kind_of(problem), None
    if status not in STATUSES:
        return f"the status {brief(status)} is unknown"
    if bound is not None and (
        isinstance(bound, bool) or not isinstance(bound, Real) or bound != bound
    ):
        return f"the bound {brief(bound)} is not a number"
    if (solution is not None) != (status in ("optimal", "feasible")):
        return f"the status is {status}, but there is {'no' if solution is None else 'a'} solution"
    if kind.sense(problem) is None and (status == "optimal" or bound is not None):
        return "the problem has no objective, so nothing is optimal or a bound"
    if solution is not None:
        if not (verdict := kind.check(problem, solution)):
            return f"the solution is not valid: {verdict.reason}"
        objective = verdict.objective
    if claim["objective"] != objective:
        return f"the objective is {brief(claim['objective'])}, but the checker finds {objective}"
    return None
