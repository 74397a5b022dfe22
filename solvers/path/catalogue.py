"""The solvers of `path`."""

from functools import partial

from knightboard.problems.terms.constraints import Avoid, Visit
from knightboard.problems.terms.measures import Cost, Moves, On
from knightboard.solvers.board_limits import too_large_for_cpsat, up_to_moves
from knightboard.solvers.entry import ANY_GEOMETRY, ENUMERATES, EXPANSIONS, Catalogue, Code, Solver
from knightboard.solvers.path import limits
from knightboard.solvers.takes import EVERYTHING, LANGUAGE, Takes

SOLVERS = Catalogue()


@SOLVERS.add(
    Solver(
        "auto",
        "Dijkstra's search, compiled only where that pays; with constraints, labels or ordering",
        exact=True,
        geometry=ANY_GEOMETRY,
        jobs=ENUMERATES,
        searches=True,
        refuses=limits.beyond_auto,
        takes=LANGUAGE,
        filters=True,
    )
)
def _auto() -> Code:
    from knightboard.solvers.path import auto

    solve = partial(auto.solve, cpsat=SOLVERS["cpsat"])
    return Code(solve, auto.count, auto.solutions, ranked=auto.ranked)


@SOLVERS.add(
    Solver(
        "labels",
        "A* over the square and the amounts used, with dominance and Lagrangian bounds",
        exact=True,
        geometry=ANY_GEOMETRY,
        jobs=ENUMERATES,
        refuses=limits.beyond_labels,
        takes=LANGUAGE,
        filters=True,
    )
)
def _labels() -> Code:
    from knightboard.search.routes import constrained, listing

    return Code(constrained.solve, listing.count, listing.solutions, ranked=listing.ranked)


@SOLVERS.add(
    Solver(
        "insertion",
        "waypoints by farthest insertion, then 2-opt and Or-opt with random kicks",
        exact=False,
        geometry=ANY_GEOMETRY,
        seeded=True,
        takes=Takes((Visit, Avoid), objective=(Cost, Moves, On)),
        refuses=limits.beyond_insertion,
    )
)
def _insertion() -> Code:
    from knightboard.heuristics.routes import insertion

    return Code(insertion.solve)


@SOLVERS.add(
    Solver(
        "dijkstra",
        "Dijkstra's search, compiled, in linear time",
        exact=True,
        steps=EXPANSIONS,
        geometry=ANY_GEOMETRY,
    )
)
def _dijkstra() -> Code:
    from knightboard.search.routes import shortest

    return Code(shortest.dijkstra)


@SOLVERS.add(
    Solver(
        "astar",
        "A*, with an estimate that knows the teleports; compiled for a leaper on a flat board",
        steps=EXPANSIONS,
        exact=True,
        geometry=ANY_GEOMETRY,
        searches=True,
        refuses=limits.beyond_engine,
    )
)
def _astar() -> Code:
    from knightboard.search.routes import shortest

    return Code(shortest.astar)


@SOLVERS.add(
    Solver(
        "bfs",
        "breadth-first search: the fewest moves, whatever they cost",
        exact=False,
        geometry=ANY_GEOMETRY,
        steps=EXPANSIONS,
        searches=True,
        refuses=limits.beyond_engine,
    )
)
def _bfs() -> Code:
    from knightboard.search.routes import on_engine as routes

    return Code(routes.bfs)


@SOLVERS.add(
    Solver(
        "dfs",
        "depth-first search: any route",
        exact=False,
        geometry=ANY_GEOMETRY,
        steps=EXPANSIONS,
        searches=True,
        refuses=limits.beyond_engine,
    )
)
def _dfs() -> Code:
    from knightboard.search.routes import on_engine as routes

    return Code(routes.dfs)


@SOLVERS.add(
    Solver(
        "bestfirst",
        "greedy best-first search, towards the end",
        exact=False,
        geometry=ANY_GEOMETRY,
        steps=EXPANSIONS,
        searches=True,
        refuses=limits.beyond_engine,
    )
)
def _bestfirst() -> Code:
    from knightboard.search.routes import on_engine as routes

    return Code(routes.bestfirst)


@SOLVERS.add(
    Solver(
        "networkx",
        "baseline: networkx's Dijkstra search on the board's graph",
        exact=True,
        geometry=ANY_GEOMETRY,
        refuses=up_to_moves(300_000),
    )
)
def _networkx() -> Code:
    from knightboard.search.routes import networkx_path

    return Code(networkx_path.solve)


@SOLVERS.add(
    Solver(
        "cpsat",
        "baseline: a CP-SAT circuit, or with constraints a flow",
        exact=True,
        geometry=ANY_GEOMETRY,
        jobs=(*ENUMERATES, "model"),
        seeded=True,
        takes=EVERYTHING,
        refuses=too_large_for_cpsat,
    )
)
def _cpsat() -> Code:
    from knightboard.models import routes

    return Code(
        routes.solve_path, routes.count_path, routes.list_path, model=routes.open_path_model
    )
