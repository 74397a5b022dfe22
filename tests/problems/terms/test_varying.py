"""Drawing constraints and objectives on request, and shrinking them."""

import hashlib
from collections import Counter
from random import Random

import numpy as np
import pytest

import knightboard as kb
from knightboard.experiments.suites.settings import made
from knightboard.problems.kinds import kind_named, kind_of
from knightboard.problems.terms.problem import bare, is_varied, measures_in
from knightboard.terms import cost, moves, on, position, turns
from knightboard.verification.generating import instance, instances

KINDS = ("path", "longest", "tour", "queens", "amazes", "pack", "cover")
ANYTHING = {"where": "random", "minimize": "random"}
LAKES = kb.ShortestPath(kb.Board.parse("\n".join(["WWWWWWW"] * 7)), (0, 0), (6, 6))


def asked(problem, seed=0, **settings):
    return made(lambda own: problem, settings, Random(seed))


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("path", "85513c8718a1"),
        ("longest", "bc7f14329ebc"),
        ("tour", "999b07036a31"),
        ("queens", "c0606619de63"),
        ("amazes", "17c22ffb498b"),
    ],
)
def test_without_a_request_a_seed_gives_what_it_gave_in_the_first_release(name, digest):
    text = "".join(x.to_json() for x in instances(kind_named(name), {}, 3, 40, 6))
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == digest


@pytest.mark.parametrize(
    ("name", "measures"),
    [
        ("path", "on cost moves turns"),
        ("longest", "on cost moves turns intersections position"),
        ("tour", "on cost moves turns intersections position"),
        ("queens", "on cost"),
        ("amazes", "on cost"),
    ],
)
def test_random_draws_from_the_whole_language_and_repeats(name, measures):
    def drawn(seeds):
        return [instance(kind_named(name), ANYTHING, Random(x), 1 + x % 4) for x in range(seeds)]

    problems = drawn(100)
    assert problems[:10] == drawn(10)
    constraints = [x for problem in problems for x in problem.constraints]
    assert {"Visit", "Avoid", "Comparison", "Symmetric"} <= {type(x).__name__ for x in constraints}
    assert {m.name for x in constraints for m in measures_in(x)} == set(measures.split())
    for problem in problems:
        assert problem.constraints and kind_of(problem).sense(problem) == "min"
        assert kb.Problem.from_json(problem.to_json()) == problem


def test_random_constraints_often_cut_off_the_best_solution_and_leave_another():
    puzzle, endings = kb.Queens(7), Counter()
    first = kb.solve(puzzle).solution
    every = list(kb.solutions(puzzle))
    for problem in (asked(puzzle, seed, where="random") for seed in range(60)):
        endings[bool(kb.check(problem, first)), any(kb.check(problem, x) for x in every)] += 1
    assert endings[False, True] >= 15 and endings[True, True] >= 5 and endings[False, False] >= 5


def test_random_regions_stand_anywhere_in_the_text():
    problem = asked(
        LAKES,
        where=["Visit(random_squares(5), ordered=True)", "Avoid(random_squares(99))", "moves < 9"],
        minimize="cost + on(random_weights(2, 4))",
    )
    visit, avoid, limit = problem.constraints
    assert (len(set(visit.squares)), visit.ordered, limit) == (5, True, moves < 9)
    assert len(avoid.region.squares) == 49
    assert set(measures_in(problem.minimize)[1].region.array.flat) == {2, 3, 4}
    assert asked(LAKES, 1, where="Visit(random_squares(5), ordered=True)").constraints[0] != visit


def test_a_share_is_of_the_best_solution_and_rounds_down():
    problem = asked(LAKES, where=["on('W') <= 50%", "cost > 150 %"])
    assert problem.constraints == (on("W") <= 2, cost > 12)


@pytest.mark.parametrize(
    ("problem", "settings", "message"),
    [
        (LAKES, {"where": "Visit(random_squares)"}, r"as random_squares\(20\)"),
        (LAKES, {"where": "Visit(random_squares(-1))"}, r"as random_squares\(20\)"),
        (LAKES, {"minimize": "on(random_weights(9, 1))"}, "the least and the greatest"),
        (LAKES, {"where": "on(random_weights(1, 2)) = 3"}, r"random_weights\(1, 2\).*compare with"),
        (LAKES, {"where": "on('random_squares(2).csv') < 3"}, r"random_squares\(2\).csv"),
        (LAKES, {"maximize": "random"}, "no greatest value"),
        (kb.Queens(3), {"where": "on((0, 0)) <= 50%"}, "none was found; give a number"),
        (kb.Queens(4), {"where": "turns <= 50%"}, "queens has no term turns"),
    ],
)
def test_a_bad_request(problem, settings, message):
    with pytest.raises(kb.InputError, match=message):
        asked(problem, **settings)


@pytest.mark.parametrize("name", KINDS)
def test_every_chain_of_simpler_problems_ends_at_a_bare_puzzle(name):
    kind, random = kind_named(name), Random(0)
    for _ in range(3):
        problem, seen = instance(kind, ANYTHING, random, 3), set()
        while is_varied(problem):
            assert problem not in seen
            seen.add(problem)
            simpler = list(kind.shrink(problem))
            assert simpler[0] == bare(problem)
            problem = random.choice([x for x in simpler if is_varied(x)] or simpler)


def test_constraints_move_with_the_board():
    weights = np.arange(16).reshape(4, 4)
    problem = kb.LongestPath(kb.Board.empty(4), (1, 1), (3, 3), minimize=on(weights) + turns).where(
        kb.Visit((0, 0), (2, 3), (3, 1), ordered=True),
        kb.Avoid([(0, 2), (1, 2)]),
        position((2, 2)) + position((0, 1)) <= 5,
    )
    cropped = kb.LongestPath(
        kb.Board.empty(3, 4), (0, 1), (2, 3), minimize=on(weights[1:]) + turns
    ).where(kb.Visit((1, 3), (2, 1), ordered=True), kb.Avoid((0, 2)), position((1, 2)) <= 5)
    assert cropped in list(kind_of(problem).shrink(problem))
    queens = kb.Queens(4, maximize=on(weights)).where(kb.Visit((1, 2)))
    smaller = kb.Queens(3, maximize=on(weights[1:, 1:])).where(kb.Visit((0, 1)))
    assert smaller in list(kind_of(queens).shrink(queens))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Visit((0, 1), (2, 2), ordered=True)", "Visit((0, 1), (2, 2))"),
        ("Visit((0, 1), (2, 2))", "Visit((2, 2))"),
        ("Avoid('WL')", "Avoid('L')"),
        ("Avoid(array([[0, 1, 0], [0, 0, 0], [0, 0, 0]]))", "Avoid((0, 1))"),
        ("Symmetric('quarter-turn')", "Symmetric('half-turn')"),
        ("moves == 4", "moves >= 4"),
        ("moves <= 9", "moves <= 4"),
        ("cost - 3 * turns < 4", "cost - turns < 4"),
        ("cost - 3 * turns < 4", "cost < 4"),
    ],
)
def test_a_constraint_is_loosened_and_simplified(before, after):
    puzzle = kb.ShortestPath(kb.Board.empty(3))
    assert puzzle.where(after) in list(kind_of(puzzle).shrink(puzzle.where(before)))
