"""Complete search for tours: finding one, counting them, and listing them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Any

from knightboard.graphs.tours.graph import Integers, TourGraph, tour_graph
from knightboard.kernels.jit import interpreted
from knightboard.problems.budget import Budget, OutOfTime, Run
from knightboard.problems.results import Answer, Tally
from knightboard.problems.tours.problem import Tour, refuse_unique
from knightboard.search.tours import depth_first
from knightboard.search.tours.depth_first import EXHAUSTED, FOUND, NODES, TOURS, Walk
from knightboard.search.tours.openings import Case, Cases

INTERPRETED_NODES = 12_000  # About a tenth of the time that loading the compiled loop takes.
_INTERPRETED_SQUARES = 5_000
_INTERPRETED_SLICE, _SLICE = 1 << 12, 1 << 17
_MEMO_SIZE = 1 << 21

_NONE_LEFT = "a complete search found no tour"


@dataclass
class Effort:
    """Runs walks against a budget: interpreted at first, compiled once that pays.

    Both run the same source, so the answers do not depend on when it switches.
    """

    budget: Budget
    may_compile: bool = True
    stats: Counter[str] = field(default_factory=lambda: Counter(expanded=0))

    def advance(self, walk: Walk, work: int, *, counting: bool = False) -> int:
        """Give a walk this much more work, and return what `depth_first.advance` last said."""
        is_small = len(walk.path) <= _INTERPRETED_SQUARES
        while True:
            self.budget.check()
            is_early = not self.may_compile or (
                is_small and self.stats["expanded"] < INTERPRETED_NODES
            )
            share = _INTERPRETED_SLICE if is_early else _SLICE
            before = int(walk.registers[NODES])
            with interpreted(is_early):
                outcome = depth_first.advance(walk, min(work, share), counting)
            self.stats["expanded"] += int(walk.registers[NODES]) - before
            work -= share
            if outcome != depth_first.PAUSED or work <= 0:
                return outcome


def solve(problem: Tour, run: Run) -> Answer:
    """Find a tour, or prove that there is none."""
    return attempt(tour_graph(problem, run.budget), run)


def attempt(graph: TourGraph, run: Run, max_nodes: int | None = None) -> Answer:
    """As `solve`, but give up after about `max_nodes`."""
    effort = Effort(run.budget)
    try:
        path, is_final = find(graph, effort, run.seed, max_nodes)
    except OutOfTime:
        return Answer(reason="stopped by the time limit", stats=effort.stats)
    if path is not None:
        return Answer(graph.squares[path], stats=effort.stats)
    if is_final:
        return Answer(status="infeasible", reason=_NONE_LEFT, stats=effort.stats)
    return Answer(reason="the search reached its limit of nodes", stats=effort.stats)


def find(
    graph: TourGraph, effort: Effort, seed: int, max_nodes: int | None
) -> tuple[Integers | None, bool]:
    """A tour's nodes or None, and whether that is the last word.

    One wrong turn early on can hide every tour behind a vast barren subtree. So the systematic
    search shares its time equally with short probes that break Warnsdorff's ties at random, whose
    lengths follow Luby, Sinclair and Zuckerman's sequence.
    """
    cases, random = Cases(graph, effort.budget), Random(seed)
    systematic = _systematic(cases, effort, random if seed else None)
    next(systematic)
    spent, probe, run, length = 0, 0, 1, 1
    while max_nodes is None or spent < max_nodes:
        work = length * (3 * graph.size + 50)
        try:
            systematic.send(work)
        except StopIteration as stop:
            return stop.value, True
        # Cases come likeliest first, so the probes try the early ones most.
        case = cases.nth(random.randrange(1 + probe // 2))
        walk = cases.walk(case, random)
        effort.stats["restarts"] += 1
        if effort.advance(walk, work) == FOUND:
            return cases.tour(walk), True
        spent, probe = spent + 2 * work, probe + 1
        run, length = (run + 1, 1) if run & -run == length else (run, 2 * length)
    return None, False


def _systematic(
    cases: Cases, effort: Effort, random: Random | None
) -> Generator[None, int, Integers | None]:
    """Search every case in turn, pausing whenever the work sent in is spent."""
    allowance = yield
    for case in cases:
        walk = cases.walk(case, random)
        allowance -= cases.graph.size // 4  # setting a case up is work too
        while True:
            before = effort.stats["expanded"]
            outcome = effort.advance(walk, max(allowance, 1))
            allowance -= effort.stats["expanded"] - before
            if outcome == FOUND:
                return cases.tour(walk)
            if outcome != EXHAUSTED or allowance <= 0:
                allowance = yield
            if outcome == EXHAUSTED:
                break
    return None


def solutions(problem: Tour, run: Run, *, unique: bool) -> Iterator[Any]:
    """Every tour once: open ones as sequences, closed ones as cycles."""
    refuse_unique(unique)
    graph, effort = tour_graph(problem, run.budget), Effort(run.budget)
    cases = Cases(graph, run.budget)
    for case in cases:
        walk = cases.walk(case)
        while (outcome := effort.advance(walk, _SLICE)) != EXHAUSTED:
            if outcome == FOUND:
                yield graph.squares[cases.tour(walk)]


def count(problem: Tour, run: Run, *, unique: bool) -> Tally:
    """Count the tours, searching only one of each set of starts that the board's symmetry joins."""
    refuse_unique(unique)
    effort, total = Effort(run.budget), 0
    try:
        cases = Cases(tour_graph(problem, run.budget), run.budget)
        weighted = cases.up_to_symmetry(problem.board)
        for done, (case, weight) in enumerate(weighted):
            run.progress(done, len(weighted))
            for tours in _tallies(cases, case, effort):
                total += weight * tours
    except OutOfTime:
        return Tally(total, False, "stopped by the time limit", effort.stats)
    return Tally(total, stats=effort.stats)


def _tallies(cases: Cases, case: Case, effort: Effort) -> Iterator[int]:
    """The tours of one case, a slice at a time."""
    size = cases.graph.size
    memo = _MEMO_SIZE if 28 <= size <= 64 else 0  # a set of visited squares must fit in a word
    walk = cases.walk(case, memo=memo)
    outcome = depth_first.PAUSED
    while outcome != EXHAUSTED:
        outcome = effort.advance(walk, _SLICE, counting=True)
        yield int(walk.registers[TOURS])
        # Start again from zero, so that the sum is Python's and cannot overflow. Subtrees that
        # are under way lose their starting figure, and are not stored.
        walk.registers[TOURS] = 0
        walk.before[:] = -1
