import itertools
import math
import time
from dataclasses import dataclass, replace
from random import Random

import networkx as nx
import pytest

import knightboard as kb
from knightboard.problems.budget import Budget, Run
from knightboard.search.engine.searches import BreadthFirst
from knightboard.search.engine.space import Space

SEARCHES = ("bfs", "dfs", "bestfirst", "astar")


def space_of(graph, goals=None, **more):
    def successors(node):
        return [(target, target, edge["weight"]) for target, edge in graph[node].items()]

    return kb.StateSpace(0, successors, None if goals is None else goals.__contains__, **more)


def weighted(*arcs):
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(arcs)
    return graph


def random_case(seed):
    """A graph, its goals, an admissible but wild estimate, and the true optimum."""
    random = Random(seed)
    size = random.randint(2, 14)
    costs = random.choice([(1,), (3,), (0, 1, 2), (1, 2, 5, 9, 20), (0.1, 0.25, 0.7)])
    graph = nx.DiGraph()
    graph.add_nodes_from(range(size))
    for _ in range(random.randint(size, 3 * size)):
        graph.add_edge(random.randrange(size), random.randrange(size), weight=random.choice(costs))
    goals = set(random.sample(range(size), random.randint(1, 2)))
    left = nx.multi_source_dijkstra_path_length(graph.reverse(), goals)
    estimates = {
        node: left[node] * random.choice((0, 0.5, 1)) if node in left else random.choice(DEAD)
        for node in graph
    }
    return graph, goals, estimates.get, left.get(0)


DEAD = (0, 7, math.inf)


def cheapest_within(graph, goals, depth):
    costs = {0: 0}
    for _ in range(depth):
        for source, paid in list(costs.items()):
            for target, edge in graph[source].items():
                costs[target] = min(costs.get(target, math.inf), paid + edge["weight"])
    return min((costs[goal] for goal in goals if goal in costs), default=None)


def assert_honest(result, best):
    if best is None:
        assert result.status in ("infeasible", "unknown")
        return
    assert result.status != "infeasible"
    assert (result.bound or 0) <= best + 1e-9
    assert all(point.bound is None or point.bound <= best + 1e-9 for point in result.trace)
    if result.status == "optimal":
        assert result.objective == pytest.approx(best)


@pytest.mark.parametrize("solver", SEARCHES)
def test_every_claim_holds_under_every_limit(solver):
    for seed in range(150):
        graph, goals, estimate, best = random_case(seed)
        problem = space_of(graph, goals, estimate=estimate)
        for nodes, depth, exhaust in itertools.product((None, 0, 2, 5), (None, 0, 2, 4), (0, 1)):
            result = kb.solve(
                problem, solver, max_nodes=nodes, max_depth=depth, exhaust=exhaust, trace=True
            )
            assert_honest(result, best)
            if nodes is not None:
                assert result.stats["expanded"] <= nodes
                continue
            within = best if depth is None else cheapest_within(graph, goals, depth)
            assert (result.solution is None) == (within is None)
            if depth is None:
                assert result.status != "unknown"
            if within is not None and depth is not None:
                assert len(result.solution) <= depth
            if within is not None and solver == "astar":
                assert result.objective == pytest.approx(within)
                assert result.status == "optimal" or depth is not None


def test_bfs_finds_the_fewest_moves_and_proves_them_where_costs_are_equal():
    for seed in range(300):
        graph, goals, _, best = random_case(seed)
        if best is not None:
            result = kb.solve(space_of(graph, goals), "bfs")
            depths = nx.single_source_shortest_path_length(graph, 0)
            assert len(result.solution) == min(depths.get(goal, math.inf) for goal in goals)
            if len({weight for *_, weight in graph.edges(data="weight")}) == 1:
                assert result.status == "optimal"


