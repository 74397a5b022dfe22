"""What only large or dense maps need: exchanges that keep no books, an early walk, the bounds."""

import numpy as np
import pytest

import knightboard as kb
from knightboard.graphs.circuits import branch_and_bound, warnsdorff
from knightboard.graphs.circuits.circuit import cases, circuit
from knightboard.graphs.circuits.degree_bound import by_degrees, degree_bound
from knightboard.graphs.circuits.move_lists import board_moves, end_squares
from knightboard.graphs.circuits.pruning import prune
from knightboard.problems.budget import Budget


def no_limit():
    pass


def graphs(problem):
    moves = board_moves(problem, by_cost=problem.maximize == "cost")
    whole = (circuit(moves, case) for case in cases(moves, *end_squares(problem)))
    return [graph for graph in (prune(x, no_limit) for x in whole) if graph]


def dense_problem(seed):
    random = np.random.default_rng(seed)
    side = int(random.integers(8, 12))
    board = kb.terrain_map(side, density=0.38, teleports=seed % 4 == 0, seed=seed)
    return kb.LongestPath(
        board,
        end="any" if seed % 5 == 0 else (side - 1, side - 1),
        barrier="long-first" if seed % 7 == 0 else "either",
        maximize="cost" if seed % 3 == 0 else "moves",
    )


@pytest.mark.parametrize("teleports", [False, True])
def test_a_walk_that_time_stops_midway_is_a_route(teleports, monkeypatch):
    problem, slices = kb.LongestPath(kb.terrain_map(40, teleports=teleports, seed=1)), []
    advance = warnsdorff._advance
    monkeypatch.setattr(branch_and_bound, "_QUICK_SQUARES", 0)
    monkeypatch.setattr(warnsdorff, "_SLICE", 300)
    monkeypatch.setattr(warnsdorff, "_advance", lambda *x: slices.append(x) or advance(*x))
    monkeypatch.setattr(branch_and_bound, "prune", lambda *_: pytest.fail("it pruned first"))
    monkeypatch.setattr(Budget, "expired", lambda _: bool(slices))
    result = kb.solve(problem, "patching")
    assert (result.status, len(slices)) == ("feasible", 1)
    assert 250 < result.objective < 400 < result.bound


def test_an_early_walk_finds_no_route_where_there_is_none(monkeypatch):
    monkeypatch.setattr(branch_and_bound, "_QUICK_SQUARES", 0)
    board = kb.Board.parse("\n".join(["......RR......"] * 12))
    assert kb.solve(kb.LongestPath(board)).status == "infeasible"


@pytest.mark.parametrize("maximize", ["moves", "cost"])
def test_a_large_map_is_proved_and_certified(maximize):
    problem = kb.LongestPath(kb.terrain_map(80, seed=2), maximize=maximize)
    result = kb.certify(kb.solve(problem, "patching"))
    assert result.status == "optimal" and kb.check_certificate(result)


@pytest.mark.slow
def test_a_bound_that_needs_windows_has_no_certificate():
    result = kb.certify(kb.solve(kb.LongestPath(kb.terrain_map(64, density=0.4)), "patching"))
    assert result.bound < degree_bound(*graphs(result.problem), no_limit)
    assert (result.certificate, result.uncertified) == (None, "the claim rests on search")


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 600, 300))
def test_windows_and_probing_never_cut_off_the_route_of_cpsat(first):
    lowered = 0
    for seed in range(first, first + 300):
        problem = dense_problem(seed)
        if not (parts := graphs(problem)):
            continue
        plain = max(degree_bound(graph, no_limit) or 0 for graph in parts)
        found = [by_degrees(graph, no_limit, windows=True) for graph in parts]
        tight = max(known.bound if known else 0 for known in found)
        result = kb.solve(problem, "patching", seed=seed)
        if min(tight, result.bound or 0) < plain:
            best = kb.solve(problem, "cpsat", time_limit=2).objective
            assert best is None or best <= min(tight, result.bound), seed
            lowered += tight < plain
    assert lowered > 5


@pytest.mark.slow
@pytest.mark.parametrize(("side", "seed"), [*((405, seed) for seed in range(5)), (1000, 0)])
def test_very_large_maps_are_proved(side, seed):
    assert kb.solve(kb.LongestPath(kb.terrain_map(side, seed=seed))).status == "optimal"


@pytest.mark.slow
@pytest.mark.parametrize("maximize", ["moves", "cost"])
@pytest.mark.parametrize("end", [(99, 99), "any"])
@pytest.mark.parametrize("piece", ["knight", "king"])
@pytest.mark.parametrize("barrier", ["either", "long-first"])
def test_large_maps_under_any_rules_come_close(maximize, end, piece, barrier):
    board = kb.terrain_map(100, teleports=True, seed=3)
    problem = kb.LongestPath(board, end=end, piece=piece, barrier=barrier, maximize=maximize)
    result = kb.solve(problem, "patching")
    assert result.objective > 0.995 * result.bound
