"""Every solver that accepts a small packing or covering agrees with brute force."""

import pytest
from certifying import certify_once
from naive_placements import classes, random_case

import knightboard as kb
from knightboard.solvers.catalogue import able

MOST_LISTED = 150
LIMIT = 20


def require_solved(case, solver):
    result = certify_once(kb.solve(case.problem, solver.name, time_limit=LIMIT))
    story = (solver.name, case.problem.to_json(), result, case.ranking[:2])
    assert result.solution is None or (result.objective, result.solution) in case.ranking, story
    if case.ranking:
        best = case.ranking[0][0]
        assert result.status != "infeasible", story
        assert result.status != "optimal" or result.objective == best, story
        assert result.bound is None or case.sign * result.bound <= case.sign * best, story
    if solver.exact:
        assert result.status == ("optimal" if case.ranking else "infeasible"), story


def require_listed(case, solver, job):
    problem, optimal = case.problem, case.optimal
    story = (solver.name, job, problem.to_json())
    if job == "count":
        count = kb.count(problem, solver.name, time_limit=LIMIT)
        assert (count.count, count.complete) == (len(optimal), True), story
    elif job == "solutions":
        assert sorted(kb.solutions(problem, solver.name, time_limit=LIMIT)) == optimal, story
    elif job == "unique":
        count = kb.count(problem, solver.name, unique=True, time_limit=LIMIT)
        assert (count.count, count.complete) == (len(classes(problem, optimal)), True), story
    else:
        k = min(len(optimal) + 2, 12)
        results = kb.best(problem, k, solver.name, time_limit=LIMIT)
        assert [x.objective for x in results] == [value for value, _ in case.ranking[:k]], story
        assert len({tuple(x.solution) for x in results}) == len(results), story


def require_agreement(kind, seeds):
    for seed in seeds:
        case, job = random_case(seed, kind), ("count", "solutions", "unique", "best")[seed // 2 % 4]
        solvers = able(case.problem)
        assert {"auto", "cpsat"} <= {solver.name for solver in solvers}
        for solver in solvers:
            require_solved(case, solver)
        if len(case.optimal) <= MOST_LISTED:
            for solver in able(case.problem, "count" if job == "count" else "solutions"):
                require_listed(case, solver, job)


@pytest.mark.parametrize("kind", ["pack", "cover"])
def test_every_solver_agrees_with_brute_force(kind):
    require_agreement(kind, range(40))


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 2500, 250))
@pytest.mark.parametrize("kind", ["pack", "cover"])
def test_every_solver_agrees_on_thousands(kind, first):
    require_agreement(kind, range(first, first + 250))
