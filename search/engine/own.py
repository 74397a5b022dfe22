"""A user's state space on the engine."""

from collections.abc import Callable
from functools import partial
from typing import Any

from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
from knightboard.problems.spaces.problem import StateSpace, as_number, steps
from knightboard.search.engine.searches import AStar, BestFirst, BreadthFirst, DepthFirst
from knightboard.search.engine.space import Space
from knightboard.support.errors import InputError
from knightboard.support.values import brief


def bfs(problem: StateSpace, run: Run) -> Answer:
    return BreadthFirst(_space(problem), run).answer()


def dfs(problem: StateSpace, run: Run) -> Answer:
    return DepthFirst(_space(problem), run).answer()


def bestfirst(problem: StateSpace, run: Run) -> Answer:
    return BestFirst(_space(problem), run).answer()


def astar(problem: StateSpace, run: Run) -> Answer:
    return AStar(_space(problem), run).answer()


def _space(problem: StateSpace) -> Space:
    """It has no floor: only A*, which cannot do without, rests a proof on a user's estimate."""
    return Space(
        start=problem.start,
        successors=partial(steps, problem),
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
