"""Giving a result's claim a certificate, or the reason why it has none."""

from dataclasses import replace

from knightboard.problems.budget import Budget, OutOfTime
from knightboard.problems.certificates.checking import claimed_bounds, contradiction, makes_claim
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Result
from knightboard.solvers.certificates.finding import find
from knightboard.solvers.certificates.grounds import grounds
from knightboard.support.errors import InputError
from knightboard.support.values import brief


def certify(result: Result, *, time_limit: float | None = None) -> Result:
    """The result with a `certificate` of its status and bound, for `check_certificate`.

    Where there is none, as for a claim that rests on search, `uncertified` says why.
    """
    if not isinstance(result, Result):
        raise InputError(f"expected a result, not {brief(result)}; pass what solve returns")
    budget, problem = Budget(time_limit), result.problem
    if result.edited:
        return _without(result, "the claim is about an edited model")
    if flaw := contradiction(problem, vars(result)):
        return _without(result, flaw)
    if not makes_claim(vars(result)):
        return _without(result, "the result claims no bound and no proof, so it needs none")
    strongest = max if kind_of(problem).sense(problem) == "min" else min
    bounds = [] if result.status == "infeasible" else claimed_bounds(vars(result))
    bound = strongest(bounds, default=None)
    try:
        found = find(problem, bound, budget)
    except OutOfTime:
        return _without(result, "the time limit came before one was found")
    if found is None:
        return _without(result, f"the claim rests on {grounds(result, bound)}")
    return replace(result, certificate=found.certificate, uncertified=None)


def _without(result: Result, why: str) -> Result:
    return replace(result, certificate=None, uncertified=why)
