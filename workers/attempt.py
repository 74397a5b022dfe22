"""Running one task in this process, and turning every way that it can end into a row."""

import contextlib
import json
import os
import random
import sys
from typing import Any

import numpy as np

from knightboard.graphs.grid import forget_grids
from knightboard.problems.budget import Run
from knightboard.problems.judge import conclude
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Answer, Result
from knightboard.solvers.counting import run_counter
from knightboard.solvers.external.base import OwnSolver, SolverCrash, leeway
from knightboard.solvers.external.function import describe
from knightboard.solvers.solve import call_solver
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError, SolverError
from knightboard.support.stored import plain
from knightboard.workers.task import Row, Task, empty_row, outgrew, overran

MAX_TRACE_POINTS = 200
MAX_REJECTED_CHARACTERS = 10**6


def attempt(task: Task, label: str, run: Run) -> Row:
    """The row of a task whose solver is a built-in one's text or a loaded `OwnSolver`."""
    forget_grids()
    try:
        row = _count(task, label, run) if task.count else _solve(task, label, run)
    except MemoryError:
        return outgrew(task, label, run.budget.elapsed())
    except (SolverCrash, InputError) as error:
        return empty_row(task, label, "crashed", str(error), run.budget.elapsed())
    except SolverError as error:
        return empty_row(task, label, "invalid", str(error), run.budget.elapsed())
    except BaseException as error:  # a solver may raise even KeyboardInterrupt
        message = f"{label} raised {describe(error)}"
        return empty_row(task, label, "crashed", message, run.budget.elapsed())
    limit = task.time_limit
    if limit is not None and row["seconds"] > limit + leeway(limit) and _gains(task, row):
        return overran(task, label, row["seconds"])
    return row


def _gains(task: Task, row: Row) -> bool:
    """Whether a late row would be unfair. A built-in solver that just stops late is not."""
    final = row.get("complete") or row.get("status") in ("optimal", "infeasible")
    solved = row.get("status") == "feasible" and row["objective"] is None
    return row["outcome"] == "ok" and bool(isinstance(task.solver, OwnSolver) or final or solved)


def _count(task: Task, label: str, run: Run) -> Row:
    counted = run_counter(task.problem, task.solver, run, task.unique)
    return empty_row(task, label, "ok", None, counted.seconds) | {
        "count": counted.count,
        "complete": counted.complete,
        "reason": counted.reason,
        "stats": plain(counted.stats),
    }


def _solve(task: Task, label: str, run: Run) -> Row:
    if isinstance(task.solver, OwnSolver) and task.solver.in_process:
        # A run of the user's code is repeatable, whichever runs came before it.
        os.chdir(task.solver.folder)
        random.seed(task.seed)
        np.random.seed(task.seed % 2**32)
    run.trace = [] if kind_of(task.problem).sense(task.problem) else None
    _, answer = call_solver(task.problem, task.solver, run)
    with off_clock():
        try:
            return _answered(task, label, conclude(task.problem, answer, label, run))
        except SolverError as error:
            return _rejected(task, label, answer, str(error), run.budget.elapsed())


def _answered(task: Task, label: str, result: Result) -> Row:
    row = empty_row(task, label, "ok", None, result.seconds)
    for key in ("status", "objective", "bound", "solution", "reason", "stats"):
        row[key] = plain(getattr(result, key))
    if not _is_storable([row["bound"], row["stats"]]):
        raise SolverError(f"{label} gave a bound or stats with a number beyond a float's range")
    if result.trace:
        step = -(-len(result.trace) // MAX_TRACE_POINTS)
        row["trace"] = plain([*result.trace[:-1:step], result.trace[-1]])
    return row


def _is_storable(value: Any) -> bool:
    if isinstance(value, list | dict):
        return all(map(_is_storable, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, int | float) or abs(value) <= sys.float_info.max


def _rejected(task: Task, label: str, answer: Answer, message: str, seconds: float) -> Row:
    """The row of a claim that does not hold. It keeps the solution, for its author to study."""
    row = empty_row(task, label, "invalid", message, seconds)
    with contextlib.suppress(RecursionError, TypeError, ValueError):
        text = json.dumps(plain(answer.solution), allow_nan=False)
        row["solution"] = json.loads(text) if len(text) <= MAX_REJECTED_CHARACTERS else None
    verdict = kind_of(task.problem).check(task.problem, answer.solution)
    reason = f"{verdict.reason}{getattr(answer, 'advice', '')}"
    row["reason"] = message if verdict or answer.solution is None else reason
    return row
