"""A region's file, as people save it and type it."""

import pytest

import knightboard as kb
from knightboard.problems.terms.parsing import parse_term

WEIGHTS, MASK = [[3, -1, 1200], [0, 12, 5]], [[False, True, False], [True, True, False]]


def read(folder, text, name="w.txt"):
    (folder / name).write_text(text, "utf-8")
    return parse_term(f"on('{name}')", folder).parts[0][0].region.array


@pytest.mark.parametrize(
    "text",
    [
        "3 -1 1200\n0 12 5",
        '\ufeffWeights\r\n\r\n"3","-1","1200",,\r\n0,12,5 # last\r\n,,,\r\n',
        "3,0;−1,0;1200,0\n0,0;12,0;5,0",
        "3.000\t-1.000\t1200.000\n0.000\t12.000\t5.000",
        "3.0000e+00 -1.0000e+00 1.2000e+03\n0.0000e+00 1.2000e+01 5.0000e+00",
        "[[3, -1, 1200], [0, 12, 5]]",
        "[[   3   -1 1200]\n [   0   12    5]]",
        "| 3 | -1 | 1200 |\n|---|---|---|\n| 0 | 12 | 5 |",
        ",0,1,2\n0,3,-1,1200\n1,0,12,5",
        '"3,-1,1200"\n"0,12,5"',
    ],
)
def test_weights(tmp_path, text):
    assert read(tmp_path, text).tolist() == WEIGHTS


@pytest.mark.parametrize(
    "text",
    ["010\n110", "The lake\n.x.\nXX.", ". x .\nx x .", "Lake\nFALSE,TRUE,FALSE\nTrue,True,False"],
)
def test_masks(tmp_path, text):
    mask = read(tmp_path, text)
    assert mask.dtype == bool and mask.tolist() == MASK


def test_a_first_row_of_marks_is_no_title(tmp_path):
    assert read(tmp_path, "xxx\n...").tolist() == [[True] * 3, [False] * 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("1 2\n3", "line 2: has 1 numbers, but the first row has 2"),
        ("1,,2\n3,4,5", "line 1: cell 2 is empty; write 0"),
        ("1 2\n3 4.5", "line 2: cell 2 is '4.5'; weights are whole"),
        ("1 2\n3 1e99", "line 2: cell 2 is '1e99'; a weight is at most"),
        ("1.000;2.000\n3;4", "line 1: '1.000' could mean two things"),
        ('1,"2,000"\n3,4', "line 1: '2,000' could mean two things"),
        ("1,5;2\n3,5;4", "line 1: '1,5' could mean two things"),
        ("..#\n..#", "line 1: # starts a comment; write x"),
        (",0,1\n5,1,1", "line 1: its first cell is empty"),
    ],
)
def test_what_cannot_be_read_is_told_why(tmp_path, text, message):
    with pytest.raises(kb.InputError, match=message):
        read(tmp_path, text)


@pytest.mark.parametrize("name", ["two  spaces.txt", "Ada’s × 2.Csv", "./mask", "a\\t.txt"])
def test_a_name_is_taken_as_it_was_typed(tmp_path, name):
    assert read(tmp_path, "010\n110", name).tolist() == MASK
