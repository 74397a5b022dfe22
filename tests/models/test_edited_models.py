"""A result of a model that the user edited is no claim about the plain problem."""

import json
import pickle
from pathlib import Path

import pytest
from ortools.sat.python import cp_model

import knightboard as kb

LONGEST = kb.LongestPath(kb.Board.empty(5), (0, 0), (4, 4))


def cornered(problem=None):
    model = kb.model(problem or kb.Queens(4))
    model.cp.add(model.columns[0] == 0)
    return model.solve()


def around_the_centre(problem=LONGEST):
    model = kb.model(problem)
    model.cp.add(model.visited[2, 2] == 0)
    return model.solve()


def narrow_a_domain(model):
    model.cp.proto.variables[model.columns[0].index].domain[1] = 0


@pytest.mark.parametrize(
    "edit",
    [
        lambda model: model.cp.add(model.columns[0] == 0),
        lambda model: model.cp.add_assumption(model._holds[0, 0]),
        narrow_a_domain,
    ],
)
def test_every_way_to_narrow_a_model_is_marked(edit):
    model = kb.model(kb.Queens(4))
    edit(model)
    result = model.solve()
    assert result.status == "infeasible" and result.edited
    assert "edited" in repr(result) and "edited model" in result._repr_html_()
    assert "edited model" in kb.plot(result).get_title("left")
    assert kb.Result.from_json(result.to_json()) == result == pickle.loads(pickle.dumps(result))


def test_a_hint_or_a_search_order_is_no_edit():
    model = kb.model(kb.Queens(4))
    model.hint([1, 3, 0, 2])
    model.cp.add_decision_strategy(model.columns, cp_model.CHOOSE_FIRST, cp_model.SELECT_MIN_VALUE)
    result = model.solve()
    assert result.edited is None and "edited" not in repr(result) + result.to_json()


@pytest.mark.parametrize("solve", [cornered, around_the_centre])
def test_verify_takes_only_the_solution(solve, cli, tmp_path):
    (path := tmp_path / "result.json").write_text(solve().to_json())
    code, out, _ = cli("verify", path, "--solver", "auto", "--csv", tmp_path / "checks.csv")
    assert code == 0 and " 0 failed" in out
    assert "edited model" in (tmp_path / "checks.csv").read_text()


@pytest.mark.parametrize("change", [{"objective": 24}, {"solution": [[0, 0], [4, 4]]}])
def test_the_mark_excuses_no_false_solution(change, cli, tmp_path):
    (path := tmp_path / "result.json").write_text(
        json.dumps(around_the_centre().to_dict() | change)
    )
    assert cli("verify", path).code == 1


def test_a_solver_that_returns_such_a_result_proves_nothing():
    assert kb.solve(kb.Queens(4), cornered).status == "unknown"
    result = kb.solve(LONGEST, around_the_centre)
    assert (result.status, result.objective, result.bound) == ("feasible", 22, None)


@pytest.mark.parametrize(
    ("weight", "best"), [(1, 4), (-3, -15), (0.1, 0.4), (1e-5, 4e-5), (2**0.5, 32**0.5)]
)
def test_another_objective_has_its_value_and_its_proof(weight, best):
    model = kb.model(kb.Queens(6))  # columns 0 and 1 are 1 3, 2 5, 3 0 or 4 2
    model.cp.minimize(weight * (model.columns[1] if weight < 0 else 4 * model.columns[0]))
    result = model.solve()
    assert (result.status, result.objective, result.bound) == ("feasible", None, None)
    assert result.edited.optimal and result.edited.objective == pytest.approx(best, abs=0)
    assert type(result.edited.objective) is type(best)
    assert "proved best" in result._repr_html_()
    assert kb.Result.from_json(result.to_json()) == result


def test_another_objective_is_not_proved_by_a_stop_or_a_fixed_hint():
    model = kb.model(kb.Queens(12))
    model.cp.maximize(sum(row**2 * column for row, column in enumerate(model.columns)))
    for stop in ({"stop_after_first_solution": True}, {"absolute_gap_limit": 10**6}):
        edited = model.solve(parameters=stop).edited
        assert not edited.optimal and edited.objective < edited.bound
    model.hint(kb.solve(model.problem).solution)
    edited = model.solve(parameters={"fix_variables_to_their_hinted_value": True}).edited
    assert edited.objective and (edited.bound, edited.optimal) == (None, False)


@pytest.mark.parametrize(("weight", "offset"), [(1e-8, 0), (0.5, 1e9), (1, 2**60)])
def test_what_rounding_hides_is_not_proved(weight, offset):
    model = kb.model(kb.Queens(6))
    model.cp.minimize(weight * model.columns[0] + offset)
    result = model.solve(parameters={"stop_after_first_solution": True})
    assert result.solution[0] > 1 and not result.edited.optimal


def test_the_stored_sample_opens_whole():
    text = (Path(__file__).parents[1] / "formats" / "results" / "edited.json").read_text()
    assert kb.Result.from_json(text).to_json() == text.strip()


@pytest.mark.parametrize("mark", [None, True, {}, {"objective": "1", "bound": 1, "optimal": True}])
def test_a_damaged_mark_is_refused(mark):
    with pytest.raises(kb.InputError, match="edited"):
        kb.Result.from_dict(cornered().to_dict() | {"edited": mark})
