"""The search under constraints, where the random variations are too small or too rare to reach."""

import itertools
from random import Random

import numpy as np
import pytest
import variations

import knightboard as kb
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.kinds import kind_of
from knightboard.problems.terms.constraints import SYMMETRIES
from knightboard.search.simple_paths import backtracking
from knightboard.terms import cost, intersections, moves, on, position, turns

CLOSED = kb.Tour(kb.Board.empty(6), closed=True)


def uncrossed(side):
    return kb.LongestPath(kb.Board.empty(side), "any", "any").where(intersections == 0)


@pytest.mark.parametrize(
    ("name", "tours"), [("half-turn", 78), ("quarter-turn", 10), ("left-right", 0)]
)
def test_symmetric_closed_tours(name, tours):
    problem = CLOSED.where(kb.Symmetric(name))
    count = kb.count(problem, "backtracking")
    assert count.count == len(list(kb.solutions(problem))) == tours
    assert count.stats["expanded"] < 5000  # all 9,862 tours take 180,000


@pytest.mark.parametrize(("term", "least", "tours"), [(intersections, 52, 14), (turns, 32, 18)])
def test_closed_tours_with_the_least_of_a_term(term, least, tours):
    result = kb.solve(CLOSED.minimizing(term), "backtracking")
    assert (result.status, result.objective) == ("optimal", least)
    assert kb.count(CLOSED.minimizing(term)).count == tours


@pytest.mark.parametrize(
    ("side", "length"),
    [(3, 2), (4, 5), (5, 10), (6, 17), (7, 24), pytest.param(8, 35, marks=pytest.mark.slow)],
)
def test_longest_uncrossed_routes(side, length):
    """OEIS A003192."""
    result = kb.solve(uncrossed(side), threads=2)
    assert (result.status, result.objective) == ("optimal", length)


def test_a_plain_longest_route_counts_its_optimal_routes():
    problem = kb.LongestPath(kb.Board.empty(5), "any", "any")
    assert kb.count(problem, threads=2).count == 1728  # the open tours
    corner = kb.LongestPath(kb.Board.empty(5), (0, 0), "any")
    assert len(list(kb.solutions(corner, "backtracking"))) == 304


def test_a_cycle_counts_once_however_many_ways_keep_an_order():
    problem = CLOSED.where(kb.Symmetric("half-turn"))
    pairs = kb.Visit((0, 0), (3, 3), ordered=True), kb.Visit((5, 0), (2, 4), ordered=True)
    assert kb.count(problem.where(pairs[0])).count == 78
    ordered = problem.where(pairs)
    ways = [kind_of(problem).spellings(problem, x) for x in kb.solutions(problem)]
    assert kb.count(ordered).count == sum(any(kb.check(ordered, x) for x in y) for y in ways)


@pytest.mark.parametrize("piece", ["knight", "wazir", "0,1+1,1", "0,1+0,2"])
def test_symmetries_lose_no_route(piece):
    """A map may leave a route in place, reverse it about a pivot, or carry it round."""
    maps = ["...", "....", "..\n..", "...\n...", "...\n.R.\n...", "R.R\n...\nR.R", "T..\n..T"]
    maps += {"knight": ["....\n" * 3], "wazir": ["...\n" * 3, "....\n" * 4]}.get(piece, [])
    found = 0
    for board in map(kb.Board.parse, maps):
        puzzles = [kb.Tour(board, closed=x, piece=piece) for x in (True, False)]
        puzzles += [kb.LongestPath(board, "any", "any", piece=piece)] * (board.costs.size < 10)
        for puzzle in puzzles:
            try:
                routes = [
                    variations.candidate(puzzle, x) for x in variations.every_solution(puzzle)
                ]
            except variations.TooMany:
                continue
            is_square = len(set(board.shape)) == 1
            for name in (
                x for x in SYMMETRIES if is_square or x not in ("quarter-turn", "diagonal")
            ):
                kept = [x for x in routes if variations.is_symmetric(puzzle, name, x)]
                number = len({variations.identity(puzzle, x.solution) for x in kept})
                count = backtracking.count(puzzle.where(kb.Symmetric(name)), Run())
                assert count.count == number, (puzzle, name)
                found += number
    assert found