def test_bfs_does_not_trust_a_layer_that_it_has_not_finished():
    graph = weighted((0, 1, 2), (0, 2, 2), (1, 3, 2), (2, 3, 1))
    result = kb.solve(space_of(graph, {3}), "bfs")
    assert (result.status, result.objective, result.bound) == ("feasible", 4, 2)


def test_astar_reopens_a_state_under_an_inconsistent_estimate():
    graph = weighted((0, 1, 1), (0, 2, 3), (1, 2, 1), (2, 3, 3))
    result = kb.solve(space_of(graph, {3}, estimate=lambda node: 4 * (node == 1)), "astar")
    assert (result.status, result.objective, result.stats["reopened"]) == ("optimal", 5, 1)


def test_astar_withdraws_its_proof_when_the_solution_refutes_the_estimate():
    graph = weighted((0, 1, 1), (1, 2, 1))
    result = kb.solve(space_of(graph, {2}, estimate=lambda node: 9 - node), "astar", trace=True)
    assert (result.status, result.objective, result.bound) == ("feasible", 2, None)
    assert "the estimate of 0 is 9, but a goal is only 2 away" in result.reason
    assert {point.bound for point in result.trace} == {None}


def test_dfs_goes_as_deep_as_it_can_in_the_order_given():
    for seed in range(100):
        graph = random_case(seed)[0]
        recorded = kb.solve(space_of(graph), "dfs", record=True).graph
        order = sorted(recorded, key=lambda node: recorded.nodes[node]["expanded"])
        assert order == list(nx.dfs_preorder_nodes(graph, 0))


def test_bestfirst_prefers_the_priority_to_the_estimate():
    graph = weighted((0, 1, 1), (0, 2, 1), (1, 3, 1), (2, 3, 1))
    problem = space_of(graph, {3}, estimate=lambda node: node == 2)
    assert kb.solve(problem, "bestfirst").solution == [1, 3]
    assert kb.solve(replace(problem, priority=lambda node: -node), "bestfirst").solution == [2, 3]


@pytest.mark.parametrize("solver", SEARCHES)
def test_without_a_goal_every_search_reaches_the_same_states(solver):
    for seed, depth in itertools.product(range(100), (None, 1, 2, 3, 5)):
        graph, _, estimate, _ = random_case(seed)
        found = kb.solve(space_of(graph, estimate=estimate), solver, max_depth=depth, record=True)
        depths = nx.single_source_shortest_path_length(graph, 0, depth)
        assert set(found.graph) == set(depths)
        assert set(found.graph.edges) == {
            e for e in graph.edges if depths.get(e[0], depth) != depth
        }
        if depth is not None:
            assert dict(found.graph.nodes(data="depth")) == depths


@pytest.mark.parametrize("solver", SEARCHES)
def test_the_recording_marks_a_tree_the_goals_and_the_solution(solver):
    for seed, depth in itertools.product(range(100), (None, 3)):
        graph, goals, estimate, _ = random_case(seed)
        problem = space_of(graph, goals, estimate=estimate)
        result = kb.solve(problem, solver, max_depth=depth, record=True, exhaust=seed % 2)
        plain = kb.solve(problem, solver, max_depth=depth, exhaust=seed % 2)
        assert (result.solution, result.stats) == (plain.solution, plain.stats)
        recorded = result.graph
        tree = nx.DiGraph([(a, b) for a, b, marked in recorded.edges(data="tree") if marked])
        tree.add_nodes_from(recorded)
        assert nx.is_arborescence(tree) and tree.in_degree(0) == 0
        assert {node for node, goal in recorded.nodes(data="goal") if goal} == goals & set(recorded)
        path = [] if result.solution is None else [0, *result.solution]
        assert {node for node, on in recorded.nodes(data="solution") if on} == set(path)
        marked = {(a, b) for a, b, on in recorded.edges(data="solution") if on}
        assert marked == set(itertools.pairwise(path))


@dataclass(frozen=True)
class Colliding:
    node: int

    def __hash__(self):
        return 7


