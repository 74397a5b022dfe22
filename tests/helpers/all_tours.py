"""Small tour problems, and all their tours, listed with no help but the checker's."""

from random import Random

import numpy as np

import knightboard as kb
from knightboard.problems.maps.small_boards import open_squares
from knightboard.problems.routes.walk import walk
from knightboard.problems.tours.kind import TOUR

PIECES = ["knight", "knight", "knight", "wazir", "pawn", "camel", "0,1+1,2", "1,1+1,2"]


def generated(seed, **settings):
    random = Random(seed)
    while True:
        problem = TOUR.generate(
            random,
            random.randint(1, 5),
            barrier=random.choice(["either", "long-first", "long-first", "both"]),
            teleport=random.choice(["forced", "optional"]),
            piece=random.choice(PIECES),
            **settings,
        )
        if TOUR.size(problem) <= (7 if "+" in problem.piece or settings else 11):
            return problem


def legal_steps(problem):
    squares = open_squares(problem.board)
    pairs = [(a, b) for a in squares for b in squares if a != b]
    return {pair for pair in pairs if not walk(problem, np.array(pair)).fault}


def all_tours(problem):
    squares, steps = open_squares(problem.board), legal_steps(problem)
    paths = [[square] for square in squares]
    for _ in squares[1:]:
        paths = [[*x, s] for x in paths for s in squares if (x[-1], s) in steps and s not in x]
    return [path for path in paths if kb.check(problem, path)]
