"""Certificates of cheapest routes: Dijkstra's distances are the potentials."""

from collections.abc import Iterator

import numpy as np

from knightboard.graphs.shortest.distances import settle
from knightboard.graphs.shortest.field import UNREACHED, Field
from knightboard.problems.budget import Budget
from knightboard.problems.certificates.proof import Certificate
from knightboard.problems.certificates.steps import NONE, pairs
from knightboard.problems.routes.problem import RouteProblem, ShortestPath, measure
from knightboard.solvers.certificates.writing import bit_rows, number_rows


def candidates(problem: RouteProblem, bound: float | None, budget: Budget) -> Iterator[Certificate]:
    if problem.start == "any" or problem.end == "any":
        return
    shape, both = problem.board.shape, pairs(problem)
    start, end = (row * shape[1] + column for row, column in (problem.start, problem.end))
    field = Field.blank(problem, problem.start, None, measure(problem), budget)
    settle(field, budget)
    budget.check()
    cost = np.where(field.cost == UNREACHED, NONE, field.cost)
    # Where the piece need not cross, landing on one teleport is as good as on the other.
    free = both[(both == start).any(axis=1) | (problem.teleport == "optional")]
    cost[free] = cost[free].min(axis=1, keepdims=True)
    least = cost[[end, *both[(both == end).any(axis=1)].ravel()]].min()
    if least == NONE:
        yield {"type": "closed-set", "squares": bit_rows(cost < NONE, shape)}
    elif bound is not None and isinstance(problem, ShortestPath):
        cost = np.minimum(cost, least) * (problem.board.costs.ravel() > 0)
        yield {"type": "potentials", "potentials": number_rows(cost, shape)}
