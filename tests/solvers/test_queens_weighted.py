"""Queens with constraints and objectives, on boards and in ways that the random ones miss."""

from itertools import combinations

import numpy as np
import pytest
from variations import placements, random_variation, require_true

import knightboard as kb
from knightboard.solvers.queens import limits, weighted
from knightboard.terms import on

EXACT = ["auto", "backtracking"]
HALF, QUARTER = kb.Symmetric("half-turn"), kb.Symmetric("quarter-turn")


def weights(n, seed=0, most=100):
    return np.random.default_rng(seed).integers(0, most, (n, n))


def total(grid, columns):
    return sum(int(grid[square]) for square in enumerate(columns))


def images(columns):
    board = np.eye(len(columns), dtype=int)[columns]
    turned = [np.rot90(x, turns) for x in (board, board.T) for turns in range(4)]
    return [x.argmax(axis=1).tolist() for x in turned]


class NoThreeInLine(kb.Constraint):
    def holds(self, problem, solution):
        return all(
            (b - a) * (z - x) != (c - a) * (y - x)
            for (a, x), (b, y), (c, z) in combinations(enumerate(solution), 3)
        )


@pytest.mark.parametrize("solver", EXACT)
@pytest.mark.parametrize(
    ("n", "symmetry", "number"), [(12, HALF, 80), (12, QUARTER, 8), (13, QUARTER, 8)]
)
def test_symmetric_placements(solver, n, symmetry, number):
    problem = kb.Queens(n).where(symmetry)
    listed = list(kb.solutions(problem, solver))
    assert kb.count(problem, solver).count == len(listed) == number
    assert listed == sorted(map(list, set(map(tuple, listed))))


@pytest.mark.parametrize(
    ("name", "n", "words"), [("quarter-turn", 1002, "in fours"), ("diagonal", 1000, "its diagonal")]
)
def test_an_impossible_symmetry_is_named(name, n, words):
    result = kb.solve(kb.Queens(n).where(kb.Symmetric(name)))
    assert result.status == "infeasible"
    assert words in result.reason


@pytest.mark.parametrize("solver", EXACT)
@pytest.mark.parametrize("seed", range(4))
def test_unique_against_a_naive_count(solver, seed):
    grid, other = weights(8, seed, 2), weights(8, seed + 10, 3)
    problem = kb.Queens(8).where(on(other) <= 9, kb.Avoid((0, seed)))
    valid = [x for x in placements(8, "queen") if total(other, x) <= 9 and x[0] != seed]
    if seed % 2:
        problem, most = problem.maximizing(on(grid)), max(total(grid, x) for x in valid)
        valid = [x for x in valid if total(grid, x) == most]
    first = sorted({tuple(min(y for y in images(x) if y in valid)) for x in valid})
    assert list(map(tuple, kb.solutions(problem, solver, unique=True))) == first
    assert kb.count(problem, solver, unique=True).count == len(first)


@pytest.mark.parametrize("solver", EXACT)
def test_a_constraint_of_ones_own_is_filtered(solver):
    problem, grid = kb.Queens(8).where(NoThreeInLine()), weights(8)
    valid = [x for x in placements(8, "queen") if NoThreeInLine().holds(problem, x)]
    assert 0 < len(valid) < 92
    assert list(kb.solutions(problem, solver)) == valid
    result = kb.solve(problem.minimizing(on(grid)), solver)
    assert (result.status, result.objective) == ("optimal", min(total(grid, x) for x in valid))
    assert "by filtering" in result.reason


LARGER = {
    "weights": kb.Queens(15).maximizing(on(weights(15))),
    "amazes": kb.Queens(14, piece="amaze").minimizing(3 * on(weights(14) - 50) + 7),
    "half-turn": kb.Queens(17).maximizing(on(weights(17))).where(HALF),
    "quarter-turn": kb.Queens(20).minimizing(on(weights(20))).where(QUARTER),
    "limits": kb.Queens(14, placed=[(3, 5)])
    .maximizing(on(weights(14)))
    .where(on(weights(14, 1)) <= 550, on(weights(14, 2) < 20) == 4),
}


