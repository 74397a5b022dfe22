"""CP-SAT models of the cheapest and the longest route."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar

from ortools.sat.python import cp_model

from knightboard.models import listing
from knightboard.models.base import RELAXATION_FIRST
from knightboard.models.circuit import CircuitModel
from knightboard.problems.budget import Budget, Run
from knightboard.problems.results import Answer, Tally
from knightboard.problems.routes.problem import LongestPath, ShortestPath
from knightboard.problems.squares import Square


class PathModel(CircuitModel[ShortestPath]):
    """The cheapest route. A cheapest route repeats no node of the graph, so a circuit holds it."""

    _parameters = RELAXATION_FIRST

    def _build(self, budget: Budget) -> None:
        self._add_arcs(self.problem, budget)
        self._add_circuit([self.problem.start], [self.problem.end], budget)
        self._conserve_flow(budget)
        self._count_landings_as_visits()

    def _state(self) -> None:
        weights = [weight for _, _, weight in self.graph.edges(data="weight")]
        self.cp.minimize(cp_model.LinearExpr.weighted_sum(list(self.arcs.values()), weights))

    def _why_infeasible(self) -> str:
        return "CP-SAT proved that every route either breaks a constraint or repeats a node"

    def _conserve_flow(self, budget: Budget) -> None:
        """The circuit implies this, but with it the linear relaxation alone proves the bound."""
        for square in self.graph:
            budget.check()
            leaving = [self.arcs[square, target] for target in self.graph.successors(square)]
            entering = [self.arcs[source, square] for source in self.graph.predecessors(square)]
            balance = (square == self.problem.start) - (square == self.problem.end)
            self.cp.add(
                cp_model.LinearExpr.sum(leaving) - cp_model.LinearExpr.sum(entering) == balance
            )

    def _count_landings_as_visits(self) -> None:
        """A teleport edge passes its `via` square without entering that node."""
        for teleport in self.problem.board.teleports:
            edges = self.graph.edges(data="via")
            passing = [self.arcs[a, b] for a, b, via in edges if via == teleport]
            visited = self.cp.new_bool_var(f"touched{teleport}")
            self.cp.add_max_equality(visited, [self.visited[teleport], *passing])
            self.visited[teleport] = visited

    def _assignment(self, solution: Sequence[Square]) -> Iterable[tuple[cp_model.IntVar, int]]:
        """Turn the route into nodes: drop each `via`, and cut out any loop."""
        teleports, forced = self.problem.board.teleports, self.problem.teleport == "forced"
        nodes = [solution[0]]
        for at, square in enumerate(solution[1:], 1):
            is_via = forced and square in teleports and solution[at - 1] not in teleports
            if square in nodes and not is_via:
                del nodes[nodes.index(square) + 1 :]
            elif not is_via or at == len(solution) - 1:
                nodes.append(square)
        return super()._assignment(nodes)


class LongestModel(CircuitModel[LongestPath]):
    """The longest route, as the plain circuit model."""

    _proof_parameters: ClassVar = {**RELAXATION_FIRST, "linearization_level": 2}

    def _build(self, budget: Budget) -> None:
        problem = self.problem
        self._add_arcs(problem, budget)
        starts, ends = (
            list(self.graph) if x == "any" else [x] for x in (problem.start, problem.end)
        )
        self._add_circuit(starts, ends, budget)
        if problem.teleport == "forced":
            self._force_crossings(problem.board.teleports)


def path_model(problem: ShortestPath, budget: Budget | None = None) -> PathModel:
    return PathModel(problem, budget)


def solve_path(problem: ShortestPath, run: Run, **parameters: Any) -> Answer:
    return path_model(problem, run.budget)._answer(run, parameters)


def solve_longest(problem: LongestPath, run: Run, **parameters: Any) -> Answer:
    return LongestModel(problem, run.budget)._answer(run, parameters)


def count_longest(problem: LongestPath, run: Run, *, unique: bool, **parameters: Any) -> Tally:
    return listing.count(LongestModel(problem, run.budget), run, parameters)


def list_longest(
    problem: LongestPath, run: Run, *, unique: bool, **parameters: Any
) -> Iterator[Any]:
    return listing.solutions(LongestModel(problem, run.budget), run, parameters)
