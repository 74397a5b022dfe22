"""Routes under constraints, where brute force cannot reach, and by each of the solver's ways."""

import gc
import heapq
import itertools
import math
from functools import cache
from pathlib import Path
from random import Random

import naive
import networkx as nx
import numpy as np
import pytest
from variations import random_variation, require_counted, require_true

import knightboard as kb
from knightboard.problems.budget import Budget
from knightboard.search.routes import constrained, errands, guides, label_search
from knightboard.search.routes.trip import Trip
from knightboard.solvers.path import varied
from knightboard.terms import cost, moves, on, turns

MAP = Path(__file__).parents[3] / "testcases" / "map1.txt"


def optimum(problem, solver="auto"):
    result = kb.solve(problem, solver)
    assert result.status in ("optimal", "infeasible")
    return result.objective


def swamp(random, side, **rules):
    letters = random.choices(".WLRB", [30, 35, 25, 5, 5], k=side * side)
    letters[0] = letters[-1] = "."
    for at in random.sample(range(1, side * side - 1), random.choice([0, 2])):
        letters[at] = "T"
    rows = ("".join(letters[at : at + side]) for at in range(0, side * side, side))
    return kb.ShortestPath(kb.Board.parse("\n".join(rows)), **rules)


def reachable(problem):
    return list(map(tuple, np.argwhere(kb.distances(problem.board, problem.start) > 0).tolist()))


def by_states(problem, most, waypoints):
    """The optimum and its number of routes, by Dijkstra's search over every state."""
    steps, terrain = cache(lambda *x: list(naive.steps(problem, *x))), problem.board.terrain
    first = (0, False, problem.start, "start", 0, 0, tuple(waypoints))
    heap, ways, settled, best, total = [first], {first: 1}, set(), None, 0
    while heap and (best is None or heap[0][0] == best):
        paid, _, square, how, water, lava, left = entry = heapq.heappop(heap)
        if entry[2:] in settled or water > most["W"] or lava > most["L"]:
            continue
        settled.add(entry[2:])
        if square == problem.end and not left:
            best, total = paid, total + ways[entry]
        for to, way, price in steps(square, how):
            used = water + (terrain[to] == "W"), lava + (terrain[to] == "L")
            after = (
                paid + price,
                way == "cross",
                to,
                way,
                *used,
                tuple(x for x in left if x != to),
            )
            if after not in ways:
                heapq.heappush(heap, after)
            ways[after] = ways.get(after, 0) + ways[entry]
    return best, total


@pytest.mark.parametrize("solver", ["auto", "labels"])
def test_known_values(solver):
    detour = kb.ShortestPath(kb.Board.empty(3, 4), (0, 0), (1, 2)).where(kb.Visit((2, 1)))
    there_and_back = kb.ShortestPath(kb.Board.empty(8), (0, 0), (0, 0)).where(kb.Visit((7, 7)))
    on_map, stops = kb.ShortestPath(kb.Board.load(MAP)), [(0, 31), (31, 0), (16, 3)]
    trips = [on_map.where(kb.Visit(*stops, ordered=x)) for x in (False, True)]
    assert [optimum(x, solver) for x in (detour, there_and_back, *trips)] == [3, 12, 50, 58]
    across = kb.ShortestPath(kb.Board.empty(8), minimize="moves")
    assert kb.count(across, solver).count == len(list(kb.solutions(across, solver))) == 108


def test_a_count_is_exact_at_any_size():
    problem = kb.ShortestPath(kb.Board.empty(60, 70), piece="wazir")
    assert kb.count(problem).count == math.comb(128, 59)
    assert kb.count(problem.where(kb.NoRevisit())).count == math.comb(128, 59)
    assert kb.count(problem.where(turns == 2)).count == 58 + 68


@pytest.mark.parametrize("seed", range(8))
def test_limits_and_waypoints_agree_with_a_search_of_every_state(seed, monkeypatch):
    monkeypatch.setattr(constrained, "_TRIAL", 0)  # so that the limits are priced
    random = Random(seed)
    barrier, teleport = random.choice(["either", "long-first"]), ["forced", "optional"][seed % 2]
    plain = swamp(random, 14, barrier=barrier, teleport=teleport)
    waypoints = random.sample(reachable(plain)[:-1], seed % 3)
    most = {"W": random.randint(1, 4), "L": random.randint(1, 3)}
    problem = plain.where(kb.Visit(*waypoints), *(on(x) <= n for x, n in most.items()))
    assert (optimum(problem), kb.count(problem).count) == by_states(plain, most, waypoints)


@pytest.mark.parametrize(
    ("module", "name", "value"),
    [
        (constrained, "_TRIAL", 0),
        (errands, "MAX_TABLE", 6),
        (errands, "MAX_TABLE", 0),
        (guides, "MAX_ENTRIES", 0),
        (varied, "_SLICES", 1),
    ],
)
def test_the_ways_for_large_problems_agree_with_brute_force(module, name, value, monkeypatch):
    monkeypatch.setattr(module, name, value)
    for seed in range(100, 115):
        if (case := random_variation(seed, "path")).ranking:
            require_true(case, kb.solve(case.problem), exact=True)
            require_counted(case, "auto", None)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(x, marks=pytest.mark.slow) for x in range(1, 30))]
)
def test_labels_go_on_unharmed_after_cpsat_has_offered_a_route(seed, monkeypatch):
    weights = on(np.random.default_rng(seed).integers(1, 100, (5, 5)))
    problem = kb.ShortestPath(kb.Board.empty(5)).where(weights >= 600, kb.NoRevisit())
    expected = optimum(problem, "labels")
    monkeypatch.setattr(label_search, "SLICE", 200)
    monkeypatch.setattr(varied, "cpsat_limit", lambda *_: {"stop_after_first_solution": True})
    result = kb.solve(problem)
    assert (result.objective, result.bound) == (expected, expected) and "branches" in result.stats


