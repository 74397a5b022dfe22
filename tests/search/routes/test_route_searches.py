from dataclasses import replace
from random import Random

import pytest

import knightboard as kb
from knightboard.problems.routes.kind import PATH


def cases(count):
    for seed in range(count):
        random = Random(seed)
        yield PATH.generate(
            random,
            random.randint(1, 9),
            barrier=random.choice(("either", "long-first", "both")),
            teleport=random.choice(("forced", "optional")),
            piece=random.choice(("knight", "knight", "wazir", "camel", "pawn")),
            minimize=random.choice(("cost", "moves")),
        )


def test_the_searches_agree_with_the_baseline_and_claim_no_more_than_is_so():
    for problem in cases(400):
        best = kb.solve(problem, "networkx")
        for solver in ("bfs", "dfs", "bestfirst", "astar"):
            result = kb.solve(problem, solver, record=solver == "astar")
            if best.status == "infeasible":
                assert (result.status, result.reason) == (best.status, best.reason)
                continue
            assert (result.bound or 0) <= best.objective <= result.objective
            if solver == "astar" or (solver == "bfs" and problem.minimize == "moves"):
                assert result.status == "optimal"


def test_depth_counts_moves_and_not_crossings():
    for problem in cases(150):
        fewest = kb.solve(replace(problem, minimize="moves"), "networkx").objective
        for solver in ("bfs", "dfs", "bestfirst", "astar") if fewest else ():
            assert kb.solve(problem, solver, max_depth=fewest).solution is not None
            assert kb.solve(problem, solver, max_depth=fewest - 1).status == "unknown"


@pytest.mark.parametrize("solver", ["bfs", "dfs", "bestfirst", "astar"])
def test_a_forced_teleport_can_require_a_revisit(solver):
    problem = kb.ShortestPath(kb.Board.parse("STERT."), piece="wazir")
    route = kb.solve(problem, solver, max_depth=9).solution
    assert [column for _, column in route] == [0, 1, 4, 5, 4, 1, 2]


def test_bfs_is_not_optimal_where_the_fewest_moves_cost_more():
    problem = kb.ShortestPath(kb.Board.parse("SLE\n..."), piece="wazir")
    result = kb.solve(problem, "bfs")
    assert (result.status, result.objective, kb.solve(problem).objective) == ("feasible", 6, 4)


def test_an_exhausted_search_records_the_whole_board():
    problem = kb.ShortestPath(kb.Board.empty(6, 6))
    recorded = kb.solve(problem, "auto", record=True, exhaust=True).graph
    assert set(recorded.edges) == set(kb.graph(problem).edges)
