"""The solvers of `pack` and `cover`. None sees `unique`: `counting.py` sorts the classes."""

from collections.abc import Callable
from dataclasses import replace

from knightboard.problems.terms.constraints import Avoid, NoRevisit, Symmetric, Visit
from knightboard.solvers.entry import (
    ANY_GEOMETRY,
    ENUMERATES,
    Catalogue,
    Code,
    Option,
    Solver,
    Stepping,
)
from knightboard.solvers.placements import limits
from knightboard.solvers.takes import EVERYTHING, LANGUAGE, Takes

PACK, COVER = Catalogue(), Catalogue()


def _add(solver: Solver, *catalogues: Catalogue) -> Callable[[Callable[[], Code]], None]:
    """To both kinds, unless one is named. Every solver here takes every piece and board."""

    def enter(code: Callable[[], Code]) -> None:
        for catalogue in catalogues or (PACK, COVER):
            catalogue.add(replace(solver, geometry=ANY_GEOMETRY))(code)

    return enter


@_add(
    Solver(
        "auto",
        "a matching or local search, true bounds, then a complete search of the gap",
        exact=True,
        jobs=ENUMERATES,
        seeded=True,
        takes=LANGUAGE,
        filters=True,
        refuses=limits.too_large_for_all,
    )
)
def _auto() -> Code:
    from knightboard.solvers.placements import auto

    return Code(auto.solve, auto.count, auto.solutions)


@_add(
    Solver(
        "cpsat",
        "baseline: a CP-SAT model with a constraint for each line or clique",
        exact=True,
        jobs=(*ENUMERATES, "model"),
        seeded=True,
        takes=EVERYTHING,
        refuses=limits.too_large_to_model,
    )
)
def _cpsat() -> Code:
    from knightboard.models import placements

    return Code(
        placements.solve, placements.count, placements.solutions, model=placements.PlacementModel
    )


@_add(
    Solver(
        "backtracking",
        "branch and bound on bit sets",
        exact=True,
        jobs=ENUMERATES,
        takes=LANGUAGE,
        filters=True,
        refuses=limits.too_large_to_search,
        steps=Stepping("branches", "objective"),
    )
)
def _backtracking() -> Code:
    from knightboard.solvers.placements import native

    return Code(native.stage(native.backtracking), native.count, native.solutions)


@_add(
    Solver(
        "matching",
        "the most rooks, bishops or two-colour leapers, in polynomial time",
        exact=True,
        takes=Takes((Visit, Avoid)),
        refuses=limits.no_matching,
    ),
    PACK,
)
def _matching() -> Code:
    from knightboard.solvers.placements import native

    return Code(native.stage(native.matching))


@_add(
    Solver(
        "local-search",
        "swaps one piece at a time, and weights the rules that stay broken",
        exact=False,
        seeded=True,
        options=(Option("patience", int, None, "flips in a row that may find nothing", least=1),),
        steps=Stepping("steps", "objective"),
        takes=LANGUAGE,
        refuses=limits.too_large_for_arrays,
    )
)
def _local_search() -> Code:
    from knightboard.solvers.placements import native

    return Code(native.stage(native.local_search))


@_add(
    Solver(
        "greedy",
        "the best next piece, again and again",
        exact=False,
        takes=Takes((Visit, Avoid, Symmetric, NoRevisit), objective=LANGUAGE.objective),
        refuses=limits.too_large_for_arrays,
    )
)
def _greedy() -> Code:
    from knightboard.solvers.placements import native

    return Code(native.stage(native.greedy))
