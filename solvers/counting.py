"""Counting and listing all the solutions of a problem."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.budget import Budget, OutOfTime, Run
from knightboard.problems.judge import conclude
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Answer, Count, Result, Tally
from knightboard.problems.terms.problem import Modelled, is_varied, objective_of
from knightboard.solvers.choice import BuiltIn, built_in, is_own
from knightboard.solvers.ranking import beyond, counted, one_of_each_class, ranked
from knightboard.support.errors import InputError, SolverError
from knightboard.support.values import flag, whole


def count(
    problem: Problem,
    solver: str = "auto",
    *,
    unique: bool = False,
    seed: int = 0,
    time_limit: float | None = None,
    threads: int = 1,
    scheduler: Any = None,
) -> Count:
    """Count a problem's solutions, or its optimal ones; with `unique`, up to symmetry.

    A count that the time limit cuts short is not `complete`. `scheduler` is the address of a
    Dask scheduler, or a Dask client, for a solver that splits its work into parts.
    """
    return run_counter(problem, solver, Run(seed, threads, Budget(time_limit)), unique, scheduler)


def run_counter(
    problem: Problem, solver: str, run: Run, unique: bool, scheduler: Any = None
) -> Count:
    chosen, unique = _chosen(problem, solver), flag(unique, "unique")
    function = chosen.function(problem, "count")
    if _needs_classes(problem, unique):
        listing = one_of_each_class(chosen.function(problem, "solutions"))

        def function(*given: Any, **options: Any) -> Tally:
            return counted(listing(*given, **options))

    cluster: AbstractContextManager[Any] = nullcontext()
    if scheduler is not None:
        if is_varied(problem):
            raise InputError(
                "a count with constraints runs on one machine; leave out the scheduler"
            )
        if not chosen.entry.distributes:
            raise InputError(f"{chosen.entry.name} runs on one machine; leave out the scheduler")
        from knightboard.solvers.cluster import connected

        cluster = connected(scheduler)
    with cluster as client:
        run.executor = client and client.get_executor(pure=False)
        run.budget.restart()
        try:
            tally = function(problem, run, unique=unique, **chosen.options)
        except OutOfTime:
            tally = Tally(0, False, "stopped by the time limit")
        finally:
            if run.executor:
                run.executor.shutdown(wait=False)  # withdraws the parts that still wait
        seconds = run.budget.elapsed()
    return Count(
        problem=problem,
        solver=chosen.label,
        seed=run.seed,
        count=int(tally.count),
        complete=bool(tally.complete),
        unique=unique,
        reason=tally.reason,
        seconds=seconds,
        stats=dict(tally.stats or {}),
    )


def solutions(
    problem: Problem,
    solver: str = "auto",
    *,
    unique: bool = False,
    seed: int = 0,
    time_limit: float | None = None,
) -> Iterator[Any]:
    """A lazy iterator over a problem's solutions, or its optimal ones, each one checked.

    If the time limit ends first, it raises `TimeoutError`, so that a part is never taken for
    the whole.
    """
    chosen, unique = _chosen(problem, solver), flag(unique, "unique")
    function = chosen.function(problem, "solutions")
    function = one_of_each_class(function) if _needs_classes(problem, unique) else function
    run, kind = Run(seed, 1, Budget(time_limit)), kind_of(problem)

    def checked() -> Iterator[Any]:
        run.budget.restart()
        try:
            for solution in function(problem, run, unique=unique, **chosen.options):
                if not (verdict := kind.check(problem, solution)):
                    raise SolverError(f"{chosen.label} gave an invalid solution: {verdict.reason}")
                yield kind.tidy(problem, solution)
                run.budget.check()
        except OutOfTime:
            raise TimeoutError("the time limit ended before all solutions were listed") from None

    return checked()


def best(
    problem: Problem,
    k: int,
    solver: str = "auto",
    *,
    seed: int = 0,
    time_limit: float | None = None,
) -> list[Result]:
    """The `k` best solutions, best first; fewer only if there are no more.

    Those that tie with the first are `optimal`. If the time limit ends first, it raises
    `TimeoutError`, whose `results` are the ones found by then.
    """
    chosen, k = _chosen(problem, solver), whole(k, "k", 1)
    code, run = chosen.code(problem, "solutions"), Run(seed, 1, Budget(time_limit))
    assert isinstance(problem, Modelled)  # no solver lists the solutions of any other
    if not code.ranked and objective_of(problem):
        chosen.code(beyond(problem, 0), "solutions")  # it must take a limit on the objective
    kind, results, seen = kind_of(problem), list[Result](), set()
    run.budget.restart()
    try:
        for solution, value in ranked(code, problem, run, **chosen.options):
            if (name := min(map(tuple, kind.spellings(problem, solution)))) not in seen:
                seen.add(name)
                answer = Answer(solution, bound=results[0].objective if results else value)
                results.append(conclude(problem, answer, chosen.label, run))
            if len(results) == k:
                break
    except OutOfTime:
        error = TimeoutError(f"the time limit ended after {len(results):,} of the {k:,} best")
        error.results = results  # type: ignore[attr-defined]
        raise error from None
    return results


def _needs_classes(problem: Problem, unique: bool) -> bool:
    """Whether to sort solutions into symmetry classes here. Solvers do so for the plain puzzle."""
    if unique and not kind_of(problem).has_classes:
        raise InputError(
            f"solutions of {problem.kind} are not counted up to symmetry; leave out `unique`"
        )
    is_plain = not (isinstance(problem, Modelled) and (is_varied(problem) or problem._geometry))
    return unique and (kind_of(problem).classes_by_images or not is_plain)


def _chosen(problem: Problem, solver: str) -> BuiltIn:
    kind_of(problem)
    if is_own(solver):
        raise InputError("a solver of your own returns one solution; count with a built-in one")
    return built_in(problem.kind, solver)
