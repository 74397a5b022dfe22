"""Counting and listing all the solutions of a problem."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.budget import Budget, OutOfTime, Run
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Count, Tally
from knightboard.solvers.choice import BuiltIn, built_in, is_own
from knightboard.support.errors import InputError, SolverError
from knightboard.support.values import flag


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
    """Count a problem's solutions; with `unique`, up to the symmetries of the board.

    A count that the time limit cuts short is not `complete`. `scheduler` is the address of a
    Dask scheduler, or a Dask client, for a solver that splits its work into parts.
    """
    return run_counter(problem, solver, Run(seed, threads, Budget(time_limit)), unique, scheduler)


def run_counter(
    problem: Problem, solver: str, run: Run, unique: bool, scheduler: Any = None
) -> Count:
    chosen, unique = _chosen(problem, solver), flag(unique, "unique")
    function = chosen.function(problem, "count")
    cluster: AbstractContextManager[Any] = nullcontext()
    if scheduler is not None:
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
    """A lazy iterator over a problem's solutions, each one checked.

    If the time limit ends first, it raises `TimeoutError`, so that a part is never taken for
    the whole.
    """
    chosen, unique = _chosen(problem, solver), flag(unique, "unique")
    function = chosen.function(problem, "solutions")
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


def _chosen(problem: Problem, solver: str) -> BuiltIn:
    kind_of(problem)
    if is_own(solver):
        raise InputError("a solver of your own returns one solution; count with a built-in one")
    return built_in(problem.kind, solver)
