"""The solver `backtracking` of `queens`. It first looks for a contradiction that it can name."""

from collections.abc import Iterator

from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Answer, Tally
from knightboard.problems.terms.problem import is_varied
from knightboard.search.queens import backtracking as search
from knightboard.solvers.queens.proofs import obstacle
from knightboard.solvers.queens.squares import on_squares
from knightboard.support.clock import off_clock


@on_squares
def solve(problem: Queens, run: Run) -> Answer:
    if reason := obstacle(problem):
        return Answer(status="infeasible", reason=reason)
    if not is_varied(problem):
        return search.solve(problem, run)
    with off_clock():
        from knightboard.solvers.queens import weighted
    return weighted.backtracking(problem, run)


@on_squares
def count(problem: Queens, run: Run, *, unique: bool = False) -> Tally:
    if reason := obstacle(problem):
        return Tally(0, reason=reason)
    if not is_varied(problem):
        return search.count(problem, run, unique=unique)
    with off_clock():
        from knightboard.search.queens.weighted import backtracking
    return backtracking.count(problem, run)


@on_squares
def solutions(problem: Queens, run: Run, *, unique: bool = False) -> Iterator[list[int]]:
    if obstacle(problem):
        return
    if not is_varied(problem):
        yield from search.solutions(problem, run, unique=unique)
    else:
        with off_clock():
            from knightboard.search.queens.weighted import backtracking
        yield from backtracking.solutions(problem, run)
