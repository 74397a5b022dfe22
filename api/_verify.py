"""Verification: running joined to reporting."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from knightboard.experiments.suites.suite import entrants
from knightboard.problems.base import Problem
from knightboard.problems.budget import MAX_SEED
from knightboard.problems.kind import Kind
from knightboard.problems.kinds import KINDS, kind_named, require_settings
from knightboard.problems.reading.notations import NotationLike
from knightboard.problems.terms.constraints import Constraint, Stated
from knightboard.problems.terms.problem import listed
from knightboard.reports.crosscheck import failure_text, passed_text, tally_text
from knightboard.reports.verification import (
    verification_csv,
    verification_junit,
    verification_text,
)
from knightboard.solvers.choice import SolverLike
from knightboard.solvers.external.output import set_notation
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, require_suffix, require_writable, write_text
from knightboard.support.values import choice, flag, seconds, whole
from knightboard.verification import generating
from knightboard.verification.case_files import find_cases
from knightboard.verification.cases import Case, make_folder, require_folder
from knightboard.verification.crosschecking import CrossChecker
from knightboard.verification.traits import Without, as_without, is_without
from knightboard.verification.verifying import Check, Failure, run_cases
from knightboard.workers.pool import Workers

# The command line sets this to its progress bar.
progress: ContextVar[Callable[[float, float], None]] = ContextVar(
    "progress", default=lambda done, total: None
)


@dataclass(frozen=True)
class Verification:
    """What `verify` returns. It is truthy if every check passed, and prints as the command does."""

    checks: list[Check] = field(repr=False)
    _shown: Sequence[Failure] = field(default=(), repr=False, compare=False)

    @property
    def failures(self) -> list[Check]:
        """The checks that failed, and the stored claims that could not be confirmed."""
        return [check for check in self.checks if check.fault]

    def __bool__(self) -> bool:
        return not self.failures

    def __str__(self) -> str:
        return verification_text(self.checks, self._shown)

    def __repr__(self) -> str:
        return f"<Verification: checks={len(self.checks):,}, failures={len(self.failures):,}>"


@dataclass(frozen=True)
class Shrunk:
    """One distinct fault of a cross-check."""

    problem: Problem
    fault: str
    reason: str
    path: Path | None
    count: int  # of the instances that had it


@dataclass(frozen=True)
class CrossCheck:
    """What `crosscheck` returns. It is truthy if nothing failed, and prints as the command does."""

    passed: int  # instances, up to the first failure unless it kept going
    problem: Problem | None = None  # the smallest one found that fails
    fault: str | None = None
    reason: str | None = None
    path: Path | None = None  # of the saved case
    _text: str = field(default="", repr=False)
    faults: Sequence[Shrunk] = field(default=(), repr=False)  # the fields above are the first's

    def __bool__(self) -> bool:
        return self.fault is None

    def __str__(self) -> str:
        return self._text


def verify(
    *paths: FilePath,
    solvers: SolverLike | Iterable[SolverLike] | Mapping[str, SolverLike] | None = None,
    exact: bool = False,
    time_limit: float | None = 10,
    jobs: int = 1,
    junit: FilePath | None = None,
    csv: FilePath | None = None,
    notation: NotationLike = None,
) -> Verification:
    """Run solvers on stored cases, each in a worker process, and recheck stored results.

    A path is a file, a folder, or the name of a shipped set such as "queens". With none, all the
    shipped cases run. Without `solvers`, every built-in one that applies takes part.

    An invalid answer, a false claim, a crash and an overrun always fail. With `exact`, and for a
    built-in exact solver, so do giving up and a worse objective. `junit` and `csv` name files to
    write the checks to. `notation` is how your own solvers write squares, as "from-1,xy".
    """
    exact, time_limit = flag(exact, "exact"), seconds(time_limit)
    if junit is not None:
        _require_output(junit, "JUnit XML", ".xml", paths)
    if csv is not None:
        _require_output(csv, "the table of checks", ".csv", [*paths, junit])
    cases, entered = find_cases(paths), entrants(solvers)
    set_notation(entered, notation)
    checks, failures = run_cases(
        cases,
        entered,
        exact=exact,
        time_limit=time_limit,
        jobs=jobs,
        progress=progress.get(),
    )
    for path, as_text in (junit, verification_junit), (csv, verification_csv):
        if path is not None:
            write_text(path, as_text(checks))
    return Verification(checks, failures)


def crosscheck(
    kind: str,
    solver: SolverLike,
    *,
    exact: bool = False,
    instances: int = 1000,
    max_size: int | None = None,
    seed: int = 0,
    time_limit: float | None = 10,
    jobs: int = 1,
    out: FilePath | None = None,
    notation: NotationLike = None,
    without: Without = None,
    keep_going: bool = False,
    **settings: Any,
) -> CrossCheck:
    """Hold a solver against the exact baseline on generated instances, and shrink a failure.

    What fails is as in `verify`. The instances keep to the default rules unless `settings`, such
    as `barrier="both"`, ask for others. `where="random"` adds random constraints, and
    `minimize` or `maximize` a random objective. Their sizes rise to `max_size`.
    With `out`, a failure is saved in that folder as a case.

    `without` leaves out any of "teleports", "barriers", "same-ends" and "unreachable". With
    `keep_going` all instances are run, and each distinct fault is shrunk.
    """
    name, family, settings, size = checked_family(kind, settings, max_size)
    number = whole(instances, "instances", 1, generating.MAX_INSTANCES)
    folder = _folder(out, settings)
    terms: dict[str, Any] = {"exact": flag(exact, "exact"), "time_limit": seconds(time_limit)}
    terms |= {"without": as_without(without), "keep_going": flag(keep_going, "keep_going")}
    faults, texts = [], []
    with Workers(jobs) as workers:
        checker = CrossChecker(family, solver, settings, workers, seed=checked_seed(seed), **terms)
        set_notation([checker.solver], notation, family.notations)
        findings = checker.search(number, size, progress.get())
        if not findings:
            return CrossCheck(checker.passed, _text=passed_text(checker, name, number))
        for finding in findings:
            failure, path = checker.smallest(finding.first, checker.further(number, size)), None
            assert failure.fault is not None
            if folder is not None and (case := failure.case(name)):
                make_folder(folder)
                case.save(path := folder / f"{case.name}.json")
            faults.append(Shrunk(failure.problem, *failure.fault, path, finding.count))
            texts.append(failure_text(checker, finding, failure, path))
    texts += [tally_text(checker, len(faults))] * keep_going
    first, text = faults[0], "\n\n".join(texts)
    return CrossCheck(
        checker.passed, first.problem, first.fault, first.reason, first.path, text, faults
    )


def generate(
    kind: str,
    *,
    instances: int = 20,
    max_size: int | None = None,
    seed: int = 0,
    time_limit: float | None = 10,
    jobs: int = 1,
    out: FilePath | None = None,
    without: Without = None,
    **settings: Any,
) -> list[Case]:
    """Seeded instances with their proved answers, as `crosscheck` makes them.

    Each case has `problem`, `expected` and `source`. With `out`, each is written to that folder,
    with its input file beside it unless it has constraints, which no such file holds. There are
    fewer than `instances` only if no more exist. `without` is as in `crosscheck`.
    """
    name, family, settings, size = checked_family(kind, settings, max_size)
    number, seed = whole(instances, "instances", 1, generating.MAX_INSTANCES), checked_seed(seed)
    folder, time_limit, left_out = _folder(out, settings), seconds(time_limit), as_without(without)

    def kept(problem: Problem) -> Problem | None:
        return problem if is_without(problem, left_out) else None

    with Workers(jobs) as workers:
        made = list(generating.instances(family, settings, seed, number, size, kept))
        if not made:
            raise InputError("--without leaves no instance; name less, or raise the largest size")
        cases = generating.proved_cases(name, made, seed, workers, time_limit, progress.get())
    if folder is not None:
        generating.write_cases(cases, folder)
    return cases


def _folder(out: FilePath | None, settings: Mapping[str, Any]) -> Path | None:
    """Where cases go, once it is known that they can be stored."""
    if out is None:
        return None
    for given in listed(settings.get("where", ())):
        if isinstance(given, Constraint) and not isinstance(given, Stated):
            raise InputError(
                f"{given!r} is a constraint of your own, which a case cannot hold; leave out `out`"
            )
    return require_folder(out)


def checked_seed(seed: object) -> int:
    return whole(seed, "the seed", 0, MAX_SEED)


def checked_family(
    kind: str, settings: Mapping[str, Any], max_size: int | None
) -> tuple[str, Kind[Any], dict[str, Any], int]:
    name = choice(kind, "kind of problem", KINDS)
    family = kind_named(name)
    size = family.largest if max_size is None else max_size
    size = whole(size, "the largest size", 1, generating.MAX_SIZE)
    return name, family, require_settings(name, settings), size


def _require_output(path: FilePath, what: str, suffix: str, others: Iterable[Any]) -> None:
    require_suffix(path, what, [suffix])
    require_writable(path)
    taken = {os.path.realpath(x) for x in others if isinstance(x, str | os.PathLike)}
    if os.path.realpath(path) in taken:
        raise InputError(f"{path}: this command already uses that file; choose another")
