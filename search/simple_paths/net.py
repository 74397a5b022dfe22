"""The graph that the search decides, edge by edge, with the edges that mirror or meet each one."""

from typing import Any, NamedTuple

import numpy as np

from knightboard.graphs.circuits.adjacency import (
    wrapped,
)
from knightboard.graphs.tours.graph import Integers, TourGraph
from knightboard.problems.budget import Budget
from knightboard.problems.rules import OnBoard, periods
from knightboard.search.simple_paths.lines import Faces, Lines, faces_of, lines_of


class Net(NamedTuple):
    """Nodes are the open squares and then the *sink*, to which an open route's last square leads.

    An edge has no direction. An arc is an edge as seen from one end: node v's arcs are those from
    `first[v]` up to `first[v + 1]`. Indices are unsigned, which spares numba a test at each use.
    """

    first: Any
    near: Any  # by arc: the node that it leads to
    edge: Any  # by arc
    allowed: Any  # by arc: whether the step is legal in this direction
    heading: Any  # by arc: a number for the move's vector; 0 for a crossing, and to the sink
    opposite: Any  # by arc: the edge that continues it in a straight line, or -1
    twin: Any  # by node: the other teleport if crossing is forced, else -1
    ends: Any  # by edge: its two nodes
    images: Any  # by edge and symmetry: the edge that has to go with it
    lines: Lines
    faces: Faces


class Edges:
    """A graph's edges, numbered in the order of their ends, and each node's edge to the sink."""

    def __init__(self, graph: TourGraph, rules: OnBoard) -> None:
        self.graph, self.shape, size = graph, rules.board.shape, graph.size
        self._periods = periods(rules)
        self._nodes = np.full(self.shape, -1, np.int64)
        self._nodes[tuple(graph.squares.T)] = np.arange(size)
        self.pairs = self.nodes(rules.board.pairs).reshape(-1, 2)
        self.is_teleport = np.zeros(size + 1, bool)
        self.is_teleport[self.pairs] = True
        every, sinks = np.arange(size), np.full(size, size)
        tails = np.concatenate([graph.tails, every, sinks])
        heads = np.concatenate([graph.near, sinks, every])
        order = np.argsort(tails * (size + 1) + heads, kind="stable")
        self.tails, self.heads = tails[order], heads[order]
        self.allowed = np.concatenate([graph.allowed > 0, np.ones(2 * size, bool)])[order]
        self.ends = np.stack([self.tails, self.heads], axis=1)[self.tails < self.heads]
        self._keys = self.ends @ (size + 1, 1)
        self.is_move = self.ends[:, 1] < size
        self.is_move[self.between(*self.pairs.T)] = False
        self.to_sink = np.flatnonzero(self.ends[:, 1] == size)

    def nodes(self, squares: Any) -> Integers:
        """The node on each square; -1 if that is closed or off the board."""
        squares = np.asarray(squares, np.int64).reshape(-1, 2)
        is_inside = ((squares >= 0) & (squares < self.shape)).all(axis=1)
        return np.where(is_inside, self._nodes[tuple((squares * is_inside[:, None]).T)], -1)

    def between(self, one: Any, other: Any) -> Integers:
        """The edge that joins each pair of nodes, or -1."""
        keys = np.minimum(one, other) * (self.graph.size + 1) + np.maximum(one, other)
        places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[places] == keys, places, -1)

    def net(self, images: Integers, has_lines: bool, budget: Budget) -> Net:
        """Only if it `has_lines` does the net know which edges meet."""
        graph, tails, heads = self.graph, self.tails, self.heads
        squares, edge = np.vstack([graph.squares, [0, 0]]), self.between(tails, heads)
        vectors = wrapped(squares[heads] - squares[tails], self._periods) * self.is_move[edge, None]
        budget.check()
        opposite = self.between(tails, self.nodes(wrapped(squares[tails] - vectors, self._periods)))
        budget.check()
        drawn = np.flatnonzero(self.is_move & has_lines)
        return Net(
            np.searchsorted(tails, np.arange(graph.size + 2)).astype(np.uint32),
            heads.astype(np.uint32),
            edge.astype(np.uint32),
            self.allowed,
            vectors @ (2 * self.shape[1], 1),
            # Any two moves may lie either side of a crossing, so a teleport never has to turn.
            np.where(self.is_teleport[tails], edge, opposite),
            np.append(graph.twin, -1),
            self.ends.astype(np.uint32, order="C"),
            np.where(images < 0, np.arange(len(images))[:, None], images).astype(np.uint32),
            lines_of(squares[self.ends[drawn]], drawn, len(self.ends), self.shape, budget),
            faces_of(squares[tails], vectors * has_lines, self.shape, len(self.pairs)),
        )
