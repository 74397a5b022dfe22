"""Explanations of seeded problems, against every solution of the puzzle."""

import pytest
from conflicts import (
    CLOSED,
    KINDS,
    can_be_stated,
    candidate,
    conditions_of,
    holds,
    random_conflict,
    value,
)

import knightboard as kb
from knightboard.problems.kinds import kind_of
from knightboard.problems.terms.conditions import as_limit
from knightboard.solvers.explaining import conflict

QUICK, CHUNK, ALL = 4, 175, 350  # of each kind


def require_solution(result, conditions):
    problem = result.problem
    assert conditions_of(problem) == conditions
    assert all(holds(problem, x, candidate(problem, result.solution)) for x in conditions)


def has_solution(truth, kept):
    """A route too long to be listed is taken from a solver, and judged naively."""
    if truth.solutions(kept) or truth.problem.kind != "path":
        return bool(truth.solutions(kept))
    problem = kind_of(truth.problem).with_conditions(truth.problem, list(kept))
    require_solution(kb.solve(problem), kept)
    return True


def require_true(truth, why):
    kept, is_listed = {*why.conflict, *why.given}, truth.problem.kind != "path"
    assert why.status == "infeasible"
    assert why.complete or not is_listed
    assert conditions_of(why.problem) == kept <= truth.conditions
    assert not truth.solutions(kept)
    # Nor has it a solution where its conditions mean what they do in the whole problem.
    meant = kept | (truth.conditions & {CLOSED})
    starts = {x for x in truth.conditions if str(x).startswith("start")}
    assert not truth.solutions(meant if can_be_stated(meant) else meant | starts)
    if not is_listed:
        assert not kb.solve(why.problem, "cpsat", time_limit=1)
    for condition in why.conflict if why.minimal else ():
        assert can_be_stated(kept - {condition}) and has_solution(truth, kept - {condition})
    for support in why.given:
        assert not (can_be_stated(kept - {support}) and truth.solutions(kept - {support}))
    if why.repair is not None:
        require_solution(why.result, truth.conditions - set(why.repair))
    if is_listed:
        assert (why.repair and len(why.repair)) == truth.fewest_drops()
        assert bool(why.nearest) >= (sum(bool(as_limit(x)) for x in why.conflict) == 1)
    elif why.smallest and truth.met:
        assert len(why.repair) <= truth.fewest_drops()
    if why.nearest and why.nearest.proved:
        require_nearest(truth, why.nearest, truth.conditions if why.nearest.repairs else kept)


def require_nearest(truth, nearest, conditions):
    limit, rest = as_limit(nearest.limit), conditions - {nearest.limit}
    values = {value(puzzle, limit.term, x) for puzzle, x in truth.solutions(rest)}
    assert all(abs(x - limit.number) >= abs(nearest.value - limit.number) for x in values)
    if nearest.value not in values:
        assert truth.problem.kind == "path"
        problem = kind_of(truth.problem).with_conditions(truth.problem, list(rest))
        assert kb.solve(problem.where(limit.term == nearest.value))


def require_explained(kind, seeds):
    incomplete = 0
    for seed in seeds:
        truth = random_conflict(seed, kind)
        why = kb.explain(truth.problem, time_limit=3 if kind == "path" else None)
        try:
            require_true(truth, why)
        except AssertionError as error:
            error.add_note(f"seed {seed}: {truth.problem.to_json()}\n{why}")
            raise
        incomplete += not why.complete
    return incomplete


@pytest.mark.parametrize("kind", KINDS)
def test_conflicts_and_repairs(kind):
    require_explained(kind, range(QUICK))


@pytest.mark.parametrize("kind", KINDS[1:])
def test_cores_from_assumptions(kind, monkeypatch):
    monkeypatch.setattr(conflict, "_FEW", 1)
    require_explained(kind, range(QUICK, QUICK + 2))


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, ALL, CHUNK))
@pytest.mark.parametrize("kind", KINDS)
def test_many_conflicts_and_repairs(kind, first, monkeypatch):
    if first % (2 * CHUNK):
        monkeypatch.setattr(conflict, "_FEW", 1)
    assert require_explained(kind, range(first, first + CHUNK)) <= CHUNK // 20
