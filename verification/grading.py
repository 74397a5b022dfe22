"""Marking one program: run it, settle how to read it, and make each of its faults small."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, cast

from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_of
from knightboard.problems.reading.notations import Notation
from knightboard.solvers.choice import built_in
from knightboard.solvers.external.recording import recording
from knightboard.support.errors import InputError
from knightboard.verification.cases import Case
from knightboard.verification.crosschecking import MOST_OVERRUNS, CrossChecker, Trial
from knightboard.verification.exams import Exam, Unfit
from knightboard.verification.expectation import Expected
from knightboard.verification.interpreting import (
    Answered,
    Interpretation,
    Rules,
    best_reading,
    fault_in,
    finding,
    interpreted,
    settled_notation,
)
from knightboard.verification.marks import Mark, Mistake
from knightboard.verification.placeholders import stated_problem
from knightboard.verification.replies import UNREADABLE, Reply, as_row, heard, unheard
from knightboard.verification.traits import CORNERS, corner_of, decided
from knightboard.workers.pool import Task, Workers
from knightboard.workers.task import Row, overran

MOST_SHRUNK = 8  # faults of one program; the rest are shown on the smallest case that has them
_EXPLAINED = "explained"
_SHORTFALLS = ("gave-up", "false-infeasible", "worse")
_TELLS_ITS_CAUSE = ("crashed", "invalid", UNREADABLE)  # so in a corner case it is the same fault


@dataclass(frozen=True)
class Terms:
    """What all programs are held to."""

    exam: Exam
    settings: Mapping[str, Any] | None  # None if the cases were not generated
    without: frozenset[str]
    heuristic: bool
    seeds: int
    time_limit: float | None
    notation: Notation | None


class _Named:
    """A built-in solver, as an exam sees it."""

    def __init__(self, text: str) -> None:
        self.text = text

    def refusal(self, problem: Problem) -> str | None:
        try:
            return built_in(problem.kind, self.text).refusal(problem)
        except InputError as error:
            return str(error)


class Marker:
    def __init__(self, label: str, solver: Any, terms: Terms, workers: Workers) -> None:
        self.label, self.terms, self.workers = label, terms, workers
        self.is_own = not isinstance(solver, str)
        self.given = solver if self.is_own else _Named(solver)
        self.solver = recording(solver) if self.is_own else solver
        self.notation: Notation = frozenset()
        self.rules: Rules = ()
        self.speaks = True
        self.notes: list[str] = []

    def mark(self, progress: Callable[[float, float], None]) -> Mark:
        try:
            cases = self._cases()
        except Unfit as error:
            return Mark(self.label, error=str(error))
        answers = self._answers(cases, progress)
        reading = self._settle(answers)
        trials = [
            self.trial(x.case.problem, x.case.seed, x.reply, x.case.expected) for x in answers
        ]
        corners = [bool(corner_of(x.problem, x.truth)) for x in trials]
        unsolved = [self.falls_short(x) for x in trials]
        failed = [
            x for x, is_short in zip(trials, unsolved, strict=True) if x.fault and not is_short
        ]
        self._note(answers, failed)
        return Mark(
            self.label,
            passed=sum(not x.fault for x in trials),
            total=len(trials),
            corner_passed=sum(c and not x.fault for x, c in zip(trials, corners, strict=True)),
            corner_total=sum(corners),
            unsolved=sum(unsolved),
            notation=self.notation,
            reading=reading.settings() if reading else None,
            faults=list(self._mistakes(failed)),
            notes=self.notes,
            _if=_verdict(reading) if reading else "",
        )

    def _cases(self) -> list[Case]:
        """Corner cases come last, so that they cannot hide the rest."""
        cases = self.terms.exam(self.given)
        if self.terms.heuristic:  # it cannot prove that there is no solution
            cases = [x for x in cases if x.expected.status != "infeasible"]
        if not cases:
            raise Unfit("no case has a solution, so a heuristic has no rate")
        if self.is_own:
            [(_, row)] = self.workers.run([Task(cases[0].problem, self.solver, probe=True)])
            if row["outcome"] != "ok":
                raise Unfit(row["message"])
        cases = sorted(cases, key=lambda x: (corner_of(x.problem, x.expected), _size(x.problem)))
        return [replace(x, seed=x.seed + at) for x in cases for at in range(self.terms.seeds)]

    def _answers(
        self, cases: list[Case], progress: Callable[[float, float], None]
    ) -> list[Answered]:
        limit, rows = self.terms.time_limit, dict[int, Row]()
        tasks = [Task(x.problem, self.solver, x.seed, limit, tag=at) for at, x in enumerate(cases)]

        def answers_in_time(_: Task) -> bool:
            return len(rows) < MOST_OVERRUNS or any(
                x["outcome"] != "timeout" for x in rows.values()
            )

        for task, row in self.workers.run(takewhile(answers_in_time, tasks)):
            rows[task.tag] = row
            progress(len(rows), len(tasks))
        if left := len(tasks) - len(rows):
            self.notes.append(
                f"It ran out of time on each of its first {len(rows)} cases, so the other "
                f"{left:,} were not run, and count as failed."
            )
        runs = (rows.get(x.tag) or overran(x, self.label, 0.0) for x in tasks)
        replies = [heard(x.problem, run) for x, run in zip(cases, runs, strict=True)]
        self.speaks = any(x.blocks for x in replies)
        return list(map(Answered, cases, replies if self.speaks else map(unheard, replies)))

    def _settle(self, answers: list[Answered]) -> Interpretation | None:
        given = self.terms.notation if self.is_own else frozenset()
        self.notation = settled_notation(answers) if given is None else given
        if self.terms.heuristic or not self.is_own:  # falling short says nothing of the rules
            return None
        reading = best_reading(answers, self.notation)
        # Under its own rules more routes are legal, so they say more about its notation.
        if reading and given is None:
            notation = settled_notation(answers, reading.rules)
            again = best_reading(answers, notation) if notation != self.notation else None
            if again and again.score >= reading.score:
                self.notation, reading = notation, again
        self.rules = reading.rules if reading else ()
        return reading

    def trial(self, problem: Problem, seed: int, reply: Reply, truth: Expected | None) -> Trial:
        reply = reply if self.speaks else unheard(reply)
        row = as_row(reply, problem, self.notation)
        if self.terms.heuristic and reply.denies and row["status"] == "infeasible":
            row["status"] = "unknown"  # from a heuristic, "none" is "none found"
        row["stats"] = {"printed": reply.output}
        fault, group = fault_in(row, problem, truth), corner_of(problem, truth)
        if fault and self.rules and finding(reply, problem, truth, self.notation, self.rules)[0]:
            group = _EXPLAINED
        return Trial(problem, seed, row, cast(Row, {}), truth, fault, group)

    def falls_short(self, trial: Trial) -> bool:
        if not self.terms.heuristic or trial.fault is None:
            return False
        return trial.fault.name in _SHORTFALLS or _is_stuck(trial)

    def _note(self, answers: list[Answered], failed: list[Trial]) -> None:
        right, priced = interpreted(answers, self.notation, ()).score
        if right > priced:
            self.notes.append(
                f"On {right - priced:,} of the cases that it passed, the cost that it prints is "
                "not that of its solution. Only the solution is marked."
            )
        if any(_is_stuck(x) for x in failed):
            self.notes.append("If it may get stuck by design, mark it with --heuristic.")

    def _mistakes(self, failed: list[Trial]) -> Iterator[Mistake]:
        groups: dict[tuple[str, str], list[Trial]] = defaultdict(list)
        for trial in failed:  # the ordinary ones come first
            group, sign = trial.signature()
            assert trial.fault is not None
            is_known = trial.fault.name in _TELLS_ITS_CAUSE and ("", sign) in groups
            groups["" if is_known and group in CORNERS else group, sign].append(trial)
        ordered = sorted(groups.values(), key=lambda x: (x[0].group in CORNERS, -len(x)))
        for at, trials in enumerate(ordered):
            least = trials[0]  # the cases are in order of size
            if at < MOST_SHRUNK:
                least = self._shrunk(least, [x.problem for x in trials])
            yield _mistake(least, len(trials))

    def _shrunk(self, trial: Trial, others: list[Problem]) -> Trial:
        problem, kind, settings = trial.problem, kind_of(trial.problem), self.terms.settings
        # A program must be told all that differs in a smaller case, or its fault would be ours.
        choices = [{}, kind.rules(problem)] if settings is None else [settings]
        for choice in choices:
            if stated_problem(kind, problem, self.solver, choice) == problem:
                return _Shrinker(self, trial, choice).smallest(trial, iter(others))
        return trial


class _Shrinker(CrossChecker):
    most_runs, most_seconds = 300, 10.0

    def __init__(self, marker: Marker, trial: Trial, settings: Mapping[str, Any]) -> None:
        super().__init__(
            kind_of(trial.problem),
            marker.solver,
            settings,
            marker.workers,
            exact=True,
            seed=trial.seed,
            time_limit=marker.terms.time_limit,
            without=marker.terms.without,
        )
        self.marker, self.group = marker, trial.group

    def _trials(self, problems: Iterator[Problem], batch: int) -> Iterator[Trial]:
        for problem in problems:
            truth = decided(problem)
            # An ordinary fault must not shrink into a corner case, so those are not even run.
            if truth and corner_of(problem, truth) == (self.group if self.group in CORNERS else ""):
                self._runs += 1
                [row] = self._rows([Task(problem, self.solver, self.seed, self.time_limit)])
                trial = self.marker.trial(problem, self.seed, heard(problem, row), truth)
                yield replace(trial, fault=None) if self.marker.falls_short(trial) else trial


def _size(problem: Problem) -> int:
    return kind_of(problem).size(problem)


def _is_stuck(trial: Trial) -> bool:
    solution, kind = trial.row["solution"], kind_of(trial.problem)
    is_refused = solution is not None and not kind.check(trial.problem, solution)
    return is_refused and kind.is_attempt(trial.problem, solution)


def _verdict(reading: Interpretation) -> str:
    right, total = reading.right, len(reading.findings)
    share = f"all {total:,}" if right == total else f"{right:,} of {total:,}"
    return f"right on {share} if {reading.words()}"


def _mistake(trial: Trial, count: int) -> Mistake:
    if trial.truth and trial.truth.solution is None and trial.truth.status != "infeasible":
        trial = replace(trial, truth=decided(trial.problem) or trial.truth)  # the case shows none
    assert trial.fault is not None and trial.truth is not None
    return Mistake(
        *trial.fault,
        problem=trial.problem,
        count=count,
        corner=trial.group if trial.group in CORNERS else None,
        explained=trial.group == _EXPLAINED,
        solution=trial.row["solution"],
        expected=trial.truth.solution,
        output=trial.row["stats"]["printed"],
        _trial=trial,
    )
