"""Complete search for tours: finding one, counting them, and listing them."""

import math
from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import Any

from knightboard.graphs.circuits.move_lists import density
from knightboard.graphs.tours.graph import Integers, TourGraph, tour_graph
from knightboard.kernels.jit import interpreted, is_loaded
from knightboard.problems.budget import Budget, OutOfTime, Run
from knightboard.problems.packed import as_sequence
from knightboard.problems.results import Answer, Tally
from knightboard.problems.tours.problem import Tour, refuse_unique
from knightboard.search.tours import depth_first
from knightboard.search.tours.depth_first import (
    DEPTH,
    EXHAUSTED,
    FOUND,
    NODES,
    TOURS,
    UNSPENT,
    TourSearch,
)
from knightboard.search.tours.openings import Opening, Openings

INTERPRETED_NODES = 12_000  # About a tenth of the time that loading the compiled loop takes.
_INTERPRETED_SQUARES = 5_000
_INTERPRETED_SLICE, _SLICE = 1 << 12, 1 << 17
_MEMO_SIZE = 1 << 21

_NONE_LEFT = "a complete search found no tour"


@dataclass
class Effort:
    """Runs searches against a budget: interpreted at first, compiled once that pays.

    Both run the same source, so the answers do not depend on when it switches.
    """

    budget: Budget
    may_compile: bool = True
    stats: Counter[str] = field(default_factory=lambda: Counter(expanded=0))
    squares: Integers | None = None  # of the nodes, if the searches' steps are the solver's
    _latest: TourSearch | None = None

    def advance(self, search: TourSearch, work: int, *, counting: bool = False) -> int:
        """Give a search this much more work, and return what `depth_first.advance` last said."""
        is_small = len(search.path) <= _INTERPRETED_SQUARES
        toil = density(search.first) ** 2  # of a node, which sorts its steps
        while True:
            self.budget.check()
            is_early = not self.may_compile or (
                is_small and self.stats["expanded"] * toil < INTERPRETED_NODES
            )
            share = max((_INTERPRETED_SLICE if is_early else _SLICE) // toil, 1)
            with interpreted(is_early and not is_loaded(depth_first.advance)):
                outcome = self._slice(search, min(work, share), counting)
            work -= share
            if outcome != depth_first.PAUSED or work <= 0:
                return outcome

    def _slice(self, search: TourSearch, work: int, counting: bool) -> int:
        steps, registers, read = self.budget.steps, search.registers, partial(self._read, search)
        if self.squares is not None and search is not self._latest:
            self._latest = search
            steps.begin(read)
        while True:
            nodes, depth = int(registers[NODES]), int(registers[DEPTH])
            outcome = depth_first.advance(search, work, counting, steps.allow())
            nodes, change = int(registers[NODES]) - nodes, int(registers[DEPTH]) - depth
            self.stats["expanded"] += nodes
            if self.squares is not None:
                steps.took(nodes, "move" if change > 0 else "undo" if change else None, read)
            if outcome != depth_first.PAUSED or (work := int(registers[UNSPENT])) <= 0:
                return outcome
            self.budget.check()

    def _read(self, search: TourSearch) -> tuple[Any, int]:
        assert self.squares is not None
        path = search.path[: search.registers[DEPTH] + 1]
        return as_sequence(self.squares[path]), len(search.path) - len(path)


def solve(problem: Tour, run: Run) -> Answer:
    """Find a tour, or prove that there is none."""
    return Attempt(tour_graph(problem, run.budget), run).go()


class Attempt:
    """A search for one tour that can be continued."""

    def __init__(self, graph: TourGraph, run: Run) -> None:
        self._graph, self._effort = graph, Effort(run.budget, squares=graph.squares)
        self._rounds = _rounds(graph, self._effort, run.seed)
        self._credit = 0.0
        self._last_word: Answer | None = None
        self._reported: Counter[str] = Counter()

    def go(self, nodes: float = math.inf) -> Answer:
        """Search about so many more nodes. The answer's `stats` count only those."""
        self._credit += nodes
        try:
            while self._last_word is None and self._credit > 0:
                self._credit -= next(self._rounds)
        except OutOfTime:
            self._last_word = Answer(reason=self._effort.budget.why_stopped())
        except StopIteration as stop:
            if stop.value is None:
                self._last_word = Answer(status="infeasible", reason=_NONE_LEFT)
            else:
                self._last_word = Answer(self._graph.squares[stop.value])
        answer = self._last_word or Answer(reason="the search reached its limit of nodes")
        stats = {name: x - self._reported[name] for name, x in self._effort.stats.items()}
        self._reported = self._effort.stats.copy()
        return replace(answer, stats=stats)


def find(
    graph: TourGraph, effort: Effort, seed: int, max_nodes: int | None
) -> tuple[Integers | None, bool]:
    """A tour's nodes or None, and whether that is the last word."""
    rounds, spent = _rounds(graph, effort, seed), 0
    try:
        while max_nodes is None or spent < max_nodes:
            spent += next(rounds)
    except StopIteration as stop:
        return stop.value, True
    return None, False


def _rounds(graph: TourGraph, effort: Effort, seed: int) -> Generator[int, None, Integers | None]:
    """Yields the work of each round, and returns a tour's nodes, or None if there is no tour.

    One wrong turn early on can hide every tour behind a vast barren subtree. So the systematic
    search shares its time equally with short probes that break Warnsdorff's ties at random, whose
    lengths follow Luby, Sinclair and Zuckerman's sequence.
    """
    openings, random = Openings(graph, effort.budget), Random(seed)
    systematic = _systematic(openings, effort, random if seed else None)
    next(systematic)
    probe, run, length = 0, 1, 1
    while True:
        work = length * (3 * graph.size + 50)
        try:
            systematic.send(work)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        # Openings come likeliest first, so the probes try the early ones most.
        opening = openings.nth(random.randrange(1 + probe // 2))
        search = openings.search(opening, random)
        effort.stats["restarts"] += 1
        if effort.advance(search, work) == FOUND:
            return openings.tour(search)
        yield 2 * work
        probe += 1
        run, length = (run + 1, 1) if run & -run == length else (run, 2 * length)


def _systematic(
    openings: Openings, effort: Effort, random: Random | None
) -> Generator[None, int, Integers | None]:
    """Search every opening in turn, pausing whenever the work sent in is spent."""
    allowance = yield
    for opening in openings:
        search = openings.search(opening, random)
        allowance -= openings.graph.size // 4  # setting an opening up is work too
        while True:
            before = effort.stats["expanded"]
            outcome = effort.advance(search, max(allowance, 1))
            allowance -= effort.stats["expanded"] - before
            if outcome == FOUND:
                return openings.tour(search)
            if outcome != EXHAUSTED or allowance <= 0:
                allowance = yield
            if outcome == EXHAUSTED:
                break
    return None


def solutions(problem: Tour, run: Run, *, unique: bool) -> Iterator[Any]:
    """Every tour once: open ones as sequences, closed ones as cycles."""
    refuse_unique(unique)
    graph, effort = tour_graph(problem, run.budget), Effort(run.budget)
    openings = Openings(graph, run.budget)
    for opening in openings:
        search = openings.search(opening)
        while (outcome := effort.advance(search, _SLICE)) != EXHAUSTED:
            if outcome == FOUND:
                yield graph.squares[openings.tour(search)]


def count(problem: Tour, run: Run, *, unique: bool, nodes: float = math.inf) -> Tally:
    """Count the tours, searching only one of each set of starts that the board's symmetry joins.

    It gives up after about so many `nodes`.
    """
    refuse_unique(unique)
    effort, total = Effort(run.budget), 0
    try:
        openings = Openings(tour_graph(problem, run.budget), run.budget)
        weighted = openings.up_to_symmetry(problem)
        for done, (opening, weight) in enumerate(weighted):
            run.progress(done, len(weighted))
            for tours in _tallies(openings, opening, effort):
                total += weight * tours
                if effort.stats["expanded"] > nodes:
                    return Tally(total, False, "the search gave up", effort.stats)
    except OutOfTime:
        return Tally(total, False, "stopped by the time limit", effort.stats)
    return Tally(total, stats=effort.stats)


def _tallies(openings: Openings, opening: Opening, effort: Effort) -> Iterator[int]:
    """The tours of one opening, a slice at a time."""
    size = openings.graph.size
    memo = _MEMO_SIZE if 28 <= size <= 64 else 0  # a set of visited squares must fit in a word
    search = openings.search(opening, memo=memo)
    outcome = depth_first.PAUSED
    while outcome != EXHAUSTED:
        outcome = effort.advance(search, _SLICE, counting=True)
        yield int(search.registers[TOURS])
        # Start again from zero, so that the sum is Python's and cannot overflow. Subtrees that
        # are under way lose their starting figure, and are not stored.
        search.registers[TOURS] = 0
        search.before[:] = -1