@pytest.mark.parametrize("name", LARGER)
def test_larger_boards_against_cpsat(name):
    problem = LARGER[name]
    proved = kb.solve(problem, "cpsat")
    assert proved.status == "optimal"
    for solver in EXACT:
        result = kb.solve(problem, solver)
        assert (result.status, result.objective) == ("optimal", proved.objective)
    assert kb.solve(problem, "local-search,patience=100000").objective == proved.objective


def test_rounding_loses_no_optimum_among_huge_weights():
    grid = weights(10, most=2) * 10**12 + weights(10, 1, 3)
    values = sorted(total(grid, x) for x in placements(10, "queen"))
    results = kb.best(kb.Queens(10).minimizing(on(grid)), 8)
    assert [x.objective for x in results] == values[:8]


def test_many_optimal_placements_are_listed_in_order():
    problem = kb.Queens(12).minimizing(on((0, 0)))
    listed = list(kb.solutions(problem))
    assert listed == list(kb.solutions(kb.Queens(12, blocked=[(0, 0)])))


@pytest.mark.parametrize("solver", [*EXACT, "local-search"])
def test_a_stopped_search_has_a_true_bound(solver):
    problem = kb.Queens(50).maximizing(on(weights(50)))
    known = kb.solve(problem, "local-search,patience=100000")
    result = kb.solve(problem, solver, time_limit=0.2, trace=True)
    assert result.status in ("feasible", "unknown")
    assert known.objective <= result.bound <= 4874  # the sum of the rows' greatest weights
    assert all(x.bound >= known.objective for x in result.trace)


def test_the_local_search_repeats_and_comes_near_its_bound():
    problem = kb.Queens(60).maximizing(on(weights(60)))
    first, second = (kb.solve(problem, "local-search,patience=50000", seed=3) for _ in range(2))
    assert (first.solution, first.stats) == (second.solution, second.stats)
    assert first.objective >= 0.98 * first.bound


@pytest.mark.parametrize(
    "constraint",
    [HALF, QUARTER, kb.Avoid(np.eye(1000, dtype=bool) | np.eye(1000, dtype=bool)[::-1])],
    ids=["half-turn", "quarter-turn", "diagonals"],
)
def test_easy_variations_of_a_large_board(constraint):
    assert kb.solve(kb.Queens(1000).where(constraint), time_limit=60).status == "feasible"


@pytest.mark.parametrize("solver", ["min-conflicts", "steepest", "annealing"])
def test_the_repairs_take_visit_and_avoid_as_squares(solver):
    varied = kb.Queens(12).where(kb.Visit((2, 3)), kb.Avoid([(0, 0), (5, 5)]))
    plain = kb.Queens(12, placed=[(2, 3)], blocked=[(0, 0), (5, 5)])
    one, other = (kb.solve(problem, solver, seed=1) for problem in (varied, plain))
    assert (one.solution, one.stats) == (other.solution, other.stats)
    with pytest.raises(kb.InputError, match="does not take the constraint Symmetric"):
        kb.solve(varied.where(HALF), solver)


@pytest.mark.parametrize("has_placement", [False, True])
def test_cpsat_finishes_what_the_turns_leave_open(monkeypatch, has_placement):
    def give_up(best, can_model):
        if has_placement:
            weighted.local.Walk(best).go(30)

    monkeypatch.setattr(weighted, "_LARGEST_WITHOUT_WALK", 0)
    monkeypatch.setattr(weighted, "_take_turns", give_up)
    for seed in range(25):
        case = random_variation(seed, "queens")
        require_true(case, kb.solve(case.problem), exact=True)


def test_too_many_limits_go_to_cpsat(monkeypatch):
    monkeypatch.setattr(limits, "MAX_WEIGHTS", 100)
    problem = kb.Queens(8).where(on((0, 0)) == 1)
    with pytest.raises(kb.InputError, match="takes up to 0 limits"):
        kb.solve(problem, "backtracking")
    assert kb.solve(problem).solution[0] == 0
    assert kb.count(problem).count == 4
