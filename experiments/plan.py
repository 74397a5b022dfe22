"""From a suite to its runs, each with a key that says when a stored run can stand in for it."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from knightboard.experiments.parameters import Method
from knightboard.experiments.suites.suite import MAX_RUNS, Instance, Suite
from knightboard.problems.kinds import kind_of
from knightboard.solvers.choice import built_in
from knightboard.solvers.external.base import OwnSolver
from knightboard.support.errors import InputError
from knightboard.support.stored import flat
from knightboard.workers.machine import solver_code_hash
from knightboard.workers.pickling import PickledSolver, pickle_solver
from knightboard.workers.task import Row, Task


class Runner(Protocol):
    """Local workers, or a cluster."""

    machines: list[dict[str, Any]]  # the hardware of each

    def run(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Row]]: ...


@dataclass(frozen=True)
class Pairing:
    """One solver on one instance."""

    instance: Instance
    pickled: PickledSolver
    seeded: bool
    key: str
    method: Method

    @property
    def seeds(self) -> Sequence[int]:
        return self.instance.conditions.seeds if self.seeded else (0,)

    def task(self, seed: int) -> Task:
        given = self.instance.conditions
        limits = (given.time_limit, given.memory_limit, given.threads)
        job = (given.count, given.unique)
        problem, steps = self.instance.problem, given.max_steps
        return Task(problem, self.pickled, seed, *limits, *job, max_steps=steps, tag=self)

    def completed(self, row: Row) -> Row:
        """A worker's row as it is stored."""
        given = self.instance.conditions
        head: Row = {"format": row["format"], "instance": self.instance.name}
        tail: Row = {"memory_limit": given.memory_limit, "threads": given.threads}
        if given.max_steps:
            tail["max_steps"] = given.max_steps
        return head | row | tail | {"seeded": self.seeded, "key": self.key}


def plan(suite: Suite, runner: Runner) -> list[Pairing]:
    """The pairings in the suite's order. A user's solver that cannot be loaded is refused here."""
    probed = _probe(suite, runner)
    pairings = []
    for instance in suite.instances.values():
        problem, given = instance.problem, instance.conditions
        stored = "" if kind_of(problem).why_unstorable(problem) else problem.to_json()
        facts: list[Any] = [instance.name, _hash(stored), solver_code_hash()]
        facts += [given.time_limit, given.memory_limit, given.threads, given.count, given.unique]
        facts += [given.max_steps] if given.max_steps else []
        for label, solver in instance.solvers.items():
            if isinstance(solver, OwnSolver):
                pickled, told = probed[solver]
                seeded, identity = told["seeded"], told["fingerprint"]
                method = Method(solver.method(), None, told["options"])
            else:
                entry = (chosen := built_in(problem.kind, solver)).entry
                pickled = pickle_solver(solver, problem.kind)
                seeded = chosen.seeded and not given.count  # a count is the same for every seed
                identity = f"{entry.name} {sorted(chosen.options.items())}"
                method = Method(entry.name, entry.exact, flat(chosen.options))
            key = _hash(json.dumps([*facts, label, identity]))
            pairings.append(Pairing(instance, pickled, seeded, key, method))
    if (total := sum(len(pairing.seeds) for pairing in pairings)) > MAX_RUNS:
        raise InputError(
            f"that makes {total:,} runs, and the limit is {MAX_RUNS:,}; split the suite"
        )
    return pairings


def cautions(pairings: list[Pairing]) -> list[str]:
    """A sentence for each of the user's solvers that will not meet all the seeds."""
    once = [
        x for x in pairings if x.pickled.own and len(x.seeds) < len(x.instance.conditions.seeds)
    ]
    return [
        f"{label} takes no seed, so it runs once on each instance; if it is random, let it take one"
        for label in dict.fromkeys(x.pickled.label for x in once)
    ]


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:24]


def _probe(suite: Suite, runner: Runner) -> dict[OwnSolver, tuple[PickledSolver, Row]]:
    """Load each of the user's solvers where it will run, so that no code of theirs runs here."""
    tasks = {}
    for instance in suite.instances.values():
        for solver in instance.solvers.values():
            if isinstance(solver, OwnSolver) and solver not in tasks:
                problem, threads = instance.problem, instance.conditions.threads
                pickled = pickle_solver(solver, problem.kind)
                tasks[solver] = Task(problem, pickled, threads=threads, probe=True, tag=solver)
    probed = {}
    for task, row in runner.run(tasks.values()):
        if row["outcome"] != "ok":
            raise InputError(row["message"])
        probed[task.tag] = task.solver, row
    return probed
