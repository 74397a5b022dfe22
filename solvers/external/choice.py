"""A user's own solver: a function, `file.py:function`, `module:function` or `cmd:PROGRAM`."""

import os
from typing import Any

from knightboard.solvers.choice import split_label
from knightboard.solvers.external.base import OwnSolver
from knightboard.solvers.external.function import GivenFunction, NamedFunction, function_name
from knightboard.solvers.external.program import Program
from knightboard.support.errors import InputError
from knightboard.support.values import brief


def own_solver(solver: Any, folder: str | None = None) -> OwnSolver:
    """The solver that the user wrote, with relative names taken from `folder`.

    A missing file or program is refused here. None of the user's code runs before `load`.
    """
    if isinstance(solver, OwnSolver):
        return solver
    folder = os.path.abspath(folder or os.getcwd())
    if isinstance(solver, str):
        label, text = split_label(solver)
        if text.startswith("cmd:"):
            return Program(label or text, text.removeprefix("cmd:"), folder)
        return NamedFunction(label or text, text, folder)
    if not callable(solver):
        raise InputError(f"a solver is a name or a function, not {brief(solver)}")
    return GivenFunction(function_name(solver), solver, folder)
