"""What is known to be true of a problem, and how a run measures up to it."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from knightboard.experiments.analysis.contradictions import claim_of
from knightboard.problems.judge import beats
from knightboard.support.values import grouped
from knightboard.workers.task import Row

# A valid solution refutes the expectation itself, so the solver is not the one at fault.
WRONG_EXPECTATION = "wrong-expectation"

# What is quoted, in brackets, numbered or in capitals (a card, a terrain), and a plural's ending.
_PARTICULARS = re.compile(r"'[^']*'|\([^)]*\)|\S*\d\S*|\b[A-Z]+\b\S*|s\b")


@dataclass(frozen=True)
class Expected:
    """`feasible` says that a solution exists, and `optimal` that none beats `objective`."""

    status: str
    objective: float | None = None
    count: int | None = None
    unique_count: int | None = None  # up to symmetry
    solution: Any = None  # one that shows the status and the objective

    def __str__(self) -> str:
        if self.status == "optimal":
            return f"the optimum is {self.objective:,}"
        if self.objective is not None:
            return f"a solution of {self.objective:,} exists"
        return "no solution exists" if self.status == "infeasible" else "a solution exists"


class Fault(NamedTuple):
    name: str
    reason: str  # one sentence

    def signature(self) -> str:
        """Equal for the same fault on two instances: the reason without its squares and numbers."""
        if self.name not in ("invalid", "crashed"):
            return self.name
        return " ".join([self.name, *_PARTICULARS.sub("", self.reason).split()])


def proved_by(row: Row, sense: str | None) -> Expected | None:
    """The truth that a trusted solver's run establishes; None if it left the question open."""
    if row["outcome"] != "ok" or row["status"] == "unknown":
        return None
    if row["status"] == "feasible" and sense is not None:
        return None
    return Expected(row["status"], row["objective"], solution=row["solution"])


def shown_by(row: Row) -> Expected | None:
    """What a run's solution shows, whoever found it."""
    if row["outcome"] != "ok" or row["solution"] is None:
        return None
    return Expected("feasible", row["objective"], solution=row["solution"])


def counted(count: int, unique: bool) -> Expected:
    """The truth that a complete count establishes."""
    status = "feasible" if count else "infeasible"
    return Expected(status, unique_count=count) if unique else Expected(status, count=count)


def fault_of(row: Row, expected: Expected | None, sense: str | None, exact: bool) -> Fault | None:
    """What is wrong with a run. Only where it must be `exact` is falling short a fault."""
    if row["outcome"] != "ok":
        return Fault(row["outcome"], row["message"] or "")
    if expected is None:
        return None
    if "count" in row:
        return _miscount(row, expected, exact)
    return _false_claim(row, expected, sense) or (
        _shortfall(row, expected, sense) if exact else None
    )


def gave_up(row: Row) -> bool:
    return row.get("status") == "unknown" or row.get("complete") is False


def _miscount(row: Row, expected: Expected, exact: bool) -> Fault | None:
    truth = expected.unique_count if row["unique"] else expected.count
    assert truth is not None
    said = claim_of(row)
    if row["count"] > truth or (row["complete"] and row["count"] < truth):
        return Fault("wrong-count", f"{said}, but the count is {grouped(truth)}")
    if exact and not row["complete"]:
        return Fault("gave-up", f"{said} of {grouped(truth)} and gave up{_because(row)}")
    return None


def _false_claim(row: Row, expected: Expected, sense: str | None) -> Fault | None:
    solver, objective, best = row["solver"], row["objective"], expected.objective
    if row["status"] == "infeasible" and expected.status != "infeasible":
        return Fault(
            "false-infeasible", f"{solver} claimed that no solution exists, but {expected}"
        )
    if row["solution"] is not None and expected.status == "infeasible":
        found = f"{solver} found a valid solution"
        return Fault(WRONG_EXPECTATION, f"{found}, so it is not true that {expected}")
    if best is None:
        return None
    if expected.status == "optimal" and objective is not None and beats(sense, objective, best):
        found = f"{solver} found a valid solution of {objective:,}"
        return Fault(WRONG_EXPECTATION, f"{found}, so it is not true that {expected}")
    if row["bound"] is None or not beats(sense, best, row["bound"]):
        return None
    if row["status"] == "optimal":
        return Fault(
            "false-optimal", f"{solver} claimed that {objective:,} is optimal, but {expected}"
        )
    return Fault("false-bound", f"{solver} claimed the bound {row['bound']:,}, but {expected}")


def _shortfall(row: Row, expected: Expected, sense: str | None) -> Fault | None:
    solver, objective = row["solver"], row["objective"]
    if row["status"] == "unknown" and expected.status == "infeasible":
        advice = 'say so with kb.Answer(status="infeasible"), or by printing -1'
        return Fault("undecided", f"{solver} gave up{_because(row)} where {expected}; {advice}")
    if row["status"] == "unknown":
        return Fault("gave-up", f"{solver} gave up{_because(row)}, but {expected}")
    best = expected.objective
    if best is not None and objective is not None and beats(sense, best, objective):
        return Fault("worse", f"{solver} found a solution of {objective:,}, but {expected}")
    return None


def _because(row: Row) -> str:
    return f" ({row['reason']})" if row["reason"] else ""
