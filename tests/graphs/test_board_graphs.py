import gc
import weakref
from random import Random

import naive
import networkx as nx
import numpy as np
import pytest

import knightboard as kb
from knightboard.graphs.grid import move_grid
from knightboard.graphs.shortest import astar, distances, slices
from knightboard.graphs.shortest.estimate import estimate, guide_for


def test_the_graph_and_the_arrays_hold_the_same_moves():
    random = Random(2)
    for _ in range(400):
        problem = naive.random_route_problem(random, "longest")
        graph, grid = kb.graph(problem), move_grid(problem)
        first, targets = grid.adjacency()
        sources = np.repeat(np.arange(len(grid.cost)), np.diff(first))
        moves = {(grid.square(a), grid.square(b)) for a, b in zip(sources, targets, strict=True)}
        assert moves == {(a, b) for a, b, kind in graph.edges(data="kind") if kind == "move"}
        assert set(graph) == {grid.square(index) for index in np.flatnonzero(grid.cost)}
        assert all(naive.is_move(problem, *move) for move in moves)


def test_networkx_finds_the_right_cost_under_every_rule():
    random = Random(3)
    for _ in range(600):
        problem = naive.random_route_problem(random)
        graph, expected = kb.graph(problem), naive.cheapest(problem).get(problem.end)
        assert nx.has_path(graph, problem.start, problem.end) == (expected is not None)
        if expected is not None:
            ends = (problem.start, problem.end)
            assert nx.shortest_path_length(graph, *ends, weight="weight") == expected
            route = kb.route(graph, nx.shortest_path(graph, *ends, weight="weight"))
            assert kb.check(problem, route).objective == expected


def test_what_nodes_and_edges_carry():
    graph = kb.graph(kb.Board.parse("S...T\n..T..\n.W..E"))
    assert graph.nodes[2, 1] == {"terrain": "W", "cost": 2, "pos": (1, -2)}
    assert graph[0, 0][2, 1] == {"weight": 2, "kind": "move"}
    assert graph[0, 0][0, 4] == {"weight": 1, "kind": "teleport", "via": (1, 2)}
    with pytest.raises(kb.InputError, match="no edge"):
        kb.route(graph, [(0, 0), (0, 1)])


@pytest.mark.parametrize("compiled", [False, True])
def test_distances(compiled, monkeypatch):
    if compiled:
        monkeypatch.setattr(distances, "SMALL", 0)
        monkeypatch.setattr(slices, "SLICE", 3)
        monkeypatch.setattr(astar, "SLICE", 12)
    random = Random(4)
    for _ in range(300):
        problem = naive.random_route_problem(random, most=9)
        rules = {x: getattr(problem, x) for x in ("barrier", "teleport", "piece", "minimize")}
        costs = kb.distances(problem.board, problem.start, **rules)
        found = {square: cost for square, cost in np.ndenumerate(costs) if cost != -1}
        assert found == naive.cheapest(problem)


def test_the_estimate_never_overestimates():
    random = Random(5)
    for _ in range(600):
        problem = naive.random_route_problem(random, most=10)
        cost = naive.cheapest(problem).get(problem.end)
        assert cost is None or estimate(guide_for(problem), *problem.start) <= cost


def test_the_estimate_stays_useful_with_teleports_and_custom_costs():
    board = kb.Board.from_array(np.full((80, 80), 7), teleports=[(0, 79), (79, 0)])
    problem = kb.ShortestPath(board, (30, 30), (60, 60))
    guided, blind = kb.solve(problem, "astar"), kb.solve(problem, "dijkstra")
    assert guided.objective == blind.objective == 140
    assert 20 * guided.stats["expanded"] < blind.stats["expanded"]


def test_a_distance_field_is_freed_without_the_cycle_collector():
    gc.disable()
    try:
        costs = weakref.ref(kb.distances(kb.Board.empty(130), (0, 0)).base)
        assert costs() is None
    finally:
        gc.enable()
