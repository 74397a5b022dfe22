"""The solvers of `tour`."""

from knightboard.graphs.tour_theorems import is_plain
from knightboard.problems.tours.problem import Tour
from knightboard.solvers.board_limits import too_large_for_cpsat, too_many_moves, up_to_moves
from knightboard.solvers.entry import Option, Solver

# Beyond this, building the graph alone would outlast a short time limit.
too_large_to_search = up_to_moves(1_000_000)


def _unless_plain(problem: Tour) -> str | None:
    if is_plain(problem):
        return _unless_without_clues(problem)
    return "takes only a knight on a rectangle without holes or teleports"


def _unless_without_clues(problem: Tour) -> str | None:
    return "takes no clues" if problem.clues else None


SOLVERS = (
    Solver(
        "auto",
        "cheap proofs, then the fastest method that applies, and CP-SAT last",
        solve="solvers.tours_auto:solve",
        count="solvers.tours_auto:count",
        solutions="solvers.tours_auto:solutions",
        exact=True,
        seeded=True,
    ),
    Solver(
        "divide",
        "divide and conquer in linear time, for a knight on a plain rectangle",
        solve="heuristics.tours.divide:solve",
        exact=False,
        refuses=_unless_plain,
    ),
    Solver(
        "warnsdorff",
        "Warnsdorff's rule, compiled: always to the square with the fewest onward moves",
        solve="heuristics.tours.warnsdorff:solve",
        exact=False,
        seeded=True,
        ignores_seed=lambda options: options["ties"] != "random" and not options["restarts"],
        options=(
            Option(
                "ties", str, "random", "how ties are broken", ("random", "first", "pohl", "roth")
            ),
            Option("restarts", int, 0, "further runs after a failed one"),
        ),
        refuses=_unless_without_clues,
    ),
    Solver(
        "patching",
        "covers the board with cycles and merges them; for irregular boards and other leapers",
        solve="heuristics.tours.patching:solve",
        exact=False,
        seeded=True,
        refuses=lambda problem: _unless_without_clues(problem) or too_many_moves(problem),
    ),
    Solver(
        "backtracking",
        "complete search in Warnsdorff's order, pruning dead ends and cut-off regions",
        solve="search.tours:solve",
        count="search.tours:count",
        solutions="search.tours:solutions",
        exact=True,
        seeded=True,
        refuses=too_large_to_search,
    ),
    Solver(
        "cpsat",
        "baseline: a CP-SAT circuit model on the board's graph",
        solve="models.tours:solve",
        count="models.tours:count",
        solutions="models.tours:solutions",
        model="models.tours:TourModel",
        exact=True,
        seeded=True,
        refuses=too_large_for_cpsat,
    ),
)
