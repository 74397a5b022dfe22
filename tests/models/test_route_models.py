from dataclasses import replace
from random import Random

import naive
import pytest

import knightboard as kb

SMALL = kb.LongestPath(kb.Board.empty(5), (0, 0), (4, 4))


def test_the_longest_route_agrees_with_brute_force():
    random = Random(6)
    for _ in range(200):
        problem = naive.random_route_problem(random, "longest", most=4)
        if problem.piece != "1,1+1,2":  # too many routes to list
            problem = replace(
                problem, **{x: "any" for x in ("start", "end") if random.random() < 0.2}
            )
            result, expected = kb.solve(problem, "cpsat"), naive.longest(problem)
            assert result.objective == expected
            assert result.status == ("infeasible" if expected is None else "optimal")


def test_side_constraints():
    model = kb.model(SMALL)
    model.cp.add(model.visited[2, 2] == 0)
    model.cp.add(model.arcs[(0, 0), (2, 1)] == 1)
    result = model.solve()
    assert (result.status, result.objective, result.solution[1]) == ("optimal", 22, (2, 1))
    assert (2, 2) not in result.solution


def test_a_waypoint_is_on_the_route_and_not_on_a_detached_loop():
    model = kb.model(kb.ShortestPath(kb.Board.empty(6), (0, 0), (1, 2)))
    model.cp.add(model.visited[5, 5] == 1)
    assert (5, 5) in model.solve().solution


def test_a_teleport_that_is_only_landed_on_counts_as_visited():
    model = kb.model(kb.ShortestPath(kb.Board.parse("S..B...\n..TBT..\n...B..E")))
    assert model.solve().objective == 2
    model.cp.add(model.visited[1, 2] == 0)
    assert model.solve().status == "infeasible"


@pytest.mark.parametrize("kind", ["path", "longest"])
def test_a_hint_is_a_solution_of_the_model(kind):
    random = Random(7)
    for _ in range(60):
        problem = naive.random_route_problem(random, kind, most=5)
        if (best := kb.solve(problem, "cpsat")).solution:
            model = kb.model(problem)
            model.hint(best.solution)
            fixed = model.solve(parameters={"fix_variables_to_their_hinted_value": True})
            assert (fixed.solution, fixed.status) == (best.solution, "feasible")


def test_another_objective_proves_nothing_about_ours():
    model = kb.model(SMALL)
    model.cp.minimize(sum(model.arcs.values()))
    result = model.solve()
    assert (result.status, result.objective, result.bound) == ("feasible", 4, None)


def test_a_gap_limit_is_no_proof():
    problem = kb.LongestPath(kb.terrain_map(10, seed=1))
    result = kb.solve(problem, "cpsat,absolute_gap_limit=1000,linearization_level=0")
    assert result.status == "feasible" and result.bound > result.objective


def test_trace_and_export(tmp_path):
    trace = kb.solve(SMALL, "cpsat", trace=True).trace
    assert trace[-1][1:] == (24, 24)
    assert all(point.bound is None or point.bound >= 24 for point in trace)
    kb.model(SMALL).export(tmp_path / "model.pbtxt")
    assert "circuit" in (tmp_path / "model.pbtxt").read_text()
    with pytest.raises(kb.InputError, match="cannot be written"):
        kb.model(SMALL).export(tmp_path / "missing" / "model.pb")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("linearisation_level=2", "did you mean linearization_level"),
        ("linearization_level=high", "a whole number"),
        ("search_branching=sideways", "AUTOMATIC_SEARCH"),
        ("num_workers=-3", "refused"),
    ],
)
def test_bad_parameters(option, message):
    with pytest.raises(kb.InputError, match=message):
        kb.solve(SMALL, f"cpsat,{option}")


def test_no_parameter_makes_a_count_lose_solutions():
    for option in ("keep_all_feasible_solutions_in_presolve=false", "num_workers=4"):
        assert kb.count(kb.Queens(7), f"cpsat,{option}").count == 40


def test_the_log_stays_off_standard_output(capfd):
    kb.solve(SMALL, "cpsat,log_search_progress=true")
    out, err = capfd.readouterr()
    assert out == "" and "CP-SAT" in err
