"""The solvers of `longest`."""

from knightboard.solvers.board_limits import too_large_for_cpsat, too_many_moves
from knightboard.solvers.entry import Solver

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
        refuses=too_large_for_cpsat,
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
