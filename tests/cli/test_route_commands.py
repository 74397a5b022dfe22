import json
from pathlib import Path

import pytest

import knightboard as kb


@pytest.fixture
def map1(root):
    return root / "testcases" / "map1.txt"


def test_json_has_the_documented_keys(cli, map1):
    code, out, _ = cli("path", map1, "--json", "--algorithm", "astar")
    stored = json.loads(out)
    keys = "format problem solver seed status objective bound solution reason seconds stats"
    assert (code, list(stored), stored["objective"]) == (0, keys.split(), 22)
    assert kb.Result.from_dict(stored).problem == kb.ShortestPath(kb.Board.load(map1))


def test_flags_reach_the_problem(cli):
    flags = "--start x=1,y=0 --end b2 --barrier both --teleport optional --piece 0,1 --cost .=3"
    stored = json.loads(cli("path", "3x4", *flags.split(), "--json").out)
    assert stored["objective"] == 3
    expected = {"start": [0, 1], "end": [1, 1], "barrier": "both", "piece": "wazir"}
    assert expected.items() <= stored["problem"].items()


def test_assumed_ends_are_announced(cli, map1):
    assert "last open square, (7, 7)" in cli("path", 8).out
    assert "open square" not in cli("path", map1).out


def test_an_unreachable_end_is_a_definite_no(cli):
    code, out, _ = cli("path", 3, "--end", "1,1", "--save", "route.txt")
    assert code == 1 and "infeasible" in out and not Path("route.txt").exists()


def test_giving_up(cli, map1):
    assert cli("path", map1, "--max-nodes", 3).code == 3


def test_a_stored_result_serves_as_the_problem(cli, map1):
    cli("path", map1, "--minimize", "moves", "--end", "1,2", "--save", "result.json")
    assert json.loads(cli("path", "result.json", "--json").out)["objective"] == 1
    assert "kind path" in cli("longest", "result.json").err
    cli("queens", 10, "--save", "queens.json")
    assert "kind queens" in cli("amazes", "queens.json").err


def test_check_enforces_only_the_ends_that_were_given(cli):
    Path("route").write_text("3 3\n4 5\n")
    assert cli("path", 8, "--check", "route").code == 0
    code, out, _ = cli("path", 8, "--check", "route", "--end", "0,0", "--json")
    assert (code, json.loads(out)["valid"]) == (1, False)


def test_show_stops_at_the_illegal_move(cli):
    Path("route").write_text("0 0\n1 2\n1 1\n")
    code, out, _ = cli("path", "2x3", "--check", "route", "--show")
    assert code == 1
    assert out.startswith(
        "Start on (0, 0)\nK . .\n. . .\n\nMove 1 to (1, 2)\n* . .\n. . K\n\nProblem"
    )
    assert "move 2, from (1, 2) to (1, 1), is not a move of the knight" in out


@pytest.mark.parametrize(("suffix", "magic"), [("png", b"PNG"), ("svg", b"<svg"), ("gif", b"GIF")])
def test_plots(cli, root, suffix, magic):
    assert cli("path", root / "testcases/teleport-8.txt", "--plot", f"route.{suffix}").code == 0
    picture = Path(f"route.{suffix}").read_bytes()
    assert magic in picture[:500]
    assert suffix != "svg" or all(
        x in picture for x in (b"optimal", b"teleport", b"LineCollection")
    )


def test_a_map_alone_means_the_five_levels(cli, root):
    code, out, _ = cli(root / "testcases/teleport-8.txt", "--plot", "levels.png")
    assert code == 0 and Path("levels.png").exists()
    assert [line[:7] for line in out.split("\n") if "Level" in line] == [
        f"Level {n}" for n in "12345"
    ]
    levels = json.loads(cli("levels", 5, "--json").out)["levels"]
    assert (levels["1"]["valid"], levels["3"]["objective"], levels["5"]["objective"]) == (1, 4, 24)


def test_levels_judges_a_given_route(cli):
    Path("route").write_text("0 0\n1 1\n")
    code, out, _ = cli("levels", 5, "--check", "route")
    assert code == 1 and "route is not legal: move 1" in out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("path gone.txt", "gone.txt: no such file"),
        ("gone.txt", "gone.txt: no such file"),
        ("pth 8", "did you mean path"),
        ("path -3", "at least 1, not -3"),
        ("path 8 --solver astar --solver bfs", "compare"),
        ("path 8 --solver mine.py", "FILE.py:function"),
        ("path 8 --start a0", "the start a0 = (8, 0) is off"),
        ("queens 4 --solver steepest,initial=0,1,2,3", "needs brackets"),
        ("path 0", "at least 1"),
        ("path 8 --start 8,0", "off the 8x8 board"),
        ("path 8 --solver djikstra", "did you mean dijkstra"),
        ("path 8 --solver astar,fast=1", "no option 'fast'"),
        ("path 8 --solver networkx --max-nodes 5", "use auto or astar"),
        ("path 1000 --solver cpsat", "up to 20,000 squares; use auto"),
        ("path 8 --cost L", "as L=4"),
        ("path 8 --cost L=0", "at least 1"),
        ("path 8 --time-limit 0", "positive"),
        ("path 8 --time-limit nan", "positive"),
        ("path 8 --seed -1", "at least 0"),
        ("path 8 --plot route.bmp", ".svg"),
        ("path 8 --save nowhere/route.txt", "does not exist"),
        ("path mine.txt --save mine.txt", "already uses that file"),
        ("path 8 --check mine.txt --save other.txt", "no use with --check"),
        ("path 8 --frobnicate", "--frobnicate"),
        ("solvers chess", "choose from path"),
    ],
)
def test_bad_input_exits_2_and_says_why(cli, words, message):
    Path("mine.txt").write_text("...\n...\n")
    code, out, err = cli(*words.split())
    assert code == 2 and message in err and "Status" not in out


def test_solvers_lists_the_catalogue(cli):
    out = cli("solvers").out
    assert all(f"  {solver.name} " in out for solver in kb.list_solvers())
    assert json.loads(cli("solvers", "path", "--json").out)[0]["name"] == "auto"


def test_what_a_users_solver_prints_stays_out_of_the_json(cli):
    Path("mine.py").write_text("def solve(problem):\n    print('thinking')\n    return [(0, 0)]\n")
    _, out, err = cli("path", 1, "--solver", "mine.py:solve", "--json")
    assert json.loads(out)["status"] == "feasible" and "thinking" in err
