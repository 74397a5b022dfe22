"""The solvers of `path`."""

from knightboard.solvers.board_limits import too_large_for_cpsat, up_to_moves
from knightboard.solvers.entry import Solver

SOLVERS = (
    Solver(
        "auto",
        "Dijkstra's search, compiled only where that pays",
        solve="search.shortest:auto",
        exact=True,
        searches=True,
    ),
    Solver(
        "dijkstra",
        "Dijkstra's search, compiled, in linear time",
        solve="search.shortest:dijkstra",
        exact=True,
    ),
    Solver(
        "astar",
        "A*, compiled, with an estimate that knows the teleports",
        solve="search.shortest:astar",
        exact=True,
        searches=True,
    ),
    Solver(
        "bfs",
        "breadth-first search: the fewest moves, whatever they cost",
        solve="search.routes:bfs",
        exact=False,
        searches=True,
    ),
    Solver(
        "dfs",
        "depth-first search: any route",
        solve="search.routes:dfs",
        exact=False,
        searches=True,
    ),
    Solver(
        "bestfirst",
        "greedy best-first search, towards the end",
        solve="search.routes:bestfirst",
        exact=False,
        searches=True,
    ),
    Solver(
        "networkx",
        "baseline: networkx's Dijkstra search on the board's graph",
        solve="search.networkx_path:solve",
        exact=True,
        refuses=up_to_moves(300_000),
    ),
    Solver(
        "cpsat",
        "baseline: a CP-SAT circuit and flow model",
        solve="models.routes:solve_path",
        model="models.routes:PathModel",
        exact=True,
        seeded=True,
        refuses=too_large_for_cpsat,
    ),
)
