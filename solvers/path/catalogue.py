"""The solvers of `path`."""

from functools import partial

from knightboard.problems.routes.problem import ShortestPath
from knightboard.problems.terms.constraints import Avoid, Visit
from knightboard.problems.terms.measures import Cost, Moves, On
from knightboard.solvers.board_limits import MAX_WAYPOINTS, too_large_for_cpsat, up_to_moves
from knightboard.solvers.entry import ENUMERATES, Catalogue, Code, Solver
from knightboard.solvers.takes import EVERYTHING, LANGUAGE, Takes

SOLVERS = Catalogue()


def _beyond_insertion(problem: ShortestPath) -> str | None:
    visits = [x for x in problem.constraints if isinstance(x, Visit)]
    if any(x.ordered and len(x.squares) > 1 for x in visits):
        return "takes waypoints in any order only"
    if len({square for x in visits for square in x.squares}) > MAX_WAYPOINTS:
        return f"takes up to {MAX_WAYPOINTS:,} waypoints"
    return None if visits else "orders waypoints, and this problem has none"


@SOLVERS.add(
    Solver(
        "auto",
        "Dijkstra's search, compiled only where that pays; with constraints, labels or ordering",
        exact=True,
        jobs=ENUMERATES,
        searches=True,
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
        jobs=ENUMERATES,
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
        seeded=True,
        takes=Takes((Visit, Avoid), objective=(Cost, Moves, On)),
        refuses=_beyond_insertion,
    )
)
def _insertion() -> Code:
    from knightboard.heuristics.routes import insertion

    return Code(insertion.solve)


@SOLVERS.add(Solver("dijkstra", "Dijkstra's search, compiled, in linear time", exact=True))
def _dijkstra() -> Code:
    from knightboard.search.routes import shortest

    return Code(shortest.dijkstra)


@SOLVERS.add(
    Solver(
        "astar",
        "A*, compiled, with an estimate that knows the teleports",
        exact=True,
        searches=True,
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
        searches=True,
    )
)
def _bfs() -> Code:
    from knightboard.search.routes import on_engine as routes

    return Code(routes.bfs)


@SOLVERS.add(Solver("dfs", "depth-first search: any route", exact=False, searches=True))
def _dfs() -> Code:
    from knightboard.search.routes import on_engine as routes

    return Code(routes.dfs)


@SOLVERS.add(
    Solver("bestfirst", "greedy best-first search, towards the end", exact=False, searches=True)
)
def _bestfirst() -> Code:
    from knightboard.search.routes import on_engine as routes

    return Code(routes.bestfirst)


@SOLVERS.add(
    Solver(
        "networkx",
        "baseline: networkx's Dijkstra search on the board's graph",
        exact=True,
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
