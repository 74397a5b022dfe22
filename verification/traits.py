"""What an instance has that a solver may not have been written for: features and corner cases."""

from collections.abc import Iterable
from functools import lru_cache

from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_of
from knightboard.solvers.solve import solve
from knightboard.support.errors import InputError
from knightboard.support.values import brief, choice
from knightboard.verification.expectation import Expected

UNREACHABLE = "unreachable"
CORNERS = {
    "same-ends": "the start is the end",
    "twin-ends": "the ends are twin teleports",
    UNREACHABLE: "no solution exists",
}
TRAITS = ("teleports", "barriers", *CORNERS)
DECIDING_SECONDS = 10

Without = str | Iterable[str] | None


def as_without(value: Without) -> frozenset[str]:
    """The names in "teleports,same-ends" or in a collection."""
    if not isinstance(value, Iterable | None):
        raise InputError(f'without is text such as "teleports,same-ends", not {brief(value)}')
    names = value.replace(",", " ").split() if isinstance(value, str) else value or ()
    return frozenset(choice(name, "thing to go without", TRAITS) for name in names)


def is_without(problem: Problem, without: frozenset[str]) -> bool:
    if without & kind_of(problem).traits(problem):
        return False
    if UNREACHABLE not in without:
        return True
    truth = decided(problem)
    return truth is None or truth.status != "infeasible"


def corner_of(problem: Problem, truth: Expected | None) -> str:
    """One of the `CORNERS`, or "" for an ordinary instance."""
    if truth is not None and truth.status == "infeasible":
        return UNREACHABLE
    return min(CORNERS.keys() & kind_of(problem).traits(problem), default="")


@lru_cache(maxsize=2**13)
def decided(problem: Problem) -> Expected | None:
    """What `auto` proves, in this process: for many tiny instances a worker would cost more."""
    result = solve(problem, time_limit=DECIDING_SECONDS)
    is_open = result.status == "feasible" and kind_of(problem).sense(problem) is not None
    if is_open or result.status == "unknown":
        return None
    return Expected(result.status, result.objective, solution=result.solution)
