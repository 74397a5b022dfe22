"""Every solver that accepts a problem agrees with brute force: with constraints and objectives,
and with the geometry of riders, wrapping and several teleport pairs."""

import pytest
from variations import KINDS, random_variation, require_counted, require_true

import knightboard as kb
from knightboard.solvers.catalogue import able

QUICK, BATCH, SECONDS = 20, 250, 120
# The geometry of `path` is in test_path_geometry.py.
BATCHES = [(kind, "flat", batch) for kind in KINDS for batch in range(20)] + [
    (kind, "geometry", batch)
    for kind, batches in {"longest": 5, "tour": 5, "queens": 2}.items()
    for batch in range(batches)
]


def agree(kind, board, seeds, counting_every):
    for seed in seeds:
        case = random_variation(seed, kind, geometry=board == "geometry")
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


@pytest.mark.parametrize(("kind", "board"), [x[:2] for x in BATCHES if x[2] == 0])
def test_solvers_agree_with_brute_force(kind, board):
    agree(kind, board, range(QUICK), counting_every=2)


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "board", "batch"), BATCHES)
def test_solvers_agree_with_brute_force_at_length(kind, board, batch):
    agree(kind, board, range(batch * BATCH, (batch + 1) * BATCH), counting_every=10)
