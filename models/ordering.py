"""The best order of points with given distances, as a CP-SAT circuit."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from ortools.sat.python import cp_model

from knightboard.models import cpsat
from knightboard.problems.budget import Budget, Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import ShortestPath


class OrderModel:
    """A path from the first point over all others to the last, by the legs that are `allowed`."""

    _rules = range(0)
    _parameters: ClassVar[Mapping[str, Any]] = {"linearization_level": 2}

    def __init__(
        self,
        problem: ShortestPath,
        weights: NDArray[np.int64],
        allowed: NDArray[np.bool_],
        run: Run,
    ) -> None:
        self.problem, self.cp, self.last = problem, cp_model.CpModel(), len(weights) - 1
        self.legs: dict[tuple[int, int], cp_model.IntVar] = {}
        for source in range(self.last):
            run.budget.check()
            for target in np.flatnonzero(allowed[source]).tolist():
                if target not in (source, 0):
                    self.legs[source, target] = self.cp.new_bool_var("")
        arcs = [(*leg, is_used) for leg, is_used in self.legs.items()]
        # A circuit ignores a point without arcs, so each gets a loop that it may not use.
        loops = [(point, point, False) for point in range(self.last)]
        self.cp.add_circuit([*arcs, *loops, (self.last, 0, True)])
        self.weight = cp_model.LinearExpr.weighted_sum(
            list(self.legs.values()), [int(weights[leg]) for leg in self.legs]
        )
        self.cp.minimize(self.weight)

    def _passing(self, value: cpsat.Value, budget: Budget) -> Iterator[NDArray[np.int64]]:
        following = dict(leg for leg, is_used in self.legs.items() if value(is_used))
        order = [0]
        while order[-1] != self.last:
            order.append(following[order[-1]])
        yield np.array(order)

    def _exclude(self, value: cpsat.Value) -> None:
        self.cp.add_bool_or(~x for x in self.legs.values() if value(x))

    def _why_infeasible(self) -> str:
        return "CP-SAT proved that no order is light enough"


def lighter_order(
    problem: ShortestPath,
    weights: NDArray[np.int64],
    allowed: NDArray[np.bool_],
    known: int,
    run: Run,
) -> Answer:
    """The best order of less weight than `known`. The answer's bound is on that weight."""
    model = OrderModel(problem, weights, allowed, run)
    model.cp.add(model.weight < known)
    return cpsat.answer(model, replace(run, trace=None), {})