@pytest.mark.parametrize("name", ["quarter-turn", "left-right", "diagonal"])
def test_impossible_symmetries_need_no_search(name):
    result = kb.solve(kb.Tour(kb.Board.empty(12), closed=True).where(kb.Symmetric(name)))
    assert result.status == "infeasible" and "symmetry" in result.reason


@pytest.mark.parametrize(
    "problem",
    [
        kb.Tour(kb.Board.empty(30), closed=True).where(kb.Symmetric("quarter-turn")),
        kb.Tour(kb.Board.empty(21)).where(kb.Symmetric("half-turn")),
        kb.Tour(kb.Board.empty(20)).where(kb.Visit((19, 3), (10, 10), (1, 1), ordered=True)),
        kb.Tour(kb.Board.empty(20), (0, 0)).where(position((10, 10)) == 101),
        kb.Tour(kb.Board.empty(10), None, (4, 4), closed=True).where(turns >= 1),
    ],
)
def test_large_tours_with_easy_constraints(problem):
    assert kb.solve(problem, "backtracking", time_limit=20).status == "feasible"


def test_a_limit_on_the_objective_bounds_it():
    problem = kb.LongestPath(kb.Board.empty(30), maximize="cost").where(moves <= 101)
    result = kb.solve(problem, "backtracking", time_limit=20)
    assert (result.status, result.objective) == ("optimal", 100)  # the ends have one colour


def medium_problem(seed):
    random = Random(seed)
    letters = random.choices(".WLRB", (12, 2, 1, 1, 1), k=20)
    letters[0] = letters[-1] = "."
    for at in random.sample(range(1, 19), 2 * (seed % 2)):
        letters[at] = "T"
    board = kb.Board.parse("\n".join("".join(letters[at : at + 5]) for at in range(0, 20, 5)))
    ends = random.choice([(0, 0), "any"]), random.choice([(3, 4), "any"])
    piece = random.choice(["knight", "knight", "1,1+1,2", "1,3+0,1", "0,1+0,2", "1,2+2,2"])
    puzzle = kb.LongestPath(board, *ends, piece=piece, barrier="long-first")
    weights = on(np.array([[random.randint(-3, 5) for _ in range(5)] for _ in range(4)]))
    limits = [intersections == 0, intersections <= 2, moves <= 9, on("W") <= 1, turns <= 6]
    goal = random.choice([moves, cost, weights, 2 * moves - turns, weights - intersections])
    return puzzle.where(random.sample(limits, 2)).maximizing(goal)


@pytest.mark.parametrize(
    "seed", [pytest.param(x, marks=[pytest.mark.slow] * (x > 3)) for x in range(100)]
)
def test_it_agrees_with_cpsat_beyond_brute_force(seed):
    ours, theirs = (kb.solve(medium_problem(seed), x) for x in ("backtracking", "cpsat"))
    assert (ours.status, ours.objective) == (theirs.status, theirs.objective)


@pytest.mark.parametrize("work", [300, 3000, 30_000, 300_000])
def test_the_bound_is_true_wherever_it_stops(work):
    for problem, best, sign in ((uncrossed(6), 17, -1), (CLOSED.minimizing(intersections), 52, 1)):
        search = backtracking.Search(problem, Run())
        search.improve(work)
        assert sign * search.answer().bound <= sign * best


def test_a_route_may_stay_on_one_of_two_squares():
    problem = kb.LongestPath(kb.Board.parse("TT"), "any", "any")
    assert kb.count(problem).count == 4  # a crossing is no move


@pytest.mark.parametrize("looks", range(1, 6))
def test_a_search_that_was_stopped_at_any_look_at_the_clock_goes_on_whole(looks):
    problem = kb.LongestPath(kb.Board.empty(3, 4), "any", "any", minimize=turns - 2 * moves)
    search, clock = backtracking.Search(problem, Run()), itertools.count(1)
    search.run.budget.expired = lambda: next(clock) >= looks
    with pytest.raises(OutOfTime):
        search.improve()
    search.run = Run()
    while outcomes := search.turn():  # without the probes, which could make up for a lost case
        for outcome in outcomes:
            search._take(*outcome)
    assert search.is_over and search.answer().bound == kb.solve(problem, "backtracking").objective
