"""Constraints and objectives as flags."""

import json
from pathlib import Path

import pytest

import knightboard as kb

ROUTE = "0,0 1,2 2,4 0,3 1,1 3,2 4,4"  # on 5x5; every move is a turn but the second


def stated(cli, *words):
    """The problem that the flags state, as --check --json reports it."""
    Path("mine.txt").write_text("0 1" if words[0] in ("queens", "amazes") else ROUTE)
    ran = cli(*words, "--check", "mine.txt", "--json")
    assert ran.code in (0, 1), ran.err
    return json.loads(ran.out)["problem"]


@pytest.mark.parametrize(
    ("flags", "where"),
    [
        (["--visit", "1,2", "--visit", "E1"], ["Visit((1, 2), (4, 4))"]),
        (["--visit", "x=2,y=1 (0, 3)", "--in-order"], ["Visit((1, 2), (0, 3), ordered=True)"]),
        (["--avoid", "B3", "--avoid", "w, l"], ["Avoid((2, 1))", "Avoid('WL')"]),
        (["--avoid", "[(0, 1), (2, 3)]"], ["Avoid([(0, 1), (2, 3)])"]),
        (["--avoid", "0,1;2,3"], ["Avoid([(0, 1), (2, 3)])"]),
        (["--avoid", "b5,d3"], ["Avoid([(0, 1), (2, 3)])"]),
        (["--symmetric", "Half-Turn", "--no-revisit"], ["Symmetric('half-turn')", "NoRevisit()"]),
        (["--where", "cost ≤ 9", "--where", "cost>1"], ["cost <= 9", "cost > 1"]),
    ],
)
@pytest.mark.parametrize("command", ["path", "longest", "tour"])
def test_flags_become_constraints(cli, command, flags, where):
    assert stated(cli, command, 5, *flags)["where"] == where


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("path|5|--visit|9,9", "--visit '9,9': the square (9, 9) is off the 5x5 board"),
        ("path|5|--visit|here", "--visit 'here': write a square as 3,5"),
        ("path|5|--avoid|1,2,3", "--avoid '1,2,3': write a square as 3,5"),
        ("path|5|--avoid|Z", "--avoid 'Z': 'Z' is no terrain letter"),
        ("path|5|--avoid|no.txt", "--avoid 'no.txt': no.txt: no such file"),
        ("tour|5|--symmetric|spin", "--symmetric 'spin': unknown symmetry 'spin'; choose from"),
        ("tour|5x6|--symmetric|diagonal", "--symmetric 'diagonal': it needs a square board"),
        ("queens|5|--where|turns < 3", "--where 'turns < 3': queens has no term turns"),
        ("path|5|--where|cost + trns < 3", "--where 'cost + trns < 3', column 8: unknown name"),
        ("path|5|--minimize|turns", "--minimize 'turns': "),
        ("path|5|--maximize|cost", "--maximize 'cost': a path may return"),
        ("tour|5|--minimize|turns|--maximize|cost", "give --minimize or --maximize, not both"),
        ("path|5|--in-order", "--in-order orders the squares of --visit"),
        ("path|5|--best|0", "--best must be"),
        ("path|5|--best|2|--count", "--count has no use with --best"),
        ("compare|default|--visit|1,1", "--visit goes with KIND INSTANCE"),
        ("compare|path|5|--visit|9,9", "--visit '9,9': the square (9, 9) is off"),
    ],
)
def test_an_error_names_the_flag_and_what_was_typed(cli, words, message):
    ran = cli(*words.split("|"))
    assert ran.code == 2 and message in ran.err


def test_check_judges_constraints_and_measures_the_objective(cli):
    Path("mine.txt").write_text(ROUTE)
    ran = cli("path", 5, "--check", "mine.txt", "--visit", "0,3", "--minimize", "10*cost + turns")
    assert ran.code == 0 and "Objective: 64\n" in ran.out
    ran = cli("path", 5, "--check", "mine.txt", "--visit", "0,3 1,2", "--in-order")
    assert ran.code == 1 and "does not come to (1, 2) after (0, 3)" in ran.out


