"""A tour problem as a Hamiltonian path or cycle: the open squares, numbered, and their steps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.circuits.adjacency import adjacency, twin_array
from knightboard.graphs.grid import move_grid
from knightboard.graphs.tours.theorems import pins
from knightboard.problems.board import has_letter, letter_codes
from knightboard.problems.budget import Budget
from knightboard.problems.rules import OnBoard
from knightboard.problems.squares import Shape, Square
from knightboard.problems.terrain import BARRIER
from knightboard.problems.tours.problem import Tour

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class TourGraph:
    """Nodes are the open squares in reading order. A step is a move or a crossing.

    Node v's neighbours, `near[first[v]:first[v + 1]]`, are the nodes that a step joins to it in
    either direction; `allowed` says of each whether the step *from* v is legal.
    """

    squares: Integers  # (row, column) of each node
    first: Integers
    near: Integers
    allowed: Integers
    twin: Integers  # by node: the other teleport of its pair if crossing is forced, else -1
    pins: list[tuple[int, int]]  # (step from 0, node), in order
    closed: bool

    @property
    def size(self) -> int:
        return len(self.squares)

    @cached_property
    def degrees(self) -> Integers:
        return np.diff(self.first)

    @cached_property
    def tails(self) -> Integers:
        """Beside `near`: the node whose neighbour that is."""
        return np.repeat(np.arange(self.size), self.degrees)

    @cached_property
    def one_way(self) -> bool:
        return not self.allowed.all()

    @cached_property
    def colours(self) -> Integers | None:
        """The chequerboard colour of each node, if every step changes it."""
        colours: Integers = self.squares.sum(axis=1) % 2
        return colours if (colours[self.tails] != colours[self.near]).all() else None

    def square(self, node: int) -> Square:
        return int(self.squares[node, 0]), int(self.squares[node, 1])

    def neighbours(self, node: int) -> Integers:
        return self.near[self.first[node] : self.first[node + 1]]

    def has_step(self, source: int, target: int) -> bool:
        allowed = self.allowed[self.first[source] : self.first[source + 1]]
        return bool(allowed[self.neighbours(source) == target].any())

    def distances(self, source: int, most: int, *, beyond: int) -> Integers:
        """The fewest steps, in any direction, to each node; `beyond` where that is over `most`."""
        distances = np.full(self.size, -1, np.int64)
        distances[source], frontier = 0, np.array([source])
        for distance in range(1, most + 1):
            sizes = self.degrees[frontier]
            edges = np.repeat(self.first[frontier] + sizes - sizes.cumsum(), sizes)
            reached = self.near[edges + np.arange(len(edges))]
            frontier = np.unique(reached[distances[reached] < 0])
            if not len(frontier):
                break
            distances[frontier] = distance
        return np.where(distances < 0, beyond, distances)


def tour_graph(problem: Tour, budget: Budget) -> TourGraph:
    """The graph of any tour problem."""
    board, grid, columns = problem.board, move_grid(problem, budget), problem.board.shape[1]
    cells = np.flatnonzero(board.costs)
    size, nodes = len(cells), np.cumsum(board.costs > 0) - 1
    first, targets = adjacency(problem, budget)
    tails, heads = np.repeat(np.arange(size), np.diff(first)[cells]), nodes[targets]
    budget.check()
    twin = np.full(size, -1, np.int64)
    if board.teleports:
        across = twin_array(grid)[cells]
        teleports = np.flatnonzero(across >= 0)
        places, others = np.searchsorted(tails, teleports), nodes[across[teleports]]
        tails, heads = np.insert(tails, places, teleports), np.insert(heads, places, others)
        twin[teleports] = others if problem.teleport == "forced" else -1
    allowed = np.ones_like(heads)
    if problem.barrier == "long-first" and has_letter(problem.board, BARRIER):
        tails, heads, allowed = _with_reverses(tails, heads, size)
    return TourGraph(
        squares=np.stack(np.divmod(cells, columns), axis=1),
        first=np.searchsorted(tails, np.arange(size + 1)),
        near=heads,
        allowed=allowed,
        twin=twin,
        pins=[(number - 1, int(nodes[grid.index(x)])) for number, x in pins(problem)],
        closed=problem.closed,
    )


def _with_reverses(tails: Integers, heads: Integers, size: int) -> tuple[Integers, ...]:
    """The steps and their reverses, each once and in order, and which of them are steps."""
    keys = np.concatenate([(tails * size + heads) * 2, (heads * size + tails) * 2 + 1])
    keys.sort()
    keys = keys[np.diff(keys >> 1, prepend=-1) > 0]
    return *np.divmod(keys >> 1, size), 1 - (keys & 1)


def rectangle_graph(
    shape: Shape, leaps: Sequence[Square], start: Square, end: Square | None
) -> TourGraph:
    """The graph of an open tour on a small rectangle, for leaps that include their opposites."""
    squares = np.indices(shape, np.int64).reshape(2, -1).T
    targets = squares[:, None] + np.array(leaps)
    inside = ((targets >= 0) & (targets < shape)).all(axis=2)
    near = targets[inside] @ (shape[1], 1)
    ends = {0: start, len(squares) - 1: end}
    return TourGraph(
        squares=squares,
        first=np.concatenate([[0], inside.sum(axis=1).cumsum()]),
        near=near,
        allowed=np.ones_like(near),
        twin=np.full(len(squares), -1, np.int64),
        pins=[(step, x[0] * shape[1] + x[1]) for step, x in ends.items() if x],
        closed=False,
    )


def symmetric_images(graph: TourGraph, rules: OnBoard) -> Integers:
    """A row for each turn or reflection that leaves the board as it is: where each node goes."""
    barriers = letter_codes(rules.board) == ord(BARRIER)
    return np.array(
        [to for to, image in mirrors(graph, rules) if (barriers.ravel()[image] == barriers).all()]
    )


def mirrors(graph: TourGraph, rules: OnBoard) -> Iterator[tuple[Integers, Integers]]:
    """The turns and reflections that keep the open squares, the pairs and the edges that wrap.

    Each is given as where each node goes, and as where each square's number goes.
    """
    board, is_open = rules.board, rules.board.costs > 0
    cells, nodes = np.arange(is_open.size).reshape(board.shape), np.cumsum(is_open) - 1
    pairs = {frozenset(cells[x] for x in pair) for pair in board.pairs}
    for grid in (cells, cells.T) if rules.wrap in ("none", "both") else (cells,):
        for image in (grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]):
            if np.array_equal(is_open.ravel()[image], is_open) and pairs == {
                frozenset(image[x] for x in pair) for pair in board.pairs
            }:
                yield nodes[image[is_open]], image
