"""The heuristics of `queens`: their options are checked here, against the problem."""

from collections.abc import Callable
from typing import Any

from knightboard.heuristics.queens.construct import lattice, staircases
from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Answer
from knightboard.solvers.queens.proofs import obstacle
from knightboard.solvers.queens.squares import on_squares
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError
from knightboard.support.values import whole

Initial = str | tuple[int, ...]


@on_squares
def hill_climbing(problem: Queens, run: Run, initial: Initial) -> Answer:
    with off_clock():
        from knightboard.heuristics.queens import classic
    return _search(classic.hill_climbing, problem, run, _checked(problem, initial))


def steepest(problem: Queens, run: Run, initial: Initial, sideways: int) -> Answer:
    return random_restart(problem, run, initial, 0, sideways)


@on_squares
def random_restart(
    problem: Queens, run: Run, initial: Initial, restarts: int, sideways: int
) -> Answer:
    with off_clock():
        from knightboard.heuristics.queens import classic
    return _search(classic.steepest, problem, run, _checked(problem, initial), sideways, restarts)


@on_squares
def annealing(
    problem: Queens,
    run: Run,
    initial: Initial,
    temperature: float,
    final_temperature: float | None,
    cooling: float | None,
) -> Answer:
    final = temperature / 20 if final_temperature is None else final_temperature
    if temperature <= 0:
        raise InputError("the option temperature must be above 0")
    if not 0 < final <= temperature:
        raise InputError(
            f"the option final_temperature must be above 0 and at most {temperature:g}, the first"
        )
    if cooling is not None and not 0 < cooling < 1:
        raise InputError("the option cooling must lie between 0 and 1, as in cooling=0.999")
    schedule = (temperature, final, cooling)
    with off_clock():
        from knightboard.heuristics.queens import classic
    return _search(classic.annealing, problem, run, _checked(problem, initial), *schedule)


@on_squares
def min_conflicts(problem: Queens, run: Run, restarts: int) -> Answer:
    with off_clock():
        from knightboard.heuristics.queens import min_conflicts as repair
    return _search(repair.min_conflicts, problem, run, restarts)


def local_search(problem: Queens, run: Run, patience: int | None) -> Answer:
    if reason := obstacle(problem):
        return Answer(reason=reason, stats={"steps": 0})
    with off_clock():
        from knightboard.solvers.queens import weighted
    return weighted.local_search(problem, run, patience)


def construct(problem: Queens, run: Run) -> Answer:
    if problem.wrap != "none":
        columns = lattice(problem)
        why = (
            obstacle(problem) or "no evenly spaced placement was found" if columns is None else None
        )
        return Answer(columns, reason=why)
    columns = staircases(problem.n)
    return Answer(columns, reason="the formula leaves out 2 and 3" if columns is None else None)


def _search(search: Callable[..., Answer], problem: Queens, run: Run, *options: Any) -> Answer:
    """A local search has nowhere to start if the constraints contradict each other."""
    if reason := obstacle(problem):
        return Answer(reason=reason, stats={"steps": 0, "evaluations": 0, "restarts": 0})
    return search(problem, run, *options)


def _checked(problem: Queens, initial: Initial) -> Initial:
    if isinstance(initial, str):
        return initial
    if len(initial) != problem.n:
        raise InputError(f"the option initial needs {problem.n} columns, not {len(initial)}")
    whole(max(initial), "a column of the option initial", 0, problem.n - 1)
    for row, column in problem.placed:
        if initial[row] != column:
            raise InputError(f"the option initial must keep the placed piece on {(row, column)}")
    for row, column in problem.blocked:
        if initial[row] == column:
            raise InputError(f"the option initial puts a piece on the blocked {(row, column)}")
    return initial
