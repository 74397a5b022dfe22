"""A user's state space on the engine."""

from collections.abc import Callable, Iterator
from typing import Any

from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
from knightboard.problems.spaces.problem import StateSpace, as_number, steps
from knightboard.search.engine.searches import search
from knightboard.search.engine.space import Space
from knightboard.support.errors import InputError
from knightboard.support.values import brief


def bfs(problem: StateSpace, run: Run) -> Answer:
    return search("bfs", _space(problem), run)


def dfs(problem: StateSpace, run: Run) -> Answer:
    return search("dfs", _space(problem), run)


def bestfirst(problem: StateSpace, run: Run) -> Answer:
    return search("bestfirst", _space(problem), run)


def astar(problem: StateSpace, run: Run) -> Answer:
    return search("astar", _space(problem), run)


def _space(problem: StateSpace) -> Space:
    """It has no floor: only A*, which cannot do without, rests a proof on a user's estimate."""

    def successors(state: Any) -> Iterator[tuple[Any, Any, float]]:
        return steps(problem, state)

    return Space(
        start=problem.start,
        successors=successors,
        is_goal=problem.is_goal,
        estimate=_numeric(problem.estimate, "estimate"),
        priority=_numeric(problem.priority, "priority"),
        text=lambda state: str(problem.text(state)),
    )


def _numeric(function: Callable[[Any], float] | None, name: str) -> Callable[[Any], float] | None:
    if function is None:
        return None

    def checked(state: Any) -> float:
        value = function(state)
        number = value if type(value) is int else as_number(value)
        if number is None:
            raise InputError(f"the {name} of {brief(state)} must be a number, not {brief(value)}")
        return number

    return checked
