"""What a tour or a longest route asks, by node and by edge."""

from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import islice, pairwise

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.tours.graph import Integers, mirrors, tour_graph
from knightboard.problems.budget import Budget
from knightboard.problems.routes.problem import LongestPath
from knightboard.problems.terms.tables import UNBOUNDED, Tables, tabulate
from knightboard.problems.tours.problem import Tour
from knightboard.search.simple_paths.net import Edges
from knightboard.search.simple_paths.rows import floors, limited_floor, rows_of
from knightboard.search.simple_paths.symmetry import images_of

SimplePath = Tour | LongestPath


class Demands:
    """Unless `is_ranked`, the objective is left out. Steps count from 0."""

    def __init__(self, problem: SimplePath, budget: Budget, *, is_ranked: bool) -> None:
        self.is_tour, board = isinstance(problem, Tour), problem.board
        rules = {key: getattr(problem, key) for key in ("barrier", "teleport", "piece", "wrap")}
        tour = problem if isinstance(problem, Tour) else Tour(board, **rules)
        self.graph = graph = tour_graph(tour, budget)
        self.edges = edges = Edges(graph, problem)
        self._problem = problem
        self.tables = tables = tabulate(problem)
        if not is_ranked:
            self.tables = tables = replace(tables, objective=None)
        size = graph.size
        budget.check()

        self.pins = set(graph.pins if self.is_tour else ()) | self._fixed_positions(tables)
        self.order = {x for squares in tables.sequences for x in pairwise(edges.nodes(squares))}
        is_open = ~tables.avoided[tuple(graph.squares.T)]
        self.may_start, self.may_end = is_open.copy(), is_open & (not graph.closed)
        for mask, square in ((self.may_start, problem.start), (self.may_end, problem.end)):
            if isinstance(square, tuple):
                mask &= np.arange(size) == edges.nodes(square)
        self.required = np.append(np.full(size, self.is_tour), False)
        self.required[edges.nodes(tables.waypoints)] = True
        self.required[[x for pair in self.order for x in pair] + [x for _, x in self.pins]] = True
        self.may_start[[later for _, later in self.order]] = False
        self.may_end[[earlier for earlier, _ in self.order]] = False

        self.rows = rows = rows_of(tables, edges, self.required)
        images = images_of(edges, tables.symmetries, self.is_tour)
        self.net = edges.net(images, bool(rows.meetings.any()), budget)
        is_avoided = ~np.append(is_open, True)[edges.ends].all(axis=1)
        self.is_barred = (images < 0).any(axis=1) | is_avoided
        self.most_hits = min(int(np.diff(self.net.lines.first_shift).max()), size)
        least = floors(rows, np.flatnonzero(self.may_start & (not graph.closed)), self.most_hits)
        self.floor = max(least[0], limited_floor(rows))  # under the objective
        spans = list(zip(least, rows.cap.tolist(), rows.meetings.tolist(), strict=True))
        self.most_meetings = min([UNBOUNDED, *((cap - x) // k for x, cap, k in spans if k > 0)])
        self.clash = self._clash(is_open, any(x > cap for x, cap, _ in spans))

    def _clash(self, is_open: NDArray[np.bool_], is_over_a_limit: bool) -> str | None:
        """Why no route exists, if that needs no search."""
        graph, noun = self.graph, "tour" if self.is_tour else "route"
        if graph.closed and graph.size < 3:
            return "a closed tour takes at least three squares"
        if (is_lost := self.required[:-1] & ~is_open).any():
            return f"the {noun} must take {graph.square(int(is_lost.argmax()))}, which is avoided"
        if self._is_order_impossible():
            return f"no {noun} can take its squares in all the orders and positions that are asked"
        has_no_move = graph.size > 2 and self.is_barred[self.edges.is_move].all()
        if self.is_tour and self.tables.symmetries and has_no_move:
            return "no tour of this board can have that symmetry"
        return f"a limit lies beyond what any {noun} can reach" if is_over_a_limit else None

    def _fixed_positions(self, tables: Tables) -> set[tuple[int, int]]:
        """The pins that limits such as `position(square) == 9` amount to."""
        pins = set()
        for total, low, high, _ in tables.limits:
            has_more = total.turns or total.intersections or len(total.positions) != 1
            if low == high and not (has_more or total.standing.any() or total.landing.any()):
                ((square, factor),) = total.positions.items()
                if factor and low // factor > 0:
                    pins.add((low // factor - 1, int(self.edges.nodes(square)[0])))
        return pins

    def _is_order_impossible(self) -> bool:
        sorter: TopologicalSorter[int] = TopologicalSorter()
        for earlier, later in [*self.order, *pairwise(x for _, x in sorted(self.pins))]:
            sorter.add(later, earlier)
        try:
            sorter.prepare()
        except CycleError:
            return True
        steps = {step for step, _ in self.pins}
        return len(steps) < len(self.pins) or max(steps, default=0) >= self.graph.size

    def is_reversible(self) -> bool:
        """Whether every route, written backwards, is as valid and worth the same.

        A closed tour keeps its first square.
        """
        graph, landing = self.graph, self.rows.landing[:-1]
        if graph.one_way or self.order or len(self.rows.placed):
            return False
        if graph.closed:
            landing = landing[self.edges.is_teleport[:-1]]
            has_direction = any(2 * step % graph.size for step, _ in self.pins)
        else:
            has_direction = bool(self.pins) or (self.may_start != self.may_end).any()
        return not has_direction and bool((landing == landing[:1]).all())

    def symmetries(self) -> list[Integers]:
        """Where each node goes, under each turn or reflection that changes nothing that is asked.

        Turns and intersections are the same in any mirror, and so is symmetry under a turn.
        """
        edges, graph, rows, size = self.edges, self.graph, self.rows, self.graph.size
        every = np.arange(size + 1)
        if graph.closed or not set(self.tables.symmetries) <= {"half-turn", "quarter-turn"}:
            return [every]
        named = [*rows.placed, *(x for _, x in self.pins), *(x for y in self.order for x in y)]
        flags = [self.may_start, self.may_end, self.required[:size]]
        traits = np.column_stack([rows.standing[:size], rows.landing[:size], *flags])
        is_legal = edges.allowed & ~self.is_barred[self.net.edge]
        tails, heads = edges.tails[is_legal], edges.heads[is_legal]
        found = [every]
        for image, _ in islice(mirrors(graph, self._problem), 1, None):
            to = np.append(image, size)
            if (to[named] == named).all() and (traits[image] == traits).all():
                arcs = np.sort(to[tails] * (size + 1) + to[heads])
                found += [to] if (arcs == tails * (size + 1) + heads).all() else []
        return found
