"""The models of problems with constraints and objectives, against known values."""

from pathlib import Path

import pytest
from variations import KINDS, random_variation

import knightboard as kb
from knightboard.models.improve import improve
from knightboard.problems.budget import Budget, Run
from knightboard.terms import intersections, moves, on, turns

SMALL = kb.ShortestPath(kb.Board.parse("....\n....\n...."), (0, 0), (1, 2))
CLOSED = kb.Tour(kb.Board.empty(6), closed=True)
MAP = kb.ShortestPath(kb.Board.load(Path(__file__).parents[2] / "testcases" / "map1.txt"))
STOPS = (0, 31), (31, 0), (16, 3)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def uncrossed(n):
    return kb.LongestPath(kb.Board.empty(n), "any", "any").where(intersections == 0)


@pytest.mark.parametrize(
    ("problem", "best"),
    [
        (SMALL.where(kb.Visit((2, 1))), 3),
        (kb.ShortestPath(kb.Board.empty(8), (0, 0), (0, 0)).where(kb.Visit((7, 7))), 12),
        (SMALL.where(on((0, 0)) >= 30), 59),
        (kb.ShortestPath(kb.Board.empty(8)).where(on((7, 0)) >= 2), 12),
        (uncrossed(4), 5),
        slow(uncrossed(5), 10),
        slow(MAP.where(kb.Visit(*STOPS)), 50),
        slow(MAP.where(kb.Visit(*STOPS, ordered=True)), 58),
    ],
)
def test_optima(problem, best):
    result = kb.solve(problem, "cpsat", time_limit=300)
    assert (result.status, result.objective) == ("optimal", best)


@pytest.mark.parametrize(
    ("problem", "number"),
    [
        (kb.ShortestPath(kb.Board.empty(8)), 108),
        (CLOSED.where(kb.Symmetric("half-turn")), 78),
        (CLOSED.where(kb.Symmetric("quarter-turn")), 10),
        (CLOSED.where(kb.Symmetric("left-right")), 0),
        (kb.Queens(12).where(kb.Symmetric("half-turn")), 80),
        (kb.Queens(12).where(kb.Symmetric("quarter-turn")), 8),
    ],
)
def test_counts(problem, number):
    count = kb.count(problem, "cpsat", time_limit=300)
    assert (count.count, count.complete) == (number, True)


@pytest.mark.slow
@pytest.mark.parametrize(("term", "best", "number"), [(intersections, 52, 14), (turns, 32, 18)])
def test_the_best_closed_tours(term, best, number):
    tours = kb.solutions(CLOSED.minimizing(term), "cpsat", time_limit=600)
    assert [kb.value(CLOSED, term, x) for x in tours] == [best] * number


@pytest.mark.parametrize(
    "constraints",
    [
        [moves == 4],
        [on((2, 1)) >= 2, on((2, 1)) <= 1],
        [kb.Visit((2, 1)), kb.NoRevisit(), moves <= 3],
    ],
)
def test_no_route_is_proved(constraints):
    assert kb.solve(SMALL.where(*constraints), "cpsat", time_limit=60).status == "infeasible"


def test_colours_rule_out_an_odd_number_of_moves():
    problem = kb.ShortestPath(kb.Board.empty(8)).where(moves == 21)
    assert kb.solve(problem, "cpsat", time_limit=60).status == "infeasible"


def test_a_route_over_the_cap_is_not_denied():
    model = kb.model(SMALL.where(moves >= 1))
    model.cp.add(model.term(on((0, 0))) >= 1000)
    result = model.solve(time_limit=60)
    assert result.status == "unknown" and "repeat no move over" in result.reason


def test_a_term_lifts_the_circuit_of_a_plain_path():
    model = kb.model(SMALL)
    model.cp.add(model.visited[2, 1] == 1)
    assert (result := model.solve()).objective == 5 and "repeat no node" in result.reason
    model.term(moves)
    assert (result := model.solve()).objective == 3 and result.edited
    model = kb.model(SMALL)
    model.hint([(0, 0), (1, 2)])
    there = model.term(on((2, 1)))
    model.term(turns)
    assert model.solve().edited is None
    model.cp.add(there >= 1)
    assert ((result := model.solve()).status, result.objective) == ("optimal", 3)


def test_a_term_that_the_kind_lacks():
    with pytest.raises(kb.InputError, match="has no term turns"):
        kb.model(kb.Queens(4)).term(turns)


@pytest.mark.parametrize("kind", KINDS)
def test_a_hint_covers_the_terms_which_are_no_edit(kind):
    term = on((0, 0)) if kind == "queens" else turns
    for seed in range(6):
        problem = random_variation(seed, kind).problem
        if result := kb.solve(problem, "cpsat", time_limit=5):
            model = kb.model(problem)
            model.hint(result.solution)
            model.term(term)
            proto = model.cp.proto
            free = {at for at, x in enumerate(proto.variables) if len(set(x.domain)) > 1}
            assert free <= set(proto.solution_hint.vars)
            fixed = model.solve(parameters={"fix_variables_to_their_hinted_value": True})
            assert fixed and (fixed.objective, fixed.edited) == (result.objective, None)


class Second(kb.Constraint):
    def __init__(self, entry):
        self.entry = entry

    def holds(self, problem, solution):
        return solution[1] == self.entry


class PostedInPart(Second):
    def post(self, model):
        model.cp.add(model.visited[self.entry] == 1)


@pytest.mark.parametrize(
    ("problem", "best", "number"),
    [
        (kb.Queens(6).where(Second(5)), None, 1),
        (SMALL.where(Second((2, 1))), 3, 1),
        (SMALL.where(PostedInPart((2, 1))), 3, 1),
        (kb.Tour(kb.Board.empty(2), closed=True, piece="wazir").where(Second((1, 1))), None, 1),
    ],
)
def test_constraints_of_ones_own(problem, best, number):
    for result in (kb.solve(problem, "cpsat"), kb.model(problem).solve()):
        assert result and (result.objective, result.bound, result.edited) == (best, best, None)
        assert isinstance(problem.constraints[0], PostedInPart) or "filtering" in result.reason
    assert kb.count(problem, "cpsat").count == number


def test_going_on_from_a_known_route_and_bound():
    problem = SMALL.where(kb.Visit((2, 1))).minimizing(2 * moves + 7)
    known = kb.Answer([(0, 0), (2, 1)] * 2 + [(0, 0), (1, 2)], bound=9)
    assert improve(problem, Run(), known).bound == 13
    stopped = improve(problem, Run(budget=Budget(1e-9)), known)
    assert (stopped.solution, stopped.bound) == (known.solution, 9)
