import numpy as np
import pytest

import knightboard as kb
from knightboard.problems.solution_files import read_solution

BOARD = kb.Board.empty(3, 4)
GRID = [[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]]
SQUARES = [divmod(int(at), 4) for at in np.argsort(GRID, axis=None)]
RING = kb.Board.parse("...\n.R.\n...")
ROUND = [(0, 0), (1, 2), (2, 0), (0, 1), (2, 2), (1, 0), (0, 2), (2, 1)]


@pytest.mark.parametrize("form", [SQUARES, np.array(SQUARES), GRID, np.array(GRID)])
def test_a_tour_is_a_list_of_squares_or_a_grid(form):
    assert kb.check(kb.Tour(BOARD, (0, 0), (1, 0), clues={(1, 1): 9}), form)


@pytest.mark.parametrize(
    ("settings", "solution", "reason"),
    [
        ({}, SQUARES[:-1], "visits 11 of 12 open squares; it misses (1, 0)"),
        ({}, [*SQUARES[:3], *SQUARES[4:]], "move 3, from (2, 0) to (1, 3), is not a move"),
        ({}, [*SQUARES, (2, 2)], "second time"),
        ({}, [*SQUARES[:-1], (4, 3)], "off the 3x4 board"),
        ({}, [*SQUARES[:-1], (1.5, 0)], "entry 12"),
        ({}, None, "list of squares"),
        ({}, [], "empty"),
        ({}, [[1, 4, 7, 10], [9, 9, 2, 5], [3, 6, 11, 8]], "9 is on both (1, 0) and (1, 1)"),
        ({}, np.array(GRID) % 12, "no square has the number 12"),
        ({}, [[1, 4, 7, 10], [0, 9, 3, 5], [2, 6, 11, 8]], "move 1, from (0, 0) to (2, 0)"),
        ({"start": (1, 0)}, SQUARES, "starts on (0, 0)"),
        ({"end": (0, 0)}, SQUARES, "ends on (1, 0)"),
        ({"closed": True}, SQUARES, "no move leads from (1, 0) back to (0, 0)"),
        ({"clues": {(1, 1): 2}}, SQUARES, "2 is on (1, 2), but the clue puts it on (1, 1)"),
        ({"piece": "pawn"}, SQUARES, "not a move of the pawn"),
    ],
)
def test_the_first_broken_rule_is_named(settings, solution, reason):
    verdict = kb.check(kb.Tour(BOARD, **settings), solution)
    assert not verdict and reason in verdict.reason


def test_a_number_on_a_hole_is_invalid():
    assert kb.check(kb.Tour(RING, closed=True), [[1, 4, 7], [6, 0, 2], [3, 8, 5]])
    assert "above 8" in kb.check(kb.Tour(RING), [[1, 4, 7], [6, 9, 2], [3, 8, 5]]).reason


def test_closing_takes_three_squares_and_may_be_a_crossing():
    assert kb.check(kb.Tour(kb.Board.empty(1)), [(0, 0)])
    pair = kb.Tour(kb.Board.parse("TT"), closed=True)
    assert "three squares" in kb.check(pair, [(0, 0), (0, 1)]).reason
    line = kb.Tour(kb.Board.parse("T..T"), closed=True, piece="wazir")
    assert kb.check(line, [(0, 0), (0, 1), (0, 2), (0, 3)])


def test_a_forced_teleport_must_be_crossed():
    board = kb.Board.parse(".T.\n.R.\n.T.")
    assert kb.check(kb.Tour(board, closed=True, teleport="optional"), ROUND)
    assert "must first cross" in kb.check(kb.Tour(board), ROUND).reason


def test_the_closing_move_obeys_one_way_barriers():
    square = kb.Board.parse("RR.R\n.RRR\nRRR.\nR.RR")
    cycle = [(1, 0), (3, 1), (2, 3), (0, 2)]
    assert kb.check(kb.Tour(square, closed=True, barrier="long-first"), cycle)
    walled = kb.Board.parse("BR.R\n.RRR\nRRR.\nR.RR")
    assert kb.check(kb.Tour(walled, barrier="long-first"), cycle)
    assert not kb.check(kb.Tour(walled, closed=True, barrier="long-first"), cycle)


def test_the_published_pawn_tour(outside):
    text = (outside / "tours" / "pawn-10x10.txt").read_text()
    pawn, knight = (kb.Tour(kb.Board.empty(10), piece=x) for x in ("pawn", "knight"))
    assert kb.check(pawn, read_solution(pawn, text))
    assert "move 1, from (1, 1)" in kb.check(knight, read_solution(knight, text)).reason
