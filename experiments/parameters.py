"""The parameters of a comparison: those of its problems, their generators, and its solvers."""

from collections.abc import Sized
from dataclasses import dataclass, field, fields
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.board import Board, terrain_costs
from knightboard.problems.squares import as_pair
from knightboard.problems.terms.linear import Term
from knightboard.problems.terms.problem import shortened
from knightboard.support.stored import flat

Value = bool | int | float | str
Parameters = dict[str, Value]


@dataclass
class Method:
    """What stands behind a solver's label."""

    name: str  # without options
    exact: bool | None  # None for a user's own
    options: Parameters = field(default_factory=dict)  # with the defaults

    @property
    def sort(self) -> str:
        return {True: "exact", False: "heuristic", None: "own"}[self.exact]


def problem_parameters(problem: Problem) -> Parameters:
    """The arguments that make a problem. Of a collection, such as `placed`, the number of items."""
    found: dict[str, Any] = {}
    for name in (x.name for x in fields(problem)):
        value = getattr(problem, name)
        if isinstance(value, Board):
            found["rows"], found["columns"] = value.shape
            found |= {f"cost_{letter}": cost for letter, cost in terrain_costs(value).items()}
        elif isinstance(value, Term):
            found[name] = shortened(value)
        elif isinstance(value, tuple) and (square := as_pair(value)):
            found[name] = str(square)
        else:
            found[name] = (
                len(value) if isinstance(value, Sized) and type(value) is not str else value
            )
    return flat(found)
