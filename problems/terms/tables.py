"""Constraints and objectives as arrays and ranges: the form in which native solvers read them.

Neither the checker nor the models use this.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.problems.squares import Square
from knightboard.problems.terms import measures
from knightboard.problems.terms.constraints import Avoid, NoRevisit, Symmetric, Visit
from knightboard.problems.terms.linear import Comparison, Term
from knightboard.problems.terms.problem import Modelled, objective_of
from knightboard.problems.terms.regions import Weights

UNBOUNDED = 2**61


@dataclass
class Sum:
    """A term, with all that depends on single squares gathered in two arrays."""

    standing: Weights  # added each time the square occurs in the solution
    landing: Weights  # added each time a move lands on it: not at the start, not by a crossing
    turns: int = 0
    intersections: int = 0
    positions: dict[Square, int] = field(default_factory=dict)
    constant: int = 0


class Limit(NamedTuple):
    """`low <= sum <= high` and `sum != excluded`. An open end is -UNBOUNDED or UNBOUNDED."""

    sum: Sum  # its constant is 0
    low: int
    high: int
    excluded: int | None = None


@dataclass
class Tables:
    avoided: NDArray[np.bool_]
    objective: Sum | None = None  # always to be minimised: the objective times `sign`
    sign: int = 1
    limits: list[Limit] = field(default_factory=list)
    waypoints: list[Square] = field(default_factory=list)  # in any order, each once
    sequences: list[tuple[Square, ...]] = field(default_factory=list)  # each in its order
    symmetries: list[str] = field(default_factory=list)
    no_revisit: bool = False


def tabulate(problem: Modelled) -> Tables:
    tables = Tables(np.zeros(problem._ground.shape, bool))
    if objective := objective_of(problem):
        tables.sign = 1 if objective.sense == "min" else -1
        tables.objective = as_sum(problem, objective.term * tables.sign)
    for constraint in problem.constraints:
        match constraint:
            case Comparison():
                tables.limits.append(_limit(problem, constraint))
            case Visit(squares, True) if len(squares) > 1:
                tables.sequences.append(squares)
            case Visit(squares):
                tables.waypoints = list(dict.fromkeys([*tables.waypoints, *squares]))
            case Avoid(region):
                tables.avoided |= region.weights(problem._ground) != 0
            case Symmetric(name):
                tables.symmetries = list(dict.fromkeys([*tables.symmetries, name]))
            case NoRevisit():
                tables.no_revisit = True
            case _:
                raise TypeError(f"{constraint!r} has no table")
    return tables


def as_sum(problem: Modelled, term: Term) -> Sum:
    board = problem._ground
    standing, landing = np.zeros((2, *board.shape), np.int64)
    total = Sum(standing, landing, constant=term.constant)
    for measure, factor in term.parts:
        match measure:
            case measures.On(region):
                total.standing += factor * region.weights(board)
            case measures.Cost() if problem._form == "placement":
                total.standing += factor * board.costs.astype(np.int64)
            case measures.Cost():
                total.landing += factor * board.costs.astype(np.int64)
            case measures.Pieces():
                total.standing += factor
            case measures.Moves():
                total.landing += factor
            case measures.Turns():
                total.turns += factor
            case measures.Intersections():
                total.intersections += factor
            case measures.Position(square):
                total.positions[square] = total.positions.get(square, 0) + factor
            case _:
                raise TypeError(f"{measure.name} has no table")
    return total


def _limit(problem: Modelled, comparison: Comparison) -> Limit:
    left, right = comparison.left, comparison.right
    parts = Term(left.parts + tuple((x, -factor) for x, factor in right.parts))
    total, value = as_sum(problem, parts), right.constant - left.constant
    relation = comparison.relation
    low = {">=": value, ">": value + 1, "==": value}.get(relation, -UNBOUNDED)
    high = {"<=": value, "<": value - 1, "==": value}.get(relation, UNBOUNDED)
    return Limit(total, low, high, value if relation == "!=" else None)
