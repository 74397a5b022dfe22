import json
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import knightboard as kb

CLASH = ("queens", 5, "--place", "0,0", "--place", "1,1", "--block", "4,4", "--explain")


def test_a_conflict_with_its_repair(cli):
    code, out, _ = cli(*CLASH, "--plot", "why.svg")
    assert code == 1 and "placed (0, 0) and placed (1, 1) cannot both hold" in out
    assert "drop placed (1, 1)" in out and "After the repair" in out
    assert 'id="conflict"' in Path("why.svg").read_text()
    data = json.loads(cli(*CLASH, "--json").out)
    assert (data["status"], data["repair"], data["complete"]) == (
        "infeasible",
        ["placed (1, 1)"],
        True,
    )


def test_a_solution_is_printed_as_ever(cli):
    code, out, _ = cli("queens", 6, "--explain")
    assert code == 0 and "the problem has a solution" in out
    Path("out.txt").write_text(out)
    assert cli("queens", 6, "--check", "out.txt").code == 0


def test_another_solver_is_not_taken_at_its_word(cli):
    Path("no.py").write_text(
        "import knightboard as kb\ndef solve(problem):\n    return kb.Answer(status='infeasible')\n"
    )
    code, out, _ = cli("queens", 6, "--solver", "no.py:solve", "--explain")
    assert code == 0 and "the problem has a solution" in out and "1 3 5 0 2 4" in out


def test_it_has_no_use_with_a_count(cli):
    code, _, error = cli(*CLASH, "--count")
    assert code == 2 and "--explain has no use with --count" in error


@pytest.mark.parametrize(
    ("problem", "rings", "tinted"),
    [
        (kb.Tour(kb.Board.empty(5), clues={(0, 0): 1, (0, 1): 3, (2, 2): 25}), [(0, 1)], [(0, 1)]),
        (kb.Tour(kb.Board.empty(4)), [], [(1, 1), (1, 2), (2, 1), (2, 2)]),
        (kb.Queens(4).where(kb.Visit((0, 1), (2, 2))), [(2, 2)], []),
    ],
)
def test_the_picture_marks_the_conflict_and_the_cause(problem, rings, tinted):
    axes = kb.plot(kb.explain(problem), Figure().add_subplot())
    lines = [x for x in axes.lines if x.get_gid() == "conflict"]
    assert [(r, c) for line in lines for c, r in line.get_xydata().tolist()] == rings
    images = [x.get_array()[..., 3] for x in axes.images if x.get_gid() == "cause"]
    assert [square for x in images for square in zip(*x.nonzero(), strict=True)] == tinted


def test_a_notebook_shows_it_as_text():
    page = kb.explain(kb.Queens(4).where("on((0, 1)) < 0"))._repr_html_()
    assert "on((0, 1)) &lt; 0 cannot hold" in page and "<img" in page
