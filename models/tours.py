"""The CP-SAT model of a tour."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import networkx as nx
from ortools.sat.python import cp_model

from knightboard.models import listing
from knightboard.models.base import RELAXATION_FIRST, Value
from knightboard.models.circuit import CircuitModel
from knightboard.models.terms.vocabulary import Expression
from knightboard.problems.budget import Budget, Run
from knightboard.problems.results import Answer, Tally
from knightboard.problems.squares import Square
from knightboard.problems.terms.measures import Cost
from knightboard.problems.terms.problem import own_constraints
from knightboard.problems.tours.problem import Tour, refuse_unique


class TourModel(CircuitModel[Tour]):
    """A circuit that skips no square.

    A closed tour is cut open at one square, its only possible `first`: a square whose number is
    known, if there is one. The arcs into that square are then the flags `last`.
    """

    def _build(self, budget: Budget) -> None:
        problem = self.problem
        self._add_arcs(problem, budget)
        size = len(self.graph)
        given = [(problem.start, 1), (problem.end, size), *problem.clues]
        numbers = sorted({(number, square) for square, number in given if square})
        # The steps by which the circuit is ahead of the tour's numbers.
        self._turn: Expression = numbers[0][0] - 1 if problem.closed and numbers else 0
        self._known = [(number - 1 - self._turn, square) for number, square in numbers]
        self._positions: dict[Square, Expression] = {}
        self._add_tour(budget)
        if problem.teleport == "forced":
            self._force_crossings()
        self._balance_colours(budget)
        if any(0 < step < size - 1 for step, _ in self._known):
            self._number_squares(self._step_domains())

    def _add_tour(self, budget: Budget) -> None:
        graph, last_step = self.graph, len(self.graph) - 1
        starts = [square for step, square in self._known if step == 0]
        ends = [square for step, square in self._known if step == last_step]
        if self.problem.closed:
            cut = starts[0] if starts else min(graph, key=graph.degree)
            closers = list(graph.predecessors(cut))
            for square in closers:
                self.cp.add((unused := self.arcs.pop((square, cut))) == 0)
                self._helpers.append((unused, lambda _: 0))
            self._add_circuit([cut], closers or [cut], budget)
            self.arcs |= {(square, cut): self.last[square] for square in closers}
            self.cp.add(len(graph) >= 3)
        else:
            self._add_circuit(starts or list(graph), ends or list(graph), budget)
        self.cp.add_bool_and(list(self.visited.values()))
        for flags, squares in ((self.first, starts), (self.last, ends)):
            for square in squares:
                self.cp.add(flags.get(square, 0) == 1)

    def _balance_colours(self, budget: Budget) -> None:
        """Implied, but hard to find by search: if colours alternate, their sizes fix the ends."""
        sign = {square: 1 - 2 * (sum(square) % 2) for square in self.graph}
        if all(sign[a] != sign[b] for a, b in self.arcs):
            budget.check()
            ends = [*self.first.items(), *self.last.items()]
            flags, signs = [flag for _, flag in ends], [sign[square] for square, _ in ends]
            self.cp.add(cp_model.LinearExpr.weighted_sum(flags, signs) == 2 * sum(sign.values()))

    def _is_closed(self) -> bool:
        return self.problem.closed

    def _is_free_to_turn(self) -> bool:
        return self.problem.closed and not self._known

    def _step_domains(self) -> dict[Square, cp_model.Domain]:
        """A square's step differs from a clue's by at least the moves between them."""
        size = len(self.graph)
        domains = dict.fromkeys(self.graph, cp_model.Domain(0, size - 1))
        undirected = self.graph.to_undirected(as_view=True)
        for step, clue in self._known:
            self._budget.check()
            domains[clue] = domains[clue].intersection_with(cp_model.Domain(step, step))
            for square, moves in nx.single_source_shortest_path_length(undirected, clue, 8).items():
                if moves:
                    too_close = cp_model.Domain(step - moves + 1, step + moves - 1)
                    domains[square] = domains[square].intersection_with(too_close.complement())
        if any(domain.is_empty() for domain in domains.values()):
            self.cp.add(False)
            return super()._step_domains()
        return domains

    def _position(self, square: Square) -> Expression:
        """A closed tour's numbers are turned against the circuit's, freely if none is given."""
        if not self.problem.closed:
            return super()._position(square)
        size = len(self.graph)
        if self._is_free_to_turn() and not self._positions:
            self._turn = self.cp.new_int_var(0, size - 1, "turn")
        if square not in self._positions:
            ahead = super()._position(square) + self._turn
            self._positions[square] = ahead - size * self._positive(ahead - size)
        return self._positions[square]

    def _is_two_way(self) -> bool:
        return all(self.graph.has_edge(b, a) for a, b in self.graph.edges)

    def _is_direction_told(self) -> bool:
        """Whether a term or a constraint could tell a cycle from its reverse."""
        tolls = {self._board.costs[square] for square in self._board.teleports}
        is_cost_told = len(tolls) > 1 and Cost() in self._measured
        return bool(self._positions or is_cost_told or own_constraints(self.problem))

    def _keep_one_way(self) -> "TourModel":
        """For counting: rule out ways of writing a cycle, where another is sure to be as good."""
        if not self.problem.closed:
            return self
        graph, size = self.graph, len(self.graph)
        self._is_undirected = self._is_two_way()
        is_reversible = self._is_undirected and all(2 * x % size == 0 for x, _ in self._known)
        if is_reversible and not self._is_direction_told():
            (cut,) = self.first
            lead = [k * (self.arcs[x, cut] - self.arcs[cut, x]) for k, x in enumerate(graph[cut])]
            self.cp.add(sum(lead) >= 1)
        if self._is_free_to_turn() and self._positions:  # only their order matters
            self.cp.add_min_equality(1, list(self._positions.values()))
        return self

    def _may_repeat(self) -> bool:
        return super()._may_repeat() or (self.problem.closed and self._is_direction_told())

    def _identity(self, solution: Sequence[Square]) -> Any:
        if not self.problem.closed:
            return solution
        steps = pairwise([*solution, solution[0]])
        return sorted(map(sorted if self._is_undirected else list, steps))

    def _read(self, value: Value) -> list[Square]:
        tour = [next(square for square, flag in self.first.items() if value(flag))]
        while len(tour) < len(self.graph):
            tour.append(next(s for s in self.graph[tour[-1]] if value(self.arcs[tour[-1], s])))
        turn = value(self._turn)
        return tour[-turn:] + tour[:-turn]

    def _readings(self, value: Value, budget: Budget) -> Iterator[list[Square]]:
        """A constraint of the user's may hold from just one first square."""
        tour = self._read(value)
        is_turned = self._is_free_to_turn() and own_constraints(self.problem)
        return (tour[at:] + tour[:at] for at in range(len(tour) if is_turned else 1))

    def _assignment(self, solution: Sequence[Square]) -> Iterable[tuple[cp_model.IntVar, int]]:
        tour = list(solution)
        at = tour.index(next(iter(self.first))) if self.problem.closed else 0
        # A closing arc is also a `last` flag, whose value comes later and stands.
        yield from super()._assignment(tour[at:] + tour[:at])
        if self._is_free_to_turn() and self._positions:
            yield self._turn, at


def tuned(problem: Tour) -> dict[str, Any]:
    """Quicker parameters than the baseline's. Only without clues does the relaxation help."""
    if problem.clues:
        return {"linearization_level": 0, "cp_model_probing_level": 0, "symmetry_level": 0}
    return {**RELAXATION_FIRST, "linearization_level": 2}


def solve(problem: Tour, run: Run, **parameters: Any) -> Answer:
    return TourModel(problem, run.budget)._answer(run, parameters)


def count(problem: Tour, run: Run, *, unique: bool, **parameters: Any) -> Tally:
    refuse_unique(unique)
    return listing.count(TourModel(problem, run.budget)._keep_one_way(), run, parameters)


def solutions(problem: Tour, run: Run, *, unique: bool, **parameters: Any) -> Iterator[Any]:
    refuse_unique(unique)
    return listing.solutions(TourModel(problem, run.budget)._keep_one_way(), run, parameters)
