"""Solvers that keep their own code for the plain puzzle, and load more only for a varied one."""

from collections.abc import Callable, Iterator
from typing import Any

from knightboard.problems.budget import Run
from knightboard.problems.results import Answer, Tally
from knightboard.problems.terms.problem import is_varied
from knightboard.solvers.entry import Code, Solver
from knightboard.solvers.ranking import at_optimum
from knightboard.solvers.simple_paths.limits import is_general, too_large_to_prune
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError


def backtracking(plain: Code) -> Code:
    def solve(problem: Any, run: Run) -> Answer:
        with off_clock():
            from knightboard.search.simple_paths import backtracking as search
        return search.solve(problem, run)

    return _either(plain, solve, lambda problem, run: None)


def auto(
    plain: Code, baseline: Solver, why_none: Callable[[Any, Run], str | None] = lambda *_: None
) -> Code:
    """`baseline` is the kind's CP-SAT solver, and `why_none` a cheap proof for the bare puzzle."""

    def solve(problem: Any, run: Run) -> Answer:
        with off_clock():
            from knightboard.solvers.simple_paths import stages
        assert plain.solve
        return stages.solve(problem, run, plain.solve, may_model=not baseline.why_not(problem))

    return _either(plain, solve, why_none)


def _either(
    plain: Code, varied: Callable[[Any, Run], Answer], why_none: Callable[[Any, Run], str | None]
) -> Code:
    """`plain` needs no `count` or `solutions` if its puzzle has an objective: once that is fixed
    at its best, the problem is varied."""

    def solve(problem: Any, run: Run) -> Answer:
        assert plain.solve
        return (varied if is_general(problem) else plain.solve)(problem, run)

    def count(problem: Any, run: Run, *, unique: bool) -> Tally:
        if plain.count and not is_varied(problem):
            return plain.count(problem, run, unique=unique)
        if reason := why_none(problem, run):
            return Tally(0, reason=reason)
        _require_countable(problem)
        with off_clock():
            from knightboard.search.simple_paths import backtracking as search
        return search.count(problem, run)

    def solutions(problem: Any, run: Run, *, unique: bool) -> Iterator[Any]:
        if plain.solutions and not is_varied(problem):
            yield from plain.solutions(problem, run, unique=unique)
        elif not why_none(problem, run):
            _require_countable(problem)
            with off_clock():
                from knightboard.search.simple_paths import backtracking as search
            yield from search.solutions(problem, run)

    return at_optimum(Code(solve, count, solutions))


def _require_countable(problem: Any) -> None:
    if why := too_large_to_prune(problem):
        raise InputError(f"counting or listing {why}; use a smaller one")
