"""A regression case: a problem, what is expected of it, and where that truth comes from."""

import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Count, Result
from knightboard.solvers.catalogue import able, catalogue
from knightboard.solvers.solve import solve
from knightboard.support.errors import InputError, SolverError
from knightboard.support.files import FilePath, require_suffix, require_writable, write_text
from knightboard.support.stored import FORMAT, plain
from knightboard.support.values import digits
from knightboard.verification.case_text import as_json, as_toml
from knightboard.verification.expectation import Expected, counted, fault_of, proved_by
from knightboard.workers.task import Row

SUFFIXES = (".toml", ".json")
MAX_WITNESS = 1000  # items of a solution that a case keeps
CONFIRMING_SECONDS = 60

_MOST_DIGITS = 4300  # as many as Python reads from TOML


@dataclass(frozen=True)
class Case:
    name: str
    problem: Problem
    expected: Expected
    source: str
    about: str | None = None
    seed: int = 0
    skip: tuple[str, ...] = ()  # built-in solvers that are too slow for it

    def to_dict(self) -> dict[str, Any]:
        expect = {k: plain(v) for k, v in vars(self.expected).items() if v is not None}
        if self.expected.status != "optimal":  # a file's objective is always the optimum
            expect.pop("objective", None)
        optional = {"about": self.about, "seed": self.seed, "skip": list(self.skip)}
        return {
            "format": FORMAT,
            **{key: value for key, value in optional.items() if value},
            "source": self.source,
            "problem": self.problem.to_dict(),
            "expect": expect,
        }

    def text(self, suffix: str) -> str:
        if len(digits(self.expected.count or 0)) > _MOST_DIGITS:
            raise InputError(
                f"{self.name}: a case holds a count of up to {_MOST_DIGITS:,} digits; "
                "store this one as JSON, with --json or to_json()"
            )
        values = self.to_dict()
        for key in values.keys() & {"about", "source"}:  # they may quote a user's solver
            values[key] = "".join(x if x.isprintable() else " " for x in values[key])
        return (as_toml if suffix.lower() == ".toml" else as_json)(values) + "\n"

    def save(self, path: FilePath) -> None:
        """Write the case as TOML if the name ends in .toml, and otherwise as JSON."""
        write_text(path, self.text(require_suffix(path, "a case", SUFFIXES)))


def require_case_path(path: FilePath) -> None:
    """Refuse a name that a new case cannot have."""
    require_suffix(path, "a case", SUFFIXES, strict=True)
    require_writable(path)
    if os.path.lexists(path):
        raise InputError(f"{path}: exists already; remove it, or choose another name for the case")


def require_folder(folder: FilePath) -> Path:
    """Refuse a folder that cannot be made or written to, without making it."""
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise InputError("`out` must be the name of a folder")
    path = Path(folder)
    nearest = next(x for x in (path, *path.absolute().parents) if os.path.lexists(x))
    if not os.path.isdir(nearest):
        raise InputError(f"{nearest}: is not a folder; choose another place")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"{nearest}: cannot be written; choose another place")
    return path


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made ({error.strerror})") from None


def save_proved(path: FilePath, answer: Result | Count) -> None:
    """Store an answer as a case, if it is proved."""
    if not (answer.complete if isinstance(answer, Count) else answer.status != "unknown"):
        print(f"Nothing was proved, so {path} was not written.", file=sys.stderr)
        return
    if isinstance(answer, Count):
        expected, source = counted(answer.count, answer.unique), f"Counted by {answer.solver}."
    else:
        expected, source = _proof(answer, path)
    about = kind_of(answer.problem).describe(answer.problem)
    Case(os.fspath(path), answer.problem, expected, source, about).save(path)


def _proof(result: Result, path: FilePath) -> tuple[Expected, str]:
    problem, kind = result.problem, kind_of(result.problem)
    expected = proved_by(_as_row(result), kind.sense(result.problem))
    if expected is None:
        exact = " or ".join(solver.name for solver in able(problem) if solver.exact)
        raise InputError(
            f"{path}: not written, since {result.objective:,} is not proved optimal"
            + (exact and f"; give {exact} the time to prove it")
        )
    if result.status == "feasible":
        source = f"The checker accepts a solution by {result.solver}."
    elif result.solver.partition(",")[0] in catalogue(problem.kind):
        source = f"Proved by {result.solver}."
    else:
        source = f"Claimed by {result.solver} and proved by {_confirmer(result, path)}."
    if result.solution is not None and len(result.solution) > MAX_WITNESS:
        expected = replace(expected, solution=None)
    return expected, source


def _confirmer(result: Result, path: FilePath) -> str:
    """The built-in solver that proves what a user's solver claimed."""
    sense = kind_of(result.problem).sense(result.problem)
    for solver in [solver for solver in able(result.problem) if solver.exact][:1]:
        again = solve(result.problem, solver.name, time_limit=CONFIRMING_SECONDS)
        if truth := proved_by(_as_row(again), sense):
            if fault := fault_of(_as_row(result), truth, sense, exact=True):
                raise SolverError(f"{path}: not written, since {fault.reason}")
            return solver.name
    raise InputError(f"{path}: not written, since no built-in solver could prove this answer")


def _as_row(result: Result) -> Row:
    return cast(Row, vars(result) | {"outcome": "ok"})
