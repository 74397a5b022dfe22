"""Every built-in solver, by kind of problem and by name."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from knightboard.problems.kinds import kind_named
from knightboard.solvers.entry import Catalogue, Solver
from knightboard.support.clock import off_clock

_KINDS = ("path", "longest", "tour", "queens", "pack", "cover", "klondike", "space")


@cache
@off_clock()
def catalogue(kind: str) -> Catalogue:
    match kind:
        case "path":
            from knightboard.solvers.path.catalogue import SOLVERS
        case "longest":
            from knightboard.solvers.longest.catalogue import SOLVERS
        case "tour":
            from knightboard.solvers.tours.catalogue import SOLVERS
        case "queens":
            from knightboard.solvers.queens.catalogue import SOLVERS
        case "pack" | "cover":
            from knightboard.solvers.placements.catalogue import COVER, PACK

            return PACK if kind == "pack" else COVER
        case "klondike":
            from knightboard.solvers.klondike.catalogue import SOLVERS
        case "space":
            from knightboard.solvers.spaces.catalogue import SOLVERS
    return SOLVERS


def able(problem: Any, job: str = "solve") -> list[Solver]:
    """The solvers that can "solve" a problem, "count" or list its "solutions"."""
    solvers = catalogue(problem.kind).values()
    return [x for x in solvers if job in x.jobs and not x.why_not(problem)]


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
    takes: tuple[str, ...] = ()  # the constraints and objectives, in words


def listed_kinds(kind: str | None) -> list[str]:
    if kind is None:
        return list(_KINDS)
    return [kind if kind in _KINDS else kind_named(kind).problem.kind]


def list_solvers(kind: str | None = None) -> list[SolverInfo]:
    """The built-in solvers of one kind of problem, or of all."""
    return [
        SolverInfo(
            kind=name,
            name=solver.name,
            exact=solver.exact,
            seeded=solver.seeded,
            counts="count" in solver.jobs,
            about=solver.about,
            options={option.name: option.default for option in solver.options},
            takes=solver.takes.words(solver.filters),
        )
        for name in listed_kinds(kind)
        for solver in catalogue(name).values()
    ]
