"""CP-SAT models of the cheapest and the longest route."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from ortools.sat.python import cp_model

from knightboard.models import listing
from knightboard.models.base import RELAXATION_FIRST
from knightboard.models.circuit import CircuitModel
from knightboard.models.terms.vocabulary import total
from knightboard.models.walks.proofs import FixedWalkModel, WalkModel
from knightboard.problems.board import twins
from knightboard.problems.budget import Budget, Run
from knightboard.problems.results import Answer, Edited, Result, Tally
from knightboard.problems.routes.problem import LongestPath, ShortestPath
from knightboard.problems.squares import Square
from knightboard.problems.terms.constraints import Stated
from knightboard.problems.terms.linear import Term
from knightboard.problems.terms.problem import is_varied


class PathModel(CircuitModel[ShortestPath]):
    """The cheapest route. A cheapest route repeats no node of the graph, so a circuit holds it.

    That fails once a term is limited. So the first term hands `cp` over to a `WalkModel`.
    """

    _parameters = RELAXATION_FIRST
    _walk: WalkModel | None = None
    _was_edited = False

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

    def term(self, term: Term | str) -> cp_model.LinearExpr:
        term = self._suited(term)
        return self._as_walk().term(term)

    def _post(self, constraint: Stated) -> None:
        self._as_walk()._post(constraint)

    def hint(self, solution: Any) -> None:
        (self._walk.hint if self._walk else super().hint)(solution)

    def solve(self, **settings: Any) -> Result:
        if self._walk:
            result = self._walk.solve(**settings)
            return replace(result, edited=result.edited or (Edited() if self._was_edited else None))
        result = super().solve(**settings)
        if not result.edited:
            return result
        advice = "this circuit holds only routes that repeat no node, and `where` lifts that"
        return replace(result, reason="; ".join(filter(None, [result.reason, advice])))

    def _as_walk(self) -> WalkModel:
        """Empty the circuit's constraints, and let its variables say what the walk ever does."""
        if self._walk:
            return self._walk
        self._was_edited, is_replaced = self._edits()
        before, proto = self.cp.clone().proto, self.cp.proto
        for at in range(len(self._as_built.constraints)):
            proto.constraints[at].copy_from(type(proto.constraints[at])())
        walk = self._walk = WalkModel(self.problem, cp=self.cp)
        steps, stands = walk._flows[0].grouped(lambda x: (x.here, x.there)), walk._stands()
        ties = [(self.first[self.problem.start], 1), (self.last[self.problem.end], 1)]
        ties += [(flag, stands.get(square, 0)) for square, flag in self.visited.items()]
        ties += [(self._on_circuit[x], 0) for x in self.problem.board.teleports]
        for a, b, via in self.graph.edges(data="via"):
            ties.append((self.arcs[a, b], steps.get((a, via or b), 0)))
        with walk._defining():
            for flag, times in ties:
                walk._positive(times, flag)
        if is_replaced:
            self.cp.clear_objective()  # type: ignore[no-untyped-call]
            if before.has_floating_point_objective():
                proto.floating_point_objective.copy_from(before.floating_point_objective)
            elif before.has_objective():
                proto.objective.copy_from(before.objective)
        if self._hinted is not None and proto.has_solution_hint():
            walk.hint(self._hinted)
        return walk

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
        for teleport, twin in twins(self.problem.board).items():
            edges = self.graph.in_edges(twin, data="via")
            passing = [self.arcs[a, b] for a, b, via in edges if via == teleport]
            visited = self.cp.new_bool_var(f"touched{teleport}")
            self._positive(total([self.visited[teleport], *passing]), visited)
            self.visited[teleport] = visited

    def _assignment(self, solution: Sequence[Square]) -> Iterable[tuple[cp_model.IntVar, int]]:
        """Turn the route into nodes: drop each `via`, and cut out any loop."""
        twin, forced = twins(self.problem.board), self.problem.teleport == "forced"
        nodes, has_crossed = [solution[0]], False
        for at, square in enumerate(solution[1:], 1):
            has_crossed = not has_crossed and twin.get(square) == solution[at - 1]
            is_via = forced and square in twin and not has_crossed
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
            self._force_crossings()


def open_path_model(problem: ShortestPath) -> PathModel | WalkModel:
    return WalkModel(problem) if is_varied(problem) else PathModel(problem)


def path_model(problem: ShortestPath, budget: Budget) -> PathModel | WalkModel:
    return FixedWalkModel(problem, budget) if is_varied(problem) else PathModel(problem, budget)


def solve_path(problem: ShortestPath, run: Run, **parameters: Any) -> Answer:
    return path_model(problem, run.budget)._answer(run, parameters)


def count_path(problem: ShortestPath, run: Run, *, unique: bool, **parameters: Any) -> Tally:
    """The circuit's graph has one edge where a move and a way through a teleport tie."""
    return listing.count(FixedWalkModel(problem, run.budget), run, parameters)


def list_path(problem: ShortestPath, run: Run, *, unique: bool, **parameters: Any) -> Iterator[Any]:
    return listing.solutions(FixedWalkModel(problem, run.budget), run, parameters)


def solve_longest(problem: LongestPath, run: Run, **parameters: Any) -> Answer:
    return LongestModel(problem, run.budget)._answer(run, parameters)


def count_longest(problem: LongestPath, run: Run, *, unique: bool, **parameters: Any) -> Tally:
    return listing.count(LongestModel(problem, run.budget), run, parameters)


def list_longest(
    problem: LongestPath, run: Run, *, unique: bool, **parameters: Any
) -> Iterator[Any]:
    return listing.solutions(LongestModel(problem, run.budget), run, parameters)
