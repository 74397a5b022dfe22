"""Applying a step to a table of any size: in buckets that fit the cache, on the run's threads."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from knightboard.kernels.jit import interpreted, is_loaded, sliced
from knightboard.problems.budget import Run
from knightboard.search.frontier.patterns import Layout
from knightboard.search.frontier.plan import TooWide
from knightboard.search.frontier.transitions import (
    BATCH,
    NO_ROOM,
    TARGETS,
    Scratch,
    Words,
    distribute,
    eliminate,
    join,
)
from knightboard.search.threads import GoOn, share_out

Table = list[Words]  # in chunks

_MIB = 1 << 20
_BUCKET = 12_000  # patterns
_MOST_BUCKETS = 4096
_SLICE = 10_000_000  # pairs of a pattern and a choice
_INTERPRETED = 20_000  # so many such pairs take about as long as loading numba


def size_of(table: Table) -> int:
    return sum(chunk.shape[1] for chunk in table)


class _Desk:
    """One thread's working memory."""

    def __init__(self) -> None:
        self.scratch = Scratch(*np.zeros((len(Scratch._fields), BATCH), np.int64))
        self.out = np.empty((0, 0), np.int64)
        self.growth = 2  # of a bucket, at most, lately


class Tables:
    """Works on the tables of one run, within `memory` MiB."""

    def __init__(self, run: Run, memory: int) -> None:
        self.stats: Counter[str] = Counter(patterns=0, largest_table=0)
        self.held = 0  # bytes that the caller keeps
        self._run, self._memory, self._desk, self._pairs = run, memory, _Desk(), 0
        self._most_pairs = math.inf

    def allow(self, pairs: float) -> None:
        """Give up before more than so many further pairs of a pattern and a choice."""
        self._most_pairs = self._pairs + pairs

    def sort(self, table: Table, rule: Words, layout: Layout) -> list[int]:
        """Make the table one chunk, in the order of a step's buckets. Returns their bounds."""
        size, rows = size_of(table), len(table[0])
        self.stats["patterns"] += size
        self.stats["largest_table"] = max(self.stats["largest_table"], size)
        if (buckets := min(size // _BUCKET, _MOST_BUCKETS)) < 2:
            if len(table) > 1:
                table[:] = [np.concatenate(table, axis=1)]
            return [0, size]
        self._require(2 * 8 * rows * size)
        whole = np.empty((rows, size), np.int64)
        places = np.zeros((len(table), buckets), np.int64)

        def deal(moves: bool, chunks: Iterator[int], _: GoOn) -> None:
            for at in chunks:
                distribute(table[at], rule, places[at], whole, layout, moves)

        distribute(table[0][:, :0].copy(), rule, places[0], whole, layout, False)  # compiles it
        self._share(len(table), partial(deal, False))
        ends = places.T.cumsum().reshape(buckets, -1).T
        places[:] = ends - places
        self._share(len(table), partial(deal, True))
        table[:] = [whole]
        return [0, *ends[-1].tolist()]

    def eliminated(
        self, source: Words, bounds: list[int], rule: Words, layout: Layout, *, sums: bool
    ) -> Table:
        targets = (len(rule) - TARGETS) // 2
        return self._applied(eliminate, source, bounds, rule, layout, sums, 1 + targets**2 // 4)

    def joined(
        self, source: Words, bounds: list[int], rule: Words, layout: Layout, other: Words
    ) -> Table:
        return self._applied(join, source, bounds, rule, layout, other, other.shape[1] or 1)

    def _applied(
        self,
        entry: Callable[..., int],
        source: Words,
        bounds: list[int],
        rule: Words,
        layout: Layout,
        last: Any,
        choices: int,
    ) -> Table:
        """Run a kernel, whose last argument is `last`, on each bucket."""
        chunks = [source[:, :0]] * (len(bounds) - 1)
        taken = [source.nbytes] + [0] * len(chunks)

        def work(bucket: int, desk: _Desk, go_on: GoOn) -> None:
            begin, end = bounds[bucket : bucket + 2]
            stride, count = max(sliced(_SLICE) // choices, 1), NO_ROOM
            while count == NO_ROOM:
                room = 1 << (desk.growth * (end - begin) + 1).bit_length()
                self._require((8 * len(source) + 8) * room)
                if len(desk.out) != len(source) or not room <= desk.out.shape[1] <= 2 * room:
                    desk.out = np.empty((len(source), room), np.int64)
                out, count = desk.out, 1
                index = np.zeros(2 * out.shape[1], np.int32)
                for at in range(begin, end, stride):
                    if not go_on():
                        return
                    stop = min(at + stride, end)
                    count = entry(
                        source, at, stop, rule, out, index, count, desk.scratch, layout, last
                    )
                    if count == NO_ROOM:
                        desk.growth *= 2
                        break
            desk.growth = max(2, count // (end - begin + 1) + 1)
            chunks[bucket] = out[:, 1:count].copy()
            taken[bucket + 1] = chunks[bucket].nbytes
            self._require(sum(taken))

        def work_on(buckets: Iterator[int], go_on: GoOn) -> None:
            desk = _Desk()
            for bucket in buckets:
                work(bucket, desk, go_on)

        budget = self._run.budget
        self._pairs += source.shape[1] * choices + 20
        if self._pairs > self._most_pairs:
            raise TooWide("it has used up its allowance of work")
        with interpreted(self._pairs < _INTERPRETED and not is_loaded(entry)):
            if len(chunks) == 1:
                work(0, self._desk, lambda: not budget.expired())
            else:
                index = np.zeros(1, np.int32)
                entry(source, 0, 0, rule, source, index, 1, self._desk.scratch, layout, last)
                self._share(len(chunks), work_on)  # compiled by now, off this thread's clock
        budget.check()
        return chunks

    def _share(self, parts: int, work: Callable[[Iterator[int], GoOn], None]) -> None:
        share_out(range(parts), work, self._run, lambda: None)
        self._run.budget.check()

    def _require(self, size: int) -> None:
        if self.held + size > self._memory * _MIB:
            raise TooWide(
                f"its tables outgrew {self._memory:,} MiB; allow more with the option memory"
            )
