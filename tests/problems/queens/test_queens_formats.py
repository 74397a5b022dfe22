import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import knightboard as kb
from knightboard.problems.kinds import kind_named
from knightboard.problems.queens.param import read_param, write_param
from knightboard.problems.queens.placements import write_placement
from knightboard.problems.solution_files import read_solution

FOUR = kb.Queens(4)
PICTURE = ". Q . .\n. . . Q\nQ . . .\n. . Q .\n"
CONSTRAINED = kb.Queens(4, placed=[(0, 1)], blocked=[(3, 0), (1, 1)])


def load(tmp_path, text, name="queens", **settings):
    (tmp_path / "file").write_text(text)
    return kind_named(name).load(str(tmp_path / "file"), **settings)


@pytest.mark.parametrize(
    "text",
    [
        "1 3 0 2",
        "1,3,0,2,,\n",
        '"1";"3";"0";"2"',
        "(1, 3, 0, 2)",
        "[1 3 0 2]",
        "1\n3\n0\n2\n",
        "1 3\n0 2\n",
        "1.0\t3.0\t0.0\t2.0",
        "My 4 queens\n\n# found by hand\n1 3 0 2  # columns",
        "columns: 1 3 0 2",
        "1.000000000000000000e+00\n3.0e+00\n0.0e+00\n2E+00",
        "(0,1) (1,3) (2,0) (3,2)",
        "0 1\n1 3\n2 0\n3 2",
        "row,col\n0,1\n1,3\n2,0\n3,2",
        "x,y\n1,0\n3,1\n0,2\n2,3",
        "b4 d3 a2 c1",
        PICTURE,
        PICTURE.replace(" ", "").lower(),
        "Four queens\n" + PICTURE.replace(" ", ","),
        PICTURE.replace(".", "0").replace("Q", "1"),
        PICTURE + "1 3 0 2\n",
        "1 3 0 2\n" + PICTURE,
    ],
)
def test_ways_to_write_a_placement(text):
    solution = read_solution(FOUR, text)
    assert kb.check(FOUR, solution)
    assert kind_named("queens").tidy(FOUR, solution) == [1, 3, 0, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no placement"),
        ("1 3 O 2", "line 1: expected a whole number, not 'O'"),
        ("row,col\nNaN,1\n1,3\n2,0\n3,2", "line 2, column 1: 'NaN' is not a square"),
        ("1,3,,2", "line 1: expected a whole number"),
        ("1 3 0 2\n2 0 3 1", "line 2: a second solution"),
        (PICTURE.replace("Q", "O", 1), "line 1"),
        (PICTURE.replace("Q .", "Q", 1), "line 1: this row has 3 cells"),
        (PICTURE + "2 0 3 1", "line 5: a second solution"),
        ("Q..\n..Q\n.Q.", "3 cells, but the board is 4x4"),
    ],
)
def test_unreadable_placements(text, message):
    with pytest.raises(kb.InputError, match=message):
        read_solution(FOUR, text)


@pytest.mark.parametrize("text", ["0 0 0 0", "0\n1\n0\n1", "1 1 1 1 1", "Q..Q\n....\nQ...\n..Q."])
def test_wrong_placements_are_read_and_judged(text):
    assert kb.check(FOUR, read_solution(FOUR, text)).valid is False


@pytest.mark.parametrize("n", [1, 4, 5, 11, 3001])
def test_written_placements_are_read(n):
    columns = kb.solve(kb.Queens(n)).solution
    assert list(np.asarray(read_solution(kb.Queens(n), write_placement(columns)))) == columns


@pytest.mark.parametrize(
    "text",
    [
        write_param(4, CONSTRAINED.placed, CONSTRAINED.blocked),
        "language ESSENCE' 1.0\n$ note\nletting n be 4\nletting blocks be [[4,1],\n[2,2]]\n"
        "letting init be [[0, 1; int(1..2)]; int(1..1)]",
        "A small puzzle\nLETTING N=4\ninit = [[0;1]]\nblocks=[[4 1] [2 2]]  # two",
        ". Q . .\n. x . .\n. . . .\nx . . .",
        "A small puzzle\n.q..\n.X..\n....\nX...",
    ],
)
def test_ways_to_write_an_instance(tmp_path, text):
    assert load(tmp_path, text) == CONSTRAINED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (CONSTRAINED.to_json(), "a name in .json"),
        ("letting init = [[0, 1]]", "gives no size"),
        ("leting init = [[0, 1]]\nletting n = 4", "line 1: expected `letting`"),
        ("letting n = 4\nletting n = 5", "line 2: n is given twice"),
        ("letting n = 4\nletting blocs = [[1, 1]]", "line 2: .* not 'blocs'"),
        ("letting n = 4\nletting blocks = [[1, 1],\n[0, 2]]", "line 3: .* from 1 to 4"),
        ("letting n = 4\nletting init = [[4, 1]]", "line 2: .* from 0 to 3"),
        ("letting n = 4\nletting init = [[1, 1, 1]]", "line 2: expected ]"),
        ("letting n = 4\nletting init = [[1, 1],", "the end of the file"),
        ("letting n = 4.5", "whole number"),
        ("letting n = 1,000", "not '000'"),
        ("letting n = 1000000000000", "line 1: n must be from 1"),
        ("Q...\n....\n....", "must be square"),
        ("Q..#\n....\n....\n....", "line 1"),
        ("Q..#\n...#\n...#\n####", "line 1: # starts a comment"),
        ("A.\n..", "use the command `amazes`"),
    ],
)
def test_unreadable_instances(tmp_path, text, message):
    with pytest.raises(kb.InputError, match=message):
        load(tmp_path, text)


def test_flags_add_to_a_file(tmp_path):
    problem = load(tmp_path, "letting n = 4\nletting init = [[0,1]]", "amazes", blocked=["a1"])
    assert problem == kb.Queens(4, piece="amaze", placed=[(0, 1)], blocked=[(3, 0)])


PIECES = [
    "letting ",
    "n",
    "init",
    "blocks",
    "row,col",
    "b2",
    "9" * 30,
    *"=[]()Qx.01234-,;#$:\n\n  \u00b2",
]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.integers(1, 4))
def test_any_text_is_read_or_refused(text, n):
    with contextlib.suppress(kb.InputError):
        assert isinstance(kb.Queens(**read_param(text, "file")).n, int)
    with contextlib.suppress(kb.InputError):
        assert isinstance(kb.check(kb.Queens(n), read_solution(kb.Queens(n), text)).valid, bool)
