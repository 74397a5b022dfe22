"""Walks that take turns: one over all squares, and others that keep to a class of them.

The best coverings by queens mostly stand on one colour, or on every other row and column. A walk
that keeps to such a class finds them far sooner. All walks aim below the best that any has found.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count, product
from typing import Any

import numpy as np

from knightboard.graphs.placements.attacks import Mask
from knightboard.graphs.placements.program import Impossible, Program, program_of
from knightboard.heuristics.placements.greedy import greedy, position_with
from knightboard.heuristics.placements.position import (
    BROKEN,
    FLIPS,
    WORK,
    Position,
    empty_position,
    rows_of,
)
from knightboard.heuristics.placements.weighting import MOST_SAMPLED, WORK_OF_A_FLIP, walk
from knightboard.kernels import rng
from knightboard.search.placements.incumbent import Incumbent

_SLICE, _WORK_OF_A_CANDIDATE = 2_000_000, 5_000
# Many short runs beat a few long ones. They grow slowly, for boards where that does not hold.
_FLIPS_OF_A_CANDIDATE, _GROWTH = 120, 1.01
_LARGEST_RESTARTED = 20_000  # beyond it, a fresh start never catches up


class Walk:
    """A greedy start, and then `walk`. It starts afresh when a run has long found nothing."""

    def __init__(self, best: Incumbent, program: Program) -> None:
        self._best, self._program, self._rows = best, program, rows_of(program)
        rows, size = self._rows, np.abs(program.cost)
        self._least = int(size[size > 0].min()) if size.any() else 0
        room = [_longest(rows.groups.first, rows.coverers.first)]
        room.append(_longest(rows.cliques.first, rows.members.first))
        self._options = np.zeros(max(room) + MOST_SAMPLED + 1, np.uint32)
        self._found = np.zeros(len(size), np.uint8)
        self._length = _FLIPS_OF_A_CANDIDATE * len(size)
        self._start(greedy(rows, best.run.budget))
        if not self._at.counts[BROKEN]:
            best.offer(program.placement(np.flatnonzero(self._at.chosen)))

    def _start(self, at: Position) -> None:
        self._at, self._length = at, int(self._length * _GROWTH)
        self._read = partial(self._state, at)
        self._restart_at = int(at.counts[FLIPS]) + self._length

    def adopt(self) -> None:
        """Go on from the best solution. The program must have all its candidates."""
        holds = np.bincount(self._best.squares, minlength=self._program.squares.shape[1])  # type: ignore[arg-type]
        chosen = np.flatnonzero(self._program.squares @ holds)
        self._start(position_with(self._rows, chosen, self._best.run.budget))

    def turn(self, state: rng.State) -> int:
        """Walk for a moment. Returns the number of flips, or 1 if there were none."""
        best, program, at = self._best, self._program, self._at
        before, ceiling = int(at.counts[FLIPS]), best.ceiling - program.constant
        work = min(_SLICE, _WORK_OF_A_CANDIDATE * len(program.cost) + 1)
        reached = self._walk(state, ceiling, work)
        if reached < ceiling:
            best.offer(program.placement(np.flatnonzero(self._found)))
            self._restart_at = int(at.counts[FLIPS]) + self._length
        elif at.counts[FLIPS] > self._restart_at and len(program.cost) <= _LARGEST_RESTARTED:
            self._start(empty_position(self._rows))
        return max(int(at.counts[FLIPS]) - before, 1)

    def _walk(self, state: rng.State, ceiling: int, work: int) -> int:
        """So much work, in as many pieces as the steps ask for. Returns the new ceiling."""
        at, read, steps = self._at, self._read, self._best.run.budget.steps
        floor, end = self._best.floor - self._program.constant, int(at.counts[WORK]) + work
        if steps.read is not read:
            steps.begin(read)
        first, until = int(at.counts[FLIPS]), 0
        while until <= at.counts[WORK] < end and ceiling > floor and not steps.is_spent:
            done, flips = int(at.counts[WORK]), int(at.counts[FLIPS])
            until = min(end, done + WORK_OF_A_FLIP * (steps.allow() - 1) + 1)
            limits = ceiling, floor, self._least, until - done
            ceiling = walk(self._rows, at, state, self._options, self._found, *limits)
            flips = int(at.counts[FLIPS]) - flips
            steps.took(flips, "move" if flips else None, read)
        steps.took(int(at.counts[FLIPS] == first), None, read)  # as `turn` counts an idle turn
        return ceiling

    def _state(self, at: Position) -> tuple[Any, int]:
        return self._best.state(self._program.placement(np.flatnonzero(at.chosen)))


class Portfolio:
    def __init__(self, best: Incumbent) -> None:
        self._best, self._state = best, rng.state(best.run.seed)
        self._turns = _rota(best, Walk(best, best.program))
        self._idle = 0  # the flips since the last improvement

    def go(self, patience: float, flips: float = np.inf) -> None:
        """Until `patience` flips in a row find nothing, or for so many `flips`."""
        best = self._best
        while flips > 0 and self._idle < patience and not best.is_over():
            ceiling = best.ceiling
            done = next(self._turns).turn(self._state)
            flips, self._idle = flips - done, 0 if best.ceiling < ceiling else self._idle + done
            best.stats["steps"] = best.stats.get("steps", 0) + done


def _rota(best: Incumbent, main: Walk) -> Iterator[Walk]:
    """The main walk has one turn in four or more. The others are made when their turn comes."""
    others = []
    yield main
    for allowed in _classes(best):
        demands = best.demands._replace(forbidden=best.demands.forbidden | ~allowed)
        ceiling = best.ceiling
        with suppress(Impossible):
            program = program_of(best.attacks, demands, best.run.budget)
            if 0 < len(program.cost) < len(best.program.cost):
                others.append(Walk(best, program))
                yield others[-1]
        if best.ceiling < ceiling:
            main.adopt()
    for turn in count():
        yield (others[(turn - turn // 4) % len(others)] if others and turn % 4 < 3 else main)


def _classes(best: Incumbent) -> Iterator[Mask]:
    """Classes of squares that good solutions often keep to."""
    row, column = np.indices(best.demands.shape).reshape(2, -1) % 2
    rides_both_ways = len(best.attacks.lines) == 4
    if best.demands.covers and rides_both_ways:
        yield from ((row == a) & (column == b) for a, b in product((0, 1), repeat=2))
        yield from (row ^ column == colour for colour in (0, 1))


def _longest(outer: np.ndarray, inner: np.ndarray) -> int:
    """At least the most items in a list of lists, from where the lists of each level begin."""
    return int(np.diff(outer).max(initial=0)) * int(np.diff(inner).max(initial=0))
