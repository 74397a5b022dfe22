"""`frontier` on longest routes. The tests against brute force include it too."""

from pathlib import Path
from random import Random

import numpy as np
import pytest

import knightboard as kb
from knightboard.graphs.circuits.branch_and_bound import BranchAndBound
from knightboard.problems.budget import Run
from knightboard.search.frontier import longest, orders, plan, tables


def rooms(seed):
    """Small rooms round a cross of walls with doors, so that a tree of tables has real joins."""
    random = Random(seed)
    piece, side = random.choice([("knight", 7), ("knight", 7), ("wazir", 7), ("king", 5)])
    letters = np.array([random.choices(".WLR", (12, 2, 1, 2), k=side) for _ in range(side)])
    for wall in (letters[side // 2], letters[:, side // 2]):
        wall[:] = random.choices("B.", (3, 2), k=side)
    squares = [tuple(x) for x in np.argwhere(letters == ".").tolist()]
    for square in random.sample(squares, random.choice([0, 0, 2])):
        letters[square] = "T"
    return kb.LongestPath(
        kb.Board.parse("\n".join(map("".join, letters))),
        *(random.choice(["any", *random.sample(squares, 3)]) for _ in range(2)),
        piece=piece,
        barrier=random.choice(["either", "long-first", "both"]),
        teleport=random.choice(["forced", "optional"]),
        maximize=random.choice(["moves", "cost"]),
    )


def agree(seeds, monkeypatch):
    """Returns how many of these problems needed tables."""
    monkeypatch.setattr(longest, "walk_cases", lambda tree: None)  # so no route is known before
    monkeypatch.setattr(tables, "_BUCKET", 300)
    worked = 0
    for seed in seeds:
        problem = rooms(seed)
        result, truth = kb.solve(problem, "frontier", threads=2), kb.solve(problem, "cpsat")
        assert (result.status, result.objective) == (truth.status, truth.objective), seed
        worked += result.stats["patterns"] > 100
    return worked


def test_it_agrees_with_the_baseline(monkeypatch):
    assert agree(range(12), monkeypatch) >= 5


@pytest.mark.slow
@pytest.mark.parametrize("narrow_slots", [15, 0])
def test_it_agrees_with_the_baseline_on_many_maps_in_either_layout(narrow_slots, monkeypatch):
    monkeypatch.setattr(plan, "NARROW_SLOTS", narrow_slots)
    assert agree(range(100 * narrow_slots, 100 * narrow_slots + 500), monkeypatch) > 200


def test_the_wide_layout_runs_as_plain_python(monkeypatch):
    """Compiled arithmetic wraps round in silence, and Python's does not."""
    monkeypatch.setattr(plan, "NARROW_SLOTS", 0)
    monkeypatch.setattr(tables, "is_loaded", lambda entry: False)
    assert agree(range(4), monkeypatch) > 0
    wide = kb.LongestPath(kb.terrain_map(20, seed=4, density=0.4))
    assert "outgrew 1 MiB" in kb.solve(wide, "frontier,memory=1").reason


@pytest.mark.parametrize("walks", [True, False])
def test_a_route_of_nothing_but_crossings_earns_nothing_for_its_start(walks, monkeypatch):
    if not walks:
        monkeypatch.setattr(longest, "walk_cases", lambda tree: None)
    pairs = [((0, 0), (1, 1)), ((0, 2), (2, 2)), ((2, 0), (2, 1))]
    board = kb.Board.from_array(np.array([[1, 0, 1], [0, 1, 0], [1, 2, 1]]), teleports=pairs)
    problem = kb.LongestPath(board, "any", (0, 0), piece="king", maximize="cost")
    result = kb.solve(problem, "frontier")
    assert (result.status, result.objective) == ("optimal", 3)


def test_a_tree_and_a_sweep_agree(monkeypatch):
    problem = kb.LongestPath(kb.terrain_map(4, 30, density=0.2, seed=3), maximize="cost")
    used = []

    def choosing(is_tree):
        def order(net, tree, *_):
            used.append(is_tree)
            sweep = orders.best_sweep(net, tree.check_clock)
            return orders.by_least_fill(net, 20, tree.check_clock) if is_tree else sweep

        monkeypatch.setattr(longest, "_order", order)
        return kb.solve(problem, "frontier")

    swept, branched = choosing(False), choosing(True)
    assert used == [False, True] and swept.status == branched.status == "optimal"
    assert swept.objective == branched.objective


def test_a_wide_map_gets_a_route_a_bound_and_the_reason():
    result = kb.solve(kb.LongestPath(kb.terrain_map(40, seed=1)), "frontier")
    assert result.status == "feasible" and result.objective < result.bound
    assert "frontier takes up to 24" in result.reason


MAZE = kb.LongestPath(kb.Board.load(Path(__file__).parents[3] / "testcases" / "maze-23.txt"))


def test_auto_proves_a_maze_that_the_bounds_leave_open():
    assert kb.solve(MAZE, "patching").bound > 292
    result = kb.solve(MAZE, trace=True)
    assert (result.status, result.objective) == ("optimal", 292) and result.stats["patterns"]
    bounds = [point.bound for point in result.trace]
    assert bounds == sorted(bounds, reverse=True) and result.trace[-1][1:] == (292, 292)


@pytest.mark.parametrize("allowance", [{"estimate": 1}, {"pairs": 30}])
def test_an_attempt_that_gives_up_claims_nothing(allowance):
    answer = longest.solve(MAZE, Run(), memory=100, allowance=longest.Allowance(**allowance))
    assert answer.status == "feasible" and answer.bound > 292


def test_only_a_narrow_map_looks_narrow():
    wide = kb.LongestPath(kb.terrain_map(40, seed=1))
    assert [longest.looks_narrow(BranchAndBound(x, Run())) for x in (MAZE, wide)] == [True, False]
