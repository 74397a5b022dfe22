"""`pack` and `cover`, and what other commands do with their problems."""

import sys
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import knightboard as kb

MAP = "..R.\n.B..\n..W.\n"
KINGS = [(0, 0), (0, 3), (2, 0), (2, 2)]


def test_all_that_a_command_prints_can_be_checked(cli):
    Path("map.txt").write_text(MAP)
    words = ("cover", "map.txt", "--piece", "king", "--independent", "--block", "0,0")
    code, out, _ = cli(*words)
    assert code == 0 and "fewest independent kings that cover 3x4, 1 blocked" in out
    for text in (out, out.split("\n\n")[1]):  # the whole, and the board alone
        Path("out.txt").write_text(text)
        assert cli(*words, "--check", "out.txt").code == 0


def test_no_pieces_are_saved_and_read(cli):
    words = ("pack", "1", "--block", "0,0")
    assert cli(*words, "--save", "none.txt").code == 0
    assert "Objective: 0" in cli(*words, "--check", "none.txt").out


@pytest.mark.parametrize(
    "text",
    [
        "a3 d3 a1 c1",
        "row,column\n0,0\n0,3\n2,0\n2,2\n",
        "[[0, 0], [0, 3], [2, 0], [2, 2]]",
        "Four kings\nK . R K\n. B . .\nK . K .\n",
        "k..k\n....\nk.k.\n",
        "1.000e+00 0.0 0.0 1.0\n0.0 0.0 0.0 0.0\n1.0 0.0 1.0 0.0\n",
        "1,0,0,1\n0,0,0,0\n1,0,1,0\n",
        '"*";".";"x";"*"\n-;-;-;-\n*;-;*;-\n',
    ],
)
def test_the_forms_of_a_solution(cli, text):
    Path("map.txt").write_text(MAP)
    Path("s.txt").write_text(text)
    places = [word for row, column in KINGS for word in ("--place", f"{row},{column}")]
    assert (
        "Objective: 4" in cli("pack", "map.txt", "--piece", "king", *places, "--check", "s.txt").out
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("N..\n...\n", "has 2 rows of 3 cells"),
        ("N..\n..\n...\n", "line 2: this row has 2 cells"),
        ("N..\n.?.\n...\n", "'?' on (1, 1) is no piece"),
        ("# nothing\n", "holds no placement"),
    ],
)
def test_a_faulty_picture(cli, text, message):
    Path("s.txt").write_text(text)
    code, _, error = cli("pack", "3", "--check", "s.txt")
    assert code == 2 and message in error


@pytest.mark.parametrize("solver", ["auto", "cpsat"])
@pytest.mark.parametrize("kind", [["pack", "--piece", "queen"], ["cover", "--independent"]])
def test_placed_pieces_that_attack_are_named(cli, kind, solver):
    code, out, _ = cli(*kind, "8", "--place", "0,0", "--place", "5,5", "--solver", solver)
    assert code == 1 and all(x in out for x in ("(0, 0)", "(5, 5)", "attack"))


def test_counting_and_listing(cli):
    assert "Count:     2 up to symmetry" in cli("pack", "5", "--piece", "queen", "--unique").out
    assert len(cli("pack", "5", "--all").out.splitlines()) == 1
    assert cli("cover", "3", "--best", "2").out.count("#") == 2


def test_a_picture_shades_attacks_and_rings_the_fault():
    def drawn(problem, solution):
        axes = kb.plot(problem, Figure().add_subplot(), solution=solution)
        shades = {x.get_gid(): x.get_array()[4::8, 4::8, 3] > 0 for x in axes.images[1:]}
        return shades, [x.get_xydata().tolist() for x in axes.lines if x.get_gid() == "fault"]

    board = kb.Board.parse(MAP)
    shades, faults = drawn(kb.Covering(board, "rook"), [(0, 0), (2, 2)])
    assert shades["attacked"].sum() == 7 and shades["bare"].sum() == 1 and faults == [[[3, 1]]]
    shades, faults = drawn(kb.Packing(board, "rook"), [(0, 0), (0, 3)])
    assert "bare" not in shades and sorted(faults[0]) == [[0, 0], [3, 0]]


@pytest.mark.slow
def test_a_program_that_forgets_barriers_is_caught_on_a_tiny_board(cli):
    """It covers with one rook in each row."""
    Path("rows.py").write_text(
        "import sys\n"
        "rows = open(sys.argv[1]).read().split()\n"
        "free = [[(r, c) for c, x in enumerate(y) if x not in 'RB'] for r, y in enumerate(rows)]\n"
        "print(*(row[0] for row in free if row))\n"
    )
    solver = f"cmd:{sys.executable} rows.py {{map}}"
    code, out, _ = cli("crosscheck", "cover", "--piece", "rook", "--solver", solver)
    assert code == 1 and "is left bare" in out
    [case] = Path("knightboard-failures").iterdir()
    assert ".B." in case.read_text()
