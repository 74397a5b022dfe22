"""Splitting a tour problem by its first square or two, with no tour in two openings."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from knightboard.graphs.tours.graph import Integers, TourGraph, symmetric_images
from knightboard.problems.budget import Budget
from knightboard.problems.rules import OnBoard
from knightboard.search.tours.depth_first import TourSearch, enter

_LARGEST_TABLE = 2_000_000  # entries of `TourSearch.latest`


class Opening(NamedTuple):
    start: int
    second: int = -1  # given only where it fixes the direction of a cycle


class Openings:
    """The openings of a problem, the likeliest to hold a tour first.

    The search runs from a known square where it can: a cycle is turned to begin at its first
    pin, and a path whose end alone is known is searched backwards. `tour` undoes both.
    """

    def __init__(self, graph: TourGraph, budget: Budget) -> None:
        self.graph, self._budget, size = graph, budget, graph.size
        steps = [step for step, _ in graph.pins]
        self._turn = steps[0] if graph.closed and steps else 0
        self._backwards = not (graph.closed or graph.one_way or 0 in steps) and size - 1 in steps
        self._pins = sorted(
            (size - 1 - step if self._backwards else step - self._turn, node)
            for step, node in graph.pins
        )
        self._due, self._when = np.full((2, size), -1, np.int64)
        for step, node in self._pins:
            self._due[step], self._when[node] = node, step
        self._row, self._latest = self._deadlines()
        budget.check()
        self._starts = self._possible_starts()
        self._seconds = [-1]
        # A cycle that also fits the pins when reversed would be found twice. Of its two ways
        # round, only the one whose second square is lower than its last is searched.
        is_mirrored = all(2 * step % size == 0 for step, _ in self._pins) and not graph.one_way
        if graph.closed and is_mirrored and len(self._starts):
            self._seconds = sorted(graph.neighbours(self._starts[0]).tolist())[:-1]

    def __len__(self) -> int:
        return len(self._starts) * len(self._seconds)

    def __iter__(self) -> Iterator[Opening]:
        return map(self.nth, range(len(self)))

    def nth(self, index: int) -> Opening:
        """An opening by its place, counting round and round."""
        start, second = divmod(index % len(self), len(self._seconds))
        return Opening(int(self._starts[start]), self._seconds[second])

    def up_to_symmetry(self, rules: OnBoard) -> list[tuple[Opening, int]]:
        """One of each set of openings that mirror each other, with the size of its set."""
        if self._pins or self.graph.closed:
            return [(opening, 1) for opening in self]
        least = symmetric_images(self.graph, rules).min(axis=0)
        return [(Opening(node), n) for node, n in Counter(least[self._starts].tolist()).items()]

    def search(self, opening: Opening, random: Random | None = None, memo: int = 0) -> TourSearch:
        """A search that has entered the opening's start. `random` shakes the order of ties."""
        self._budget.check()
        graph, size = self.graph, self.graph.size
        may_end, due = self._possible_ends(opening), self._due.copy()
        if opening.second >= 0:
            due[1] = opening.second
        path, seen, flood, queue, before, bit, code = np.zeros((7, size), np.int64)
        if memo:
            bit = np.int64(1) << np.arange(size)
            code = np.array([Random(node).getrandbits(62) for node in range(size)])
        free = graph.degrees.copy()
        tight = (2 - may_end)[free <= 1].sum()
        search = TourSearch(
            first=graph.first, near=graph.near, allowed=graph.allowed, twin=graph.twin,
            may_end=may_end, due=due, when=self._when, row=self._row, latest=self._latest,
            rank=self._ranks(may_end, random), path=path, seen=seen, free=free,
            options=np.zeros_like(graph.near), left=np.full(size, -1, np.int64),
            registers=np.array([-1, tight, may_end.sum(), 0, 0, 0, 0, 0, 0], np.int64),
            flood=flood, queue=queue, bit=bit, code=code, before=before,
            memo=np.zeros(memo, np.int64),
        )  # fmt: skip
        enter(search, opening.start)
        return search

    def tour(self, search: TourSearch) -> Integers:
        """The nodes of a finished search, in the order that the problem asks for."""
        path = np.array(search.path)
        return path[::-1] if self._backwards else np.roll(path, self._turn)

    def _deadlines(self) -> tuple[Integers, Integers]:
        """A search's `row` and `latest`. The first row is for steps that no pin limits."""
        size = self.graph.size
        row, rows, previous = np.zeros(size, np.int64), [np.full(size, size, np.int64)], -1
        has_clues = any(0 < step < size - 1 for step, _ in self._pins)
        for step, node in self._pins if has_clues else ():
            self._budget.check()
            if step > previous + 1 and (len(rows) + 1) * size <= _LARGEST_TABLE:
                row[previous + 1 : step] = len(rows) * size
                rows.append(step - self.graph.distances(node, step - previous - 1, beyond=size))
            previous = step
        return row, np.concatenate(rows)

    def _possible_starts(self) -> Integers:
        graph, size = self.graph, self.graph.size
        clash = any(
            self._due[step] != node or self._when[node] != step for step, node in self._pins
        )
        if clash or (graph.closed and size < 3):
            return np.zeros(0, np.int64)
        starts = np.argsort(graph.degrees, kind="stable")
        if self._due[0] >= 0 or graph.closed:
            starts = self._due[:1] if self._due[0] >= 0 else starts[:1]
        starts = starts[(self._when[starts] <= 0) & (self._latest[self._row[0] + starts] >= 0)]
        if graph.colours is None:
            return starts
        # Colours alternate, so a start's colour has the even steps: half, rounded up.
        wanted = {(graph.colours[node] + step) % 2 for step, node in self._pins}
        shares = np.bincount(graph.colours, minlength=2)
        fits = [x for x in (0, 1) if wanted <= {x} and shares[x] == (size + 1) // 2]
        if graph.closed and size % 2:
            fits = []
        return starts[np.isin(graph.colours[starts], fits)]

    def _possible_ends(self, opening: Opening) -> Integers:
        graph, last = self.graph, self.graph.size - 1
        may_end = self._when == last if self._due[last] >= 0 else self._when < 0
        if graph.colours is not None:
            may_end &= graph.colours == (graph.colours[opening.start] + last) % 2
        if graph.closed:
            closes = np.zeros(graph.size, bool)
            for node in graph.neighbours(opening.start).tolist():
                closes[node] = node > opening.second and graph.has_step(node, opening.start)
            may_end &= closes
        return np.asarray(may_end, np.int64)

    def _ranks(self, may_end: Integers, random: Random | None) -> Integers:
        """Far from where the tour has to end, or from the centre, goes first."""
        squares = self.graph.squares
        away = squares - (squares[may_end > 0] if may_end.any() else squares).mean(axis=0)
        distance = np.hypot(away[:, 0], away[:, 1])
        if random is not None:
            noise = np.frombuffer(random.randbytes(len(squares)), np.uint8)
            distance += noise * (random.choice((1, 3, 10, 100)) / 256)
        ranks = np.empty(len(squares), np.int64)
        ranks[np.argsort(-distance, kind="stable")] = np.arange(len(squares))
        return ranks
