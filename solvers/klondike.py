"""The solvers of `klondike`."""

from knightboard.solvers.entry import Option, Solver

_MEMORY = Option("memory", int, 1024, "MiB for the positions that it remembers", least=1)
_PRUNE = Option("prune", bool, True, "leave out moves that no shortest win needs")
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
        "breadth-first search: the fewest moves, on endgames of a few cards",
        solve="solvers.klondike_searches:bfs",
        exact=False,  # it proves what it finds, but a long endgame outgrows its memory
        searches=True,
        options=(_PRUNE,),
    ),
    Solver(
        "dfs",
        "plain depth-first search",
        solve="solvers.klondike_searches:dfs",
        exact=False,
        searches=True,
        options=(_PRUNE,),
    ),
)
