"""The board as a networkx graph."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import networkx as nx

from knightboard.problems.board import Board
from knightboard.problems.budget import Budget
from knightboard.problems.pieces import directions, leaps
from knightboard.problems.routes.problem import LongestPath, ShortestPath, measure
from knightboard.problems.rules import OnBoard
from knightboard.problems.squares import Square, SquareLike, as_pair
from knightboard.problems.terrain import BARRIER
from knightboard.support.errors import InputError
from knightboard.support.values import brief

MAX_GRAPH_SQUARES = 1_100_000  # networkx takes about 3 kB for a knight's square


def graph(problem: OnBoard | Board) -> nx.DiGraph:
    """A problem's moves as a `networkx.DiGraph`. A bare board stands for `ShortestPath(board)`.

    Nodes are the open squares, with `terrain`, `cost` and `pos` (x, y for drawing). Edges have
    `kind`, "move" or "teleport", and `weight`, what they add to the objective.

    For a `ShortestPath` with forced teleports, a move onto a `T` that is not the end is a
    teleport edge to its twin, with `via`, and only a starting `T` has a free edge. Everywhere
    else, free teleport edges join the two `T`.
    """
    problem = ShortestPath(problem) if isinstance(problem, Board) else problem
    if not isinstance(getattr(problem, "board", None), Board):
        raise InputError(f"a graph needs a board or a problem on one, not {brief(problem)}")
    if problem.board.costs.size > (most := MAX_GRAPH_SQUARES // len(leaps(problem.piece))):
        raise InputError(
            f"a networkx graph is limited to {most:,} squares; "
            "`distances` and the native solvers need none"
        )
    return build_graph(problem, Budget())


def build_graph(problem: OnBoard, budget: Budget) -> nx.DiGraph:
    """As `graph`, raising `OutOfTime` when the budget ends."""
    network, pair = move_graph(problem, budget), problem.board.teleports
    network.remove_edges_from(zip(pair, reversed(pair), strict=True))
    _add_teleports(network, problem)
    return network


def move_graph(problem: OnBoard, budget: Budget) -> nx.DiGraph:
    """The moves alone, with any between the teleports, which only a crossing can precede."""
    board, network = problem.board, nx.DiGraph()
    letters, costs = str(board).split("\n"), board.costs.tolist()
    for row, line in enumerate(costs):
        for column, cost in enumerate(line):
            if cost:
                budget.check()
                terrain = letters[row][column]
                network.add_node((row, column), terrain=terrain, cost=cost, pos=(column, -row))
    by_cost = isinstance(problem, ShortestPath | LongestPath) and measure(problem) == "cost"
    ways = {step: _ways(step, problem.barrier) for step in directions(problem.piece)}
    passes = all if problem.barrier == "both" else any
    walled = any(BARRIER in line for line in letters)
    for source in list(network):
        budget.check()
        row, column = source
        for (down, right), routes in ways.items():
            target = (row + down, column + right)
            if target not in network:
                continue
            if not walled or passes(
                all(letters[row + r][column + c] != BARRIER for r, c in way) for way in routes
            ):
                weight = costs[target[0]][target[1]] if by_cost else 1
                network.add_edge(source, target, weight=weight, kind="move")
    return network


def _ways(step: Square, barrier: str) -> list[list[Square]]:
    """The L-shaped ways of a leap that the barrier rule looks at, as squares passed over."""
    down, right = step
    unit_down, unit_right = (down > 0) - (down < 0), (right > 0) - (right < 0)
    vertical, horizontal = [(unit_down, 0)] * abs(down), [(0, unit_right)] * abs(right)
    orders = [(vertical, horizontal), (horizontal, vertical)]
    if barrier == "long-first":
        orders = [(first, second) for first, second in orders if len(first) >= len(second)]
    return [list(_passed(first + second)) for first, second in orders]


def _passed(units: list[Square]) -> Iterator[Square]:
    row = column = 0
    for down, right in units[:-1]:
        row, column = row + down, column + right
        yield row, column


def _add_teleports(network: nx.DiGraph, problem: OnBoard) -> None:
    pair = problem.board.teleports
    twins = dict(zip(pair, reversed(pair), strict=True))
    if not (isinstance(problem, ShortestPath) and problem.teleport == "forced"):
        network.add_edges_from(twins.items(), weight=0, kind="teleport")
        return
    # A free edge would let a route land on a T and move on without crossing.
    landings = [edge for edge in network.in_edges(pair, data="weight") if edge[1] != problem.end]
    network.remove_edges_from(edge[:2] for edge in landings)
    for source, via, weight in landings:
        direct = network.get_edge_data(source, twins[via])
        if direct is None or weight < direct["weight"]:
            network.add_edge(source, twins[via], weight=weight, kind="teleport", via=via)
    if problem.start in twins:
        network.add_edge(problem.start, twins[problem.start], weight=0, kind="teleport")


def route(graph: nx.DiGraph, nodes: Iterable[SquareLike]) -> list[Square]:
    """The route that a path through `graph` stands for: each teleport edge gains its `via`."""
    path: list[Any] = [as_pair(node) or node for node in nodes]
    for node in path:
        if node not in graph:
            raise InputError(f"{brief(node)} is not a node of this graph")
    squares = path[:1]
    for source, target in pairwise(path):
        if not graph.has_edge(source, target):
            raise InputError(f"this graph has no edge from {source} to {target}")
        via = graph[source][target].get("via")
        squares += [target] if via is None else [via, target]
    return squares
