"""The solver `backtracking` on a board with weights: the best placement, or all that it has."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import chain, islice

from knightboard.kernels.jit import interpreted
from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Tally
from knightboard.problems.steps import Descent
from knightboard.search.queens.weighted.board import Board, turned, weigh
from knightboard.search.queens.weighted.incumbent import Incumbent
from knightboard.search.queens.weighted.prices import root_prices
from knightboard.search.queens.weighted.tree import Tree

_BATCH = 512
_ROUNDS = 40
_LARGEST_INTERPRETED = 8
_MOST_SORTED = 2000


def as_python(board: Board) -> interpreted:
    """Plain Python gets through a small board before the compiler would have loaded."""
    return interpreted(len(board.is_open) <= _LARGEST_INTERPRETED and not Tree.is_compiled())


class Search:
    """Branch and bound that can be resumed, with whatever others have found meanwhile."""

    def __init__(self, best: Incumbent) -> None:
        self._best = best
        self._tree = Tree(best.board, best.prices(_ROUNDS), batch=1)
        self._descent = Descent(best.run.budget.steps, self._tree.stack, self._spell)

    def go(self, work: float = math.inf) -> None:
        """Search until the problem is settled, the time ends, or about `work` squares are seen."""
        best, tree = self._best, self._tree
        end = tree.work + work
        while not best.is_over() and tree.work < end:
            self._slice()
            best.prove(tree.bound)
        best.stats["expanded"] = tree.expanded

    def _slice(self) -> None:
        """The bound is taken only after this, so that watching cannot end the search sooner."""
        tree, steps = self._tree, self._best.run.budget.steps
        until = tree.slice_end()
        while True:
            before = tree.expanded
            done = tree.advance(steps.allow(), until)
            for columns in tree.latest:
                self._best.offer(columns)
            self._descent.took(tree.expanded - before)
            if done or tree.latest or tree.work >= until or self._best.run.budget.expired():
                return

    def _spell(self, squares: list[list[int]]) -> tuple[list[int | None], int | None]:
        board = self._best.board
        columns: list[int | None] = [None] * len(board.is_open)
        for row, column in squares:
            for _ in range(board.images):
                columns[row] = column
                row, column = turned(len(columns), board.images, row, column)
        return self._best.state(columns)


def count(problem: Queens, run: Run) -> Tally:
    """The placements within the limits, whatever their objective."""
    board, _ = weigh(problem)
    with as_python(board):
        tree = Tree(board, root_prices(board, _ROUNDS, run.budget.expired)[0])
        while not (done := tree.advance()) and not run.budget.expired():
            pass
    reason = None if done else "stopped by the time limit"
    return Tally(tree.found, done, reason, {"expanded": tree.expanded})


def solutions(problem: Queens, run: Run) -> Iterator[list[int]]:
    """The same placements, in lexicographic order."""
    board, _ = weigh(problem)
    with as_python(board):
        prices = root_prices(board, _ROUNDS, run.budget.expired)[0]

    def batches(ordered: bool) -> Iterator[list[list[int]]]:
        tree, done = Tree(board, prices, ordered=ordered, batch=_BATCH), False
        while not done:
            run.budget.check()
            with as_python(board):
                done = tree.advance()
            yield tree.latest

    # The optimal ones are mostly few, and a search that is free to branch finds them far sooner.
    if board.most[0] and board.low[0] == board.high[0]:
        first = list(islice(chain.from_iterable(batches(False)), _MOST_SORTED))
        if len(first) < _MOST_SORTED:
            yield from sorted(first)
            return
    yield from chain.from_iterable(batches(True))
