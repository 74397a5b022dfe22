"""Every solver that accepts a problem with constraints or an objective agrees with brute force."""

import pytest
from variations import KINDS, random_variation, require_counted, require_true

import knightboard as kb
from knightboard.solvers.catalogue import able

QUICK, BATCH, BATCHES = 24, 250, 20  # of each kind
SECONDS = 120


def agree(kind, seeds, counting_every):
    for seed in seeds:
        case = random_variation(seed, kind)
        solvers = able(case.problem)
        assert {"auto", "cpsat"} <= {x.name for x in solvers}, case.problem
        # Where brute force found no route, a solver may search without end for a long one.
        limit = SECONDS if case.ranking or case.horizon == float("inf") else 0.3
        results = [kb.solve(case.problem, x.name, seed=seed, time_limit=limit) for x in solvers]
        for solver, result in zip(solvers, results, strict=True):
            require_true(case, result, solver.exact)
        proved = {x.objective for x in results if x.status in ("optimal", "infeasible")}
        assert len(proved) <= 1, results
        assert not any(results) or all(x.status != "infeasible" for x in results), results
        for solver in able(case.problem, "solutions") if seed % counting_every == 0 else ():
            require_counted(case, solver.name, SECONDS)


@pytest.mark.parametrize("kind", KINDS)
def test_solvers_agree_with_brute_force(kind):
    agree(kind, range(QUICK), counting_every=2)


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(BATCHES))
@pytest.mark.parametrize("kind", KINDS)
def test_solvers_agree_with_brute_force_at_length(kind, batch):
    agree(kind, range(batch * BATCH, (batch + 1) * BATCH), counting_every=10)
