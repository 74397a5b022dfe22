"""CP-SAT as the last stage of a combined solver."""

from dataclasses import replace
from typing import Any

from ortools.sat.python import cp_model

from knightboard.models.base import Model
from knightboard.models.placements import PlacementModel
from knightboard.models.queens import QueensModel
from knightboard.models.routes import LongestModel, path_model
from knightboard.models.tours import TourModel
from knightboard.models.walks.states import TooLarge
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.judge import check
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Answer
from knightboard.problems.terms.problem import Modelled

_MODELS: dict[str, Any] = {
    "path": path_model,
    "longest": LongestModel,
    "tour": TourModel,
    "queens": QueensModel,
    "pack": PlacementModel,
    "cover": PlacementModel,
}


def improve(problem: Modelled, run: Run, known: Answer, **parameters: Any) -> Answer:
    """Go on from a valid solution and a true bound, either of which `known` may lack.

    The answer is no worse than the known one in either, also when the time ends.
    """
    sense = kind_of(problem).sense(problem)
    better, tighter = (max, min) if sense == "max" else (min, max)
    value = None if known.solution is None else check(problem, known.solution).objective
    if known.status == "infeasible" or (known.solution is not None and value == known.bound):
        return known
    inner = replace(run, trace=None if run.trace is None else [])
    try:
        model: Model[Any] = _MODELS[problem.kind](problem, run.budget)
        if known.solution is not None:
            model.hint(known.solution)
        if sense and known.bound is not None:
            _limit_objective(model.cp, int(known.bound))
        found = model._answer(inner, {**model._proof_parameters, **parameters})
    except OutOfTime:
        found = Answer(reason="stopped by the time limit")
    except TooLarge as error:
        found = Answer(reason=str(error))
    for point in inner.trace or ():
        best = _best(better, value, point.objective), _best(tighter, known.bound, point.bound)
        if run.trace is not None and (not run.trace or best != run.trace[-1][1:]):
            run.trace.append(point._replace(objective=best[0], bound=best[1]))
    if value is not None:
        reached = None if found.solution is None else check(problem, found.solution).objective
        if reached != _best(better, value, reached):
            found = replace(found, solution=known.solution, status=None, reason=known.reason)
    stats = {**(known.stats or {}), **(found.stats or {})}
    return replace(found, bound=_best(tighter, known.bound, found.bound), stats=stats)


def _best(choose: Any, *values: float | None) -> Any:
    return choose((x for x in values if x is not None), default=None)


def _limit_objective(cp: cp_model.CpModel, bound: int) -> None:
    """As a constraint, the bound would be one dense row that slows every simplex step.

    CP-SAT minimises a sum, which is the objective without its sign and its constant.
    """
    objective = cp.proto.objective
    least = (-bound if objective.scaling_factor < 0 else bound) - int(objective.offset)
    objective.domain.extend([least, cp_model.INT_MAX])
