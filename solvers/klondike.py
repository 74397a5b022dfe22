"""The solvers of `klondike`."""

from knightboard.solvers.entry import Option, Solver

_MEMORY = Option("memory", int, 1024, "MiB for the positions that it remembers", least=1)
WEIGHTS = (
    Option("foundation", float, 1, "the weight of each card not on the foundations"),
    Option("hidden", float, 4, "the penalty for each face-down card"),
    Option("blocked", float, 2, "the penalty for each card dealt above a lower one of its suit"),
    Option("empty", float, 1, "the bonus for each empty pile"),
)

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
    Solver(
        "bestfirst",
        "greedy search on a weighted score of the table",
        solve="solvers.klondike_searches:bestfirst",
        exact=False,
        searches=True,
        options=WEIGHTS,
    ),
    Solver(
        "bfs",
        "breadth-first search without pruning: the fewest moves, for small endgames",
        solve="solvers.klondike_searches:bfs",
        exact=True,
        searches=True,
    ),
    Solver(
        "dfs",
        "depth-first search without pruning",
        solve="solvers.klondike_searches:dfs",
        exact=False,
        searches=True,
    ),
)
