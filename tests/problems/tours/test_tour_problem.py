import pickle
from random import Random

import numpy as np
import pytest

import knightboard as kb
from knightboard.problems.tours.kind import TOUR

BOARD = kb.Board.parse("S..R\n....\nT.TE")


def test_ends_are_free_unless_given_or_marked():
    assert (kb.Tour(kb.Board.empty(5)).start, kb.Tour(kb.Board.empty(5)).end) == (None, None)
    assert (kb.Tour(BOARD).start, kb.Tour(BOARD).end) == ((0, 0), (2, 3))
    assert kb.Tour(BOARD, "b2", [np.int8(0), 1]).start == (1, 1)


def test_any_frees_a_marked_end_also_after_storing():
    tour = kb.Tour(BOARD, start="any")
    assert (tour.start, tour.end) == (None, (2, 3))
    assert kb.Tour.from_json(tour.to_json()) == tour


def test_round_trips():
    tour = kb.Tour(BOARD, closed=True, clues={(1, 1): 4}, barrier="both", piece="2,2+0,3")
    assert kb.Tour.from_json(tour.to_json()) == tour == pickle.loads(pickle.dumps(tour))
    assert len({tour, kb.Tour.from_dict(tour.to_dict())}) == 1
    assert tour.to_dict()["clues"] == [[[1, 1], 4]]


def test_every_form_of_clues_gives_the_same_problem(tmp_path):
    grid = [[0, 7, 0, 0], [0, 0, 2, 0], [0, 0, 0, 0]]
    (tmp_path / "clues.txt").write_text(". 7 . R\n. . 2 0\n0 0 0 0\n")
    pairs = [((0, 1), 7), ("c2", 2)]
    for form in (grid, np.array(grid, float), pairs, dict(pairs), tmp_path / "clues.txt"):
        assert kb.Tour(BOARD, clues=form).clues == (((1, 2), 2), ((0, 1), 7))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"clues": {(0, 1): 3, (1, 1): 3}}, r"3 is used twice, at \(0, 1\) and \(1, 1\)"),
        ({"clues": {(0, 1): 12}}, "out of range.*1 to 11"),
        ({"clues": {(0, 1): -1}}, "out of range"),
        ({"clues": {(0, 1): 2.5}}, "whole numbers"),
        ({"clues": [((0, 1), 2), ((0, 1), 4)]}, "two clues"),
        ({"clues": {(0, 3): 2}}, "rock"),
        ({"clues": {(9, 3): 2}}, "off the 3x4 board"),
        ({"clues": [[1, 0], [0, 0]]}, "2x2, but the board is 3x4"),
        ({"clues": [[1, 0], [0]]}, "must be a mapping"),
        ({"clues": "clues.txt"}, "Path"),
        ({"piece": "0,0"}, "0,0"),
        ({"start": (0, 3)}, "rock"),
        ({"closed": "no"}, "true or false"),
    ],
)
def test_bad_input_names_the_cause(settings, message):
    with pytest.raises(kb.InputError, match=message):
        kb.Tour(BOARD, **settings)


def test_a_board_without_open_squares_is_refused():
    with pytest.raises(kb.InputError, match="no open square"):
        kb.Tour(kb.Board.parse("RB"))


def test_the_generator_is_seeded_and_reaches_the_corner_cases():
    tours = [TOUR.generate(Random(seed), 1 + seed % 6) for seed in range(200)]
    assert tours[:20] == [TOUR.generate(Random(seed), 1 + seed % 6) for seed in range(20)]
    assert {(x.piece, x.barrier, x.teleport) for x in tours} == {("knight", "either", "forced")}
    for field in ("start", "end", "closed", "clues"):
        assert {bool(getattr(x, field)) for x in tours} == {True, False}
    assert any(x.start in x.board.teleports for x in tours)


@pytest.mark.parametrize("start", ["2,3", "d4"])
def test_the_generator_keeps_what_is_asked_for(start):
    for seed in range(60):
        tour = TOUR.generate(Random(seed), 1 + seed % 6, start=start, closed=True, clues="none")
        assert tour == kb.Tour(tour.board, start, tour.end, closed=True)


def test_shrinking_ends_on_one_square():
    for seed in range(20):
        tour = TOUR.generate(Random(seed), 5)
        while variants := list(TOUR.shrink(tour)):
            assert tour not in variants
            tour = variants[0]
        assert (tour.board.shape, tour.start, tour.closed, tour.clues) == ((1, 1), None, False, ())
