"""Splitting the routes into cases by their first step, and setting up the walk of a case."""

from random import Random
from typing import Any, Literal, NamedTuple

import numpy as np

from knightboard.graphs.tours.graph import Integers
from knightboard.search.simple_paths import walk as at
from knightboard.search.simple_paths.demands import Demands
from knightboard.search.simple_paths.links import IN, LOOSE, MOST_MEETINGS, OUT, Links
from knightboard.search.simple_paths.walk import Walk

Purpose = Literal["best", "count", "list"]

_LARGE = 100  # squares; from here on, finding a closed tour matters more than a small tree


class Case(NamedTuple):
    index: int  # type: ignore[assignment]
    links: Links
    walk: Walk


class Cases:
    """The cases, the likeliest to hold a route first.

    Unless routes are to be listed, one case stands for all its mirror images, whose number is its
    `weight`. Where only the best is wanted, a reversible route is walked from one end alone.
    A closed tour is found once, unless `repeats`: then once for each valid way to write it.
    """

    def __init__(self, demands: Demands, purpose: Purpose) -> None:
        self.demands, graph, edges = demands, demands.graph, demands.edges
        size = graph.size
        self._due, self._when = np.full((2, size + 2), -1, np.int64)
        for step, node in () if demands.clash else demands.pins:
            self._due[step], self._when[node] = node, step
        pairs = np.array(sorted((y, x) for x, y in demands.order), np.int64).reshape(-1, 2)
        later, self._earlier = pairs.T.copy()
        self._first_earlier = np.searchsorted(later, np.arange(size + 2))
        self._is_reversible = (graph.closed or purpose == "best") and demands.is_reversible()
        is_start = np.append(self._starts(), False)
        self.repeats = graph.closed and not self._is_reversible and self._may_repeat(is_start)

        images = np.array([np.arange(size + 1)] if purpose == "list" else demands.symmetries())
        degrees = np.append(graph.degrees, size)
        self._priority = degrees * (size + 1) + images.min(axis=0)  # the same for mirror images
        is_first = is_start[edges.tails] & edges.allowed & ~demands.is_barred[demands.net.edge]
        if self._due[1] >= 0:
            is_first &= edges.heads == self._due[1]
        is_first &= (edges.heads < size) | np.append(demands.may_end, False)[edges.tails]
        tails, heads = edges.tails[is_first], edges.heads[is_first]
        keys = (images[:, tails] * (size + 1) + images[:, heads]).min(axis=0)
        keys, weights = np.unique(keys, return_counts=True)
        starts, seconds = np.divmod(keys, size + 1)
        order = np.lexsort((degrees[seconds], self._priority[starts]))
        self._steps, self.weights = np.stack([starts, seconds], axis=1)[order], weights[order]
        rows = demands.rows
        gains = rows.least[:, 0].sum(), rows.turns[0], rows.meetings[0], rows.place[:, 0].min()
        self._is_hungry = demands.is_tour or min(gains) < 0

    def __len__(self) -> int:
        return len(self._steps)

    def _starts(self) -> Any:
        demands, graph, size = self.demands, self.demands.graph, self.demands.graph.size
        nodes = np.arange(size)
        starts = demands.may_start & (self._when[:size] <= 0) & (not demands.clash)
        if self._due[0] >= 0:
            starts &= nodes == self._due[0]
        if graph.closed and not demands.pins:
            # A cycle may be turned to begin anywhere, or at the first square of some sequence.
            if demands.order:
                return starts & np.isin(nodes, self._earlier)
            from_centre = np.hypot(*(graph.squares - graph.squares.mean(axis=0)).T)
            return starts & (nodes == (from_centre if size > _LARGE else graph.degrees).argmin())
        if graph.closed and not demands.clash:  # no survey looks beyond the last pin
            step, node = max(demands.pins)
            starts &= graph.distances(node, size - step, beyond=size + 1) <= size - step
        if (colours := graph.colours) is not None:
            for colour in {(colours[node] + step) % 2 for step, node in demands.pins}:
                starts &= colours == colour
            if demands.is_tour:
                starts &= np.bincount(colours)[colours] == (size + 1) // 2
        return starts

    def _may_repeat(self, is_start: Any) -> bool:
        """Whether two ways to write one cycle could both be found."""
        graph, steps = self.demands.graph, [step for step, _ in self.demands.pins]
        is_mirrored = all(2 * (step - steps[0]) % graph.size == 0 for step in steps)
        return bool((is_mirrored and not graph.one_way) or (not steps and is_start.sum() > 1))

    def open(self, index: int, random: Random | None = None) -> Case:
        """A case that stands on its start. `random` shakes the order of ties."""
        demands, net, rows = self.demands, self.demands.net, self.demands.rows
        size, closed = demands.graph.size, demands.graph.closed
        start, second = self._steps[index].tolist()
        due = self._due.copy()
        due[:2], due[size] = (start, second), start if closed else size
        ends = self._ends(start)
        steps = np.flatnonzero((due[:-1] >= 0) & (due[:-1] < size) & (due[1:] >= 0))
        joined = demands.edges.between(due[steps], due[steps + 1])
        given = self._given(index, joined, ends)

        degree, mate = np.zeros(size + 1, np.int64), np.arange(size + 1, dtype=np.uint32)
        if not closed:
            degree[[start, size]], mate[[start, size]] = 1, (size, start)
        tally = np.zeros(5, np.int64)
        tally[LOOSE] = (2 - degree)[demands.required | (degree > 0)].sum()
        tally[MOST_MEETINGS] = demands.most_meetings
        links = Links(
            state=np.zeros_like(given), hits=np.zeros(len(given), np.int32),
            required=demands.required, degree=degree, spare=np.diff(net.first).astype(np.int64),
            mate=mate, trail=np.zeros(len(given), np.uint32), tally=tally,
        )  # fmt: skip

        choice, mark, heading, opening, turns, stamp, distance = np.zeros((7, size + 1), np.int64)
        path, queue = np.zeros((2, size + 1), np.uint32)
        total, rest = np.zeros((2, *rows.sure.shape), np.int64)
        path[0], rest[0] = start, rows.sure.sum(axis=0) - rows.sure[start]
        total[0] = (rows.least if closed else rows.standing)[start] + rows.place[start]
        registers = np.zeros(at.REGISTERS, np.int64)
        registers[[at.GOAL, at.IS_HUNGRY]] = due[size], self._is_hungry
        registers[[at.MOST_HITS, at.FLOOR]] = demands.most_hits, demands.floor
        if ((joined < 0) | (given[joined] == OUT)).any():
            registers[at.PHASE] = at.FAILED
        when = self._when.copy()
        when[start] = -1  # a closed tour comes back to it
        walk = Walk(
            given=given, due=due, when=when, first_earlier=self._first_earlier,
            earlier=self._earlier, rank=self._ranks(start, ends, random), path=path, choice=choice,
            mark=mark, heading=heading, opening=opening, turns=turns, total=total, rest=rest,
            seen=np.arange(size + 1) == start, stamp=stamp, distance=distance, queue=queue,
            arcs=np.zeros(net.faces.face.max() + 1, np.uint32),
            sums=np.zeros((len(rows.cap), 4), np.int64), registers=registers,
            is_passable=np.zeros(size + 1, bool),
        )  # fmt: skip
        return Case(index, links, walk)

    def _ends(self, start: int) -> Any:
        demands, graph = self.demands, self.demands.graph
        ends = demands.may_end
        if self._is_reversible:
            ends = ends & (self._priority[:-1] >= self._priority[start])
        if demands.is_tour and graph.colours is not None:
            ends = ends & (graph.colours == (graph.colours[start] + graph.size - 1) % 2)
        return ends

    def _given(self, index: int, joined: Integers, ends: Any) -> Any:
        """The state of each edge at the start. Those `joined` lie between two pins."""
        demands, edges, graph = self.demands, self.demands.edges, self.demands.graph
        given, start = np.zeros(len(edges.ends), np.uint8), self._steps[index, 0]
        given[joined[joined >= 0]] = IN
        if demands.is_tour:  # it crosses at every forced pair, unless that holds its two ends
            is_crossed = (edges.pairs != start).all(axis=1) | graph.closed
            given[edges.between(*edges.pairs[is_crossed & (graph.twin.max() >= 0)].T)] = IN
        given[demands.is_barred] = given[edges.to_sink[~ends]] = OUT
        if graph.closed and self._is_reversible:  # earlier cases had these edges, either way round
            starts, seconds = self._steps[:index].T
            given[edges.between(start, seconds[starts == start])] = OUT
        return given

    def _ranks(self, start: int, ends: Any, random: Random | None) -> Integers:
        """Far from where the route has to end goes first, or near if it should end soon."""
        squares = self.demands.graph.squares
        target = squares[ends].mean(axis=0) if ends.any() else squares[start]
        if self.demands.tables.symmetries:
            target = squares.mean(axis=0)
        distance = np.hypot(*(squares - target).T)
        if random is not None:
            noise = np.frombuffer(random.randbytes(len(squares)), np.uint8)
            distance += noise * (random.choice((1, 3, 10, 100)) / 256)
        order = np.argsort(-distance if self._is_hungry else distance, kind="stable")
        ranks = np.zeros(len(squares) + 1, np.int64)
        ranks[order] = np.arange(len(squares))
        return ranks

    def route(self, case: Case) -> Integers:
        """The nodes of the route that a case has just found."""
        return np.array(case.walk.path[: case.walk.registers[at.DEPTH]], np.int64)
