"""Terms and constraints: stating them, their text, their stored form, and the checker's word."""

import dataclasses
import pickle
from random import Random

import numpy as np
import pytest
import variations

import knightboard as kb
from knightboard.terms import cost, intersections, moves, on, position, turns

BOARD = kb.Board.parse("....\n..W.\nW..R")
PATH = kb.ShortestPath(BOARD, (0, 0), (0, 1))
ROUTE = [(0, 0), (1, 2), (2, 0), (0, 1)]
TOUR = kb.Tour(kb.Board.empty(6), closed=True)


class StartsLeft(kb.Constraint):
    def __init__(self, weights=None):
        self.weights = weights

    def holds(self, problem, solution):
        return solution[0] < problem.n / 2


@pytest.mark.parametrize("kind", variations.KINDS)
def test_the_checker_agrees_with_naive_measures(kind):
    verdicts = set()
    for seed in range(60):
        case = variations.random_variation(seed, kind)
        problem = case.problem
        if kind == "path":
            solutions, _ = variations.cheapest_walks(problem, case.value)
        else:
            solutions = variations.every_solution(problem)
        for solution in Random(seed).sample(solutions, min(len(solutions), 12)):
            found, verdict = variations.candidate(problem, solution), kb.check(problem, solution)
            assert verdict.valid == case.holds(found), (problem, solution, verdict)
            assert not verdict or verdict.objective == (case.value and case.value(found))
            verdicts.add(verdict.valid)
        for copy in (kb.Problem.from_json(problem.to_json()), pickle.loads(pickle.dumps(problem))):
            assert (copy, hash(copy), repr(copy)) == (problem, hash(problem), repr(problem))
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    "text",
    [
        "on('W') <= 2",
        "cost + 2 * turns - 3 > -moves",
        "on((0, 1)) + on([(1, 1), (2, 2)]) != 1",
        "Visit((0, 3), (1, 1), ordered=True)",
        "Avoid('WL')",
        "NoRevisit()",
        "Symmetric('half-turn')",
    ],
)
def test_a_constraint_prints_as_it_was_written(text):
    names = {name: getattr(kb, name) for name in ("Visit", "Avoid", "NoRevisit", "Symmetric")}
    written = eval(text, names | {"on": on, "cost": cost, "turns": turns, "moves": moves})
    assert PATH.where(text).constraints == PATH.where(written).constraints == (written,)
    assert str(written) == text


@pytest.mark.parametrize(
    ("constraint", "reason"),
    [
        (on("W") <= 1, "on('W') <= 1 is broken: the route has 2"),
        (cost < moves, "cost < moves is broken: the route has 5 against 3"),
        (kb.Visit("d3"), "Visit((0, 3)) is broken: the route misses (0, 3)"),
        (kb.Visit((2, 0), (1, 2), ordered=True), "does not come to (1, 2) after (2, 0)"),
        (kb.Avoid("w"), "Avoid('W') is broken: the route has 2 there"),
        (kb.Symmetric("left-right"), "has (0, 0)-(1, 2) but not (0, 3)-(1, 1)"),
    ],
)
def test_the_reason_names_the_constraint_and_the_value(constraint, reason):
    assert kb.check(PATH.where(constraint), ROUTE).reason.endswith(reason)
    assert not constraint.holds(PATH, ROUTE)


def test_value_measures_a_solution_that_breaks_a_constraint():
    problem = PATH.where(moves <= 1)
    assert [kb.value(problem, x, ROUTE) for x in (turns, "cost", on("W") - 1)] == [2, 5, 1]
    with pytest.raises(kb.InputError, match="not valid"):
        kb.value(problem, turns, ROUTE[:2])


