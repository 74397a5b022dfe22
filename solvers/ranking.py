"""Solutions in the order of their objective, and what any solver that lists can do with that."""

from collections.abc import Callable, Iterator
from typing import Any

from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.judge import check, conclude
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Answer, Tally
from knightboard.problems.terms.problem import (
    Modelled,
    objective_of,
    own_constraints,
    shortened,
    without_own,
)
from knightboard.solvers.entry import Code
from knightboard.support.errors import SolverError


def at_optimum(code: Code) -> Code:
    """For a solver whose `count` and `solutions` ignore the objective: fix it at its best first."""
    solve, count, solutions = code.solve, code.count, code.solutions
    assert solve and count and solutions

    def fixed(problem: Modelled, run: Run, options: dict[str, Any]) -> Modelled | None:
        if (objective := objective_of(problem)) is None:
            return problem
        result = conclude(problem, solve(problem, run, **options), "the solver", run)
        if result.status not in ("optimal", "infeasible"):
            raise OutOfTime
        return problem.where(objective.term == result.objective) if result else None

    def count_best(problem: Modelled, run: Run, *, unique: bool, **options: Any) -> Tally:
        level = fixed(problem, run, options)
        return Tally(0) if level is None else count(level, run, unique=unique, **options)

    def list_best(problem: Modelled, run: Run, *, unique: bool, **options: Any) -> Iterator[Any]:
        if (level := fixed(problem, run, options)) is not None:
            yield from solutions(level, run, unique=unique, **options)

    return Code(solve, count_best, list_best, code.model, code.ranked)


def beyond(problem: Modelled, value: int) -> Modelled:
    """The problem without the solutions that are as good as `value`, or better."""
    objective = objective_of(problem)
    assert objective is not None
    return problem.where(
        objective.term > value if objective.sense == "min" else objective.term < value
    )


def ranked(code: Code, problem: Modelled, run: Run, **options: Any) -> Iterator[tuple[Any, Any]]:
    """Every solution, checked, with its objective, best first."""
    assert code.solutions
    kind, rest = kind_of(problem), problem
    while True:
        value = None
        if code.ranked:
            listing = code.ranked(problem, run, **options)
        else:
            listing = code.solutions(rest, run, unique=False, **options)
        for solution in listing:
            if not (verdict := kind.check(rest, solution)):
                raise SolverError(f"the solver listed an invalid solution: {verdict.reason}")
            value = verdict.objective
            yield kind.tidy(problem, solution), value
            run.budget.check()
        if value is None or code.ranked:
            return
        rest = beyond(problem, int(value))


def filtering(code: Code) -> Code:
    """Meet the user's own constraints by listing solutions without them, best first."""

    def tried(problem: Modelled, run: Run, options: dict[str, Any]) -> Iterator[tuple[Any, Any]]:
        """For each candidate, a way to write it that passes or else None, and its objective."""
        for solution, value in ranked(code, without_own(problem), run, **options):
            verdicts = (
                (x, check(problem, x)) for x in kind_of(problem).spellings(problem, solution)
            )
            yield next((x for x, ok in verdicts if ok and ok.objective == value), None), value

    def note(problem: Modelled) -> str:
        names = " and ".join(map(shortened, own_constraints(problem)))
        return f"by filtering: solutions were listed and tested against {names}"

    def solve(problem: Modelled, run: Run, **options: Any) -> Answer:
        stats, bound = {"filtered": 0}, None
        try:
            for solution, bound in tried(problem, run, options):
                stats["filtered"] += 1
                if solution is not None:
                    return Answer(solution, bound=bound, reason=note(problem), stats=stats)
        except OutOfTime:
            reason = f"stopped by the time limit, {note(problem)}"
            return Answer(bound=bound, reason=reason, stats=stats)
        return Answer(status="infeasible", reason=f"{note(problem)}, and none passed", stats=stats)

    def every(problem: Modelled, run: Run, **options: Any) -> Iterator[Any]:
        return (x for x, _ in tried(problem, run, options) if x is not None)

    def solutions(problem: Modelled, run: Run, *, unique: bool, **options: Any) -> Iterator[Any]:
        best = None
        for solution, value in tried(problem, run, options):
            if best is not None and value != best:
                return
            if solution is not None:
                best = value
                yield solution

    def count(problem: Modelled, run: Run, **options: Any) -> Tally:
        tally = counted(solutions(problem, run, **options))
        return tally._replace(reason=", ".join(filter(None, [tally.reason, note(problem)])))

    return Code(solve, count, solutions, ranked=every)


def counted(solutions: Iterator[Any]) -> Tally:
    total = 0
    try:
        for _ in solutions:
            total += 1
    except OutOfTime:
        return Tally(total, False, "stopped by the time limit")
    return Tally(total)


def one_of_each_class(solutions: Callable[..., Iterator[Any]]) -> Callable[..., Iterator[Any]]:
    """Constraints and weights break a board's symmetry, so each image is put to the checker."""

    def first_ones(problem: Modelled, run: Run, *, unique: bool, **options: Any) -> Iterator[Any]:
        kind = kind_of(problem)
        for found in solutions(problem, run, unique=False, **options):
            solution, value = kind.tidy(problem, found), check(problem, found).objective
            rivals = (check(problem, x) for x in kind.images(problem, solution) if x < solution)
            if not any(rival and rival.objective == value for rival in rivals):
                yield solution
            run.budget.check()

    return first_ones
