"""The solvers of `klondike`."""

from dataclasses import replace

from knightboard.solvers.entry import EXPANSIONS, Catalogue, Code, Option, Solver
from knightboard.solvers.klondike.weights import WEIGHTS

_MEMORY = Option("memory", int, 1024, "MiB for the positions that it remembers", least=1)
_PRUNE = Option("prune", bool, True, "leave out moves that no shortest win needs")
_COUNTED = replace(EXPANSIONS, shown=False)
SOLVERS = Catalogue()


@SOLVERS.add(
    Solver(
        "auto",
        "compiled depth-first search: a win, not always the shortest, or a proof of none",
        exact=False,
        seeded=True,
        searches=True,
        options=(_MEMORY,),
        steps=_COUNTED,
    )
)
def _auto() -> Code:
    from knightboard.solvers.klondike import searches as klondike_searches

    return Code(klondike_searches.auto)


@SOLVERS.add(
    Solver(
        "astar",
        "A*, compiled: the fewest moves",
        exact=True,
        steps=_COUNTED,
        searches=True,
        options=(
            Option("estimate", str, "strong", "the lower bound", choices=("strong", "foundation")),
            _MEMORY,
        ),
    )
)
def _astar() -> Code:
    from knightboard.solvers.klondike import searches as klondike_searches

    return Code(klondike_searches.astar)


@SOLVERS.add(
    Solver(
        "bestfirst",
        "greedy search on a weighted score of the table",
        exact=False,
        steps=EXPANSIONS,
        searches=True,
        options=WEIGHTS,
    )
)
def _bestfirst() -> Code:
    from knightboard.solvers.klondike import searches as klondike_searches

    return Code(klondike_searches.bestfirst)


@SOLVERS.add(
    Solver(
        "bfs",
        "breadth-first search: the fewest moves, on endgames of a few cards",
        exact=False,
        steps=EXPANSIONS,
        searches=True,
        options=(_PRUNE,),
    )
)
def _bfs() -> Code:
    from knightboard.solvers.klondike import searches as klondike_searches

    return Code(klondike_searches.bfs)


@SOLVERS.add(
    Solver(
        "dfs",
        "plain depth-first search",
        exact=False,
        steps=EXPANSIONS,
        searches=True,
        options=(_PRUNE,),
    )
)
def _dfs() -> Code:
    from knightboard.solvers.klondike import searches as klondike_searches

    return Code(klondike_searches.dfs)
