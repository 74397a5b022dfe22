"""The problems that each solver of `pack` and `cover` refuses."""

from knightboard.problems.budget import Budget
from knightboard.problems.pieces import leaps, lines
from knightboard.problems.placements.problem import Placement, rules_of
from knightboard.problems.terms.linear import Comparison

MOST_SEARCHED = 1024
_MOST_MODELLED = 90_000
_MOST_IN_ARRAYS = 1024 * 1024  # beyond it, one sparse product would outlast a short time limit
_MOST_WEIGHTS = 5_000_000


def _up_to(limit: int, problem: Placement) -> str | None:
    return f"takes boards of up to {limit:,} squares" if problem.board.costs.size > limit else None


def too_large_to_model(problem: Placement) -> str | None:
    """A rider's model has a constraint for each line, so only leaps make it larger."""
    return _up_to(_MOST_MODELLED // max(len(leaps(problem.piece)), 1), problem)


def too_large_for_arrays(problem: Placement) -> str | None:
    most = _MOST_WEIGHTS // problem.board.costs.size
    if sum(isinstance(x, Comparison) for x in problem.constraints) > most:
        return f"takes up to {most:,} limits on this board"
    return _up_to(_MOST_IN_ARRAYS // max(len(leaps(problem.piece)), 1), problem)


def too_large_to_search(problem: Placement) -> str | None:
    return _up_to(MOST_SEARCHED, problem) or too_large_for_arrays(problem)


def too_large_for_all(problem: Placement) -> str | None:
    return too_large_to_model(problem) and too_large_for_arrays(problem)


def no_matching(problem: Placement) -> str | None:
    """On a flat board a single leap has two colours. Anything else is tried on its real attacks."""
    piece = problem.piece
    if lines(piece) and piece not in ("rook", "bishop"):
        return f"takes rooks, bishops and leapers with two colours, not the {piece}"
    if why := too_large_for_arrays(problem):
        return why
    if lines(piece) or (len(leaps(piece)) == 1 and problem.wrap == "none"):
        return None
    from knightboard.graphs.placements.attacks import attacks_of
    from knightboard.graphs.placements.matching import two_colours

    pairs = attacks_of(rules_of(problem), Budget()).leaps.tocoo()
    if two_colours(pairs.row, pairs.col, pairs.shape[0]) is None:
        return "needs two colours, but here the attacks form an odd cycle"
    return None
