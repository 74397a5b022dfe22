"""Results in words, for a terminal."""

from collections.abc import Mapping
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.results import Count, Result
from knightboard.problems.terms.blame import shortened
from knightboard.problems.terms.problem import Modelled, objective_of
from knightboard.support.values import brief, digits, printable


def duration(seconds: float) -> str:
    if seconds < 0.001:
        return f"{seconds * 1000:.2f} ms"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:,.2f} s"


def _work(stats: Mapping[str, Any]) -> str | None:
    simple = {key: x for key, x in stats.items() if isinstance(x, int | float | str)}
    words = [f"{key} {x:,}" if type(x) is int else f"{key} {x}" for key, x in simple.items()]
    return ", ".join(words) or None


def fields(values: Mapping[str, object]) -> str:
    """Aligned `name: value` lines, without those that are None."""
    return "\n".join(
        f"{name + ':':<11}{printable(value)}" for name, value in values.items() if value is not None
    )


def result_facts(result: Result) -> dict[str, object]:
    return {
        "Solver": result.solver,
        "Status": f"{result.status} for the {result.edited}" if result.edited else result.status,
        "Objective": result.objective,
        "Bound": None if result.status == "optimal" else result.bound,
        "Reason": result.reason,
        "Proof": _certificate(result),
        "Time": duration(result.seconds),
        "Work": _work(result.stats),
    }


def _certificate(result: Result) -> str | None:
    if isinstance(result.certificate, dict):
        return f"a certificate of the type {brief(result.certificate.get('type'))}"
    return result.uncertified and f"no certificate; {result.uncertified}"


def counted_solutions(problem: Problem) -> str | None:
    """Which solutions a count or a list takes; None if all."""
    objective = objective_of(problem) if isinstance(problem, Modelled) else None
    if objective is None:
        return None
    verb = "minimize" if objective.sense == "min" else "maximize"
    return f"only the optimal solutions, which {verb} {shortened(objective.term)}"


def count_lines(count: Count, objective: float | None = None) -> str:
    return fields(
        {
            "Solver": count.solver,
            "Count": digits(count.count) + " up to symmetry" * count.unique,
            "Counted": counted_solutions(count.problem),
            "Objective": objective,
            "Complete": "true" if count.complete else "false",
            "Reason": count.reason,
            "Time": duration(count.seconds),
            "Work": _work(count.stats),
        }
    )
