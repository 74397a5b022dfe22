"""Dijkstra's search, in plain Python or compiled, and the distance field that it gives."""

import heapq
from typing import Any

from numpy.typing import NDArray

from knightboard.graphs.shortest.field import UNREACHED, Field
from knightboard.problems.board import Board, require_board
from knightboard.problems.budget import Budget
from knightboard.problems.rules import as_rules, open_square
from knightboard.problems.squares import SquareLike
from knightboard.support.clock import off_clock
from knightboard.support.values import choice

SMALL = 128 * 128  # up to here, plain Python is done before the compiler has even been imported


def _settle_in_python(field: Field, budget: Budget) -> None:
    """Dijkstra's search in plain Python.

    A move's cost depends only on where it lands, so the first landing on a square is its best.
    The kernel is not interpreted instead: it is written without branches, and measures seven to
    nine times slower than this.
    """
    grid = field.grid
    cost = field.cost.tolist()
    weight, masks = field.weight.tolist(), grid.masks.tolist()
    steps = [(1 << k, offset) for k, offset in enumerate(grid.offsets.tolist())]
    heap = [(0, field.start)]
    while heap:
        paid, square = heapq.heappop(heap)
        if square in field.goals:
            field.reached = square
            break
        if field.expanded == budget.max_nodes or (field.expanded % 512 == 511 and budget.expired()):
            field.bound = paid
            break
        field.expanded += 1
        sources: tuple[int, ...] = (square,)
        if square in grid.teleports:
            must_cross = field.forced and square != field.start
            sources = (grid.twin(square),) if must_cross else (square, grid.twin(square))
        for source in sources:
            mask = masks[source]
            for bit, offset in steps:
                if mask & bit and cost[target := source + offset] == UNREACHED:
                    cost[target] = paid + weight[target]
                    heapq.heappush(heap, (cost[target], target))
    field.cost[:] = cost


def settle(field: Field, budget: Budget) -> None:
    """Dijkstra's search, compiled where the board is large enough to repay it."""
    is_small = len(field.cost) <= SMALL
    if is_small and field.grid.is_plain:
        _settle_in_python(field, budget)
        return
    with off_clock():
        from knightboard.graphs.shortest.dijkstra import settle_compiled
        from knightboard.kernels.jit import interpreted
    with interpreted(is_small):
        settle_compiled(field, budget)


def distances(
    board: Board,
    start: SquareLike,
    *,
    barrier: str = "either",
    teleport: str = "forced",
    piece: str = "knight",
    minimize: str = "cost",
    wrap: str = "none",
) -> NDArray[Any]:
    """The cost of the best route from `start` to every square, and -1 where there is none.

    >>> distances(Board.parse("...\\n..W\\n..."), (0, 0)).tolist()
    [[0, 4, 2], [3, -1, 2], [3, 1, 4]]
    """
    rules = as_rules(require_board(board), barrier, teleport, piece, wrap)
    minimize = choice(minimize, "objective", ("cost", "moves"))
    field = Field.blank(rules, open_square(board, start, "the start"), None, minimize)
    settle(field, Budget())
    for pair in map(list, field.grid.twins.items()):
        # A route may end on the teleport that it lands on, or cross and end on the other.
        field.cost[pair] = min((x for x in field.cost[pair] if x != UNREACHED), default=UNREACHED)
    return field.cost.reshape(board.shape)
