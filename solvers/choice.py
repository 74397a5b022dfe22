"""From what the user wrote, such as "fast=steepest,sideways=100", to a solver that can run."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.terms.constraints import is_posted
from knightboard.problems.terms.problem import own_constraints
from knightboard.solvers.catalogue import able, catalogue
from knightboard.solvers.entry import Code, Solver
from knightboard.solvers.ranking import filtering
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError
from knightboard.support.values import brief

SolverLike = str | Callable[..., Any]

_LABEL = re.compile(r"([^=,:]+)=(.+)", re.DOTALL)
_COMMA = re.compile(r",(?![^\[(]*[\])])")  # not inside brackets: a value may be a list
_JOBS = {"solve": "solve", "count": "count the solutions of", "solutions": "list the solutions of"}


@dataclass(frozen=True)
class BuiltIn:
    """A solver from the catalogue, with its options settled."""

    label: str  # its name in results and tables
    entry: Solver
    options: dict[str, Any]

    @property
    def seeded(self) -> bool:
        """Whether the seed can change the answer."""
        ignores = self.entry.ignores_seed
        return self.entry.seeded and not (ignores and ignores(self.options))

    def refusal(self, problem: Problem, job: str = "solve") -> str | None:
        """Why this solver cannot do this job, and which can; None if it can."""
        why = self.entry.why_not(problem) if job in self.entry.jobs else None
        if job in self.entry.jobs and why is None:
            return None
        others = [solver.name for solver in able(problem, job)]
        advice = f"use {' or '.join(others)}" if others else "no solver here can"
        return f"{self.entry.name} {why or f'cannot {_JOBS[job]} this problem'}; {advice}"

    def function(self, problem: Problem, job: str = "solve") -> Callable[..., Any]:
        function: Callable[..., Any] = getattr(self.code(problem, job), job)
        return function

    def code(self, problem: Problem, job: str) -> Code:
        """The solver's functions, once it is known to take this problem."""
        if refusal := self.refusal(problem, job):
            raise InputError(refusal)
        own = [x for x in own_constraints(problem) if not self.entry.takes.includes(x)]
        if not own:
            return self.entry.code()
        if self.entry.name == "auto" and any(map(is_posted, own)):
            for modeller in able(problem, "model"):
                return modeller.code()
        return filtering(self.entry.code())


def split_label(text: str) -> tuple[str | None, str]:
    """The `LABEL=` in front of a solver, if any, and the rest."""
    match = _LABEL.fullmatch(text.strip())
    return (match[1].strip(), match[2].strip()) if match else (None, text.strip())


def split_options(text: str) -> list[str]:
    """A solver's name, and then each of its options."""
    return [part.strip() for part in _COMMA.split(text)]


def is_own(solver: SolverLike) -> bool:
    """True for a user's function or program, as opposed to a name in the catalogue."""
    return not isinstance(solver, str) or ":" in split_label(solver)[1].partition(",")[0]


@lru_cache(maxsize=1024)
def built_in(kind: str, text: str) -> BuiltIn:
    """The solver written as `[LABEL=]NAME[,option=value...]`, validated."""
    label, rest = split_label(text)
    name, *settings = split_options(rest)
    solvers = catalogue(kind)
    if name.lower() not in solvers and re.search(r"[./\\]", name):
        raise InputError(f"{brief(name)} is no solver yet; write FILE.py:function, or cmd:PROGRAM")
    if name.lower() not in solvers:
        near = "".join(f"did you mean {x}? " for x in difflib.get_close_matches(name, solvers, 1))
        raise InputError(
            f"{kind} has no solver {brief(name)}; {near}choose from {', '.join(solvers)}"
        )
    entry = solvers[name.lower()]
    return BuiltIn(label or ",".join([entry.name, *settings]), entry, _options(entry, settings))


def _options(entry: Solver, settings: list[str]) -> dict[str, Any]:
    known = {option.name: option for option in entry.options}
    if any(map(str.isdecimal, settings)):
        raise InputError("an option's list of numbers needs brackets, as initial=[0,2,1,3]")
    given: dict[str, Any] = {}
    for setting in settings:
        key, equals, value = (part.strip() for part in setting.partition("="))
        if key not in known and "model" not in entry.jobs:
            has = f"it has {', '.join(known)}" if known else "it has none"
            raise InputError(f"{entry.name} has no option {brief(key)}; {has}")
        if not equals or key in given:
            raise InputError(f"give the option {brief(key)} once, as {entry.name},{key}=VALUE")
        given[key] = known[key].parse(value) if key in known else value
    if parameters := {key: value for key, value in given.items() if key not in known}:
        with off_clock():
            from knightboard.models.parameters import check_parameters
        check_parameters(parameters)
    return {name: option.default for name, option in known.items()} | given
