"""The solvers of `longest`."""

from knightboard.solvers.entry import Solver, up_to_squares

SOLVERS = (
    Solver(
        "cpsat",
        "baseline: the plain CP-SAT circuit model",
        solve="models.routes:solve_longest",
        model="models.routes:LongestModel",
        exact=True,
        seeded=True,
        refuses=up_to_squares(20_000),
    ),
)