@pytest.mark.parametrize(
    ("state", "message"),
    [
        (lambda: 1 <= moves <= 3, r"where\(1 <= moves, moves <= 3\)"),
        (lambda: moves * turns, "not linear"),
        (lambda: moves <= 2.5, "whole number, not 2.5"),
        (lambda: abs(moves - 3), "two limits"),
        (lambda: (moves <= 3) & (turns <= 1), r"where\(a, b\)"),
        (lambda: (moves == 3) | (moves == 5), "solve each case"),
        (lambda: moves / 2, "do not divide"),
        (lambda: on(np.full((3, 4), 0.5)), r"weight at \(0, 0\) is 0.5"),
        (lambda: on(np.full((3, 4), np.nan)), "whole numbers"),
        (lambda: on([[10**30] * 3]), "smaller weights"),
        (lambda: PATH.where(on(np.ones((4, 3), int)) <= 1), "array is 4x3, but the board is 3x4"),
        (lambda: PATH.where(10**14 * moves <= 1), "could pass"),
        (lambda: PATH.where(on("X") <= 1), "'X' is no terrain letter"),
        (lambda: PATH.where(intersections == 0), "path has no term intersections"),
        (lambda: PATH.where(kb.Visit((2, 3))), "is rock"),
        (lambda: PATH.where(kb.Avoid((9, 9))), "off the 3x4 board"),
        (lambda: PATH.where(kb.Symmetric("diagonal")), "square board"),
        (lambda: PATH.where(moves), "no constraint"),
        (lambda: PATH.where(kb.NoRevisit), r"call it, as NoRevisit\(\)"),
        (lambda: PATH.minimizing(turns), "must rise with every move"),
        (lambda: PATH.minimizing(moves - on("W")), r"a move to \(1, 2\) can add 0"),
        (lambda: PATH.maximizing(moves), "LongestPath"),
        (lambda: kb.LongestPath(BOARD, maximize="moves", minimize=turns), "not both"),
        (lambda: TOUR.where(position((0, 0)) == 1), "give it a start"),
        (lambda: kb.Queens(8).minimizing(turns), "queens has no term turns; it has on, cost"),
        (lambda: kb.Queens(8).where(kb.Avoid("W")), "no terrain"),
        (lambda: kb.Queens(8).where(kb.Visit((0, 0), (1, 2), ordered=True)), "no order"),
        (lambda: kb.Queens(2).maximizing(on([[1, 0], [0, 1]])), "squares or weights"),
        (lambda: kb.Queens(10**6).where(kb.Symmetric("half-turn")), "n up to 6,000"),
        (lambda: kb.Queens(8).where(kb.Constraint()), "needs a method holds"),
        (lambda: kb.Queens(8).where(StartsLeft()).to_json(), "use pickle"),
    ],
)
def test_a_mistake_is_named(state, message):
    with pytest.raises(kb.InputError, match=message):
        state()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("move <= 3", "column 1: unknown name 'move'; did you mean moves"),
        ("moves = 3", "column 7: compare with =="),
        ("on(W) <= 1", "column 4: .* in quotes"),
        ("on(1, 2) <= 1", "write it as on"),
        ("moves <= 2.5", "column 10: .* whole number"),
        ("1 <= moves <= 3", "each comparison on its own"),
        ("moves ** 2 <= 3", r"only \+, - and \*"),
        ("moves", "no constraint"),
        ("", "it is empty"),
        ("__import__('os').getcwd()", "only these names"),
        ("on('weights.txt') <= 1", "none is read here"),
        ("on(array([[1, 2], [3]])) <= 1", "rectangle"),
        pytest.param("(" * 21 + "moves" + ")" * 21, "more than 20 deep", id="deep"),
        pytest.param("-" * 100_000 + "moves", "more than 20 deep", id="signs"),
        pytest.param("moves + " * 50_000 + "1 <= 2", "longer than 200,000", id="long"),
    ],
)
def test_a_mistake_in_text_gets_its_place(text, message):
    with pytest.raises(kb.InputError, match=message):
        PATH.where(text)


def test_the_puzzles_own_objectives_leave_it_as_it_was():
    assert PATH.minimizing(cost + turns).minimizing(cost) == PATH == PATH.where()
    assert PATH.minimizing(moves).to_dict() == PATH.to_dict() | {"minimize": "moves"}
    assert "minimize" not in TOUR.to_dict() and "where" not in TOUR.to_dict()


def test_replace_keeps_what_was_stated():
    problem = kb.LongestPath(BOARD).where(moves >= 2).minimizing(turns)
    moved = dataclasses.replace(problem, start=(0, 1))
    assert (moved.constraints, str(moved.minimize), moved.maximize) == (
        (moves >= 2,),
        "turns",
        None,
    )


def test_an_array_is_copied():
    weights = np.ones((3, 4), int)
    problem = PATH.minimizing(on(weights))
    weights[:] = 7
    assert kb.check(problem, ROUTE).objective == 4


def test_a_constraint_of_ones_own_is_checked_and_pickles():
    problem = kb.Queens(4).where(StartsLeft(np.arange(3)))
    assert kb.check(problem, [1, 3, 0, 2])
    assert kb.check(problem, [2, 0, 3, 1]).reason == "StartsLeft() is broken"
    assert {pickle.loads(pickle.dumps(problem)), problem} == {problem}


def test_a_solver_refuses_what_it_has_not_declared():
    with pytest.raises(kb.InputError, match=r"bfs does not take the constraint moves <= 3"):
        kb.solve(PATH.where(moves <= 3), "bfs")
    with pytest.raises(kb.InputError, match=r"divide cannot minimize turns"):
        kb.solve(TOUR.minimizing(turns), "divide")
