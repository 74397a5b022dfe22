"""`local-search` for tours and longest routes. `solve` puts every answer through the checker."""

import numpy as np
import pytest
from variations import random_variation, require_true

import knightboard as kb
from knightboard.heuristics import exchange
from knightboard.problems.budget import Run
from knightboard.terms import cost, intersections, moves, on, position, turns

empty = kb.Board.empty


def search(problem, steps=300_000, **settings):
    return kb.solve(problem, f"local-search,steps={steps}", **settings)


def board_with(side, **squares):
    letters = np.full((side, side), ".")
    for letter, places in squares.items():
        letters[tuple(np.transpose(places))] = letter
    return kb.Board.parse("\n".join(map("".join, letters)))


@pytest.mark.parametrize(("term", "fewest"), [(intersections, 52), (turns, 32)])
def test_it_finds_the_best_closed_tour_of_6x6(term, fewest):
    result = search(kb.Tour(empty(6), closed=True).minimizing(term))
    assert (result.status, result.objective, result.bound) == ("feasible", fewest, None)


def test_it_straightens_a_large_tour():
    problem = kb.Tour(empty(30), closed=True).minimizing(intersections)
    assert search(problem).objective < 350 < 1000 < search(problem, 1).objective


@pytest.mark.parametrize(("side", "least"), [(5, 10), (6, 17), (7, 24), (12, 76)])
def test_routes_without_intersections(side, least):
    problem = kb.LongestPath(empty(side), "any", "any").where(intersections == 0)
    assert search(problem).objective >= least


@pytest.mark.parametrize(
    ("shape", "closed", "name"),
    [
        ((30, 30), True, "half-turn"),
        ((30, 30), True, "quarter-turn"),
        ((6, 7), True, "half-turn"),
        ((19, 30), True, "left-right"),
        ((15, 15), False, "half-turn"),
    ],
)
def test_symmetric_tours(shape, closed, name):
    assert search(kb.Tour(empty(*shape), closed=closed).where(kb.Symmetric(name)), 2_000_000)


def test_it_claims_nothing_where_it_finds_nothing():
    mirrored = kb.Tour(empty(6), closed=True).where(kb.Symmetric("left-right"))
    for problem in (mirrored, kb.Tour(empty(5), closed=True), kb.LongestPath(empty(3), end=(1, 1))):
        result = search(problem, 5000)
        assert result.status == "unknown"
        assert result.reason


@pytest.mark.parametrize(
    "problem",
    [
        kb.Tour(empty(8), clues={(0, 0): 11, (4, 4): 31, (7, 2): 50}),
        kb.Tour(empty(8), closed=True, clues={(3, 3): 20, (0, 0): 40}),
        kb.Tour(empty(12), closed=True).where(kb.Visit((0, 0), (9, 9), (0, 9), ordered=True)),
        kb.Tour(empty(10), (0, 0)).where(position((6, 6)) == 71, turns <= 70),
        kb.LongestPath(empty(20)).where(kb.Visit((0, 19), (19, 0), ordered=True), moves <= 60),
        kb.LongestPath(empty(40), "any", "any").where(intersections == 0),
    ],
)
def test_it_meets_constraints_that_its_start_breaks(problem):
    assert search(problem)


@pytest.mark.parametrize(
    "rules",
    [
        {"board": board_with(10, T=[(2, 2), (7, 8)], L=[(2, 3), (5, 5)])},
        {"board": board_with(10, T=[(2, 2), (7, 8)]), "teleport": "optional"},
        {"board": board_with(10, B=[(4, 4), (6, 7)]), "barrier": "long-first"},
        {"board": empty(10), "piece": "pawn"},
    ],
)
@pytest.mark.parametrize("closed", [False, True])
def test_its_running_objective_is_the_checkers(rules, closed):
    term = turns + 2 * intersections - cost + position((5, 5)) + 7
    problem = kb.Tour(start=(0, 0), closed=closed, **rules).minimizing(term)
    run = Run(trace=[])
    answer = exchange.solve(problem, run, steps=30_000)
    noted = [x.objective for x in run.trace]
    assert noted == sorted(noted, reverse=True)
    assert noted[0] > noted[-1] == kb.check(problem, answer.solution).objective


def test_a_small_part_of_the_objective_counts_too():
    problem = kb.LongestPath(empty(12), "any", "any").maximizing(1000 * moves - turns)
    assert search(problem).objective > 143_000 - 100


def test_the_bound_of_the_bare_puzzle_holds_only_for_its_own_objective():
    problem = kb.LongestPath(board_with(9, W=[(1, 1), (4, 4), (5, 6)])).where(kb.Avoid("W"))
    assert search(problem).status == "optimal"
    assert search(problem.maximizing(2 * moves + on("W")), 1000).bound is None


def test_a_given_start_and_bound():
    problem = kb.Tour(empty(6), closed=True).minimizing(intersections)
    best = search(problem).solution
    answer = exchange.solve(problem, Run(), best, bound=52)
    assert answer.stats["steps"] == 0
    assert kb.check(problem, answer.solution).objective == answer.bound == 52


def test_a_seed_repeats_and_steps_limit_the_work():
    problem = kb.Tour(empty(12)).minimizing(turns)
    one, again, other = (search(problem, 20_000, seed=x) for x in (1, 1, 2))
    assert one.solution == again.solution != other.solution
    assert 18_000 <= one.stats["steps"] <= 22_000


def test_it_refuses_what_is_too_large():
    with pytest.raises(kb.InputError, match="100,000 squares"):
        search(kb.Tour(empty(400)))
    clues = {(0, x): 2 * x + 1 for x in range(100)}
    with pytest.raises(kb.InputError, match="up to 55 constraints, clues"):
        search(kb.Tour(empty(300), clues=clues))


@pytest.mark.parametrize("kind", ["tour", "longest"])
def test_it_finds_the_optimum_of_small_variations(kind):
    for seed in range(100, 130):
        case = random_variation(seed, kind)
        result = search(case.problem, 20_000, seed=seed)
        require_true(case, result, exact=False)
        assert bool(result) == bool(case.ranking), seed
        assert not (result and case.value) or result.objective == case.ranking[0], seed
