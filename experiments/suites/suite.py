"""A suite: which solvers meet which instances, with which seeds and limits."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from knightboard.experiments.parameters import Parameters
from knightboard.problems.base import Problem
from knightboard.problems.budget import MAX_SEED, MAX_THREADS, available_cores
from knightboard.problems.kinds import kind_of
from knightboard.problems.terms.problem import Modelled, bare
from knightboard.solvers.catalogue import able
from knightboard.solvers.choice import built_in, is_own
from knightboard.solvers.external.base import OwnSolver
from knightboard.solvers.external.choice import own_solver
from knightboard.solvers.stepping import why_no_steps
from knightboard.support.errors import InputError
from knightboard.support.values import as_integer, brief, flag, seconds, whole

MAX_RUNS = 5_000_000
DEFAULT_TIME_LIMIT = 10.0
CONDITIONS = ("seeds", "time_limit", "memory_limit", "threads", "count", "unique", "max_steps")

_MEMORY = re.compile(r"([0-9]{1,12}(?:\.[0-9]*)?) *(?:([mg])i?b?)?", re.IGNORECASE)

Entrant = str | OwnSolver  # a built-in solver as text, or a user's own


@dataclass(frozen=True)
class Conditions:
    seeds: Sequence[int] = (0,)
    time_limit: float | None = DEFAULT_TIME_LIMIT
    memory_limit: float | None = None  # megabytes
    threads: int = 1
    count: bool = False
    unique: bool = False
    max_steps: int | None = None
    is_time_limit_given: bool = False

    def changed(self, given: Mapping[str, Any]) -> "Conditions":
        """These conditions with the values that were given (not None), validated."""
        readers: dict[str, Any] = {
            "seeds": seed_list,
            "time_limit": seconds,
            "memory_limit": _megabytes,
            "threads": lambda x: whole(x, "threads", 0, MAX_THREADS) or available_cores(),
            "count": lambda x: flag(x, "count"),
            "unique": lambda x: flag(x, "unique"),
            "max_steps": lambda x: whole(x, "max_steps", 1),
        }
        values = {k: read(given[k]) for k, read in readers.items() if given.get(k) is not None}
        if "time_limit" in values:
            values["is_time_limit_given"] = True
        elif "max_steps" in values and not self.is_time_limit_given:
            values["time_limit"] = None  # or a slow machine would stop sooner than a quick one
        conditions = replace(self, **values)
        if conditions.max_steps and conditions.count:
            raise InputError("`max_steps` is for solving; give a count a time limit")
        if conditions.unique and not conditions.count:
            raise InputError("`unique` is a way of counting; ask for `count` too")
        return conditions

    @property
    def job(self) -> str:
        return "count" if self.count else "solve"


@dataclass
class Instance:
    name: str
    problem: Problem
    conditions: Conditions
    solvers: dict[str, Entrant]  # by label
    generated: Parameters = field(default_factory=dict)  # the values that its generator had


@dataclass
class Suite:
    title: str | None = None
    instances: dict[str, Instance] = field(default_factory=dict)  # by name
    refused: dict[str, dict[str, str]] = field(default_factory=dict)  # why, by label and instance

    def add(
        self, name: str, problem: Problem, conditions: Conditions, solvers: Sequence[Entrant]
    ) -> Instance:
        """Add an instance. Without `solvers`, it meets every built-in one that takes it.

        A solver that refuses only the constraints or the objective is left out, and noted.
        """
        kind_of(problem)
        if conditions.count:
            name += " unique count" if conditions.unique else " count"
        instance = Instance(numbered(name, self.instances), problem, conditions, {})
        usual = (
            x
            for x in able(problem, conditions.job)
            if not conditions.max_steps or x.has_steps(problem)
        )
        for solver in solvers or [entry.name for entry in usual]:
            if (why := _enter(instance, solver)) and not self._excused(instance, solver, why):
                raise InputError(f"{instance.name}: {why}")
        if not instance.solvers:
            why = why if solvers else f"no built-in solver can {conditions.job} this"
            why = f"{why}{' in counted steps' * bool(conditions.max_steps and not solvers)}"
            raise InputError(f"{instance.name}: {why}")
        self.instances[instance.name] = instance
        return instance

    def invite(self, solver: Entrant) -> None:
        """Add a solver wherever it applies."""
        refusals = [_enter(instance, solver) for instance in self.instances.values()]
        if all(refusals):
            raise InputError(str(refusals[0]))
        for instance, why in zip(self.instances.values(), refusals, strict=True):
            if why:
                self._excused(instance, solver, why)

    def _excused(self, instance: Instance, solver: Entrant, why: str) -> bool:
        """Note a refusal, if the solver would have taken the bare puzzle."""
        if not isinstance(instance.problem, Modelled):
            return False
        puzzle = replace(instance, problem=bare(instance.problem), solvers={})
        _enter(puzzle, solver)
        for label in puzzle.solvers:
            self.refused.setdefault(label, {})[instance.name] = why
        return bool(puzzle.solvers)

    def require_all_take_part(self) -> None:
        entered = {label for instance in self.instances.values() for label in instance.solvers}
        for label in (x for x in self.refused if x not in entered):
            raise InputError("{}: {}".format(*next(iter(self.refused[label].items()))))

    def refusals(self) -> list[str]:
        """A sentence for each solver that was left out of some instances."""
        sentences = []
        for label, reasons in self.refused.items():
            name, why = next(iter(reasons.items()))
            others = f" and {len(reasons) - 1:,} more" * (len(reasons) > 1)
            sentences.append(f"{label} refused {name}{others}: {why}.")
        return sentences


def _enter(instance: Instance, solver: Entrant) -> str | None:
    """Enter a solver for an instance, or say why it cannot take part."""
    if isinstance(solver, OwnSolver):
        label, why = solver.label, solver.refusal(instance.problem)
        if instance.conditions.count:
            why = f"{label} returns one solution; only built-in solvers count"
    else:
        try:
            chosen = built_in(instance.problem.kind, solver)
        except InputError as error:
            return str(error)
        label, why = chosen.label, chosen.refusal(instance.problem, instance.conditions.job)
    if not why and instance.conditions.max_steps:
        why = why_no_steps(instance.problem, solver)
    if why:
        return why
    if not _is_same(instance.solvers.setdefault(label, solver), solver, instance.problem.kind):
        raise InputError(f"two solvers are called {brief(label)}; name them with LABEL= in front")
    return None


def _is_same(one: Entrant, other: Entrant, kind: str) -> bool:
    if isinstance(one, str) and isinstance(other, str):
        return built_in(kind, one) == built_in(kind, other)
    return one is other or (type(one) is type(other) and vars(one) == vars(other))


def entrants(solvers: Any, folder: str | None = None) -> list[Entrant]:
    """Solvers from None, one solver, a list of them, or a mapping from labels to them."""
    if solvers is None:
        return []
    if isinstance(solvers, Mapping) and solvers:
        return [_labelled(str(label), solver, folder) for label, solver in solvers.items()]
    single = isinstance(solvers, str) or not isinstance(solvers, Iterable)
    found: list[Entrant] = []
    for solver in [solvers] if single else solvers:
        found.append(entrant := own_solver(solver, folder) if is_own(solver) else solver)
        if not isinstance(solver, str):  # two lambdas have one name
            entrant.label = numbered(entrant.label, {getattr(x, "label", x) for x in found[:-1]})
    if not found:
        raise InputError("the list of solvers is empty; leave it out to run every built-in one")
    return found


def _labelled(label: str, solver: Any, folder: str | None) -> Entrant:
    if not label.strip():
        raise InputError("a solver's label must not be empty")
    if is_own(solver):
        own = own_solver(solver, folder)
        own.label = label
        return own
    if re.search("[=,:]", label):
        raise InputError(f"the label {brief(label)} must not hold '=', ',' or ':'")
    return f"{label}={solver}"


def numbered(name: str, taken: Any) -> str:
    """`name`, with a number after it if it is taken."""
    low, high = 1, 2
    if name not in taken:
        return name
    while f"{name} #{high}" in taken:  # by bisection: thousands may share a description
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if f"{name} #{middle}" in taken else (low, middle)
    return f"{name} #{high}"


def seed_list(seeds: Any) -> Sequence[int]:
    """The seeds that a number N (0 to N-1) or a collection stands for, in order."""
    if as_integer(seeds) is not None or isinstance(seeds, str) or not isinstance(seeds, Iterable):
        return range(whole(seeds, "the number of seeds", 1, MAX_RUNS))
    listed = list(islice(seeds, MAX_RUNS + 1))
    if not 0 < len(listed) <= MAX_RUNS:
        raise InputError(f"give from 1 to {MAX_RUNS:,} seeds")
    return sorted({whole(seed, "a seed", 0, MAX_SEED) for seed in listed})


def _megabytes(value: Any) -> float | None:
    if value == float("inf"):
        return None
    match = None if isinstance(value, bool) else _MEMORY.fullmatch(str(value).strip())
    megabytes = float(match[1]) * (1024 if match[2] in ("g", "G") else 1) if match else 0.0
    if not 1 <= megabytes <= 2**24:
        raise InputError(
            f'the memory limit is in megabytes, as 512 or "2 GB", and not {brief(value)}'
        )
    return megabytes