def test_auto_frees_its_search_without_the_garbage_collector():
    problem = kb.ShortestPath(kb.Board.empty(8)).where(moves >= 8)
    kb.solve(problem)  # compiling keeps frames
    gc.collect(0)
    gc.disable()
    try:
        assert kb.solve(problem).objective == 8
        assert constrained.RouteSearch not in map(type, gc.get_objects(0))
    finally:
        gc.enable()


@pytest.mark.parametrize("seed", range(6))
def test_the_circuit_over_waypoints_agrees_with_the_table(seed, monkeypatch):
    random = Random(seed)
    plain = swamp(random, 20, barrier=["either", "long-first"][seed % 2])
    problem = plain.where(kb.Visit(*random.sample(reachable(plain), 12), *plain.board.teleports))
    expected = optimum(problem, "labels")
    monkeypatch.setattr(errands, "MAX_TABLE", 0)
    monkeypatch.setattr("knightboard.heuristics.routes.insertion.improve", lambda *_: 10**9)
    result = kb.solve(problem)
    assert (result.objective, result.bound, result.stats["expanded"]) == (expected, expected, 0)


@pytest.mark.parametrize("seed", range(6))
def test_bounds_that_pay_for_turns_change_no_answer(seed, monkeypatch):
    random = Random(seed)
    plain = swamp(random, 16, teleport=["forced", "optional"][seed % 2])
    problem = plain.minimizing(cost + seed % 3 * turns).where(turns <= 5 + seed // 3 * 3)
    problem = problem.where(kb.Visit(*random.sample(reachable(plain), seed // 3)))
    answers = []
    for trial in (10**9, 0):
        monkeypatch.setattr(constrained, "_TRIAL", trial)
        answers.append((optimum(problem), kb.count(problem).count))
    assert answers[0] == answers[1]


def test_the_best_routes_without_revisits_are_those_of_networkx():
    plain = kb.ShortestPath(kb.terrain_map(12, seed=2))
    graph = kb.graph(plain)
    routes = itertools.islice(nx.shortest_simple_paths(graph, plain.start, plain.end, "weight"), 60)
    results = kb.best(plain.where(kb.NoRevisit()), 60)
    assert [x.objective for x in results] == [nx.path_weight(graph, x, "weight") for x in routes]


def test_ranking_ends_when_the_routes_do():
    corridor = kb.ShortestPath(kb.Board.empty(1, 200), piece="wazir")
    assert len(kb.best(corridor.where(kb.NoRevisit()), 5)) == 1
    assert [x.objective for x in kb.best(corridor, 3)] == [199, 201, 201]


def test_a_start_on_a_teleport_may_weigh_less_than_nothing():
    plain = kb.ShortestPath(kb.Board.parse(".\nT\nT"), (2, 0), (1, 0), piece="wazir")
    problem = plain.minimizing(2 * moves - on((2, 0)))
    assert Trip(problem, Budget()).floor(0).least == 0
    assert optimum(problem) == -1


def test_infeasibility_is_proved():
    plain = kb.ShortestPath(kb.Board.empty(30))
    assert optimum(plain.where(moves == 41), "labels") is None  # the colours forbid it
    assert optimum(plain.where(turns == 0), "labels") is None
    dead_end = kb.ShortestPath(kb.Board.empty(1, 9), (0, 0), (0, 4), piece="wazir")
    assert optimum(dead_end.where(kb.Visit((0, 6)), kb.NoRevisit()), "labels") is None


def test_a_long_route_without_revisits():
    problem = kb.ShortestPath(kb.Board.empty(30)).where(moves >= 100, kb.NoRevisit())
    assert optimum(problem, "labels") == 100


def test_a_search_that_outgrows_its_memory_keeps_a_true_bound(monkeypatch):
    monkeypatch.setattr(label_search, "MAX_BYTES", 2**21)
    endless = kb.ShortestPath(kb.Board.empty(8)).where(2 * on((3, 3)) - 2 * on((4, 4)) == 1)
    result = kb.solve(endless, "labels")
    assert result.status == "unknown"
    assert result.reason.endswith("GiB on its labels")
    assert result.bound > 6
    assert not kb.count(endless, "labels").complete
    with pytest.raises(kb.InputError, match="GiB"):
        list(kb.solutions(endless, "labels"))


def test_weights_that_are_large_and_all_different():
    weights = np.random.default_rng(1).integers(1, 10**11, (30, 30))
    plain = kb.ShortestPath(kb.Board.empty(30))
    problem = plain.minimizing(on(weights))
    best = nx.dijkstra_path_length(kb.graph(plain), (0, 0), (29, 29), lambda _, to, __: weights[to])
    assert optimum(problem) == best + weights[0, 0]
    assert optimum(problem.where(cost <= 20)) > optimum(problem)
