"""A lower bound on the cost from a square to the end, for A* and greedy search."""

from typing import NamedTuple

import numpy as np

from knightboard.problems.pieces import leaps, lines, reach
from knightboard.problems.routes.problem import ShortestPath
from knightboard.problems.rules import periods

_NEVER = 2**40  # a period or a distance that no board reaches


class Guide(NamedTuple):
    """What `estimate` needs to know. The default one estimates zero, as Dijkstra's search does."""

    end_row: int = 0
    end_column: int = 0
    longest_leg: int = 1
    longest_sum: int = 1  # of a leap's two legs
    alternates: int = 0  # 1 if every leap changes the colour of the square
    cheapest: int = 0  # the least that a move costs
    row_period: int = _NEVER
    column_period: int = _NEVER
    most: int = _NEVER  # moves from the end to the nearest teleport, where there are many
    teleports: int = 0  # 2 if there is just one pair; its squares follow
    first_row: int = 0
    first_column: int = 0
    second_row: int = 0
    second_column: int = 0


def guide_for(problem: ShortestPath) -> Guide:
    board, length = problem.board, reach(problem.piece) or max(problem.board.shape)
    legs = [*leaps(problem.piece), *((a * length, b * length) for a, b in lines(problem.piece))]
    costs, wraps = board.costs, periods(problem)
    cheapest = (
        np.min(costs, where=costs > 0, initial=2**31 - 1) if problem.minimize == "cost" else 1
    )
    # Along a line, or over the edge of an odd side, a move can keep its colour.
    has_colours = not (lines(problem.piece) or wraps[0] % 2 or wraps[1] % 2)
    in_moves = Guide(
        *problem.end,
        max(long for _, long in legs),
        max(short + long for short, long in legs),
        int(has_colours and all((short + long) % 2 for short, long in legs)),
        1,
        wraps[0] or _NEVER,
        wraps[1] or _NEVER,
    )
    guide = in_moves._replace(cheapest=int(cheapest))
    if len(board.pairs) == 1:
        return Guide(*guide[:-5], 2, *board.teleports[0], *board.teleports[1])
    # After its last crossing, a route has at least that far to go.
    return guide._replace(
        most=min((estimate(in_moves, *x) for x in board.teleports), default=_NEVER)
    )


def estimate(guide: Guide, row: int, column: int) -> int:
    """The fewest moves on an open board, straight or through the teleports, at the least cost.

    It never overestimates, and falls by at most one move's cost in a move.
    """

    def moves(from_row: int, from_column: int, to_row: int, to_column: int) -> int:
        down, across = abs(to_row - from_row), abs(to_column - from_column)
        down, across = min(down, guide.row_period - down), min(across, guide.column_period - across)
        least = max(
            (max(down, across) + guide.longest_leg - 1) // guide.longest_leg,
            (down + across + guide.longest_sum - 1) // guide.longest_sum,
        )
        return least + ((least + down + across) & guide.alternates)

    best = min(moves(row, column, guide.end_row, guide.end_column), guide.most)
    if guide.teleports:
        by_first = moves(row, column, guide.first_row, guide.first_column)
        by_first += moves(guide.second_row, guide.second_column, guide.end_row, guide.end_column)
        by_second = moves(row, column, guide.second_row, guide.second_column)
        by_second += moves(guide.first_row, guide.first_column, guide.end_row, guide.end_column)
        best = min(best, by_first, by_second)
    return best * guide.cheapest
