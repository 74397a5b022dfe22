"""The solvers of `longest`."""

from knightboard.problems.pieces import leaps
from knightboard.problems.rules import OnBoard
from knightboard.solvers.entry import Solver, up_to_squares


def too_many_moves(problem: OnBoard) -> str | None:
    """The limit of the solvers that list every move: 1500x1500 for a piece with one leap."""
    return up_to_squares(2_250_000 // len(leaps(problem.piece)))(problem)


SOLVERS = (
    Solver(
        "auto",
        "patching against upper bounds, then exact search on any gap (up to 2,500 open squares)",
        solve="solvers.longest_auto:solve",
        exact=True,
        seeded=True,
        refuses=too_many_moves,
    ),
    Solver(
        "cpsat",
        "baseline: the plain CP-SAT circuit model",
        solve="models.routes:solve_longest",
        model="models.routes:LongestModel",
        exact=True,
        seeded=True,
        refuses=up_to_squares(20_000),
    ),
    Solver(
        "backtracking",
        "depth-first branch and bound; keeps its best route so far",
        solve="search.longest:solve",
        exact=True,
        refuses=too_many_moves,
    ),
    Solver(
        "patching",
        "merges the cycles of a best cycle cover into one route",
        solve="heuristics.longest.patching:solve",
        exact=False,
        seeded=True,
        refuses=too_many_moves,
    ),
    Solver(
        "warnsdorff",
        "one greedy walk, always to the square with the fewest ways on",
        solve="heuristics.longest.warnsdorff:solve",
        exact=False,
        refuses=too_many_moves,
    ),
)
