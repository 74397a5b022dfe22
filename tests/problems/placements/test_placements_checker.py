"""The checker of packings and coverings, against the naive rules."""

from random import Random

import naive
import numpy as np
import pytest
from naive_placements import is_valid, random_puzzle
from variations import squares_of

import knightboard as kb
from knightboard.problems.placements.attacks import attackers
from knightboard.problems.placements.problem import rules_of
from knightboard.terms import cost, moves, on, pieces

BOARD = kb.Board.parse("..R.\n.B..\n..W.")
ONE_WAY = kb.Board.parse(".B.\n...")  # under long-first, from (1, 2) to (0, 0) but not back


@pytest.mark.parametrize("seeds", [150, pytest.param(6000, marks=pytest.mark.slow)])
def test_attacks_and_verdicts_are_the_naive_ones(seeds):
    random, valid = Random(0), 0
    for _ in range(seeds):
        problem = random_puzzle(random, random.choice(["pack", "cover"]), range(1, 9), 64)
        squares, width = squares_of(problem), problem.board.shape[1]
        some = random.sample(squares, min(random.choice([1, 2, 3, 9, 30]), len(squares)))
        found = attackers(rules_of(problem), np.array(some) @ (width, 1)).tolist()
        attacks = {divmod(x, width): divmod(by, width) for x, by in enumerate(found) if by >= 0}
        assert attacks.keys() == {x for piece in some for x in naive.targets(problem, piece)}
        assert all(by in some and naive.is_move(problem, by, x) for x, by in attacks.items())
        assert bool(kb.check(problem, some)) == is_valid(problem, some), problem.to_json()
        valid += is_valid(problem, some)
    assert 0.1 < valid / seeds < 0.9


@pytest.mark.parametrize(
    ("problem", "solution", "reason"),
    [
        (kb.Packing(BOARD, "rook"), [(0, 3), (0, 0)], "rooks on (0, 0) and (0, 3) attack each"),
        (kb.Packing(ONE_WAY, barrier="long-first"), [(0, 0), (1, 2)], "(1, 2) attacks the one on"),
        (kb.Covering(BOARD), [(0, 0)], "(1, 2) is left bare: no queen stands on it or attacks it"),
        (kb.Covering(BOARD, independent=True), [(0, 0), (2, 0)], "attack each other"),
        (kb.Packing(BOARD), [(0, 2)], "the knight on (0, 2) stands on rock"),
        (kb.Packing(BOARD), [(0, 0), (0, 0)], "(0, 0) is listed twice"),
        (kb.Packing(BOARD), [(0, 4)], "(0, 4) is off the 3x4 board"),
        (kb.Packing(BOARD), [(-1, 0)], "(-1, 0) is off"),
        (kb.Packing(BOARD, placed=["a1"]), [], "the placed knight on (2, 0) is missing"),
        (kb.Packing(BOARD, blocked=["a1"]), [(2, 0)], "stands on a blocked square"),
        (kb.Packing(BOARD).where(pieces >= 2), [], "pieces >= 2 is broken: the placement has 0"),
        (kb.Packing(BOARD), [1, 3], "is not a square"),
        *(
            (kb.Packing(BOARD), junk, "a placement is a list of squares")
            for junk in (None, 3, "", "a1", {}, np.array(3))
        ),
    ],
)
def test_the_reason_names_the_fault(problem, solution, reason):
    verdict = kb.check(problem, solution)
    assert not verdict and reason in verdict.reason


@pytest.mark.parametrize("form", [list, set, tuple, np.array, iter])
def test_squares_come_in_any_order_and_any_collection(form):
    problem = kb.Packing(BOARD, "king")
    assert kb.check(problem, form([(2, 2), (0, 0)])).objective == 2
    assert kb.check(problem, form([])).objective == 0
    assert kb.value(problem, 10 * pieces + cost + on("W"), form([(2, 2), (0, 0)])) == 24


def test_a_large_board_of_riders():
    board = kb.Board.empty(500, 600)
    diagonal = np.arange(500).repeat(2).reshape(-1, 2)
    assert kb.check(kb.Covering(board, "rook", independent=True), diagonal).objective == 500
    assert "101 squares are bare" in kb.check(kb.Covering(board, "rook"), diagonal[1:]).reason


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: kb.Packing(8), "expected a Board"),
        (lambda: kb.Packing(kb.Board.empty(2049)), "up to 4,194,304 squares"),
        (lambda: kb.Covering(kb.Board.parse("RB")), "no open square"),
        (lambda: kb.Packing(BOARD, placed=[(0, 2)]), "is rock"),
        (lambda: kb.Packing(BOARD, placed=(0, 0)), "must be a list of squares"),
        (lambda: kb.Covering(BOARD, independent="no"), "independent"),
        (lambda: kb.Covering(BOARD).where(moves <= 3), "it has on, cost, pieces"),
        (lambda: kb.Queens(4).where(pieces <= 3), "queens has no term pieces"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(kb.InputError, match=message):
        make()


def test_the_number_of_pieces_is_the_objective_however_it_is_written():
    plain = kb.Covering(BOARD)
    assert plain == plain.minimizing(cost).minimizing(pieces) == plain.minimizing("pieces")
    assert plain != plain.maximizing(pieces)
