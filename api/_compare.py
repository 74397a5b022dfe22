"""Comparisons: running joined to reporting."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from typing import Any

from knightboard._comparison import Comparison
from knightboard.experiments.comparing import Watcher, require_storable, run_suite
from knightboard.experiments.plan import Pairing, Runner, cautions, plan
from knightboard.experiments.runs import Runs
from knightboard.experiments.storage.journal import CSV, REPORT, Journal
from knightboard.experiments.storage.store import read_runs
from knightboard.experiments.suites.suite import Conditions, Suite, entrants
from knightboard.experiments.suites.suite_file import read_suite
from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_of
from knightboard.problems.reading.notations import NotationLike
from knightboard.solvers.choice import SolverLike
from knightboard.solvers.cluster import connected
from knightboard.solvers.external.output import set_notation
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath
from knightboard.support.values import flag
from knightboard.workers.cluster import Cluster
from knightboard.workers.pool import Workers


def compare(
    problems: Problem | Iterable[Problem] | Mapping[str, Problem] | FilePath = "default",
    solvers: SolverLike | Iterable[SolverLike] | Mapping[str, SolverLike] | None = None,
    *,
    seeds: int | Iterable[int] | None = None,
    time_limit: float | None = None,
    memory_limit: float | str | None = None,
    threads: int | None = None,
    count: bool = False,
    unique: bool = False,
    jobs: int = 1,
    scheduler: Any = None,
    out: FilePath | None = None,
    fresh: bool = False,
    baseline: FilePath | None = None,
    fail_slower: bool = False,
    notation: NotationLike = None,
    max_steps: int | None = None,
) -> Comparison:
    """Run solvers on problems in worker processes, and check every answer against the others.

    `problems` may also be a suite: a TOML file, or the name of a shipped one. `solvers` then
    join its own, and the other settings replace its own. A mapping gives problems or solvers
    their names. Without `solvers`, every built-in one that applies takes part.

    Unless a suite says otherwise, a run has seed 0, one thread and 10 seconds (`math.inf` lifts
    the limit). `seeds=N` means 0 to N-1, and `memory_limit` is in megabytes. `jobs=0` takes every
    core; `scheduler` is a Dask client or address. `notation` is how your own solvers write squares.
    `max_steps` is a budget of work, which takes the place of the 10 seconds.

    With `out`, each run is stored in that folder as it ends, and runs already there are reused
    unless `fresh`. Without it nothing is written. `baseline` is an earlier comparison's folder;
    the result's `regressions` then says what got worse. A solver that fails is a run's `outcome`,
    never an exception.
    """
    given: dict[str, Any] = {"seeds": seeds, "time_limit": time_limit, "memory_limit": memory_limit}
    given |= {"threads": threads, "count": count or None, "unique": unique or None}
    given["max_steps"] = max_steps
    runs = conduct(
        assemble(problems, solvers, given, notation),
        _Warner(),
        jobs=jobs,
        scheduler=scheduler,
        out=out,
        fresh=flag(fresh, "fresh"),
        baseline=baseline,
        fail_slower=flag(fail_slower, "fail_slower"),
    )
    return Comparison(runs)


class _Warner(Watcher):
    def planned(self, pairings: list[Pairing], reused: int, total: int) -> None:
        for caution in cautions(pairings):
            warnings.warn(caution, stacklevel=5)  # at the caller of `compare`


def load_runs(*folders: FilePath) -> Comparison:
    """The comparison stored in a folder, or several merged and checked against each other."""
    return Comparison(read_runs(*folders))


def assemble(
    problems: Any, solvers: Any, given: Mapping[str, Any], notation: NotationLike = None
) -> Suite:
    """The suite that `compare`'s arguments describe, validated."""
    suite = _suite(problems, solvers, given)
    set_notation((x for each in suite.instances.values() for x in each.solvers.values()), notation)
    return suite


def _suite(problems: Any, solvers: Any, given: Mapping[str, Any]) -> Suite:
    entered = entrants(solvers)
    if isinstance(problems, str | os.PathLike):
        suite = read_suite(problems, given)
        for solver in entered:
            suite.invite(solver)
        return suite
    suite, conditions = Suite(), Conditions().changed(given)
    if isinstance(problems, Mapping):
        named = [(str(name), problem) for name, problem in problems.items()]
    else:
        listed = problems if isinstance(problems, Iterable) else [problems]
        named = [(kind_of(problem).describe(problem), problem) for problem in listed]
    if not named:
        raise InputError("the list of problems is empty; give at least one")
    for name, problem in named:
        suite.add(name, problem, conditions, entered)
    return suite


def conduct(
    suite: Suite,
    watcher: Watcher,
    *,
    jobs: int,
    scheduler: Any,
    out: FilePath | None,
    fresh: bool,
    baseline: FilePath | None,
    fail_slower: bool,
) -> Runs:
    """Run a suite, judge it against its baseline, and fill its folder."""
    suite.require_all_take_part()
    earlier = _baseline(baseline, out, fail_slower)
    if out is not None:
        require_storable(suite)
    with ExitStack() as stack:
        runner: Runner = stack.enter_context(Workers(jobs))
        if scheduler is not None:
            runner = stack.enter_context(Cluster(stack.enter_context(connected(scheduler))))
        pairings = plan(suite, runner)
        journal = None if out is None else stack.enter_context(Journal(out))
        runs = run_suite(suite, pairings, runner, journal, fresh, watcher)
        if earlier:
            from knightboard.experiments.analysis.baseline import regressions

            runs.regressions, runs.remarks = regressions(runs, earlier, fail_slower)
        if journal:
            from knightboard.experiments.storage.csv_export import write_csv
            from knightboard.reports.comparison.page import write_report

            write_csv(runs, journal.folder / CSV)
            write_report(runs, journal.folder / REPORT)
    return runs


def _baseline(folder: FilePath | None, out: FilePath | None, fail_slower: bool) -> Runs | None:
    if folder is None:
        if fail_slower:
            raise InputError("slower than what? --fail-slower needs --baseline DIR")
        return None
    earlier = read_runs(folder)
    if isinstance(out, str | os.PathLike) and os.path.realpath(out) == os.path.realpath(folder):
        raise InputError(f"{folder}: the baseline would be written over; choose another --out")
    return earlier
