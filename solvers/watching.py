"""The very run that `solve` makes, step by step."""

from collections.abc import Callable, Generator
from queue import SimpleQueue
from threading import Thread

from knightboard.problems.base import Problem
from knightboard.problems.budget import Budget, Run
from knightboard.problems.results import Result
from knightboard.problems.steps import Step
from knightboard.solvers.choice import SolverLike
from knightboard.solvers.solve import run_solver
from knightboard.solvers.stepping import stepping_of


def steps(
    problem: Problem,
    solver: SolverLike,
    *,
    seed: int = 0,
    max_steps: int | None = None,
    time_limit: float | None = None,
) -> Generator[Step, None, None]:
    """The steps of the run that `solve` makes with these arguments. The last is its result.

    The solver takes a step only when you ask for one, and its clock stands in between. A solver
    that cannot be watched is refused at once.
    """
    run = Run(seed, budget=Budget(time_limit, max_steps=max_steps))
    stepping_of(problem, solver, watched=True)
    return _lazily(lambda see: watch(problem, solver, run, see))


def watch(problem: Problem, solver: SolverLike, run: Run, see: Callable[[Step], bool]) -> Result:
    """Solve, and pass each step to `see` until that returns False. It is always passed the last."""
    counter, seen = run.budget.steps, None

    def watcher(step: Step) -> None:
        nonlocal seen
        seen = step
        if not see(step):
            counter.watcher = None

    counter.watcher = watcher
    try:
        result = run_solver(problem, solver, run)
    finally:
        counter.watcher = None
    state, cost = (result.solution, result.objective or 0) if result else counter.last
    end = Step(counter.taken, "end", state, cost)
    if seen is None or seen._replace(event="end") != end:
        see(end)
    return result


class _Abandoned(BaseException):
    """Unwinds a solver whose steps nobody wants any more."""


def _lazily(run: Callable[[Callable[[Step], bool]], object]) -> Generator[Step, None, None]:
    """Solvers call their watcher from deep in their loops, so a thread holds their place.

    It and the caller take turns, and never run together.
    """
    wanted: SimpleQueue[bool] = SimpleQueue()
    made: SimpleQueue[Step | BaseException | None] = SimpleQueue()

    def see(step: Step) -> bool:
        made.put(step)
        if not wanted.get():
            raise _Abandoned
        return True

    def work() -> None:
        try:
            run(see)
            made.put(None)
        except BaseException as error:
            made.put(error)

    Thread(target=work, name="knightboard steps", daemon=True).start()
    try:
        while (item := made.get()) is not None:
            if isinstance(item, BaseException):
                raise item
            yield item
            wanted.put(True)
    finally:
        wanted.put(False)
