"""The solvers of `pack` and `cover`. None sees `unique`: `counting.py` sorts the classes."""

from knightboard.problems.pieces import leaps
from knightboard.problems.placements.problem import Placement
from knightboard.solvers.entry import ANY_GEOMETRY, ENUMERATES, Catalogue, Code, Solver
from knightboard.solvers.takes import EVERYTHING

PACK, COVER = Catalogue(), Catalogue()

_MOST_MODELLED = 90_000


def too_large_to_model(problem: Placement) -> str | None:
    """A rider's model has a constraint for each line, so only leaps make it larger."""
    limit = _MOST_MODELLED // max(len(leaps(problem.piece)), 1)
    return f"takes boards of up to {limit:,} squares" if problem.board.costs.size > limit else None


def _cpsat() -> Code:
    from knightboard.models import placements

    return Code(
        placements.solve, placements.count, placements.solutions, model=placements.PlacementModel
    )


for _catalogue in (PACK, COVER):
    for _name, _about in (
        ("auto", "CP-SAT"),
        ("cpsat", "baseline: a CP-SAT model with a constraint for each line or clique"),
    ):
        _catalogue.add(
            Solver(
                _name,
                _about,
                exact=True,
                jobs=(*ENUMERATES, "model"),
                seeded=True,
                takes=EVERYTHING,
                geometry=ANY_GEOMETRY,
                refuses=too_large_to_model,
            )
        )(_cpsat)
