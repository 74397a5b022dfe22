"""A lower bound on the cost from a square to the end, for A* and greedy search."""

from typing import NamedTuple

import numpy as np

from knightboard.problems.pieces import leaps
from knightboard.problems.routes.problem import ShortestPath


class Guide(NamedTuple):
    """What `estimate` needs to know. The default one estimates zero, as Dijkstra's search does."""

    end_row: int = 0
    end_column: int = 0
    longest_leg: int = 1
    longest_sum: int = 1  # of a leap's two legs
    alternates: int = 0  # 1 if every leap changes the colour of the square
    cheapest: int = 0  # the least that a move costs
    teleports: int = 0  # how many; the squares follow
    first_row: int = 0
    first_column: int = 0
    second_row: int = 0
    second_column: int = 0


def guide_for(problem: ShortestPath) -> Guide:
    board, legs = problem.board, leaps(problem.piece)
    costs = board.costs
    cheapest = (
        np.min(costs, where=costs > 0, initial=2**31 - 1) if problem.minimize == "cost" else 1
    )
    return Guide(
        *problem.end,
        max(long for _, long in legs),
        max(short + long for short, long in legs),
        int(all((short + long) % 2 for short, long in legs)),
        int(cheapest),
        len(board.teleports),
        *(coordinate for square in board.teleports for coordinate in square),
    )


def estimate(guide: Guide, row: int, column: int) -> int:
    """The fewest moves on an open board, straight or through the teleports, at the least cost.

    It never overestimates, and falls by at most one move's cost in a move.
    """

    def moves(from_row: int, from_column: int, to_row: int, to_column: int) -> int:
        down, across = abs(to_row - from_row), abs(to_column - from_column)
        least = max(
            (max(down, across) + guide.longest_leg - 1) // guide.longest_leg,
            (down + across + guide.longest_sum - 1) // guide.longest_sum,
        )
        return least + ((least + down + across) & guide.alternates)

    best = moves(row, column, guide.end_row, guide.end_column)
    if guide.teleports:
        by_first = moves(row, column, guide.first_row, guide.first_column)
        by_first += moves(guide.second_row, guide.second_column, guide.end_row, guide.end_column)
        by_second = moves(row, column, guide.second_row, guide.second_column)
        by_second += moves(guide.first_row, guide.first_column, guide.end_row, guide.end_column)
        best = min(best, by_first, by_second)
    return best * guide.cheapest
