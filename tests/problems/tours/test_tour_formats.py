import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import knightboard as kb
from knightboard.problems.solution_files import read_solution
from knightboard.problems.tours.grids import numbered, plain_grid, read_grid, write_grid
from knightboard.problems.tours.kind import TOUR

TOUR_3X4 = kb.Tour(kb.Board.empty(3, 4))
TEXT = " 1  4  7 10\n12  9  2  5\n 3  6 11  8"
SQUARES = [divmod(int(at), 4) for at in np.argsort(np.array(TEXT.split(), int))]


def test_a_tour_is_written_as_a_grid():
    assert TOUR.write_solution(TOUR_3X4, SQUARES) == TEXT
    ring = kb.Board.parse("...\n.R.\n..B")
    assert write_grid(ring, numbered(ring, [(0, 0), (1, 2)])) == "1 . .\n. R 2\n. . B"


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        f"My tour of 3x4\n\n{TEXT}  # the last row\n\n",
        '"1";"4";"7";"10";\n"12";"9";"2";"5";\n"3";"6";"11";"8";\n;;;;',
        "1\t4\t7\t10\n12\t9\t2\t5\n3\t6\t11\t8\n",
        "1.0,4.0,7.0,10.0\n12.0,9.0,2.0,5.0\n3.0,6.0,11.0,8.0",
        "[[ 1  4  7 10]\n [12  9  2  5]\n [ 3  6 11  8]]",
        "[[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]]",
        "+--+--+--+--+\n| 1| 4| 7|10|\n+--+--+--+--+\n|12| 9| 2| 5|\n| 3| 6|11| 8|\n+--+--+--+--+",
        "\n".join(" ".join(f"{int(x):.18e}" for x in row.split()) for row in TEXT.split("\n")),
        str(SQUARES),
        str([list(square) for square in SQUARES]),
        "\n".join(f"{row} {column}" for row, column in SQUARES),
        "x,y\n" + "\n".join(f"{column},{row}" for row, column in SQUARES),
        " ".join(f"{row},{column}" for row, column in SQUARES),
        " ".join(f"{'abcd'[column]}{3 - row}" for row, column in SQUARES),
    ],
)
def test_every_way_to_write_a_tour_reads_the_same(text):
    solution = read_solution(TOUR_3X4, text)
    assert kb.check(TOUR_3X4, solution)
    assert TOUR.tidy(TOUR_3X4, solution) == SQUARES


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (2, 1), (2, 2), (4, 2), (2, 4), (1, 4), (4, 1)])
def test_narrow_boards_tell_a_grid_from_a_list(shape):
    tour = kb.Tour(kb.Board.empty(*shape), piece="wazir")
    rows, columns = shape
    snake = [(r, columns - 1 - c if r % 2 else c) for r in range(rows) for c in range(columns)]
    for text in (TOUR.write_solution(tour, snake), "\n".join(f"{r} {c}" for r, c in snake)):
        assert TOUR.tidy(tour, read_solution(tour, text)) == snake


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 4 7 1O\n12 9 2 5\n3 6 11 8", "line 1: '1O' cannot stand"),
        ("1 4 7 10\n12 9 2\n3 6 11 8", "line 2: this row has 3 cells"),
        ("1 4 7 10\n12 9 2 5", "has 2 rows"),
        (TEXT + "\n0 0 0 0", "line 4: one row too many"),
        ("1 4 7 R\n12 9 2 5\n3 6 11 8", r"\(0, 3\) is open"),
        ("# nothing\n", "holds no tour"),
    ],
)
def test_a_malformed_grid_names_its_line(text, message):
    with pytest.raises(kb.InputError, match=message):
        read_solution(TOUR_3X4, text)


@pytest.mark.parametrize("gap", [",", ";", "\t"])
def test_empty_cells_of_a_spreadsheet_are_unknown(gap):
    text = ",,7,\n,,,\n3,,,8\n".replace(",", gap)
    assert read_grid(text, TOUR_3X4.board, "file").tolist() == [[0, 0, 7, 0], [0] * 4, [3, 0, 0, 8]]


def test_a_large_grid_is_read_in_bulk_and_line_by_line_alike():
    board = kb.Board.parse("\n".join(["R" + "." * 599] + ["." * 600] * 499))
    numbers = np.arange(500 * 600).reshape(500, 600)
    text = write_grid(board, numbers)
    assert np.array_equal(plain_grid(text, board), numbers)
    assert np.array_equal(read_grid(text.replace("\n", "\t\n"), board, "file"), numbers)
    assert plain_grid(text.replace("R", "R7"), board) is None


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.text('0123456789 \n\t,;.-|[]()#Rab"', max_size=40), st.integers(1, 3), st.integers(1, 3))
def test_any_text_is_judged_or_refused(text, rows, columns):
    tour = kb.Tour(kb.Board.empty(rows, columns))
    with contextlib.suppress(kb.InputError):
        verdict = kb.check(tour, read_solution(tour, text))
        assert verdict.valid or verdict.reason
