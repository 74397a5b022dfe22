"""Seeded instances, small ones first, and the cases that two exact solvers make of them."""

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from knightboard.experiments.suites.settings import made
from knightboard.problems.base import Problem
from knightboard.problems.kind import Kind
from knightboard.problems.kinds import kind_of
from knightboard.solvers.catalogue import able
from knightboard.support.errors import InputError
from knightboard.support.files import read_text, write_text
from knightboard.verification.cases import Case, make_folder
from knightboard.verification.expectation import fault_of, proved_by
from knightboard.workers.pool import Task, Workers

MAX_SIZE = 200
MAX_INSTANCES = 10**7
_PATIENCE = 200  # draws in a row without a new instance, after which none is taken to be left

Adapt = Callable[[Problem], Problem | None]


def instance(kind: Kind[Any], settings: Mapping[str, Any], random: Random, size: int) -> Problem:
    return made(lambda own: kind.generate(random, size, **own), settings, random)


def instances(
    kind: Kind[Any],
    settings: Mapping[str, Any],
    seed: int | str,
    number: int,
    max_size: int,
    adapt: Adapt | None = None,
) -> Iterator[Problem]:
    """Up to `number` different instances, whose sizes rise evenly to `max_size`.

    `adapt` replaces an instance, or drops it. A size that has nothing new left gives way to the
    next, so the few smallest instances do not use up their share.
    """
    random, seen = Random(f"knightboard {seed}"), set()
    for index in range(number):
        size, error = -(-(index + 1) * max_size // number), None
        for draw in range(_PATIENCE + 3 * max_size):
            # Once the largest size is reached and has nothing new, any size may still have.
            wanted = size + draw // 3
            wanted = wanted if wanted <= max_size else random.randint(1, max_size)
            try:
                drawn = instance(kind, settings, random, wanted)
            except InputError as refusal:  # a square that the settings name is off this board
                error = refusal
                continue
            problem = adapt(drawn) if adapt else drawn
            if problem is not None and problem not in seen:
                seen.add(problem)
                yield problem
                break
        else:
            if error and not seen:
                raise error
            return


def references(problem: Problem, besides: str | None = None) -> list[str]:
    """The solvers that can vouch for an answer: the baseline, exact ones, and then the rest.

    `auto` is made of other solvers, so it is the least independent of the exact ones.
    """
    baseline = kind_of(problem).baseline_for(problem)
    others = [solver for solver in able(problem) if solver.name != besides]
    others.sort(
        key=lambda x: (x.name != baseline, not x.exact, x.narrow, x.exact and x.name == "auto")
    )
    return [solver.name for solver in others]


def spelled_out(problem: Problem) -> str:
    """The Python that makes a problem. Of one that holds the user's code, it is the `repr`."""
    if kind_of(problem).why_unstorable(problem):
        return repr(problem)
    return f"kb.Problem.from_dict({problem.to_dict()!r})"


def proved_cases(
    name: str,
    problems: list[Problem],
    seed: int,
    workers: Workers,
    time_limit: float | None,
    progress: Callable[[float, float], None],
) -> list[Case]:
    """A case for each problem. The baseline proves it, and a second solver must not refute it."""
    pairs = [[Task(x, solver, 0, time_limit) for solver in references(x)[:2]] for x in problems]
    rows = workers.run_all([task for pair in pairs for task in pair], progress)
    cases = []
    for number, problem, pair in zip(count(1), problems, pairs):
        kind, runs = kind_of(problem), [rows[id(task)] for task in pair]
        about, sense = kind.describe(problem), kind.sense(problem)
        proofs = [row for row in runs if proved_by(row, sense)]
        if not proofs:
            raise InputError(
                f"no solver decided instance {number} ({about}); "
                "raise the time limit, or lower the largest size"
            )
        truth = proved_by(proofs[0], sense)
        assert truth is not None
        for row in runs:
            if row["outcome"] != "timeout" and (fault := fault_of(row, truth, sense, False)):
                raise RuntimeError(f"{fault.reason}, on {spelled_out(problem)}")
        source = f"Proved by {' and by '.join(row['solver'] for row in proofs)}."
        label = f"{name}-{seed}-{number:0{max(len(str(len(problems))), 3)}}"
        cases.append(Case(label, problem, truth, source, about))
    return cases


def write_cases(cases: list[Case], folder: Path) -> None:
    """Write each case as JSON, with any input file beside it. No other case is written over."""
    files = {}
    for case in cases:
        files[folder / f"{case.name}.json"] = case.text(".json")
        if written := kind_of(case.problem).write_instance(case.problem):
            files[folder / f"{case.name}{written[0]}"] = written[1]
    for path, text in files.items():
        if path.exists() and read_text(path) != text:
            raise InputError(f"{path}: exists and differs; choose another folder or another seed")
    make_folder(folder)
    for path, text in files.items():
        write_text(path, text)
