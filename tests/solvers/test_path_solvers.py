import csv
from concurrent.futures import ThreadPoolExecutor
from random import Random

import naive
import pytest
from certifying import certify_once

import knightboard as kb


@pytest.mark.parametrize(
    ("solver", "maps"),
    [
        (("auto", "dijkstra", "astar", "networkx"), 600),
        pytest.param(("auto", "dijkstra", "astar", "networkx"), 2500, marks=pytest.mark.slow),
        (("cpsat",), 150),
        pytest.param(("cpsat",), 2500, marks=pytest.mark.slow),
    ],
)
def test_exact_solvers_agree_with_brute_force(solver, maps):
    random, on_teleport = Random(8), 0
    for _ in range(maps):
        problem = naive.random_route_problem(random)
        on_teleport += bool({problem.start, problem.end} & set(problem.board.teleports))
        expected = naive.cheapest(problem).get(problem.end)
        for name in solver:
            result = kb.solve(problem, name)
            if name == "cpsat":  # the others make the same claims about the same maps
                certify_once(result)
            assert result.objective == expected, (name, problem.to_json())
            assert result.status == ("infeasible" if expected is None else "optimal")
    assert on_teleport > maps / 10


def test_a_forced_teleport_can_require_a_revisit():
    problem = kb.ShortestPath(kb.Board.parse("ST.E\nBBBB\nT.RR"), piece="wazir")
    route = [(0, 0), (0, 1), (2, 0), (2, 1), (2, 0), (0, 1), (0, 2), (0, 3)]
    assert kb.solve(problem).solution == route


@pytest.mark.parametrize("side", [30, 150])
@pytest.mark.parametrize("solver", ["auto", "astar"])
def test_a_search_that_is_stopped_gives_a_true_bound(solver, side):
    problem = kb.ShortestPath(kb.terrain_map(side, seed=2))
    stopped = kb.solve(problem, solver, max_nodes=10)
    assert (stopped.status, stopped.stats["expanded"]) == ("unknown", 10)
    assert 0 < stopped.bound <= kb.solve(problem).objective


def test_solving_from_several_threads():
    problems = [kb.ShortestPath(kb.terrain_map(9, seed=seed)) for seed in range(3)]
    jobs = [(p, name) for p in problems for name in ("auto", "astar", "dijkstra", "cpsat")] * 2
    with ThreadPoolExecutor(4) as pool:
        routes = list(pool.map(lambda job: kb.solve(*job).solution, jobs))
    assert routes == [kb.solve(*job).solution for job in jobs]


def test_outside_maps(outside):
    with open(outside / "maps" / "answers.tsv") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) >= 25
    for row in rows:
        make = kb.ShortestPath if row["kind"] == "path" else kb.LongestPath
        settings = {name: row[name] for name in ("start", "end", "barrier", "teleport")}
        problem = make(kb.Board.load(outside / "maps" / row["map"]), **settings)
        for solver in ("auto", "dijkstra", "astar") if row["kind"] == "path" else ("auto",):
            result = kb.solve(problem, solver)
            assert (result.status, result.objective) == ("optimal", int(row["objective"])), row
    with pytest.raises(kb.InputError, match="a third T"):
        kb.Board.load(outside / "maps" / "three-teleports.txt")
