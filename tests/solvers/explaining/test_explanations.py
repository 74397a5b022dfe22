"""What an explanation says, and where dropping a condition is no relaxation."""

import json
import pickle
from dataclasses import dataclass, replace

import pytest

import knightboard as kb
from knightboard.problems.results import Answer
from knightboard.solvers import solve as solving
from knightboard.solvers.explaining import explain as rounds
from knightboard.solvers.explaining import oracle
from knightboard.terms import cost, moves, on, position

EMPTY = kb.Board.empty
TRIP = kb.ShortestPath(EMPTY(8), (0, 0), (1, 2)).where(kb.Visit((2, 1), (3, 4)), moves <= 3)


def texts(conditions):
    return [str(x) for x in conditions]


def test_a_conflict_is_in_the_users_words():
    why = kb.explain(TRIP)
    assert why.conflict == (kb.Visit((3, 4)), moves <= 3) and why.complete
    assert why.problem == replace(TRIP, constraints=why.conflict)
    assert why.repair == (moves <= 3,)
    assert (why.result.status, why.result.objective, why.nearest.value) == ("optimal", 7, 7)
    assert "Visit((3, 4)) and moves <= 3 cannot both hold" in str(why)
    assert "the fewest moves is 7, so moves <= 7 works" in str(why)
    assert pickle.loads(pickle.dumps(why)) == why
    data = json.loads(why.to_json())
    assert data["conflict"] == ["Visit((3, 4))", "moves <= 3"]
    assert kb.Problem.from_dict(data["problem"]) == why.problem
    assert kb.Result.from_dict(data["result"]).solution == why.result.solution


@pytest.mark.parametrize(
    ("limit", "relaxed"),
    [("moves < 4", "moves <= 4"), ("3 >= cost", "cost <= 4"), ("moves == 1", "moves == 4")],
)
def test_the_nearest_value(limit, relaxed):
    assert str(kb.explain(kb.ShortestPath(EMPTY(5)).where(limit)).nearest.relaxed) == relaxed


def test_a_value_that_repairs_only_the_conflict_says_so():
    why = kb.explain(kb.Queens(4).where(on((0, 1)) >= 2, on((0, 2)) >= 2))
    assert (len(why.repair), why.nearest.value, why.nearest.repairs) == (2, 1, False)
    assert str(why.nearest).startswith("with only the rest of the conflict, the greatest on(")


def test_what_is_stated_twice_is_dropped_once():
    why = kb.explain(kb.Queens(4).where(kb.Visit((0, 0), (0, 1)), kb.Visit("a4")))
    assert why.conflict == why.repair == (kb.Visit((0, 0)),)
    assert why.result.problem.constraints == (kb.Visit((0, 1)),)


def test_a_problem_with_a_solution_says_so():
    why = kb.explain(kb.Queens(6, placed=[(0, 1)]))
    assert (why.status, why.conflict, why.repair, why.problem) == ("feasible", (), (), None)
    assert why.result.solution == [1, 3, 5, 0, 2, 4] and "has a solution" in str(why)


@pytest.mark.parametrize(
    ("problem", "cause"),
    [
        (kb.ShortestPath(EMPTY(3), (0, 0), (1, 1)).where(moves <= 9), "no move leaves a region"),
        (kb.Tour(kb.Board.parse(".R.R.\n.....\n.....\n....."), (0, 0)), "changes colour"),
        (kb.Tour(EMPTY(4), closed=True), "falls into 6 parts"),
        (kb.Queens(3, placed=[(0, 0)]), "rests on a theorem or on search"),
    ],
)
def test_the_board_alone_is_at_fault(problem, cause):
    why = kb.explain(problem)
    assert (why.conflict, why.repair, why.result, why.complete) == ((), None, None, True)
    assert cause in why.cause
    if why.certificate:
        assert kb.check_certificate(replace(kb.solve(problem), certificate=why.certificate))


def test_kinds_without_conditions():
    def space(goal):
        return kb.StateSpace(0, lambda n: [("up", n + 1, 1)] * (n < 3), lambda n: n == goal)

    assert kb.explain(space(3)).result.solution == ["up"] * 3
    why = kb.explain(space(4))
    assert (why.status, why.conflict, why.repair) == ("infeasible", (), None)
    assert "on search" in why.cause
    with pytest.raises(kb.InputError, match="expected a problem"):
        kb.explain(kb.solve(kb.Queens(3)))


