"""The fewest moves that win, by A*."""

from itertools import pairwise

import numpy as np

from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
from knightboard.search.klondike import shortest_kernel as kernel
from knightboard.search.klondike.bits import SLOTS
from knightboard.search.klondike.game import NAMES, NO_WIN, Game, Table
from knightboard.search.klondike.lines import plain_moves
from knightboard.search.klondike.slices import node_limit, prime_below, run_slice, spent

FIRST_ROWS, GROWTH = 4096, 4
# A row takes 56 bytes, and the arrays of a quarter the size are alive while they are copied.
ROW_BYTES = 70
LONGEST_WIN = 10_000
_CARD_IN_SLOT = {0: 0} | {card % SLOTS: card for card in NAMES}


def packed(table: Table) -> kernel.State:
    """A table as the kernel holds it."""
    crossed = 0
    for pile in table.piles:
        for parent, card in pairwise(pile):
            if card & table.built:
                crossed |= kernel.crossing(card, parent)
    return table.locked | table.talon, table.home, table.turned << 32 | crossed, table.anchors


class ShortestSearch:
    """The kernel's arrays, which grow between its slices until `memory` bytes are used."""

    def __init__(self, game: Game, strong: bool, memory: int, expanded: int = 0) -> None:
        self.game = game
        self.most_rows = min(memory // ROW_BYTES, 2**31 - 1)
        self.counters = np.zeros(kernel.COUNTERS, np.int64).data
        self.counters[kernel.DRAW], self.counters[kernel.STRONG] = game.draw, strong
        self.counters[kernel.STORED], self.counters[kernel.EXPANDED] = 1, expanded
        self.states, self.links = np.zeros((1, 4), np.int64), np.zeros((1, 5), np.int32)
        rows = self.most_rows
        while rows > FIRST_ROWS:
            rows = -(-rows // GROWTH)
        self._resize(rows)

    def solve(self, run: Run) -> Answer:
        budget, counters = run.budget, self.counters
        longest = LONGEST_WIN if budget.max_depth is None else min(budget.max_depth, LONGEST_WIN)
        opens = np.zeros(longest + 1, np.int32)
        store = (self.states.data, self.links.data, self.heads.data, opens.data, counters)
        kernel.offer(self.game.deal, store, 0, 0, 0, packed(self.game.start))
        while True:
            arrays = [self.game.deal, self.states, self.links, self.heads, opens, counters]
            expanded = counters[kernel.EXPANDED]
            outcome = run_slice(kernel.advance, arrays, expanded, node_limit(budget))
            if outcome == kernel.LOST and not counters[kernel.CUT]:
                return Answer(status="infeasible", reason=NO_WIN, stats=self._stats())
            run.note(bound=counters[kernel.BOUND])
            if outcome == kernel.WON:
                return self._answer(moves=self._winning_moves())
            if outcome == kernel.LOST:
                return self._answer(reason=f"no win takes {longest:,} moves or fewer")
            if outcome == kernel.AT_LIMIT or budget.expired():
                return self._answer(reason=spent(budget, counters[kernel.EXPANDED]))
            if outcome == kernel.FULL and not self._grow():
                return self._answer(reason="stopped by its memory; raise the option memory (MiB)")

    def _grow(self) -> bool:
        rows = min(GROWTH * len(self.states), self.most_rows)
        if rows == len(self.states):
            return False
        try:
            self._resize(rows)
        except MemoryError:
            return False
        return True

    def _resize(self, rows: int) -> None:
        """Copy the states to arrays of this size. The kernel then files them in the new lists."""
        states, links = np.empty((rows, 4), np.int64), np.empty((rows, 5), np.int32)
        states[: len(self.states)], links[: len(self.links)] = self.states, self.links
        self.states, self.links = states, links
        self.heads = np.zeros(prime_below(rows), np.int32)
        self.counters[kernel.INDEXED] = 1

    def _winning_moves(self) -> list[str]:
        steps, row = [], self.counters[kernel.GOAL]
        while parent := self.links[row, kernel.PARENT]:
            card, onto = divmod(int(self.links[row, kernel.MOVE]), SLOTS)
            steps.append((_CARD_IN_SLOT[card], _CARD_IN_SLOT[onto]))
            row = parent
        return plain_moves(self.game, reversed(steps))

    def _answer(self, moves: list[str] | None = None, reason: str | None = None) -> Answer:
        bound = self.counters[kernel.BOUND]
        return Answer(moves, bound=bound, reason=reason, stats=self._stats())

    def _stats(self) -> dict[str, int]:
        stored = self.counters[kernel.STORED] - 1
        return {"expanded": self.counters[kernel.EXPANDED], "states": stored}
