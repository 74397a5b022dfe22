"""The circuit model of a route that visits no node twice, shared by routes and tours."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import Any, TypeVar

from ortools.sat.python import cp_model

from knightboard.graphs.network import build_graph, route
from knightboard.models.base import Model, Value
from knightboard.models.terms.vocabulary import Expression, Move, total
from knightboard.models.variables import ByEdge, BySquare
from knightboard.problems.board import twins
from knightboard.problems.budget import Budget
from knightboard.problems.rules import OnBoard, periods
from knightboard.problems.squares import Square
from knightboard.problems.terms.problem import Modelled

P = TypeVar("P", bound=Modelled)


class CircuitModel(Model[P]):
    """A route through `graph`, closed into a circuit by one more node, the depot.

    `arcs[a, b]` is true if the route takes that edge, and `visited[square]` if it stands on
    that square. `first[square]` and `last[square]` exist for the squares that may be its ends.
    """

    def _add_arcs(self, rules: OnBoard, budget: Budget) -> None:
        self.graph = build_graph(rules, budget)
        self._board, self._periods = rules.board, periods(rules)
        self._steps: dict[Square, cp_model.IntVar] = {}  # from 0; -1 for a square left out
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

    def _force_crossings(self) -> None:
        """A move onto a teleport is followed by the crossing, unless the route ends there."""
        for here, twin in twins(self._board).items():
            landings = [self.arcs[s, here] for s in self.graph.predecessors(here) if s != twin]
            self.cp.add(sum(landings) <= self.arcs[here, twin] + self.last.get(here, 0))

    def _is_closed(self) -> bool:
        return False

    def _stands(self) -> BySquare:
        return self.visited

    def _moves(self) -> dict[Move, cp_model.IntVar]:
        edges = self.graph.edges(data="kind")
        return {(a, b): self.arcs[a, b] for a, b, kind in edges if kind == "move"}

    def _turns(self) -> Expression:
        """Each move is a turn, unless it is the first or goes on as the one before it did."""
        moves, straights = self._moves(), []
        crossings = {a: b for a, b in self.arcs if (a, b) not in moves}
        for (a, b), move in moves.items():
            ways = (
                [(b, []), (crossings[b], [self.arcs[b, crossings[b]]])]
                if b in crossings
                else [(b, [])]
            )
            for (row, column), crossing in ways:
                onward = (row, column), self._wrapped(row + b[0] - a[0], column + b[1] - a[1])
                if onward in moves:
                    straights.append(self._all(move, *crossing, moves[onward]))
        made = total(moves.values())
        return made - total(straights) - (0 if self._is_closed() else self._positive(made))

    def _wrapped(self, row: int, column: int) -> Square:
        rows, columns = self._periods
        return row % rows if rows else row, column % columns if columns else column

    def _position(self, square: Square) -> Expression:
        if not self._steps:
            self._number_squares(self._step_domains())
        return self._steps[square] + 1

    def _require_order(self, squares: Sequence[Square]) -> None:
        for before, after in pairwise([0, *map(self._position, squares)]):
            self.cp.add(before < after)

    def _step_domains(self) -> dict[Square, cp_model.Domain]:
        return dict.fromkeys(self.graph, cp_model.Domain(-1, len(self.graph) - 1))

    def _number_squares(self, domains: dict[Square, cp_model.Domain]) -> None:
        """Give each square its step. It follows from the arcs, so it adds no solutions."""
        for square, domain in domains.items():
            step = self._steps[square] = self.cp.new_int_var_from_domain(domain, f"step{square}")
            if domain.contains(-1):
                self.cp.add(step == -1).only_enforce_if(~self.visited[square])
                self.cp.add(step >= 0).only_enforce_if(self.visited[square])
        for square, flag in self.first.items():
            self.cp.add(self._steps[square] == 0).only_enforce_if(flag)
        cuts = set(self.first) if self._is_closed() else set()
        for (a, b), arc in self.arcs.items():
            self._budget.check()
            if b not in cuts:
                self.cp.add(self._steps[b] == self._steps[a] + 1).only_enforce_if(arc)

    def _exclude(self, value: Value) -> None:
        flags = [*self.arcs.values(), *self.first.values(), *self.last.values()]
        self.cp.add_bool_or([~flag for flag in flags if value(flag)])

    def _read(self, value: Value) -> list[Square]:
        nodes = [next(square for square, flag in self.first.items() if value(flag))]
        while following := [s for s in self.graph[nodes[-1]] if value(self.arcs[nodes[-1], s])]:
            nodes += following
        return route(self.graph, nodes)

    def _assignment(self, solution: Sequence[Square]) -> Iterable[tuple[cp_model.IntVar, int]]:
        nodes = {square: step for step, square in enumerate(solution)}
        steps = set(pairwise(solution))
        yield from ((arc, step in steps) for step, arc in self.arcs.items())
        yield from ((flag, square in nodes) for square, flag in self._on_circuit.items())
        yield from ((step, nodes.get(square, -1)) for square, step in self._steps.items())
        yield from ((flag, square == solution[0]) for square, flag in self.first.items())
        yield from ((flag, square == solution[-1]) for square, flag in self.last.items())