def test_a_closing_move_stays_counted():
    """An open tour of these 6 squares has 5 moves, but that is not why this one fails."""
    ring = kb.Tour(EMPTY(2, 3), closed=True, piece="wazir")
    why = kb.explain(ring.where(moves == 6, kb.Avoid((0, 0))))
    assert texts(why.conflict) == ["Avoid((0, 0))"]
    why = kb.explain(ring.where(moves + on((0, 0)) == 6, moves == 6))
    assert texts(why.conflict) == ["closed", "moves + on((0, 0)) == 6"]
    assert texts(why.repair) == ["moves + on((0, 0)) == 6"]
    why = kb.explain(ring.where(moves + on((0, 0)) == 6, moves == 5))
    assert texts(why.repair) == ["closed"]


def test_positions_on_a_cycle_keep_their_start():
    ring = kb.Tour(EMPTY(2, 3), (0, 0), closed=True, piece="wazir")
    why = kb.explain(ring.where(position((1, 2)) == 6))
    assert texts(why.conflict + why.given) == ["closed", "position((1, 2)) == 6", "start (0, 0)"]
    assert "given start (0, 0)" in str(why)
    why = kb.explain(replace(ring, end=(1, 2)).minimizing(position((0, 1))))
    assert texts(why.conflict) == ["closed", "end (1, 2)"] and why.problem.start == (0, 0)


def test_a_mark_on_the_map_is_a_condition_and_a_letter():
    line = kb.Tour(kb.Board.parse(".S.", costs={"S": 4}), piece="wazir")
    assert texts(kb.explain(line).conflict) == ["start (0, 1)"]
    ends = kb.Tour(kb.Board.parse("S.."), piece="wazir").where(on("S") == 1, cost == 9)
    assert texts(kb.explain(ends).conflict) == ["cost == 9"]


@dataclass
class InColumn(kb.Constraint):
    row: int
    column: int

    def holds(self, problem, solution):
        return solution[self.row] == self.column


class Posted(InColumn):
    def post(self, model):
        model.cp.add(model.columns[self.row] == self.column)


class EndsFar(kb.Constraint):
    def holds(self, problem, solution):
        return solution[-1][1] - problem.start[1] > 3


class Never(kb.Constraint):
    def holds(self, problem, solution):
        return False


@pytest.mark.parametrize("own", [InColumn, Posted])
def test_the_users_own_constraints(own):
    why = kb.explain(kb.Queens(5, blocked=[(4, 4)]).where(own(0, 0), own(2, 4), own(1, 1)))
    assert why.conflict == (own(0, 0), own(1, 1)) or why.conflict == (own(2, 4), own(1, 1))
    assert why.repair == (own(1, 1),) and why.result.solution == [0, 2, 4, 1, 3]


def test_a_constraint_that_reads_the_start():
    why = kb.explain(kb.Tour(EMPTY(3, 4), (0, 0)).where(EndsFar()))
    assert (texts(why.conflict), texts(why.given)) == (["EndsFar()"], ["start (0, 0)"])


@pytest.mark.parametrize("time_limit", [0.5, None])
def test_an_endless_question_leaves_a_true_conflict(time_limit, monkeypatch):
    monkeypatch.setattr(rounds, "_PATIENCE", 0.1)
    monkeypatch.setattr(rounds, "_PATIENCE_IN_PROOFS", 1)
    problem = kb.ShortestPath(EMPTY(3, 4)).where(moves <= 3, Never())
    why = kb.explain(problem, time_limit=time_limit)
    assert (why.conflict, why.minimal, why.complete) == (problem.constraints, False, False)
    assert "may be spare" in str(why) and "time limit" in why.reason


def test_giving_up_is_never_taken_for_a_proof(monkeypatch):
    def only_the_whole(problem, solver, run):
        is_whole = len(problem.constraints) == 2 and len(problem.constraints[0].squares) == 2
        found = (
            solving.call_solver(problem, solver, run)[1] if is_whole else Answer(reason="no idea")
        )
        return solving.conclude(problem, found, solver, run)

    monkeypatch.setattr(oracle, "run_solver", only_the_whole)
    why = kb.explain(TRIP)
    assert (len(why.conflict), why.repair, why.complete) == (3, None, False)
    assert "no idea" in why.reason
    why = kb.explain(replace(TRIP, constraints=[moves <= 0]))
    assert (why.status, why.problem, why.complete) == ("unknown", None, False)


def test_pieces_are_counted_in_the_words_of_the_nearest_value():
    why = kb.explain(kb.Covering(EMPTY(4)).where("pieces <= 1"))
    assert str(why.nearest) == "the fewest pieces is 2, so pieces <= 2 works"
