"""Deciding a position by depth-first search with restarts."""

from random import Random

import numpy as np

from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
from knightboard.search.klondike import bits
from knightboard.search.klondike import win_kernel as kernel
from knightboard.search.klondike.game import NO_WIN, Game
from knightboard.search.klondike.lines import plain_moves, steps_in_order
from knightboard.search.klondike.slices import node_limit, prime_below, run_slice, spent

FIRST_ATTEMPT = 100  # nodes; each later attempt adds a fiftieth of all that went before
NOISE = 200  # on the scale of `promise`
FIRST_BUCKETS, GROWTH = 1024, 32
BUCKET_BYTES = 16 * kernel.WAYS


class WinSearch:
    """The kernel's arrays, and what happens between its slices.

    One early mistake can hide a win behind millions of lost positions, so the search starts again
    and again in a new order. Proved losses are kept, which makes a restart nearly free; attempts
    grow without limit, which keeps the search complete however small the table is.
    """

    def __init__(self, game: Game, seed: int, table_bytes: int) -> None:
        self.game = game
        self.random = Random(seed)
        self.most_buckets = max(table_bytes // BUCKET_BYTES, 2)
        self.stack = np.zeros((512, kernel.COLUMNS), np.int64)
        self.plateau = np.zeros((4, kernel.PLATEAU), np.int64)
        self.counters = np.zeros(kernel.COUNTERS, np.int64).data
        self.counters[kernel.DRAW], self.counters[kernel.NOISE] = game.draw, 1
        self.restarts = 0
        self._new_table(FIRST_BUCKETS)
        self._go_to_root()

    @property
    def expanded(self) -> int:
        return int(self.counters[kernel.EXPANDED])

    def solve(self, run: Run) -> Answer:
        attempt_end = FIRST_ATTEMPT
        while True:
            arrays = [self.game.deal, self.stack, self.table, self.plateau, self.counters]
            nodes = min(attempt_end, node_limit(run.budget))
            outcome = run_slice(kernel.advance, arrays, self.expanded, nodes)
            if outcome == kernel.WON:
                return Answer(self._winning_moves(), stats=self._stats())
            if outcome == kernel.LOST:
                reason = (
                    NO_WIN if self.expanded else "some cards can never move, whatever is played"
                )
                return Answer(status="infeasible", reason=reason, stats=self._stats())
            if outcome == kernel.STACK_FULL:
                self.stack = np.concatenate([self.stack, self.stack])
            elif outcome == kernel.AT_LIMIT and self.expanded < node_limit(run.budget):
                self._restart()
                attempt_end += FIRST_ATTEMPT + self.expanded // 50
                outcome = kernel.PAUSED
            if outcome == kernel.AT_LIMIT or run.budget.expired():
                return Answer(reason=spent(run.budget, self.expanded), stats=self._stats())

    def _new_table(self, buckets: int) -> None:
        self.buckets = min(buckets, self.most_buckets)
        self.table = np.zeros((prime_below(self.buckets), 2 * kernel.WAYS), np.int64)

    def _go_to_root(self) -> None:
        _, locked, anchors, talon, turned, home = self.game.start
        reach = bits.within_reach(self.game.deal, talon, turned, self.game.draw)
        home = kernel.climb(locked | talon, anchors, home)
        self.stack[0] = locked, anchors, talon, turned, home, reach, 0, 0, 0
        self.counters[kernel.HEIGHT] = 1

    def _restart(self) -> None:
        self.restarts += 1
        self.counters[kernel.SALT] = self.random.randrange(1, 1_000_003)
        self.counters[kernel.NOISE] = NOISE
        if self.buckets < self.most_buckets and self.expanded > 2 * self.buckets:
            self._new_table(GROWTH * self.buckets)
        self._go_to_root()

    def _winning_moves(self) -> list[str]:
        *below, top = self.stack[: self.counters[kernel.HEIGHT]].tolist()
        line = [row for row in below if row[kernel.OPENED]] + [top]
        order = [row[kernel.CARD] for row in line[1:]]
        return plain_moves(self.game, steps_in_order(self.game, order))

    def _stats(self) -> dict[str, int]:
        return {
            "expanded": self.expanded,
            "positions": self.counters[kernel.VISITED],
            "dead_ends": self.counters[kernel.DEAD_ENDS],
            "restarts": self.restarts,
        }