def test_a_checked_route_brings_its_own_ends_and_keeps_the_constraints(cli):
    Path("mine.txt").write_text("1,2 2,4 0,3")
    assert cli("path", 5, "--check", "mine.txt", "--visit", "2,4").code == 0
    assert cli("path", 5, "--check", "mine.txt", "--avoid", "2,4").code == 1


def test_flags_add_to_a_stored_problem(cli):
    Path("p.json").write_text(kb.ShortestPath(kb.Board.empty(5)).where("moves < 9").to_json())
    problem = stated(cli, "path", "p.json", "--no-revisit", "--minimize", "moves + turns")
    assert problem["where"] == ["moves < 9", "NoRevisit()"]
    assert problem["minimize"] == "moves + turns"
    assert "set start in the file" in cli("path", "p.json", "--start", "0,0", "--no-revisit").err


@pytest.mark.parametrize(
    "flags",
    [("--avoid", "w.txt"), ("--where", "on('./w.txt') < 2"), ("--maximize", 'on("w.txt")')],
)
def test_a_region_file_is_never_overwritten(cli, flags):
    Path("w.txt").write_text("1 0\n0 0\n")
    ran = cli("queens", 2, *flags, "--save", "w.txt")
    assert ran.code == 2 and "already uses that file" in ran.err
    assert Path("w.txt").read_text() == "1 0\n0 0\n"


def test_a_stored_kind_may_have_any_case_and_keys_are_listed_once(cli):
    stored = kb.ShortestPath(kb.Board.empty(5)).to_dict()
    Path("p.json").write_text(json.dumps(stored | {"kind": "PATH"}))
    assert cli("path", "p.json").code == 0
    Path("p.json").write_text(json.dumps(stored | {"colour": "red"}))
    assert cli("path", "p.json").err.partition("its keys are")[2].count("board") == 1
    Path("p.json").write_text(json.dumps({"kind": "amazes", "n": 10}))
    assert "stored with the kind 'queens'" in cli("amazes", "p.json").err


def test_count_and_all_say_that_they_take_the_optimal_solutions(cli):
    ran = cli("path", 4, "--start", "0,0", "--end", "3,3", "--count")
    assert "Count:     2\nCounted:   only the optimal solutions, which minimize cost" in ran.out
    ran = cli("path", 4, "--all", "--avoid", "1,2")
    assert ran.out == "(0,0) (2,1) (3,3)\n" and "Objective: 2" in ran.err
    assert "only the optimal solutions" in cli("longest", 3, "--count", "--json").err
    assert "optimal" not in cli("queens", 4, "--count").out


def test_best_prints_saves_and_says_when_there_are_no_more(cli):
    Path("w.txt").write_text("1 9 1 1\n1 1 1 2\n3 1 1 1\n1 1 -4 1")
    words = ["queens", 4, "--maximize", "on('w.txt')", "--best", 3]
    ran = cli(*words)
    assert (ran.code, ran.out) == (
        0,
        "# 1: objective 10, optimal\n1 3 0 2\n# 2: objective 4\n2 0 3 1\n",
    )
    assert "2 of the 3 best" in ran.err and "there are no more" in ran.err
    assert cli(*words, "--save", "best.txt").out == "" and Path("best.txt").read_text() == ran.out
    results = map(kb.Result.from_json, cli(*words, "--json").out.splitlines())
    assert [(x.objective, x.status) for x in results] == [(10, "optimal"), (4, "feasible")]
    assert cli(*words, "--visit", "0,0", "--save", "best.txt").code == 1
    assert Path("best.txt").read_text() == ran.out


def test_best_prints_what_it_found_in_time(cli):
    ran = cli("path", 40, "--best", 10**9, "--time-limit", 0.5, "--json")
    assert ran.code == 3 and f"Found:     {len(ran.out.splitlines()):,} of" in ran.err and ran.out


def test_solvers_says_what_each_takes(cli):
    listed = {x["name"]: x["takes"] for x in json.loads(cli("solvers", "path", "--json").out)}
    assert listed["bfs"] == [] and "your own constraints by filtering" in listed["auto"]
    assert "takes every built-in constraint and objective" in cli("solvers", "queens").out
