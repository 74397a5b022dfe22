"""Running a suite: only what its folder lacks, with each run stored as it finishes."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from knightboard.experiments.analysis.contradictions import mark_contradictions
from knightboard.experiments.plan import Pairing, Runner
from knightboard.experiments.runs import Runs
from knightboard.experiments.storage.journal import Journal, RunKey
from knightboard.experiments.storage.parameters import write_parameters
from knightboard.experiments.storage.store import merged_about
from knightboard.experiments.suites.suite import Suite
from knightboard.problems.kinds import kind_of
from knightboard.solvers.external.base import OwnSolver
from knightboard.support.errors import InputError
from knightboard.support.stored import FORMAT
from knightboard.workers.machine import versions
from knightboard.workers.task import Row, Task


class Watcher:
    """Told how a comparison goes. This one says nothing."""

    def planned(self, pairings: list[Pairing], reused: int, total: int) -> None:
        """The suite is valid, and its runs are about to start."""

    def advanced(self, done: int, total: int) -> None:
        """One more run is stored."""


def run_suite(
    suite: Suite,
    pairings: list[Pairing],
    runner: Runner,
    journal: Journal | None,
    fresh: bool,
    watcher: Watcher,
) -> Runs:
    done: dict[RunKey, Row | None] = {(x.key, seed): None for x in pairings for seed in x.seeds}
    about: dict[str, Any] = {"title": suite.title} if suite.title else {}
    about |= {"refused": suite.refusals()} if suite.refused else {}
    for machine in runner.machines:
        about = merged_about(about, {"versions": versions(), "hardware": machine})
    record: dict[str, Any] = {"about": about}
    generated = {name: x.generated for name, x in suite.instances.items() if x.generated}
    methods, reused = {x.key: x.method for x in pairings}, []
    if journal:
        record = {"format": FORMAT, **record, "runs": len(done), "instances": _stored(suite)}
        reused = journal.begin(record, done, fresh)
        write_parameters(journal.folder, generated, methods)
    for row in reused:
        if row["outcome"] == "contradicted":  # judged again below, among today's runs
            row["outcome"], row["message"] = "ok", None
        done[row["key"], row["seed"]] = row
    watcher.planned(pairings, len(reused), len(done))
    finishing: Any = runner.run(_missing(pairings, done))
    with closing(finishing):
        for number, (task, answer) in enumerate(finishing, len(reused) + 1):
            row = task.tag.completed(answer)
            if journal:
                journal.add(row)
            done[row["key"], row["seed"]] = row
            watcher.advanced(number, len(done))
    problems = {name: instance.problem for name, instance in suite.instances.items()}
    runs = Runs(problems, [row for row in done.values() if row], record["about"])
    runs.generated, runs.methods = generated, methods
    mark_contradictions(runs)
    if journal:
        journal.finish(runs.rows)
    return runs


def _missing(pairings: list[Pairing], done: dict[RunKey, Row | None]) -> Iterator[Task]:
    """The tasks, grouped by the process that they need, and otherwise in the suite's order."""
    affinities = dict.fromkeys(x.pickled.affinity for x in pairings)
    order = {affinity: at for at, affinity in enumerate(affinities)}
    for pairing in sorted(pairings, key=lambda x: order[x.pickled.affinity]):
        yield from (pairing.task(x) for x in pairing.seeds if done[pairing.key, x] is None)


def require_storable(suite: Suite) -> None:
    for instance in suite.instances.values():
        if why := kind_of(instance.problem).why_unstorable(instance.problem):
            raise InputError(f"{instance.name} {why}, which cannot be stored; leave out `out`")


def _stored(suite: Suite) -> list[dict[str, Any]]:
    return [
        {"name": x.name, "solvers": list(x.solvers), "problem": x.problem.to_dict()}
        for x in suite.instances.values()
    ]


def failures(suite: Suite, runs: Runs) -> list[Row]:
    """The runs that fail a comparison. A built-in solver that only meets a limit does not."""
    return [
        row
        for row in runs.rows
        if row["outcome"] != "ok"
        and (
            row["outcome"] not in ("timeout", "memory")
            or isinstance(suite.instances[row["instance"]].solvers[row["solver"]], OwnSolver)
        )
    ]
