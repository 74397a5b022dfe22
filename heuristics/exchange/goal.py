"""What the search is after, as rows of linear sums: the objective, then one row for each limit."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.tours.theorems import pins
from knightboard.heuristics.exchange.graph import Graph, Puzzle
from knightboard.heuristics.exchange.lines import Ints
from knightboard.problems.squares import Square
from knightboard.problems.terms.tables import UNBOUNDED, Limit, Sum, Tables
from knightboard.problems.tours.problem import Tour

OBJECTIVE = 0
TURNS, INTERSECTIONS, LOW, HIGH, EXCLUDED, HAS_POSITION = range(6)
_INWARD = 32  # squares nearer the centre, at which one is worth a unit less to cover


class Goal(NamedTuple):
    rows: Ints  # by row and the columns above: two factors, the values allowed, and a flag
    weight: Ints  # by node and row: what taking it adds, if a move lands there
    landing: Ints  # the part of that which is not due at the start or after a crossing
    positions: Ints  # (row, node, factor) for each position term
    spellings: Ints  # (node, its position, direction): the ways to number a cycle
    unit: NDArray[np.float64]  # by row: a typical change, which the temperature is measured in
    finest: float  # the change of the objective's smallest part, in its units
    squares: int  # the nodes that a solution must take; 0 for any number
    enough: int  # the search ends when the objective is down to this
    has_objective: bool
    needs_order: bool  # a row can change though no square, turn or intersection does


def goal_of(problem: Puzzle, tables: Tables, graph: Graph, enough: int) -> Goal:
    zeros = np.zeros(problem.board.shape, np.int64)
    objective = Limit(tables.objective or Sum(zeros, zeros), -UNBOUNDED, UNBOUNDED)
    limits = [objective, *tables.limits, *_demands(problem, tables)]
    sums = [x.sum for x in limits]
    weight, landing = np.zeros((2, len(graph.squares), len(sums)), np.int64)
    for row, total in enumerate(sums):
        landing[:-2, row] = total.landing.ravel()
        weight[:-2, row] = total.landing.ravel() + total.standing.ravel()
    rows = [
        (x.turns, x.intersections, low, high, UNBOUNDED if gap is None else gap, bool(x.positions))
        for x, low, high, gap in limits
    ]
    positions = [
        (row, _node(problem, square), factor)
        for row, total in enumerate(sums)
        for square, factor in total.positions.items()
    ]
    is_tour, is_open = isinstance(problem, Tour), problem.board.costs > 0
    grains = [_grains(x, is_open, is_tour) for x in sums]
    return Goal(
        np.array(rows, np.int64),
        weight,
        landing,
        np.array(positions, np.int64).reshape(-1, 3),
        _spellings(problem, tables, graph),
        np.array([x[-1] for x in grains]),
        finest=grains[OBJECTIVE][0] / grains[OBJECTIVE][-1],
        squares=len(graph.open) * is_tour,
        enough=enough if tables.objective else 0,
        has_objective=tables.objective is not None,
        needs_order=bool(positions) or (is_tour and any(np.ptp(x.landing[is_open]) for x in sums)),
    )


def covering(graph: Graph) -> Goal:
    """The goal of taking every square, which turns a short cycle into a tour.

    Outer squares are worth more, so the last gaps drift to the centre, where they can pair up.
    """
    squares = graph.squares[: graph.source]
    weight = np.zeros((len(graph.squares), 1), np.int64)
    weight[: graph.source, 0] = -_INWARD - np.abs(2 * squares - squares[-1]).sum(axis=1) // 2
    ways = [(graph.open[0], 1, 1), (graph.open[0], 1, -1)]
    return Goal(
        np.array([[0, 0, -UNBOUNDED, UNBOUNDED, UNBOUNDED, 0]]),
        weight,
        np.zeros_like(weight),
        np.zeros((0, 3), np.int64),
        np.array(ways if graph.is_closed else [(graph.source, 0, 1)], np.int64),
        np.full(1, float(_INWARD)),
        finest=1.0,
        squares=0,
        enough=int(weight[graph.open].sum()),
        has_objective=True,
        needs_order=False,
    )


def _demands(problem: Puzzle, tables: Tables) -> list[Limit]:
    """Waypoints, avoided squares, orders and clues, as limits."""
    zeros = np.zeros(problem.board.shape, np.int64)
    limits = []
    if tables.avoided.any():
        limits.append(Limit(Sum(tables.avoided.astype(np.int64), zeros), -UNBOUNDED, 0))
    if isinstance(problem, Tour):
        for number, square in pins(problem):
            limits.append(Limit(Sum(zeros, zeros, positions={square: 1}), number, number))
    elif needed := {*tables.waypoints, *(x for order in tables.sequences for x in order)}:
        marks = zeros.copy()
        marks[tuple(np.transpose(list(needed)))] = 1
        limits.append(Limit(Sum(marks, zeros), len(needed), UNBOUNDED))
    for order in tables.sequences:
        # Neighbours alone would do, but then two shuffled halves would look nearly in order.
        strides = [2**k for k in range(len(order).bit_length())]
        for before, after in (x for k in strides for x in zip(order, order[k:], strict=False)):
            gap = {after: 1, before: -1} if before != after else {}
            limits.append(Limit(Sum(zeros, zeros, positions=gap), 1, UNBOUNDED))
    return limits


def _spellings(problem: Puzzle, tables: Tables, graph: Graph) -> Ints:
    """If any numbering of a closed tour keeps every order, one that opens an order does."""
    if not (isinstance(problem, Tour) and problem.closed):
        return np.array([(graph.source, 0, 1)])
    given = pins(problem)[:1] or sorted({(1, order[0]) for order in tables.sequences})
    anchors = [(_node(problem, x), number) for number, x in given] or [(graph.open[0], 1)]
    return np.array([(*anchor, way) for anchor in anchors for way in (1, -1)], np.int64)


def _grains(total: Sum, is_open: NDArray[np.bool_], is_tour: bool) -> list[float]:
    """The typical changes of a sum's parts, smallest first.

    A tour takes every square, so of their weights only the first one's can matter.
    """
    weights = (total.landing if is_tour else total.landing + total.standing)[is_open]
    weights = np.abs(weights - weights.min() if is_tour else weights)
    sizes: list[float] = [total.turns, total.intersections]
    if weights.any():
        sizes += [weights[weights > 0].mean(), np.median(weights[weights > 0])]
    for factor in total.positions.values():
        sizes += [factor, factor * max(len(weights) ** 0.5 / 4, 1)]
    return sorted(float(abs(x)) for x in sizes if x) or [1.0]


def _node(problem: Puzzle, square: Square) -> int:
    return square[0] * problem.board.shape[1] + square[1]
