"""Differential testing: a solver against the exact baseline, and its failures made small."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice, takewhile
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.judge import check
from knightboard.problems.kind import Kind
from knightboard.problems.terms.kind import split_settings
from knightboard.problems.terms.problem import Modelled, bare
from knightboard.problems.terms.varying.requests import keeping
from knightboard.solvers.choice import built_in, is_own
from knightboard.solvers.external.choice import own_solver
from knightboard.support.errors import InputError
from knightboard.verification.cases import Case
from knightboard.verification.expectation import (
    WRONG_EXPECTATION,
    Expected,
    Fault,
    fault_of,
    gave_up,
    proved_by,
    shown_by,
)
from knightboard.verification.generating import instances, references, spelled_out
from knightboard.verification.placeholders import stated_problem
from knightboard.verification.traits import corner_of, is_without
from knightboard.workers.pool import Task, Workers
from knightboard.workers.task import Row

BASELINE_SECONDS = 10.0  # the least that the baseline is given, however short the solver's limit
SHRINK_RUNS = 4000
SHRINK_SECONDS = 60.0  # of the solver's and the baseline's own time
FURTHER_FAILURES = 4
FURTHER_INSTANCES = 500  # in each of two rounds
MOST_OVERRUNS = 5  # of one sort; each costs the whole limit, so then the search ends

_BATCH = 32
_LIMITS = ("timeout", "memory")


@dataclass(frozen=True)
class Trial:
    """The solver and the baseline on one instance."""

    problem: Problem
    seed: int
    row: Row
    baseline: Row
    truth: Expected | None  # None if the baseline left the instance undecided
    fault: Fault | None
    group: str = ""  # faults of two groups are never the same, and shrinking keeps to the group

    def signature(self) -> tuple[str, str]:
        """Equal for the same fault. All broken constraints are one, as shrinking rewrites them."""
        assert self.fault is not None
        problem, solution = self.problem, self.row["solution"]
        keeps_rules = isinstance(problem, Modelled) and check(bare(problem), solution)
        if self.fault.name == "invalid" and keeps_rules and not check(problem, solution):
            return self.group, "breaks a constraint"
        return self.group, self.fault.signature()

    def case(self, name: str) -> Case | None:
        """The case that replays this failure; None if nothing is known to be true."""
        assert self.fault is not None
        truth, source = self.truth, f"Proved by {self.baseline['solver']}."
        if truth is None or self.fault.name == WRONG_EXPECTATION:
            row = self.baseline if truth is None else self.row
            truth, source = shown_by(row), f"The checker accepts a solution by {row['solver']}."
        digest = hashlib.sha256(f"{self.problem.to_json()} {self.seed}".encode()).hexdigest()
        label = f"{name}-{self.fault.name}-{digest[:6]}"
        if truth is None:
            return None
        return Case(label, self.problem, truth, source, self.fault.reason, self.seed)


@dataclass
class Finding:
    """One distinct fault."""

    number: int  # of the first instance that has it
    first: Trial
    count: int = 0


class CrossChecker:
    most_runs, most_seconds = SHRINK_RUNS, SHRINK_SECONDS  # for shrinking one fault

    def __init__(
        self,
        kind: Kind[Any],
        solver: Any,
        settings: Mapping[str, Any],
        workers: Workers,
        *,
        exact: bool,
        seed: int,
        time_limit: float | None,
        without: frozenset[str] = frozenset(),
        keep_going: bool = False,
    ) -> None:
        self.kind, self.settings, self.workers = kind, settings, workers
        self.exact, self.seed, self.time_limit = exact, seed, time_limit
        self.without, self.keep_going = without, keep_going
        self.built_in = None if is_own(solver) else built_in(kind.problem.kind, solver)
        self.solver: Any = solver if self.built_in else own_solver(solver)
        self.label: str = (self.built_in or self.solver).label
        self.passed = self.failed = self.gave_up = self.undecided = 0
        self.refused: dict[Problem, str] = {}  # the instances that it did not take, and why
        self._runs, self._seconds = 0, 0.0

    def search(
        self, number: int, max_size: int, progress: Callable[[float, float], None]
    ) -> list[Finding]:
        """The first failure among `number` instances, or if it keeps going, each distinct one."""
        self._require_loadable(max_size)
        found: dict[tuple[str, str], Finding] = {}
        for trial in self._trials(self._instances(self.seed, number, max_size), _BATCH):
            if trial.fault:
                self.failed += 1
                first = Finding(self.passed + self.failed, trial)
                finding = found.setdefault(trial.signature(), first)
                finding.count += 1
                is_costly = trial.fault.name in _LIMITS and finding.count >= MOST_OVERRUNS
                if is_costly or not self.keep_going:
                    break
            else:
                self.passed += 1
                self.gave_up += gave_up(trial.row)
                self.undecided += trial.truth is None
            progress(self.passed + self.failed, number)
        if not self.passed and not found:
            why = "--without leaves none" if self.without else "its arguments cannot state them"
            why = next(reversed(self.refused.values()), why)
            raise InputError(f"{self.label} takes none of the generated instances: {why}")
        return sorted(found.values(), key=lambda finding: finding.first.group)

    def further(self, number: int, max_size: int) -> Iterator[Problem]:
        """More instances. A small one that fails is worth most, so those get their own round."""
        return chain.from_iterable(
            self._instances(f"{self.seed} {size}", min(number, FURTHER_INSTANCES), size)
            for size in (-(-max_size // 3), max_size)
        )

    def smallest(self, failure: Trial, further: Iterator[Problem]) -> Trial:
        """Shrink a failure, and further ones with the same fault, since one may get stuck."""
        assert failure.fault is not None
        self._runs, self._seconds = 0, 0.0
        signature, tried = failure.signature(), {failure.problem}
        best = self._shrunk(failure, signature, tried)
        if failure.fault.name in _LIMITS:  # each further one would cost the whole limit
            return best
        for _ in range(FURTHER_FAILURES):
            another = self._first_alike(further, signature, tried)
            if another is None:
                break
            best = min(best, self._shrunk(another, signature, tried), key=self._bulk)
        return best

    def _require_loadable(self, max_size: int) -> None:
        """A solver that cannot be imported is bad input, and no instance's fault."""
        if self.built_in is None:
            for problem in self._instances(self.seed, 1, max_size):
                [(_, row)] = self.workers.run([Task(problem, self.solver, probe=True)])
                if row["outcome"] != "ok":
                    raise InputError(row["message"])

    def _bulk(self, trial: Trial) -> tuple[bool, int, int]:
        """The size, and then how much is left to take away. A known truth counts for most."""
        variants = sum(1 for _ in self.kind.shrink(trial.problem))
        return trial.truth is None, self.kind.size(trial.problem), variants

    def _shrunk(self, failure: Trial, signature: tuple[str, str], tried: set[Problem]) -> Trial:
        while simpler := self._first_alike(self._variants(failure.problem), signature, tried):
            failure = simpler
        return failure

    def _variants(self, problem: Problem) -> Iterator[Problem]:
        """Simpler problems that keep what the settings asked for, unless they left it to chance."""
        own, stated = split_settings(self.settings)
        kept, still_asks = [key for key in own if hasattr(problem, key)], keeping(problem, stated)
        for variant in map(self._adapted, filter(still_asks, self.kind.shrink(problem))):
            if variant and all(getattr(variant, x) == getattr(problem, x) for x in kept):
                yield variant

    def _first_alike(
        self, problems: Iterator[Problem], signature: tuple[str, str], tried: set[Problem]
    ) -> Trial | None:
        def new() -> Iterator[Problem]:
            for problem in problems:
                if self._runs >= self.most_runs or self._seconds >= self.most_seconds:
                    return
                if problem not in tried:
                    tried.add(problem)
                    yield problem

        # One at a time, so that the outcome does not depend on the number of jobs.
        alike = (x for x in self._trials(new(), 1) if x.fault and x.signature() == signature)
        return next(alike, None)

    def _instances(self, seed: int | str, number: int, max_size: int) -> Iterator[Problem]:
        return instances(self.kind, self.settings, seed, number, max_size, self._adapted)

    def _adapted(self, problem: Problem) -> Problem | None:
        if refusal := (self.built_in or self.solver).refusal(problem):
            self.refused[problem] = refusal
            return None
        stated = stated_problem(self.kind, problem, self.solver, self.settings)
        return stated if stated and is_without(stated, self.without) else None

    def _trials(self, problems: Iterator[Problem], batch: int) -> Iterator[Trial]:
        """Trials in the order of the problems, with none started in vain after a hard fault."""
        waiting: list[Problem] = []
        while chunk := waiting or list(islice(problems, batch)):
            rows = self._rows(Task(x, self.solver, self.seed, self.time_limit) for x in chunk)
            waiting = chunk[len(rows) :]
            baselines = self._rows(map(self._baseline_task, chunk[: len(rows)]), every=True)
            for problem, row, baseline in zip(chunk, rows, baselines, strict=False):
                yield self._trial(problem, row, baseline)

    def _baseline_task(self, problem: Problem) -> Task:
        """A built-in solver is never its own baseline."""
        names = references(problem, self.built_in.entry.name if self.built_in else None)
        if not names:
            raise InputError("no other solver takes instances this large; lower the largest size")
        limit = self.time_limit and max(self.time_limit, BASELINE_SECONDS)
        return Task(problem, names[0], 0, limit)

    def _rows(self, tasks: Iterable[Task], every: bool = False) -> list[Row]:
        """Rows in the order of the tasks. After one that went wrong, no more are started."""
        listed, rows = list(tasks), dict[int, Row]()

        def may_start(task: Task) -> bool:
            return every or all(row["outcome"] == "ok" for row in rows.values())

        for task, row in self.workers.run(takewhile(may_start, listed)):
            rows[id(task)] = row
            self._seconds += row["seconds"]
        return [rows[id(task)] for task in listed[: len(rows)]]

    def _trial(self, problem: Problem, row: Row, baseline: Row) -> Trial:
        if baseline["outcome"] not in ("ok", *_LIMITS):
            raise RuntimeError(f"{baseline['message']}, on {spelled_out(problem)}")
        self._runs += 1
        truth = proved_by(baseline, sense := self.kind.sense(problem))
        fault = fault_of(row, truth or shown_by(baseline), sense, self.exact)
        group = corner_of(problem, truth) if self.keep_going else ""
        return Trial(problem, self.seed, row, baseline, truth, fault, group)
