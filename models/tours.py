"""The CP-SAT model of a tour."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import networkx as nx
from ortools.sat.python import cp_model

from knightboard.models import cpsat, listing
from knightboard.models.base import Value
from knightboard.models.circuit import CircuitModel
from knightboard.problems.budget import Budget, Run
from knightboard.problems.results import Answer, Tally
from knightboard.problems.squares import Square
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
        self._turn = numbers[0][0] - 1 if problem.closed and numbers else 0
        self._known = [(number - 1 - self._turn, square) for number, square in numbers]
        self._steps: dict[Square, cp_model.IntVar] = {}
        self._add_tour(budget)
        if problem.teleport == "forced":
            self._force_crossings(problem.board.teleports)
        self._balance_colours(budget)
        if any(0 < step < size - 1 for step, _ in self._known):
            self._number_squares(budget)

    def _add_tour(self, budget: Budget) -> None:
        graph, last_step = self.graph, len(self.graph) - 1
        starts = [square for step, square in self._known if step == 0]
        ends = [square for step, square in self._known if step == last_step]
        if self.problem.closed:
            cut = starts[0] if starts else min(graph, key=graph.degree)
            closers = list(graph.predecessors(cut))
            for square in closers:
                self.cp.add(self.arcs.pop((square, cut)) == 0)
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

    def _number_squares(self, budget: Budget) -> None:
        """Give each square its step. It follows from the arcs, so it adds no solutions."""
        size = len(self.graph)
        domains = dict.fromkeys(self.graph, cp_model.Domain(0, size - 1))
        undirected = self.graph.to_undirected(as_view=True)
        for step, clue in self._known:
            budget.check()
            domains[clue] = domains[clue].intersection_with(cp_model.Domain(step, step))
            for square, moves in nx.single_source_shortest_path_length(undirected, clue, 8).items():
                if moves:
                    too_close = cp_model.Domain(step - moves + 1, step + moves - 1)
                    domains[square] = domains[square].intersection_with(too_close.complement())
        if any(domain.is_empty() for domain in domains.values()):
            self.cp.add(False)
            return
        for square, domain in domains.items():
            self._steps[square] = self.cp.new_int_var_from_domain(domain, f"step{square}")
        for square, flag in self.first.items():
            self.cp.add(self._steps[square] == 0).only_enforce_if(flag)
        cuts = set(self.first)
        for (a, b), arc in self.arcs.items():
            budget.check()
            if not (self.problem.closed and b in cuts):
                self.cp.add(self._steps[b] == self._steps[a] + 1).only_enforce_if(arc)

    def _keep_one_direction(self) -> "TourModel":
        """For counting: where a cycle is a solution both ways round, rule one of them out."""
        graph, size = self.graph, len(self.graph)
        is_two_way = all(graph.has_edge(b, a) for a, b in graph.edges)
        if self.problem.closed and is_two_way and all(2 * x % size == 0 for x, _ in self._known):
            (cut,) = self.first
            lead = [k * (self.arcs[x, cut] - self.arcs[cut, x]) for k, x in enumerate(graph[cut])]
            self.cp.add(sum(lead) >= 1)
        return self

    def _read(self, value: Value) -> list[Square]:
        tour = [next(square for square, flag in self.first.items() if value(flag))]
        while len(tour) < len(self.graph):
            tour.append(next(s for s in self.graph[tour[-1]] if value(self.arcs[tour[-1], s])))
        return tour[len(tour) - self._turn :] + tour[: len(tour) - self._turn]

    def _assignment(self, solution: Sequence[Square]) -> Iterable[tuple[cp_model.IntVar, int]]:
        tour = list(solution)
        if self.problem.closed:
            at = tour.index(next(iter(self.first)))
            tour = tour[at:] + tour[:at]
        # A closing arc is also a `last` flag, and CP-SAT refuses two hints for one variable.
        values = {variable.index: (variable, x) for variable, x in super()._assignment(tour)}
        yield from values.values()
        yield from ((self._steps[x], step) for step, x in enumerate(tour) if self._steps)


def solve(problem: Tour, run: Run, **parameters: Any) -> Answer:
    return cpsat.answer(TourModel(problem, run.budget), run, parameters)


def count(problem: Tour, run: Run, *, unique: bool, **parameters: Any) -> Tally:
    refuse_unique(unique)
    return listing.count(TourModel(problem, run.budget)._keep_one_direction(), run, parameters)


def solutions(problem: Tour, run: Run, *, unique: bool, **parameters: Any) -> Iterator[Any]:
    refuse_unique(unique)
    return listing.solutions(TourModel(problem, run.budget)._keep_one_direction(), run, parameters)
