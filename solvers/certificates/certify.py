"""Giving a result's claim a certificate, or the reason why it has none."""

from dataclasses import replace

from knightboard.problems.budget import Budget, OutOfTime
from knightboard.problems.certificates.checking import claimed_bounds, makes_claim
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Result
from knightboard.problems.terms.problem import is_varied
from knightboard.solvers.catalogue import catalogue
from knightboard.solvers.certificates.finding import find, has_theorem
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
    if not makes_claim(vars(result)):
        return _without(result, "the result claims no bound and no proof, so it needs none")
    strongest = max if kind_of(problem).sense(problem) == "min" else min
    bounds = [] if result.status == "infeasible" else claimed_bounds(vars(result))
    try:
        found = find(problem, strongest(bounds, default=None), budget)
    except OutOfTime:
        return _without(result, "the time limit came before one was found")
    if found is None:
        return _without(result, _grounds(result))
    return replace(result, certificate=found.certificate, uncertified=None)


def _without(result: Result, why: str) -> Result:
    return replace(result, certificate=None, uncertified=why)


def _grounds(result: Result) -> str:
    """What a claim without a certificate rests on."""
    if result.solver.partition(",")[0] not in catalogue(result.problem.kind):
        return "the claim rests on the solver's own word"
    has_worked = any(type(work) is int and work for work in result.stats.values())
    if not has_worked and has_theorem(result.problem):
        return "the claim rests on a cited theorem"
    if is_varied(result.problem):
        return "the claim rests on search under its constraints or its objective"
    return "the claim rests on search"
