from itertools import product
from random import Random

import numpy as np
import pytest

from knightboard.heuristics.tours import patching
from knightboard.problems.board import Board
from knightboard.problems.budget import Run
from knightboard.problems.routes.checker import is_valid_move
from knightboard.problems.tours.checker import check_tour
from knightboard.problems.tours.problem import Tour
from knightboard.support.errors import InputError


def random_tour(seed):
    """Pieces with short leaps, since a knight has few tours of boards this small."""
    random = Random(seed)
    shape = random.randint(1, 3), random.randint(2, 4)
    squares = list(product(*map(range, shape)))
    free = random.sample(squares, random.randint(max(1, len(squares) // 2), min(8, len(squares))))
    costs = np.array([square in free for square in squares], int).reshape(shape)
    barriers = (costs == 0) & (np.random.default_rng(seed).random(shape) < 0.5)
    pair = random.sample(free, 2) if len(free) > 1 and random.random() < 0.6 else None
    return Tour(
        Board.from_array(costs, barriers=barriers, teleports=pair),
        *(random.choice([None, None, random.choice(pair or free), free[at]]) for at in (0, -1)),
        closed=random.random() < 0.5,
        barrier=random.choice(["either", "long-first", "both"]),
        teleport=random.choice(["forced", "optional"]),
        piece=random.choice(["0,1+1,2", "0,1+1,2", "1,1+1,2", "0,1+1,1", "wazir", "knight"]),
    )


def has_tour(problem):
    """Whether the checker accepts any order of the squares."""
    board = problem.board
    squares = [tuple(square) for square in np.argwhere(board.costs).tolist()]
    steps = {
        (a, b)
        for a, b in product(squares, squares)
        if {a, b} == set(board.teleports)
        or is_valid_move(board, a, b, barrier=problem.barrier, piece=problem.piece)
    }

    def extends(route):
        if len(route) == len(squares):
            return problem.end in (None, route[-1]) and check_tour(problem, route).valid
        return any(
            extends([*route, b]) for b in squares if (route[-1], b) in steps and b not in route
        )

    return any(extends([square]) for square in squares if problem.start in (None, square))


def agree(seeds):
    found = 0
    for seed in seeds:
        problem = random_tour(seed)
        answer = patching.decide(problem, Run(seed=seed))
        assert (answer.solution is not None) == has_tour(problem), seed
        if answer.solution is not None:
            assert check_tour(problem, answer.solution), seed
            found += 1
    assert found > len(seeds) / 5


def test_it_finds_a_tour_of_a_tiny_board_exactly_when_there_is_one():
    agree(range(200))


@pytest.mark.slow
def test_thousands_of_tiny_boards():
    agree(range(1000, 5000))


@pytest.mark.parametrize(
    ("shape", "piece", "closed"),
    [
        ((8, 8), "knight", True),
        ((3, 40), "knight", True),
        ((51, 51), "knight", False),
        ((10, 10), "pawn", True),
        ((10, 10), "zebra", True),
        ((10, 10), "giraffe", True),
        ((20, 20), "wazir", True),
    ],
)
def test_known_tours(shape, piece, closed):
    problem = Tour(Board.empty(*shape), closed=closed, piece=piece)
    assert check_tour(problem, patching.solve(problem, Run()).solution)


def test_only_decide_says_that_there_is_no_tour():
    problem = Tour(Board.empty(7), closed=True)
    assert patching.decide(problem, Run()).status == "infeasible"
    assert patching.solve(problem, Run()).status == "unknown"


def test_giving_up_says_how_far_it_got():
    answer = patching.decide(Tour(Board.empty(4, 8), closed=True), Run())
    assert (answer.solution, answer.status) == (None, None)
    assert "of 32 squares" in answer.reason


def test_clues_are_refused():
    with pytest.raises(InputError, match="backtracking"):
        patching.solve(Tour(Board.empty(5), clues={(0, 0): 1}), Run())
