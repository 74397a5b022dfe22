"""A program that takes placeholders is told only part of a problem, and answers only for that."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.kind import Kind
from knightboard.solvers.external.program import Program
from knightboard.support import notices
from knightboard.support.errors import InputError


def stated_problem(
    kind: Kind[Any], problem: Problem, solver: object, settings: Mapping[str, Any]
) -> Problem | None:
    """The problem that a solver's input states, under `settings`; None if it cannot be stated.

    The solver must not refuse `problem`.
    """
    if not isinstance(solver, Program) or not solver.wanted & {"map", "n"}:
        return problem
    told = {k: v for k, v in kind.placeholders(problem).items() if k in solver.wanted}
    given = dict(settings) | {key: value for key, value in told.items() if key in kind.settings}
    stated: Problem
    notices.listeners.append(lambda text: None)  # they would be about a file of our own making
    try:
        if "map" in solver.wanted and (instance := kind.write_instance(problem)):
            with tempfile.TemporaryDirectory(prefix="knightboard-") as folder:
                file = Path(folder, f"instance{instance[0]}")
                file.write_text(instance[1], encoding="utf-8")
                stated = kind.load(str(file), **given)
        else:
            stated = kind.load(told["n"], **given)
    except InputError:
        return None
    finally:
        notices.listeners.pop()
    return stated
