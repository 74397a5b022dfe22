"""Which solvers count their steps, and which can be watched."""

from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_of
from knightboard.solvers.catalogue import able
from knightboard.solvers.choice import SolverLike, built_in, is_own
from knightboard.solvers.entry import Stepping
from knightboard.support.errors import InputError


def why_no_steps(problem: Problem, solver: SolverLike, *, watched: bool = False) -> str | None:
    """Why a solver cannot keep `max_steps` here, or be `watched`, and which can."""
    kind_of(problem)
    name, lack = "a solver of your own", "has no steps to watch" if watched else "counts no steps"
    if not is_own(solver):
        chosen = built_in(problem.kind, str(solver))
        if refusal := chosen.refusal(problem):
            return refusal
        if chosen.entry.has_steps(problem, watched):
            return None
        name, stepping = chosen.entry.name, chosen.entry.steps
        if stepping and (stepping.shown or not watched):
            lack += " with these constraints or this objective"
    others = [x.name for x in able(problem) if x.has_steps(problem, watched)]
    advice = f"use {' or '.join(others)}" if others else "no solver of this problem does"
    return f"{name} {lack}; {advice}"


def stepping_of(problem: Problem, solver: SolverLike, *, watched: bool = False) -> Stepping:
    """What a solver's steps are. One without is refused."""
    if why := why_no_steps(problem, solver, watched=watched):
        raise InputError(why)
    stepping = built_in(problem.kind, str(solver)).entry.steps
    assert stepping
    return stepping
