"""From a problem to a certificate that the checker accepts."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from knightboard.problems.base import Problem
from knightboard.problems.budget import Budget
from knightboard.problems.certificates.checking import proof_of, shortfall
from knightboard.problems.certificates.proof import Certificate, Proof
from knightboard.problems.terms.problem import Modelled, bare
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError

# Yields what may prove a bound on a bare puzzle, or, given None, that it has no solution.
Finder = Callable[[Any, float | None, Budget], Iterator[Certificate]]


class Found(NamedTuple):
    certificate: Certificate
    proof: Proof


@off_clock()
def finder(kind: str) -> Finder | None:
    candidates: Finder
    match kind:
        case "path":
            from knightboard.solvers.certificates.routes import candidates
        case "longest":
            from knightboard.solvers.certificates.longest import candidates
        case "tour":
            from knightboard.solvers.certificates.tours import candidates
        case "queens":
            from knightboard.solvers.certificates.queens import candidates
        case "pack" | "cover":
            from knightboard.solvers.certificates.placements import candidates
        case _:
            return None
    return candidates


def find(
    problem: Problem, bound: float | None = None, budget: Budget | None = None
) -> Found | None:
    """A checked proof of a bound or, without one, that the problem has no solution.

    It looks at the bare puzzle only. It raises `OutOfTime` when the budget ends.
    """
    candidates, budget = finder(problem.kind), budget or Budget()
    if candidates is None or not isinstance(problem, Modelled):
        return None
    claim = {"status": "infeasible" if bound is None else "unknown", "bound": bound}
    for certificate in candidates(bare(problem), bound, budget):
        try:
            proof = proof_of(problem, certificate)
        except InputError:
            budget.check()
        else:
            if not shortfall(problem, claim, proof):
                return Found(certificate, proof)
    return None
