"""With riders, wrapping or several teleport pairs, every solver that accepts a longest route, a
tour or queens agrees with brute force."""

import pytest
from variations import random_variation, require_counted, require_true

import knightboard as kb
from knightboard.solvers.catalogue import able

QUICK, BATCH, SECONDS = 20, 250, 20
BATCHES = {"longest": 10, "tour": 10, "queens": 2}


def agree(kind, seeds):
    for seed in seeds:
        case = random_variation(seed, kind, geometry=True)
        solvers = able(case.problem)
        assert {"auto", "backtracking", "cpsat"} <= {x.name for x in solvers}, case.problem
        for solver in solvers:
            result = kb.solve(case.problem, solver.name, seed=seed, time_limit=SECONDS)
            require_true(case, result, solver.exact)
        for solver in able(case.problem, "solutions"):
            require_counted(case, solver.name, SECONDS)


@pytest.mark.parametrize("kind", BATCHES)
def test_solvers_agree_with_brute_force(kind):
    agree(kind, range(QUICK))


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "batch"), [(x, k) for x in BATCHES for k in range(BATCHES[x])])
def test_solvers_agree_with_brute_force_at_length(kind, batch):
    agree(kind, range(batch * BATCH, (batch + 1) * BATCH))
