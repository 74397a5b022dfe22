"""From a solver's claim to a result: the checker has the last word."""

import math
import numbers
from collections.abc import Iterator, Mapping
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.budget import Run
from knightboard.problems.kinds import kind_of
from knightboard.problems.reading.notations import NotationLike, as_notation
from knightboard.problems.results import STATUSES, Answer, Result, Status
from knightboard.problems.terms.linear import Term
from knightboard.problems.terms.parsing import parse_term
from knightboard.problems.terms.problem import Modelled, bare, suited
from knightboard.problems.verdict import Verdict
from knightboard.support.errors import InputError, SolverError
from knightboard.support.values import as_integer, brief

TOLERANCE = 1e-12  # relative: what summing the same floats in another order may change


def check(problem: Problem, solution: Any, *, notation: NotationLike = None) -> Verdict:
    """Judge a solution by the rules alone, with code that no solver uses.

    The verdict is truthy if the solution is valid. Its `objective` is the solution's value,
    and its `reason` names the first broken rule. `notation` says how the solution is written, as
    "from-1,xy"; `read_solution` has the names.
    """
    if isinstance(solution, Result | Answer):
        raise InputError("check takes a solution, not a whole result; pass result.solution")
    kind, solution = kind_of(problem), _listed(solution)
    if names := as_notation(notation, kind.notations):
        solution = kind.renotated(problem, solution, names)
    return kind.check(problem, solution)


def value(problem: Problem, term: Term | str, solution: Any) -> int:
    """A term's value on a solution, as the checker measures it.

    The solution must keep the puzzle's own rules. It may break the problem's constraints.
    """
    kind = kind_of(problem)
    if not isinstance(problem, Modelled):
        raise InputError(f"{problem.kind} has no terms; `check` gives a solution's objective")
    if not isinstance(term := parse_term(term) if isinstance(term, str) else term, Term):
        raise InputError(f"expected a term such as turns, not {brief(term)}")
    term, solution = suited(problem, term), _listed(solution)
    if not (verdict := check(bare(problem), solution)):
        raise InputError(f"the solution is not valid, so it has no value: {verdict.reason}")
    return term._of(problem._trail(kind.tidy(problem, solution)))


def _listed(solution: Any) -> Any:
    return list(solution) if isinstance(solution, Iterator) else solution


def beats(sense: str | None, value: float, other: float) -> bool:
    """True if `value` is better than `other`, by more than a float's rounding."""
    inexact = isinstance(value, float) or isinstance(other, float)
    if inexact and math.isclose(value, other, rel_tol=TOLERANCE):
        return False
    return value > other if sense == "max" else value < other


def conclude(problem: Problem, answer: Answer, solver: str, run: Run) -> Result:
    """Stop the clock, check the answer, and raise `SolverError` if it does not hold."""
    seconds = run.budget.elapsed()
    kind = kind_of(problem)
    _require_well_formed(answer, solver)
    solution, objective = _listed(answer.solution), None
    if solution is not None:
        if not (verdict := kind.check(problem, solution)):
            advice = getattr(answer, "advice", "")
            raise SolverError(f"{solver} gave an invalid solution: {verdict.reason}{advice}")
        solution, objective = kind.tidy(problem, solution), verdict.objective
    status, bound = _settle(answer, kind.sense(problem), objective, solver)
    run.note(objective, bound)
    return Result(
        problem=problem,
        solver=solver,
        seed=run.seed,
        status=status,
        objective=objective,
        bound=bound,
        solution=solution,
        reason=answer.reason,
        seconds=seconds,
        stats=dict(answer.stats or {}),
        trace=run.trace,
        graph=getattr(answer, "graph", None),
    )


def _require_well_formed(answer: Answer, solver: str) -> None:
    status, bound = answer.status, answer.bound
    if status is not None and (not isinstance(status, str) or status not in STATUSES):
        fault = f"the status {brief(status)}; use one of {', '.join(STATUSES)}"
    elif bound is not None and (not isinstance(bound, numbers.Real) or bound != bound):
        fault = f"the bound {brief(bound)}, which is not a number"
    elif not isinstance(answer.reason, str | None):
        fault = f"the reason {brief(answer.reason)}, which is not text"
    elif not isinstance(answer.stats, Mapping | None):
        fault = f"the stats {brief(answer.stats)}, which are not a table of names and numbers"
    elif answer.solution is None and status in ("optimal", "feasible"):
        fault = f"the status {status} without a solution"
    elif answer.solution is not None and status == "infeasible":
        fault = "the status infeasible together with a solution"
    else:
        return
    raise SolverError(f"{solver} gave {fault}")


def _settle(
    answer: Answer, sense: str | None, objective: float | None, solver: str
) -> tuple[Status, float | None]:
    """The status and the bound that follow from a claim and the checker's objective."""
    if answer.status == "infeasible":
        return "infeasible", None
    bound = None if sense is None else _number(answer.bound)
    if answer.solution is None:
        return "unknown", bound
    if objective is None:
        return "feasible", None
    if bound is not None and beats(sense, objective, bound):
        raise SolverError(
            f"{solver} claimed the bound {bound}, but its own solution has {objective}"
        )
    is_open = bound is None or beats(sense, bound, objective)
    if answer.status == "optimal" and bound is not None and is_open:
        raise SolverError(
            f"{solver} claimed optimal with the bound {bound}, but its solution has {objective}"
        )
    return ("feasible", bound) if is_open and answer.status != "optimal" else ("optimal", objective)


def _number(value: float | None) -> float | None:
    if value is None or abs(value) == math.inf:
        return None
    integer = as_integer(value)
    return float(value) if integer is None else integer
