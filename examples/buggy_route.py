"""A shortest-route solver with a bug, to try the cross-check on:

knightboard crosscheck path --solver examples/buggy_route.py:solve --exact
"""

import networkx as nx

import knightboard as kb


def solve(problem, teleport_aware=False):
    """A* on the board's graph. Its estimate forgets that a teleport can cut the way short."""
    graph = kb.graph(problem)

    def moves_between(a, b):
        return max(abs(a[0] - b[0]), abs(a[1] - b[1])) / 2

    def estimate(node, end):
        ways = [end, *problem.board.teleports] if teleport_aware else [end]
        return min(moves_between(node, square) for square in ways)

    try:
        return kb.route(graph, nx.astar_path(graph, problem.start, problem.end, estimate))
    except nx.NetworkXNoPath:
        return kb.Answer(status="infeasible")


def fixed(problem):
    """The same search, with an estimate that never says too much."""
    return solve(problem, teleport_aware=True)
