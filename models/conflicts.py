"""What CP-SAT does for an explanation: cores from assumptions, and smallest hitting sets."""

from collections.abc import Collection, Iterable, Mapping
from types import SimpleNamespace
from typing import Any

from ortools.sat.python import cp_model

from knightboard.models.base import Model
from knightboard.models.cpsat import _search, _solver
from knightboard.models.terms.constraints import post
from knightboard.models.terms.expressions import expression
from knightboard.models.terms.vocabulary import total
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.terms.constraints import Stated, Symmetric, Visit
from knightboard.problems.terms.linear import Comparison


def core(
    model: Model[Any], assumed: Mapping[int, Stated], run: Run, parameters: Mapping[str, Any]
) -> list[int] | None:
    """The keys of those constraints that CP-SAT blames, if it finds that there is no solution.

    This is a hint and no proof: CP-SAT has been seen to blame variables that were never assumed.
    """
    cp, keys = model.cp, {}
    cp.clear_objective()  # type: ignore[no-untyped-call]
    for key, constraint in assumed.items():
        _define(model, constraint)
        first, switch = len(cp.proto.constraints), cp.new_bool_var("")
        post(model, constraint)
        for at in range(first, len(cp.proto.constraints)):
            cp.proto.constraints[at].enforcement_literal.append(switch.index)
        cp.add_assumption(switch)
        keys[switch.index] = key
    settings = {**parameters, "num_workers": 1, "cp_model_presolve": False}
    solver = _solver(run, settings, enumerate_all=False)
    if _search(model, run, solver, None).outcome() != cp_model.INFEASIBLE:
        return None
    return [keys[x] for x in solver.sufficient_assumptions_for_infeasibility() if x in keys]


def _define(model: Model[Any], constraint: Stated) -> None:
    """Make the variables that constraints share, so that no switch turns their definitions off."""
    match constraint:
        case Comparison(left, _, right):
            expression(model, left)
            expression(model, right)
        case Visit(squares, ordered=True):
            for square in squares:
                model._position(square)
        case Symmetric() if model.problem._form != "placement":
            model._lines  # noqa: B018


def fewest_drops(
    clauses: Iterable[tuple[Collection[int], Collection[int]]], liked: Collection[int], run: Run
) -> frozenset[int] | None:
    """The fewest items to drop, so that each clause loses one of its first items or keeps one of
    its second; of those, as many `liked` as can be. None if there is no way."""
    cp, clauses = cp_model.CpModel(), list(clauses)
    items = sorted({x for clause in clauses for side in clause for x in side})
    drops = {x: cp.new_bool_var("") for x in items}
    for dropped, kept in clauses:
        run.budget.check()
        cp.add_bool_or([*(drops[x] for x in dropped), *(~drops[x] for x in kept)])
    cp.minimize(total((len(liked) + 1 - (x in liked)) * drop for x, drop in drops.items()))
    solver = _solver(run, {}, enumerate_all=False)
    holder: Any = SimpleNamespace(cp=cp, _rules=range(0))
    status = _search(holder, run, solver, None).outcome()
    if status == cp_model.INFEASIBLE:
        return None
    if status != cp_model.OPTIMAL:
        raise OutOfTime
    return frozenset(x for x, drop in drops.items() if solver.value(drop))