@pytest.mark.parametrize("solver", SEARCHES)
def test_states_whose_hashes_collide_explore_the_same_graph(solver):
    for seed in range(30):
        plain = space_of(random_case(seed)[0])

        def successors(state, plain=plain):
            return [(move, Colliding(n), cost) for move, n, cost in plain.successors(state.node)]

        expected = kb.solve(plain, solver, record=True)
        found = kb.solve(kb.StateSpace(Colliding(0), successors), solver, record=True)
        assert [(a.node, b.node) for a, b in found.graph.edges] == list(expected.graph.edges)
        assert found.stats == expected.stats


@pytest.mark.parametrize("solver", SEARCHES)
def test_each_generated_state_is_hashed_once(solver):
    hashed = []

    class Counted(int):
        def __hash__(self):
            hashed.append(self)
            return int(self)

    problem = kb.StateSpace(Counted(0), lambda n: [(k, Counted((n + k) % 500), k) for k in (1, 7)])
    hashed.clear()
    assert kb.solve(problem, solver).stats["generated"] + 1 == len(hashed) == 1001


def counting(n):
    return [("+1", n + 1, 1)]


@pytest.mark.parametrize("solver", SEARCHES)
def test_a_solution_may_be_far_deeper_than_the_call_stack(solver):
    assert kb.solve(kb.StateSpace(0, counting, lambda n: n == 5000), solver).objective == 5000


@pytest.mark.parametrize("solver", SEARCHES)
@pytest.mark.parametrize(
    ("limit", "reason"),
    [
        ({"max_nodes": 10}, "stopped by the node limit of 10"),
        ({"max_depth": 10}, "stopped by the depth limit of 10"),
        ({"time_limit": 0.02}, "stopped by the time limit"),
    ],
)
def test_a_limit_is_giving_up_and_is_named(solver, limit, reason):
    result = kb.solve(kb.StateSpace(0, counting, lambda n: n < 0), solver, **limit)
    assert (result.status, result.reason) == ("unknown", reason)


def test_astar_reports_its_bound_when_it_stops():
    problem = kb.StateSpace(0, counting, lambda n: n == 100, estimate=lambda n: (100 - n) // 2)
    assert kb.solve(problem, "astar", max_nodes=20).bound == 60
    assert kb.solve(problem, "astar", max_depth=40).bound == 70


def test_the_time_limit_holds_within_one_endless_expansion():
    problem = kb.StateSpace(0, lambda n: ((k, k, 1) for k in itertools.count()), lambda n: n < 0)
    began = time.perf_counter()
    assert kb.solve(problem, "astar", time_limit=0.02).status == "unknown"
    assert time.perf_counter() - began < 1.02  # the manual allows one second more


def test_an_endless_space_stops_at_the_capacity_unless_a_node_limit_is_set():
    space = Space(start=0, successors=counting, capacity=50)
    assert "its memory limit, at 50 nodes" in BreadthFirst(space, Run()).answer().reason
    assert BreadthFirst(space, Run(budget=Budget(max_nodes=80))).answer().stats["expanded"] == 80


def test_a_recording_has_a_smaller_capacity(monkeypatch):
    monkeypatch.setattr("knightboard.search.engine.loop.MAX_RECORDED", 40)
    result = kb.solve(kb.StateSpace(0, counting), "bfs", record=True)
    assert (len(result.graph), result.status) == (31, "unknown")


def test_exhaust_goes_on_after_the_first_goal_and_keeps_the_best():
    graph = weighted((0, 1, 9), (0, 2, 1), (2, 3, 1), (3, 4, 1))
    first, all_ = (kb.solve(space_of(graph, {1, 3}), "dfs", exhaust=x) for x in (False, True))
    assert (first.objective, first.stats["states"]) == (9, 3)
    assert (all_.objective, all_.stats["states"]) == (2, 5)
