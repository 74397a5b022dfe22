"""The solvers of `space`."""

from knightboard.solvers.entry import EXPANSIONS, Catalogue, Code, Solver

SOLVERS = Catalogue()


@SOLVERS.add(
    Solver(
        "auto",
        "A*, which is Dijkstra's search where there is no estimate",
        exact=True,
        steps=EXPANSIONS,
        searches=True,
    )
)
def _auto() -> Code:
    from knightboard.search.engine import own

    return Code(own.astar)


@SOLVERS.add(
    Solver(
        "astar",
        "A*: the cheapest solution, if the estimate never overestimates",
        exact=True,
        steps=EXPANSIONS,
        searches=True,
    )
)
def _astar() -> Code:
    from knightboard.search.engine import own

    return Code(own.astar)


@SOLVERS.add(
    Solver(
        "bfs",
        "breadth-first search: the fewest moves, whatever they cost",
        exact=False,
        steps=EXPANSIONS,
        searches=True,
    )
)
def _bfs() -> Code:
    from knightboard.search.engine import own

    return Code(own.bfs)


@SOLVERS.add(
    Solver("dfs", "depth-first search: any solution", exact=False, steps=EXPANSIONS, searches=True)
)
def _dfs() -> Code:
    from knightboard.search.engine import own

    return Code(own.dfs)


@SOLVERS.add(
    Solver(
        "bestfirst",
        "greedy best-first search, by the priority or else the estimate",
        exact=False,
        steps=EXPANSIONS,
        searches=True,
    )
)
def _bestfirst() -> Code:
    from knightboard.search.engine import own

    return Code(own.bestfirst)
