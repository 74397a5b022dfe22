"""Grading: running a class's programs, joined to reporting."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from knightboard._verify import checked_family, checked_seed, progress
from knightboard.experiments.suites.suite import entrants, numbered
from knightboard.problems.kinds import KINDS
from knightboard.problems.reading.notations import EVERY, NotationLike, as_notation
from knightboard.reports.comparison.rounding import plural
from knightboard.reports.marks import marks_csv, marks_page, marks_text
from knightboard.solvers.choice import SolverLike, is_own, split_label
from knightboard.solvers.external.function import function_name
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, require_writable, write_text
from knightboard.support.values import brief, flag, seconds, whole
from knightboard.verification.case_files import shipped_sets
from knightboard.verification.cases import make_folder, require_folder
from knightboard.verification.exams import generated_exam, stored_exam
from knightboard.verification.grading import Marker, Terms
from knightboard.verification.marks import Mark
from knightboard.verification.traits import Without, as_without
from knightboard.workers.pool import Workers

FILES = ("marks.csv", "marks.html")
INSTANCES, MAX_INSTANCES, MAX_SEEDS = 60, 10_000, 10_000


class Marks(Mapping[str, Mark]):
    """What `grade` returns: each program's mark, by name. It prints as the command does."""

    def __init__(self, marks: Iterable[Mark]) -> None:
        self._marks = {mark.name: mark for mark in marks}

    def __getitem__(self, name: str) -> Mark:
        return self._marks[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._marks)

    def __len__(self) -> int:
        return len(self._marks)

    def __str__(self) -> str:
        return marks_text(list(self.values()))

    def __repr__(self) -> str:
        return f"<Marks: {', '.join(f'{x.name!r} {x.passed}/{x.total}' for x in self.values())}>"


def grade(
    cases: FilePath,
    solvers: SolverLike | Iterable[SolverLike] | Mapping[str, SolverLike],
    *,
    instances: int | None = None,
    max_size: int | None = None,
    seed: int | None = None,
    without: Without = None,
    heuristic: bool = False,
    seeds: int = 1,
    notation: NotationLike = None,
    time_limit: float | None = 10,
    jobs: int = 1,
    out: FilePath | None = None,
    **settings: Any,
) -> Marks:
    """Mark programs and functions, each read in its own notation, and make their faults small.

    `cases` is a kind, for which 60 `instances` are generated under `settings` as in `generate`,
    or else a folder of cases. `without` leaves out any of "teleports", "barriers", "same-ends" and
    "unreachable". With `heuristic`, falling short is "not solved", and no fault. Each case is run
    with `seeds` seeds. With `out`, marks.csv and marks.html are written to that folder.
    """
    left_out, runs = as_without(without), whole(seeds, "the number of seeds", 1, MAX_SEEDS)
    heuristic, time_limit = flag(heuristic, "heuristic"), seconds(time_limit)
    folder = None if out is None else require_folder(out)
    for file in FILES if folder and folder.is_dir() else ():
        require_writable(os.path.join(folder or "", file))
    entered, marks = _entered(solvers), []
    with Workers(jobs) as workers:
        if isinstance(cases, str) and (name := cases.strip().lower()) in KINDS:
            _, kind, settings, size = checked_family(name, settings, max_size)
            number = INSTANCES if instances is None else instances
            scale = {"number": whole(number, "instances", 1, MAX_INSTANCES), "max_size": size}
            scale["seed"] = checked_seed(0 if seed is None else seed)
            named = as_notation(notation, kind.notations)
            exam = generated_exam(name, kind, settings, workers, without=left_out, **scale)
            about, asked = f"generated {name} cases, with the seed {scale['seed']}", settings
        else:
            _require_stored(
                cases, settings | {"instances": instances, "max_size": max_size, "seed": seed}
            )
            named, exam = as_notation(notation, EVERY), stored_exam(cases, left_out)
            about, asked = f"the cases in {os.fspath(cases)}", None
        terms = Terms(exam, asked, left_out, heuristic, runs, time_limit, named)
        for at, (label, solver) in enumerate(entered.items()):

            def advance(done: float, total: float, at: int = at) -> None:
                progress.get()(at + done / total, len(entered))

            if isinstance(solver, InputError):
                marks.append(Mark(label, error=str(solver)))
            else:
                marks.append(Marker(label, solver, terms, workers).mark(advance))
    if folder is not None:
        about += f", without {', '.join(sorted(left_out))}" * bool(left_out)
        make_folder(folder)
        write_text(folder / FILES[0], marks_csv(marks))
        write_text(
            folder / FILES[1], marks_page(marks, f"{plural(len(marks), 'program')} on {about}.")
        )
    return Marks(marks)


def _require_stored(path: Any, generating: Mapping[str, Any]) -> None:
    if isinstance(path, str) and not os.path.lexists(path) and path not in shipped_sets():
        raise InputError(
            f"{brief(path)} is no folder and no kind; the kinds are {', '.join(KINDS)}"
        )
    if given := [key for key, value in generating.items() if value is not None]:
        raise InputError(f"{given[0]} is for generated cases, and these are stored; leave it out")


def _entered(solvers: Any) -> dict[str, Any]:
    """Each solver by its label, or the error that keeps it, and it alone, from being run."""
    if isinstance(solvers, Mapping):
        pairs = [(str(label), solver) for label, solver in solvers.items()]
    else:
        listed = (
            [solvers] if isinstance(solvers, str) or not isinstance(solvers, Iterable) else solvers
        )
        pairs = [_named(solver) for solver in listed if solver is not None]
    if not pairs:
        raise InputError("there is nothing to mark; name at least one solver")
    entered: dict[str, Any] = {}
    for given, solver in pairs:
        if not given.strip():
            raise InputError("a solver's label must not be empty")
        label = numbered(given, entered)
        try:
            entered[label] = entrants({label: solver})[0] if is_own(solver) else solver
        except InputError as error:
            entered[label] = error
    return entered


def _named(solver: Any) -> tuple[str, Any]:
    if not isinstance(solver, str):
        return function_name(solver), solver
    label, text = split_label(solver)
    return label or text, solver
