"""Every built-in solver, by kind of problem and by name."""

from dataclasses import dataclass
from typing import Any

from knightboard.problems.kinds import kind_named
from knightboard.problems.lazy import load
from knightboard.solvers.entry import Solver

# Each of these modules lists the solvers of one kind as `SOLVERS`.
LISTS = {
    "path": "solvers.path",
    "longest": "solvers.longest",
    "tour": "solvers.tours",
    "queens": "solvers.queens",
    "klondike": "solvers.klondike",
    "space": "solvers.spaces",
}


def catalogue(kind: str) -> dict[str, Solver]:
    return {solver.name: solver for solver in load(f"{LISTS[kind]}:SOLVERS")}


def able(problem: Any, job: str = "solve") -> list[Solver]:
    """The solvers that can "solve" a problem, "count" or list its "solutions"."""
    solvers = catalogue(problem.kind).values()
    return [x for x in solvers if getattr(x, job) and not x.refuses(problem)]


@dataclass(frozen=True)
class SolverInfo:
    """A built-in solver, as `list_solvers` describes it."""

    kind: str
    name: str
    exact: bool
    seeded: bool
    counts: bool
    about: str
    options: dict[str, Any]  # each option's default


def listed_kinds(kind: str | None) -> list[str]:
    if kind is None:
        return list(LISTS)
    return [kind if kind in LISTS else kind_named(kind).problem.kind]


def list_solvers(kind: str | None = None) -> list[SolverInfo]:
    """The built-in solvers of one kind of problem, or of all."""
    return [
        SolverInfo(
            kind=name,
            name=solver.name,
            exact=solver.exact,
            seeded=solver.seeded,
            counts=solver.count is not None,
            about=solver.about,
            options={option.name: option.default for option in solver.options},
        )
        for name in listed_kinds(kind)
        for solver in catalogue(name).values()
    ]
