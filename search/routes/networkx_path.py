"""The baseline for cheapest routes: networkx's own Dijkstra search on the board's graph."""

from typing import Any

import networkx as nx

from knightboard.graphs.network import build_graph, route
from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import ShortestPath, unreachable
from knightboard.problems.squares import Square


def solve(problem: ShortestPath, run: Run) -> Answer:
    graph = build_graph(problem, run.budget)
    expanded: set[Square] = set()

    def weight(source: Square, target: Square, edge: dict[str, Any]) -> Any:
        if source not in expanded:  # networkx has no other hook for a limit or a count
            expanded.add(source)
            run.budget.check()
        return edge["weight"]

    try:
        cost, nodes = nx.single_source_dijkstra(graph, problem.start, problem.end, weight=weight)
    except nx.NetworkXNoPath:
        stats = {"expanded": len(expanded)}
        return Answer(status="infeasible", reason=unreachable(problem), stats=stats)
    return Answer(route(graph, nodes), bound=cost, stats={"expanded": len(expanded)})
