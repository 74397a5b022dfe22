"""Knight's tours of plain rectangles in linear time, by divide and conquer."""

from functools import partial

import numpy as np

from knightboard.graphs.tours.graph import rectangle_graph, tour_graph
from knightboard.graphs.tours.proofs import overloaded
from knightboard.graphs.tours.theorems import by_theorem
from knightboard.heuristics.tours.blocks import LADDER, Block, Builder
from knightboard.heuristics.tours.rope import Rope
from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
from knightboard.problems.squares import Square
from knightboard.problems.tours.problem import Tour
from knightboard.search.tours.backtracking import Attempt, Effort, find

_NODES_PER_BLOCK = 20_000
_SEARCHED_WHOLE = 24  # 3x4, 3x7 and 3x8 have impossible starts that only a search shows.
_NODES_IN_ALL = 300_000  # Only two given ends on a narrow board come near this.


def solve(problem: Tour, run: Run) -> Answer:
    """A tour of a rectangle that has no holes, teleports or clues. The seed plays no part."""
    if reason := by_theorem(problem):
        return Answer(status="infeasible", reason=reason)
    rows, columns = problem.board.shape
    start, end = problem.start, problem.end
    if rows * columns == 1:
        return Answer([(0, 0)])
    effort = Effort(run.budget, may_compile=False)
    # A square is two numbers side by side in one word, so the result is a view, not a copy.
    size = 2 if max(rows, columns) < 2**15 else 4
    builder, right = Builder(partial(_search, effort), f"<i{2 * size}"), 1 << (8 * size)

    if problem.closed and not (start and end):
        ends = ((0, 0), (1, 2)) if 3 in (rows, columns) else ((1, 1), (3, 0))  # a move apart
        tour = builder.path(Block(rows, columns, *ends), 1, right)
        if tour and (first := start or end):
            before, after = tour.split(first[0] + first[1] * right)
            tour = after + before
    else:
        block = Block(rows, columns, start or end or (0, 0), start and end)
        is_four = min(rows, columns) == 4
        tour = _four_wide(builder, block, 1, right) if is_four else builder.path(block, 1, right)
    if tour is None:
        return _without_tour(problem, run, effort)
    packed = (tour.reversed() if end and not start else tour).array()
    return Answer(packed.view(f"<i{size}").reshape(-1, 2), stats=effort.stats)


def _without_tour(problem: Tour, run: Run, effort: Effort) -> Answer:
    if problem.board.shape[0] * problem.board.shape[1] <= _SEARCHED_WHOLE:
        return Attempt(tour_graph(problem, run.budget), run).go()
    reason = "found no way to divide this board between these ends; try cpsat"
    return Answer(reason=reason, stats=effort.stats)


def _search(effort: Effort, block: Block) -> list[Square] | None:
    effort.budget.check()
    graph = rectangle_graph((block.rows, block.columns), block.leaps, block.start, block.end)
    if effort.stats["expanded"] > _NODES_IN_ALL or overloaded(graph):
        return None
    effort.stats["blocks"] += 1
    path, _ = find(graph, effort, 0, _NODES_PER_BLOCK)
    return None if path is None else graph.squares[path].tolist()


def _four_wide(builder: Builder, block: Block, down: int, right: int) -> Rope | None:
    """A path over four rows, which has to be two half-tours joined by one move.

    A move from an outer row always leads to an inner one. The outer squares of one colour and the
    inner squares of the other are a half: two squares in each column, which move as `LADDER`.
    """
    if block.rows != 4:
        return _four_wide(builder, block.transposed(), right, down)
    length, half = block.columns, sum(block.start) % 2
    start, end = (0, block.start[1]), block.end and (0, block.end[1])
    near_the_ends = dict.fromkeys([*range(min(length, 6)), *range(max(length - 6, 0), length)])
    for leaving, landing in ((x, x + by) for x in near_the_ends for by in (2, -2)):
        first = builder.path(Block(2, length, start, (1, leaving), LADDER), 1, 2)
        if first and (second := builder.path(Block(2, length, (1, landing), end, LADDER), 1, 2)):
            return _unfolded(first, half, down, right) + _unfolded(second, 1 - half, down, right)
    return None


def _unfolded(ladder: Rope, half: int, down: int, right: int) -> Rope:
    """A half's path, given as `2 * column + (1 if inner else 0)`, on the board's four rows."""
    packed = ladder.array()
    rows = np.array([0, 1, 3, 2], packed.dtype)[(packed + 2 * half) & 3]
    return Rope([(rows * down + (packed >> 1) * right, 0)])
