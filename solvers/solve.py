"""The one way to run a solver: within a budget, and through the checker."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.budget import Budget, OutOfTime, Run
from knightboard.problems.judge import conclude
from knightboard.problems.kinds import kind_of
from knightboard.problems.reading.notations import NotationLike
from knightboard.problems.results import Answer, Result
from knightboard.problems.terms.problem import is_varied
from knightboard.solvers.catalogue import catalogue
from knightboard.solvers.choice import SolverLike, built_in, is_own
from knightboard.solvers.stepping import stepping_of
from knightboard.support.errors import InputError
from knightboard.support.values import brief, flag


def solve(
    problem: Problem,
    solver: SolverLike = "auto",
    *,
    seed: int = 0,
    time_limit: float | None = None,
    threads: int = 1,
    trace: bool = False,
    max_nodes: int | None = None,
    max_depth: int | None = None,
    record: bool = False,
    exhaust: bool = False,
    notation: NotationLike = None,
    max_steps: int | None = None,
) -> Result:
    """Solve a problem, and check the solution before returning it.

    `solver` is a name with options, as "steepest,sideways=100", or a solver of your own.
    `threads=0` takes every core. `trace` keeps the objective and the bound over time. The
    searches also take `max_nodes` and `max_depth`; `record` keeps their graph, and `exhaust`
    goes on after the first goal. `notation` is how a solver of your own writes its solution.
    `max_steps` is a budget in the solver's own unit of work, which is the same on any machine.

    "No solution" is a status, never an exception. Bad input raises `InputError`, and a solver's
    invalid answer raises `SolverError`.
    """
    budget = Budget(time_limit, max_nodes, max_depth, max_steps)
    return run_solver(
        problem,
        with_notation(problem, solver, notation),
        Run(
            seed,
            threads,
            budget,
            [] if trace else None,
            flag(record, "record"),
            flag(exhaust, "exhaust"),
        ),
    )


def with_notation(problem: Problem, solver: SolverLike, notation: NotationLike) -> Any:
    """The solver, which must be the user's own if a notation is named."""
    if notation is None:
        return solver
    from knightboard.solvers.external.choice import own_solver
    from knightboard.solvers.external.output import set_notation

    own = own_solver(solver) if is_own(solver) else solver
    set_notation([own], notation, kind_of(problem).notations)
    return own


def run_solver(problem: Problem, solver: SolverLike, run: Run) -> Result:
    """As `solve`, with the settings in a `Run`. Its clock starts when the solver does."""
    label, answer = call_solver(problem, solver, run)
    result, last = conclude(problem, answer, label, run), run.budget.steps.last[0]
    return replace(result, last=last) if last is not None and result.status == "unknown" else result


def call_solver(problem: Problem, solver: SolverLike, run: Run) -> tuple[str, Answer]:
    """The solver's label, and its answer, which nothing has checked yet."""
    kind_of(problem)
    steps = run.budget.steps
    if steps.watcher or steps.limit:
        stepping_of(problem, solver, watched=bool(steps.watcher))
    steps.reset()
    is_shown = False  # of a solver that combines others, a step would show only some stage
    if is_own(solver):
        _require_plain(run, problem, "a solver of your own")
        from knightboard.solvers.external.choice import own_solver

        own = own_solver(solver)
        function: Callable[..., Answer]
        label, function, options = own.label, own, {}
    else:
        chosen = built_in(problem.kind, str(solver))
        if not chosen.entry.searches or is_varied(problem):
            _require_plain(run, problem, chosen.entry.name)
        label, function, options = chosen.label, chosen.function(problem), chosen.options
        is_shown = chosen.entry.has_steps(problem, watched=True)
    run.budget.restart()
    try:
        answer = function(problem, run, **options)
    except OutOfTime:
        answer = Answer(reason=run.budget.why_stopped())
    steps.finish(keeps_last=is_shown and answer.solution is None)
    return label, answer


def _require_plain(run: Run, problem: Problem, name: str) -> None:
    """Refuse settings that a solver would otherwise ignore in silence."""
    limits = (run.budget.max_nodes, run.budget.max_depth)
    if run.record or run.exhaust or limits != (None, None):
        searches = [solver.name for solver in catalogue(problem.kind).values() if solver.searches]
        if is_varied(problem):
            name, searches = f"with constraints or a term as its objective, {name}", []
        advice = f"use {' or '.join(searches)}" if searches else "use a time limit"
        raise InputError(f"{name} has no node or depth limit and no search graph; {advice}")


def model(problem: Problem) -> Any:
    """The CP-SAT model of a problem, open to side constraints, hints and export."""
    kind_of(problem)
    for solver in catalogue(problem.kind).values():
        if "model" in solver.jobs and (build := solver.code().model):
            if why := solver.why_not(problem):
                raise InputError(f"the CP-SAT model {why}")
            return build(problem)
    raise InputError(f"there is no CP-SAT model of {brief(problem.kind)} problems; use `solve`")
