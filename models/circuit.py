"""The circuit model of a route that visits no node twice, shared by routes and tours."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import Any, TypeVar

from ortools.sat.python import cp_model

from knightboard.graphs.network import build_graph, route
from knightboard.models.base import Model, Value
from knightboard.models.variables import ByEdge, BySquare
from knightboard.problems.base import Problem
from knightboard.problems.budget import Budget
from knightboard.problems.rules import OnBoard
from knightboard.problems.squares import Square

P = TypeVar("P", bound=Problem)


class CircuitModel(Model[P]):
    """A route through `graph`, closed into a circuit by one more node, the depot.

    `arcs[a, b]` is true if the route takes that edge, and `visited[square]` if it stands on
    that square. `first[square]` and `last[square]` exist for the squares that may be its ends.
    """

    def _add_arcs(self, rules: OnBoard, budget: Budget) -> None:
        self.graph = build_graph(rules, budget)
        self._board = rules.board
        self.arcs = ByEdge("arcs", self._board)
        for source, target in self.graph.edges:
            budget.check()
            self.arcs[source, target] = self.cp.new_bool_var(f"arc{source}{target}")

    def _add_circuit(
        self, starts: Collection[Square], ends: Collection[Square], budget: Budget
    ) -> None:
        """Every node has a loop for being skipped: CP-SAT would ignore one without arcs."""
        number = {square: index for index, square in enumerate(self.graph, 1)}
        self.visited = self._flags("visited", self.graph, budget)
        self.first = self._flags("first", starts, budget)
        self.last = self._flags("last", ends, budget)
        self._on_circuit = dict(self.visited)
        circuit: list[Any] = [(number[a], number[b], arc) for (a, b), arc in self.arcs.items()]
        budget.check()
        circuit += [(number[s], number[s], ~flag) for s, flag in self.visited.items()]
        circuit += [(0, number[s], flag) for s, flag in self.first.items()]
        circuit += [(number[s], 0, flag) for s, flag in self.last.items()]
        self.cp.add_circuit(circuit)
        budget.check()

    def _flags(self, name: str, squares: Iterable[Square], budget: Budget) -> BySquare:
        flags = BySquare(name, self._board)
        for square in squares:
            budget.check()
            flags[square] = self.cp.new_bool_var(f"{name}{square}")
        return flags

    def _force_crossings(self, teleports: Sequence[Square]) -> None:
        """A move onto a teleport is followed by the crossing, unless the route ends there."""
        for here, twin in zip(teleports, reversed(teleports), strict=True):
            landings = [self.arcs[s, here] for s in self.graph.predecessors(here) if s != twin]
            self.cp.add(sum(landings) <= self.arcs[here, twin] + self.last.get(here, 0))

    def _total_weight(self) -> cp_model.LinearExpr:
        weights = [weight for _, _, weight in self.graph.edges(data="weight")]
        return cp_model.LinearExpr.weighted_sum(list(self.arcs.values()), weights)

    def _read(self, value: Value) -> list[Square]:
        nodes = [next(square for square, flag in self.first.items() if value(flag))]
        while following := [s for s in self.graph[nodes[-1]] if value(self.arcs[nodes[-1], s])]:
            nodes += following
        return route(self.graph, nodes)

    def _assignment(self, solution: Sequence[Square]) -> Iterable[tuple[cp_model.IntVar, int]]:
        nodes, steps = set(solution), set(pairwise(solution))
        yield from ((arc, step in steps) for step, arc in self.arcs.items())
        yield from ((flag, square in nodes) for square, flag in self._on_circuit.items())
        yield from ((flag, square == solution[0]) for square, flag in self.first.items())
        yield from ((flag, square == solution[-1]) for square, flag in self.last.items())
