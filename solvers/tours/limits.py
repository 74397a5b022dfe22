"""Which problems the solvers of `tour` take."""

from knightboard.problems.rules import geometry_of
from knightboard.problems.tours.problem import Tour
from knightboard.solvers.board_limits import too_many_moves


def too_many_to_list(problem: Tour) -> str | None:
    """Warnsdorff's rule needs lists of moves only where bit masks cannot hold them."""
    needs = " and ".join(geometry_of(problem).values())
    return f"{why} with {needs}" if needs and (why := too_many_moves(problem)) else None
