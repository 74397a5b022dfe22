"""The undirected graph in which every solution is one cycle.

A node is a square, `row * columns + column`, or one of two depots. An open route is closed through
them: source, first square, ..., last square, sink. An edge is a move, a crossing or a depot's.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.circuits.adjacency import adjacency, wrapped
from knightboard.graphs.grid import move_grid
from knightboard.graphs.tours.theorems import pins
from knightboard.heuristics.exchange.lines import Ints, Lines, lines_of
from knightboard.problems.board import open_count
from knightboard.problems.budget import Budget
from knightboard.problems.routes.problem import LongestPath
from knightboard.problems.rules import periods
from knightboard.problems.squares import Shape, Square
from knightboard.problems.terms.tables import Tables
from knightboard.problems.tours.problem import Tour

NONE = -1

Puzzle = Tour | LongestPath


class Graph(NamedTuple):
    """Node v's edges are `edges[first[v] : first[v + 1]]`, and `near` has their other ends."""

    first: Ints
    edges: Ints
    near: Ints
    ends: Ints  # by edge: its two nodes
    heading: Ints  # equal for parallel moves of one length; NONE if it is no move
    image: Ints  # the next edge of its orbit under the symmetries, which may be itself
    only_from: Ints  # the end that a one-way move leaves, else NONE
    fixed: Ints  # the edges that every solution has
    squares: Ints  # by node: (row, column)
    open: Ints  # the nodes that a solution may take, with the depots
    teleports: Ints  # pair after pair
    periods: Ints  # of the rows and the columns; too large to matter where the board is flat
    lines: Lines
    slots: int
    source: int  # the sink is the next node
    copies: int  # the edges in the largest orbit
    is_closed: bool
    is_forced: bool  # a move to a teleport must be followed by a crossing
    has_one_way: bool


def fixed_ends(problem: Puzzle) -> tuple[Square | None, Square | None]:
    """The first and the last square, where they are given."""
    if isinstance(problem, Tour):
        given = dict(pins(problem))
        return given.get(1), given.get(open_count(problem.board))
    start, end = (None if isinstance(x, str) else x for x in (problem.start, problem.end))
    return start, end


def graph_of(problem: Puzzle, tables: Tables, budget: Budget) -> Graph:
    symmetries, sums = tables.symmetries, [tables.objective, *(x.sum for x in tables.limits)]
    counts_intersections = any(x and x.intersections for x in sums)
    board, grid, source = problem.board, move_grid(problem), problem.board.costs.size
    squares = grid.squares(np.arange(source + 2)).astype(np.int64)
    first, heads = adjacency(problem, budget)
    tails = np.repeat(np.arange(source), np.diff(first))
    keys, arc, ways = np.unique(_keys(tails, heads), return_index=True, return_counts=True)
    budget.check()
    kept, image = _orbits(keys, board.shape, symmetries)
    budget.check()
    moves = np.stack(np.divmod(keys[kept], 2**32), axis=1)
    vectors, heading = _headings(squares[moves[:, 1]] - squares[moves[:, 0]], periods(problem))

    nodes = np.flatnonzero(board.costs)
    teleports = np.array([grid.index(x) for pair in board.pairs for x in pair], np.int64)
    parts, fixed = [moves, teleports.reshape(-1, 2)], []
    is_closed = isinstance(problem, Tour) and problem.closed
    if not is_closed:
        choices = [nodes if x is None else np.array([grid.index(x)]) for x in fixed_ends(problem)]
        for depot, others in zip(
            (source, source, source + 1), (np.array([source + 1]), *choices), strict=True
        ):
            fixed += [sum(map(len, parts))] * (len(others) == 1)
            parts.append(np.stack([others, np.full_like(others, depot)], axis=1))
        nodes = np.append(nodes, [source, source + 1])

    ends = np.concatenate(parts)
    rest = np.full(len(ends) - len(moves), NONE)
    heading = np.append(heading, rest)
    by_node = np.argsort(ends.ravel(), kind="stable")
    budget.check()
    return Graph(
        np.searchsorted(ends.ravel()[by_node], np.arange(source + 3)),
        by_node >> 1,
        ends.ravel()[by_node ^ 1],
        ends,
        heading,
        np.append(image, np.arange(len(moves), len(ends))),
        np.append(np.where(ways == 1, tails[arc], NONE)[kept], rest),
        np.array(fixed, np.int64),
        squares,
        nodes,
        teleports,
        np.array([x or 2**32 for x in periods(problem)]),
        *lines_of(squares[ends[:, 0]], heading, vectors, counts_intersections),
        source=source,
        copies=len(_group(board.shape, symmetries)),
        is_closed=is_closed,
        is_forced=problem.teleport == "forced",
        has_one_way=bool((ways[kept] == 1).any()),
    )


def edges_along(graph: Graph, nodes: Ints) -> Ints | None:
    """The edges of the cycle through these squares, if the graph has them all and their images."""
    if not graph.is_closed:
        nodes = np.concatenate([[graph.source], nodes, [graph.source + 1]])
    following = np.full(len(graph.squares), NONE)
    following[nodes] = np.roll(nodes, -1)
    one, other = graph.ends.T
    edges = np.flatnonzero((following[one] == other) | (following[other] == one))
    is_whole = len(edges) == len(nodes) >= 3 and np.isin(graph.image[edges], edges).all()
    return edges if is_whole else None


def _keys(one: Ints, other: NDArray[np.integer]) -> Ints:
    keys: Ints = np.minimum(one, other) << 32 | np.maximum(one, other)
    return keys


def _headings(vectors: Ints, period: Shape) -> tuple[Ints, Ints]:
    """The distinct vectors, and the place of each among them. One is as good as its opposite."""
    if any(period):
        there, back = wrapped(vectors, period), wrapped(-vectors, period)
        vectors = np.where(((there - back) @ (2**32, 1) > 0)[:, None], there, back)
    _, examples, heading = np.unique(vectors @ (2**32, 1), return_index=True, return_inverse=True)
    return vectors[examples], heading


def _orbits(keys: Ints, shape: Shape, symmetries: list[str]) -> tuple[Ints, Ints]:
    """The moves whose images are all moves, and a ring through each orbit of those."""
    if not symmetries:
        return np.arange(len(keys)), np.arange(len(keys))
    low, high = np.divmod(keys, 2**32)
    images = np.array([_keys(x[low], x[high]) for x in _group(shape, symmetries)])
    kept = np.flatnonzero(np.isin(images, keys).all(axis=0))
    images = images[:, kept]
    later = np.where(images > keys[kept], images, np.iinfo(np.int64).max).min(axis=0)
    following = np.where(later <= images.max(axis=0), later, images.min(axis=0))
    return kept, np.searchsorted(keys[kept], following)


def _group(shape: Shape, symmetries: list[str]) -> list[Ints]:
    """All that the symmetries generate, as permutations of the squares."""
    cells = np.arange(shape[0] * shape[1]).reshape(shape)
    named = {
        "half-turn": cells[::-1, ::-1],
        "quarter-turn": np.rot90(cells),
        "left-right": cells[:, ::-1],
        "top-bottom": cells[::-1],
        "diagonal": cells.T,
    }
    group = [cells.ravel()]
    for element in group:
        for name in symmetries:
            product = element[named[name].ravel()]
            if not any(np.array_equal(product, x) for x in group):
                group.append(product)
    return group
