"""Every tour solver against a list of all tours that only the route checker helped to make."""

from random import Random

import numpy as np
import pytest
from certifying import certify_once

import knightboard as kb
from knightboard.heuristics.tours.patching import decide
from knightboard.problems.budget import Run
from knightboard.problems.maps.small_boards import open_squares
from knightboard.problems.routes.walk import walk
from knightboard.problems.tours.kind import TOUR

PIECES = ["knight", "knight", "knight", "wazir", "pawn", "camel", "0,1+1,2", "1,1+1,2"]


def generated(seed):
    random = Random(seed)
    while True:
        problem = TOUR.generate(
            random,
            random.randint(1, 5),
            barrier=random.choice(["either", "long-first", "long-first", "both"]),
            teleport=random.choice(["forced", "optional"]),
            piece=random.choice(PIECES),
        )
        if TOUR.size(problem) <= (7 if "+" in problem.piece else 11):
            return problem


def as_counted(problem, tours):
    """Open tours as sequences; closed ones as sets of steps, directed if some move is one-way."""
    if not problem.closed:
        return [tuple(tour) for tour in tours]
    steps = legal_steps(problem)
    step = frozenset if all((b, a) in steps for a, b in steps) else tuple
    return [frozenset(map(step, zip(x, [*x[1:], x[0]], strict=True))) for x in tours]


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


def agree(seed):
    problem = generated(seed)
    expected = set(as_counted(problem, all_tours(problem)))
    status = "feasible" if expected else "infeasible"
    for solver in ("auto", "backtracking", "cpsat"):
        result = certify_once(kb.solve(problem, solver, seed=seed % 3))
        assert result.status == status, (seed, solver)
        assert kb.count(problem, solver).count == len(expected), (seed, solver)
        listed = as_counted(problem, list(kb.solutions(problem, solver)))
        assert len(listed) == len(expected) and set(listed) == expected, (seed, solver)
    if not problem.clues:
        assert kb.solve(problem, "patching").status in (status, "unknown")
        assert decide(problem, Run()).status != "infeasible" or not expected, seed
        ties = ("random", "first", "pohl", "roth")[seed % 4]
        assert kb.solve(problem, f"warnsdorff,ties={ties},restarts=2").status in (status, "unknown")
    return status


def test_solvers_agree_with_brute_force():
    statuses = [agree(seed) for seed in range(200)]
    assert min(statuses.count("feasible"), statuses.count("infeasible")) > 50


@pytest.mark.slow
@pytest.mark.parametrize("first", range(1000, 7000, 1500))
def test_solvers_agree_with_brute_force_at_length(first):
    assert {agree(seed) for seed in range(first, first + 1500)} == {"feasible", "infeasible"}
