"""What a claim without a certificate rests on."""

from knightboard.problems.certificates.checking import has_other_objective
from knightboard.problems.placements.problem import Covering
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Result
from knightboard.problems.routes.problem import ShortestPath
from knightboard.problems.terms.problem import bare, is_varied
from knightboard.problems.tours.problem import Tour
from knightboard.solvers.catalogue import catalogue


def grounds(result: Result, bound: float | None) -> str:
    """`bound` is the strongest that the result claims, or None if it claims `infeasible`."""
    if isinstance(result.problem, ShortestPath) and not is_varied(result.problem):
        return "a mistake, since every true claim about a cheapest route has one"
    solver = catalogue(result.problem.kind).get(result.solver.partition(",")[0])
    if solver is None:
        return "the solver's own word"
    if "native" in solver.proof_code(result.stats) and _cites_theorem(result, bound):
        return "a cited theorem"
    if is_varied(result.problem):
        return "search, under the constraints or the objective that were added"
    return "search"


def _cites_theorem(result: Result, bound: float | None) -> bool:
    """Whether the native solvers know a result that settles the claim, and so made no search."""
    problem = result.problem
    if isinstance(problem, Covering) and bound is not None and not has_other_objective(problem):
        from knightboard.graphs.placements.theorems import fewest_pieces

        return (known := fewest_pieces(problem)) is not None and known[0] >= bound
    if bound is not None or any(type(work) is int and work for work in result.stats.values()):
        return False
    if isinstance(problem, Tour):
        from knightboard.graphs.tours.theorems import by_theorem

        return by_theorem(bare(problem)) is not None
    if isinstance(problem, Queens):
        from knightboard.solvers.queens.proofs import obstacle

        return obstacle(bare(problem)) is not None
    return False
