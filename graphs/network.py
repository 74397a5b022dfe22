"""The board as a networkx graph."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import networkx as nx

from knightboard.problems.board import Board, has_letter, twins
from knightboard.problems.budget import Budget
from knightboard.problems.pieces import breadth, directions, line_directions, reach
from knightboard.problems.placements.problem import Covering, Placement, rules_of
from knightboard.problems.routes.problem import LongestPath, ShortestPath, measure
from knightboard.problems.rules import OnBoard, periods
from knightboard.problems.squares import Square, SquareLike, as_pair
from knightboard.problems.terrain import BARRIER, ROCK
from knightboard.support.errors import InputError
from knightboard.support.values import brief

MAX_GRAPH_SQUARES = 1_100_000  # networkx takes about 3 kB for a knight's square


def graph(problem: OnBoard | Placement | Board) -> nx.DiGraph | nx.Graph:
    """A problem's moves as a `networkx.DiGraph`. A bare board stands for `ShortestPath(board)`.

    Nodes are the open squares, with `terrain`, `cost` and `pos` (x, y for drawing). Edges have
    `kind`, "move" or "teleport", and `weight`, what they add to the objective.

    For a `ShortestPath` with forced teleports, a move onto a `T` that is not the end is a
    teleport edge to its twin, with `via`, and only a starting `T` has a free edge. Everywhere
    else, free teleport edges join each `T` and its twin.

    A packing or a covering gives its attack graph, whose nodes also have `placed` and `blocked`.
    It is a `networkx.Graph`, except for a covering under "long-first", whose attacks may be
    one-way.
    """
    problem = ShortestPath(problem) if isinstance(problem, Board) else problem
    if not isinstance(getattr(problem, "board", None), Board):
        raise InputError(f"a graph needs a board or a problem on one, not {brief(problem)}")
    if problem.board.costs.size > (
        most := MAX_GRAPH_SQUARES // breadth(problem.piece, problem.board.shape, problem.wrap)
    ):
        raise InputError(
            f"a networkx graph is limited to {most:,} squares; "
            "`distances` and the native solvers need none"
        )
    if isinstance(problem, Placement):
        return _attack_graph(problem)
    return build_graph(problem, Budget())


def _attack_graph(problem: Placement) -> nx.DiGraph | nx.Graph:
    moves = move_graph(rules_of(problem), Budget())
    is_directed = isinstance(problem, Covering) and problem.barrier == "long-first"
    network = nx.DiGraph() if is_directed else nx.Graph()
    network.add_nodes_from(moves.nodes(data=True), placed=False, blocked=False)
    network.add_edges_from(moves.edges)
    for name in ("placed", "blocked"):
        nx.set_node_attributes(network, dict.fromkeys(getattr(problem, name), True), name)
    return network


def build_graph(problem: OnBoard, budget: Budget) -> nx.DiGraph:
    """As `graph`, raising `OutOfTime` when the budget ends."""
    network = move_graph(problem, budget)
    network.remove_edges_from(twins(problem.board).items())
    _add_teleports(network, problem)
    return network


def move_graph(problem: OnBoard, budget: Budget) -> nx.DiGraph:
    """The moves alone, with any between twin teleports, which only a crossing can precede."""
    board, network = problem.board, nx.DiGraph()
    letters, costs = str(board).split("\n"), board.costs.tolist()
    for row, line in enumerate(costs):
        for column, cost in enumerate(line):
            if cost:
                budget.check()
                terrain = letters[row][column]
                network.add_node((row, column), terrain=terrain, cost=cost, pos=(column, -row))
    by_cost = isinstance(problem, ShortestPath | LongestPath) and measure(problem) == "cost"
    moves = Moves(problem)
    for source in list(network):
        budget.check()
        for target in moves.targets(source):
            weight = costs[target[0]][target[1]] if by_cost else 1
            network.add_edge(source, target, weight=weight, kind="move")
    return network


class Moves:
    """Where a piece can move, square by square. A teleport is a plain square here."""

    def __init__(self, rules: OnBoard) -> None:
        self.letters, self.piece = str(rules.board).split("\n"), rules.piece
        self.height, self.width = rules.board.shape
        self.periods = periods(rules)
        self.ways = {step: _ways(step, rules.barrier) for step in directions(rules.piece)}
        self.passes = all if rules.barrier == "both" else any
        self.walled = has_letter(rules.board, BARRIER)

    def targets(self, source: Square) -> Iterator[Square]:
        """The open squares one move away. One that several moves reach may be repeated."""
        for step, ways in self.ways.items():
            target = self._beyond(source, step)
            if target is None or target == source or self._letter(target) in (ROCK, BARRIER):
                continue
            if not self.walled or self.passes(self._is_clear(source, way) for way in ways):
                yield target
        for step in line_directions(self.piece):
            yield from self.line(source, step)

    def line(self, source: Square, step: Square) -> Iterator[Square]:
        """The open squares along one line, up to the first barrier."""
        square: Square | None = source
        while square and (square := self._beyond(square, step)) and square != source:
            if self._letter(square) == BARRIER:
                return
            if self._letter(square) != ROCK:
                yield square
            if reach(self.piece):
                return

    def _beyond(self, square: Square, step: Square) -> Square | None:
        row, column = square[0] + step[0], square[1] + step[1]
        if (self.periods[0] or 0 <= row < self.height) and (
            self.periods[1] or 0 <= column < self.width
        ):
            return row % self.height, column % self.width
        return None

    def _letter(self, square: Square) -> str:
        return self.letters[square[0]][square[1]]

    def _is_clear(self, source: Square, way: list[Square]) -> bool:
        row, column = source
        return all(
            self.letters[(row + r) % self.height][(column + c) % self.width] != BARRIER
            for r, c in way
        )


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
    twin = twins(problem.board)
    if not (isinstance(problem, ShortestPath) and problem.teleport == "forced"):
        network.add_edges_from(twin.items(), weight=0, kind="teleport")
        return
    # A free edge would let a route land on a T and move on without crossing.
    landings = [edge for edge in network.in_edges(twin, data="weight") if edge[1] != problem.end]
    network.remove_edges_from(edge[:2] for edge in landings)
    for source, via, weight in landings:
        direct = network.get_edge_data(source, twin[via])
        if direct is None or weight < direct["weight"]:
            network.add_edge(source, twin[via], weight=weight, kind="teleport", via=via)
    if problem.start in twin:
        network.add_edge(problem.start, twin[problem.start], weight=0, kind="teleport")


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
