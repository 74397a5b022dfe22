"""Rechecking a stored result: the checker judges its solution, and its certificate if it has one.

Without one, another solver proves the claim again.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, cast

from knightboard.problems.base import Problem
from knightboard.problems.budget import Run
from knightboard.problems.certificates.checking import flaw_in, makes_claim
from knightboard.problems.judge import beats, conclude
from knightboard.problems.kinds import kind_of, problem_from_dict
from knightboard.problems.results import STATUSES, Answer, Edited
from knightboard.solvers.catalogue import able, catalogue
from knightboard.support.errors import InputError, SolverError
from knightboard.support.values import brief, choice, flag, table, whole
from knightboard.verification.expectation import (
    Expected,
    Fault,
    counted,
    fault_of,
    proved_by,
    shown_by,
)
from knightboard.workers.pool import Task, Workers
from knightboard.workers.task import Row

UNCONFIRMED = "unconfirmed"

_SOLVED = ("status", "objective", "bound", "solution")
_IGNORED = ("format", "seed", "reason", "seconds", "stats", "trace")


@dataclass(frozen=True)
class Claim:
    """What `--json` printed. Nothing in it is trusted."""

    name: str
    problem: Problem
    row: Row
    edited: Edited | None = None  # then the row keeps only what holds for the plain problem
    certificate: Any = None


@dataclass(frozen=True)
class Ruling:
    fault: Fault | None
    grounds: str  # why a claim without a fault stands
    truth: Expected | None = None  # all that is proved of the problem by now


def read_claim(data: Mapping[str, Any], name: str) -> Claim:
    edited = None
    if "valid" in data:
        raise InputError("the output of --check holds no solution, so there is nothing to recheck")
    if "count" in data:
        table(data, "a count", ("problem", "solver", "count", "complete"), ("unique", *_IGNORED))
        row: dict[str, Any] = {
            key: flag(data.get(key, False), key) for key in ("complete", "unique")
        }
        row["count"] = whole(data["count"], "count")
    else:
        table(
            data, "a result", ("problem", "solver", *_SOLVED), ("edited", "certificate", *_IGNORED)
        )
        row = {key: data[key] for key in _SOLVED}
        row["status"] = choice(row["status"], "status", STATUSES)
        for key in ("objective", "bound"):
            if row[key] is not None and not (
                type(row[key]) in (int, float) and abs(row[key]) < 1e30
            ):
                raise InputError(f"{key} must be a number or null, not {brief(row[key])}")
        if "edited" in data:
            edited = Edited.from_dict(data["edited"])
            row |= {"status": "unknown" if row["solution"] is None else "feasible", "bound": None}
    if not isinstance(data["solver"], str):
        raise InputError(f"solver must be a name, not {brief(data['solver'])}")
    stats = data["stats"] if isinstance(data.get("stats"), dict) else {}
    row |= {"solver": data["solver"], "outcome": "ok", "reason": None, "stats": stats}
    return Claim(
        name, problem_from_dict(data["problem"]), cast(Row, row), edited, data.get("certificate")
    )


def recheck(claim: Claim, workers: Workers, time_limit: float | None) -> Ruling:
    problem, row = claim.problem, claim.row
    counts, sense = "count" in row, kind_of(problem).sense(problem)
    if not counts:
        if fault := _inconsistency(claim):
            return Ruling(fault, "")
        if claim.certificate is not None and not claim.edited:
            if flaw := flaw_in(problem, row, claim.certificate):
                return Ruling(Fault("invalid", flaw), "")
            return Ruling(None, "proved by its certificate", proved_by(row, sense) or shown_by(row))
        if not makes_claim(row):
            aside = "; the proofs of an edited model are not rechecked" if claim.edited else ""
            if row["solution"] is None:
                return Ruling(None, f"it claims nothing{aside}")
            return Ruling(None, f"the checker accepts its solution{aside}", shown_by(row))
    for solver in _witnesses(claim, "count" if counts else "solve"):
        task = Task(problem, solver, 0, time_limit, count=counts, unique=row.get("unique", False))
        [(_, again)] = workers.run([task])
        if again["outcome"] == "ok" and (ruling := _ruling(claim, again, sense)):
            return ruling
    within = "" if time_limit is None else f" within {time_limit:g} s; raise the time limit"
    return Ruling(Fault(UNCONFIRMED, f"no solver proved or refuted its claim{within}"), "")


def _inconsistency(claim: Claim) -> Fault | None:
    row = claim.row
    answer = Answer(row["solution"], status=row["status"], bound=row["bound"])
    try:
        checked = conclude(claim.problem, answer, row["solver"], Run())
    except SolverError as error:
        return Fault("invalid", str(error))
    if checked.objective != row["objective"]:
        stored, found = ("none" if x is None else x for x in (row["objective"], checked.objective))
        return Fault("invalid", f"the stored objective is {stored}, but the checker finds {found}")
    return None


def _witnesses(claim: Claim, job: str) -> list[str]:
    """The exact solvers. The one that made the claim is the weakest witness, and comes last."""
    author = claim.row["solver"].partition(",")[0]
    names = [x.name for x in able(claim.problem, job) if x.exact or x.name == author]
    return sorted(names, key=lambda name: name == author)


def _confirmed(claim: Claim, again: Row) -> str:
    """Agreement shows little if both solvers would make the same mistake, so say when they may."""
    solvers, grounds = catalogue(claim.problem.kind), f"confirmed by {again['solver']}"
    author, witness = (solvers.get(x["solver"].partition(",")[0]) for x in (claim.row, again))
    if author is None or witness is None:
        return grounds
    if author is witness:
        return f"{grounds}, which shares the proof: it made the claim"
    if author.proof_code(claim.row["stats"]) & witness.proof_code(again["stats"]):
        verb = "may share" if "count" in claim.row else "shares"
        return f"{grounds}, which {verb} the code of the proof with {author.name}"
    return grounds


def _ruling(claim: Claim, again: Row, sense: str | None) -> Ruling | None:
    """What a second run settles about a claim; None if it leaves it open."""
    row, grounds = claim.row, _confirmed(claim, again)
    if "count" in row:
        if not again["complete"]:
            return None
        total = counted(again["count"], row["unique"])
        return Ruling(fault_of(row, total, sense, exact=False), grounds, total)
    bound = row["objective"] if row["status"] == "optimal" else row["bound"]
    if truth := proved_by(again, sense):
        return Ruling(fault_of(row | {"bound": bound}, truth, sense, exact=False), grounds, truth)
    if fault := fault_of(row | {"bound": bound}, shown_by(again), sense, exact=False):
        return Ruling(fault, "")
    if bound is None:
        return None
    if again["bound"] is not None and not beats(sense, again["bound"], bound):
        return Ruling(None, grounds, proved_by(row, sense))
    return None
