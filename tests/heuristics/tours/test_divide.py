from itertools import product
from random import Random

import pytest

import knightboard as kb

NO_START = {(3, 7, 1, 3), (3, 8, 1, 2), (3, 8, 1, 5)}


def may_start(rows, columns, row, column):
    """The published rule, for rows <= columns on a board that has a tour."""
    if (rows == 4 and row in (1, 2)) or (columns == 4 and column in (1, 2)):
        return False
    is_odd = rows * columns % 2 and (row + column) % 2
    return not is_odd and (rows, columns, row, column) not in NO_START


def from_every_start(rows, columns):
    board = kb.Board.empty(rows, columns)
    for start in product(range(rows), range(columns)):
        expected = "feasible" if may_start(rows, columns, *start) else "infeasible"
        assert kb.solve(kb.Tour(board, start), "divide").status == expected, (board, start)


@pytest.mark.parametrize(
    "shape", [(3, 4), (3, 7), (3, 8), (3, 13), (3, 18), (4, 5), (4, 13), (5, 13)]
)
def test_every_start(shape):
    from_every_start(*shape)


@pytest.mark.slow
@pytest.mark.parametrize("rows", range(3, 24))
def test_every_start_on_every_size_that_is_cut_once_or_twice(rows):
    for columns in range(max(rows, 7), 64 if rows < 6 else 24):
        from_every_start(rows, columns)


@pytest.mark.parametrize(
    "shape", [(3, 1000), (1000, 3), (4, 1000), (1000, 4), (999, 1001), (3, 40_000)]
)
def test_large_boards_from_random_starts(shape):
    random, board = Random(1), kb.Board.empty(*shape)
    starts = [(random.randrange(shape[0]), random.randrange(shape[1])) for _ in range(40)]
    first, second, third, *_ = (x for x in starts if may_start(*shape, *x))
    for start in (first, second, third):
        assert kb.solve(kb.Tour(board, start), "divide").solution[0] == start


@pytest.mark.parametrize(
    "shape", [(3, 10), (3, 86), (30, 5), (6, 7), (13, 22), (300, 201), (6, 40_000)]
)
def test_closed_tours_through_given_squares(shape):
    board = kb.Board.empty(*shape)
    for ends in ({}, {"start": (1, 3)}, {"end": (2, 2)}, {"start": (1, 2), "end": (0, 0)}):
        assert kb.solve(kb.Tour(board, closed=True, **ends), "divide").status == "feasible"


def test_any_two_ends_of_the_right_colours_on_a_wide_board():
    random = Random(2)
    for _ in range(150):
        rows, columns = random.randint(6, 30), random.randint(6, 30)
        start, end = random.sample(list(product(range(rows), range(columns))), 2)
        colours = sum(start) % 2, sum(end) % 2
        fits = colours == (0, 0) if rows * columns % 2 else colours[0] != colours[1]
        result = kb.solve(kb.Tour(kb.Board.empty(rows, columns), start, end), "divide")
        assert result.status == ("feasible" if fits else "infeasible")


def test_two_ends_on_four_rows():
    assert kb.solve(kb.Tour(kb.Board.empty(4, 500), (0, 77), (3, 301)), "divide").solution


def test_the_search_does_not_grow_with_the_board():
    result = kb.solve(kb.Tour(kb.Board.empty(1000), closed=True), "divide")
    assert result.status == "feasible" and result.stats["expanded"] < 1000


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("..R\n...", {}),
        ("T.T\n...", {}),
        ("...", {"piece": "pawn"}),
        ("...", {"clues": {(0, 1): 2}}),
    ],
)
def test_other_problems_are_refused_with_a_solver_that_can(text, settings):
    with pytest.raises(kb.InputError, match=r"backtracking|cpsat|auto"):
        kb.solve(kb.Tour(kb.Board.parse(text), **settings), "divide")
