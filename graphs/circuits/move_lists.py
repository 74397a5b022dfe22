"""A board's moves as adjacency lists, for the solvers of routes that visit no square twice.

A square is the number `row * columns + column`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.circuits.adjacency import adjacency
from knightboard.graphs.grid import move_grid
from knightboard.problems.board import has_letter
from knightboard.problems.budget import Budget
from knightboard.problems.routes.problem import LongestPath
from knightboard.problems.rules import OnBoard
from knightboard.problems.terrain import BARRIER

Index = NDArray[np.int32]
Rows = tuple[Index, ...]
Weights = NDArray[np.int64]
Mask = NDArray[np.bool_]

NO_ROUTE = "no route leads from the start to the end without visiting a square twice"


class Arcs(NamedTuple):
    """Adjacency lists: the neighbours of `v` are `to[first[v]:first[v + 1]]`."""

    first: Index
    to: Index


class Moves(NamedTuple):
    arcs: Arcs  # without moves between twin teleports
    weight: Weights  # what landing on each square earns; 0 where no piece can land
    pairs: list[tuple[int, int]]  # of teleports
    forced: bool
    two_way: bool  # every move can be taken back


def board_moves(rules: OnBoard, *, by_cost: bool, budget: Budget | None = None) -> Moves:
    board, grid = rules.board, move_grid(rules, budget)
    first, to = adjacency(rules, budget)
    return Moves(
        arcs=Arcs(first.astype(np.int32), to),
        weight=(grid.cost if by_cost else grid.cost > 0).astype(np.int64),
        pairs=[(grid.index(a), grid.index(b)) for a, b in board.pairs],
        forced=rules.teleport == "forced",
        two_way=rules.barrier != "long-first" or not has_letter(board, BARRIER),
    )


def end_squares(problem: LongestPath) -> tuple[Mask, Mask]:
    """The squares that the route may start on, and those that it may end on."""
    grid = move_grid(problem)
    starts, ends = (
        grid.cost > 0 if end == "any" else only(len(grid.cost), grid.index(end))
        for end in (problem.start, problem.end)
    )
    return starts, ends


def density(first: NDArray[np.integer]) -> int:
    """About how many times as long as a knight's these lists are. Slices of work shrink by it."""
    return max(int(first[-1]) // (8 * len(first)), 1)


def only(size: int, members: int | NDArray[np.integer]) -> Mask:
    """The set of some numbers below `size`."""
    mask = np.zeros(size, np.bool_)
    mask[members] = True
    return mask
