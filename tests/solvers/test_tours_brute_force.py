"""Every tour solver against a list of all tours that only the route checker helped to make."""

import pytest
from all_tours import all_tours, generated, legal_steps
from certifying import certify_once

import knightboard as kb
from knightboard.heuristics.tours.patching import decide
from knightboard.problems.budget import Run


def as_counted(problem, tours):
    """Open tours as sequences; closed ones as sets of steps, directed if some move is one-way."""
    if not problem.closed:
        return [tuple(tour) for tour in tours]
    steps = legal_steps(problem)
    step = frozenset if all((b, a) in steps for a, b in steps) else tuple
    return [frozenset(map(step, zip(x, [*x[1:], x[0]], strict=True))) for x in tours]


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
