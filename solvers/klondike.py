"""The solvers of `klondike`."""

from knightboard.solvers.entry import Option, Solver

_MEMORY = Option("memory", int, 1024, "MiB for the positions that it remembers", least=1)

SOLVERS = (
    Solver(
        "auto",
        "compiled depth-first search: a win, not always the shortest, or a proof of none",
        solve="solvers.klondike_searches:auto",
        exact=False,
        seeded=True,
        searches=True,
        options=(_MEMORY,),
    ),
    Solver(
        "astar",
        "A*, compiled: the fewest moves",
        solve="solvers.klondike_searches:astar",
        exact=True,
        searches=True,
        options=(
            Option("estimate", str, "strong", "the lower bound", choices=("strong", "foundation")),
            _MEMORY,
        ),
    ),
)
