"""The solvers of `space`."""

from knightboard.solvers.entry import Solver

SOLVERS = (
    Solver(
        "auto",
        "A*, which is Dijkstra's search where there is no estimate",
        solve="search.engine.own:astar",
        exact=True,
        searches=True,
    ),
    Solver(
        "astar",
        "A*: the cheapest solution, if the estimate never overestimates",
        solve="search.engine.own:astar",
        exact=True,
        searches=True,
    ),
    Solver(
        "bfs",
        "breadth-first search: the fewest moves, whatever they cost",
        solve="search.engine.own:bfs",
        exact=False,
        searches=True,
    ),
    Solver(
        "dfs",
        "depth-first search: any solution",
        solve="search.engine.own:dfs",
        exact=False,
        searches=True,
    ),
    Solver(
        "bestfirst",
        "greedy best-first search, by the priority or else the estimate",
        solve="search.engine.own:bestfirst",
        exact=False,
        searches=True,
    ),
)
