"""The solvers of `longest`."""

from knightboard.graphs.circuits.limits import too_many_cases
from knightboard.solvers.board_limits import (
    too_large_for_cpsat,
    too_large_to_exchange,
    too_many_moves,
)
from knightboard.solvers.entry import (
    ANY_GEOMETRY,
    ENUMERATES,
    Catalogue,
    Code,
    Option,
    Solver,
    Stepping,
)
from knightboard.solvers.frontier import MEMORY, too_large_to_plan
from knightboard.solvers.simple_paths import dispatch
from knightboard.solvers.simple_paths.limits import too_large_to_prune
from knightboard.solvers.takes import EVERYTHING, LANGUAGE

SOLVERS = Catalogue()


@SOLVERS.add(
    Solver(
        "auto",
        "patching against upper bounds; on a gap, frontier or, up to 2,500 open squares, CP-SAT",
        exact=True,
        jobs=ENUMERATES,
        seeded=True,
        refuses=lambda problem: (
            too_many_moves(problem) or (too_many_cases(problem) and too_large_to_prune(problem))
        ),
        takes=LANGUAGE,
        filters=True,
        geometry=ANY_GEOMETRY,
    )
)
def _auto() -> Code:
    from knightboard.solvers.longest import auto as longest_auto

    return dispatch.auto(Code(longest_auto.solve), SOLVERS["cpsat"])


@SOLVERS.add(
    Solver(
        "cpsat",
        "baseline: the plain CP-SAT circuit model",
        exact=True,
        jobs=(*ENUMERATES, "model"),
        seeded=True,
        takes=EVERYTHING,
        refuses=too_large_for_cpsat,
        geometry=ANY_GEOMETRY,
    )
)
def _cpsat() -> Code:
    from knightboard.models import routes

    return Code(
        routes.solve_longest, routes.count_longest, routes.list_longest, model=routes.LongestModel
    )


@SOLVERS.add(
    Solver(
        "backtracking",
        "depth-first branch and bound; keeps its best route so far",
        exact=True,
        jobs=ENUMERATES,
        seeded=True,
        refuses=lambda problem: too_large_to_prune(problem) or too_many_moves(problem),
        steps=Stepping("expanded", "objective", scored="best objective"),
        takes=LANGUAGE,
        filters=True,
        geometry=ANY_GEOMETRY,
    )
)
def _backtracking() -> Code:
    from knightboard.search.longest import backtracking as longest

    return dispatch.backtracking(Code(longest.solve))


@SOLVERS.add(
    Solver(
        "frontier",
        "dynamic programming across narrow cuts; proves routes in mazes and on strips",
        exact=True,
        narrow=True,
        options=(MEMORY,),
        refuses=lambda problem: too_large_to_plan(problem) or too_many_cases(problem),
        geometry=ANY_GEOMETRY,
    )
)
def _frontier() -> Code:
    from knightboard.search.frontier import longest

    return Code(longest.solve)


@SOLVERS.add(
    Solver(
        "patching",
        "merges the cycles of a best cycle cover into one route",
        exact=False,
        seeded=True,
        refuses=lambda problem: too_many_moves(problem) or too_many_cases(problem),
        geometry=ANY_GEOMETRY,
    )
)
def _patching() -> Code:
    from knightboard.heuristics.longest import patching

    return Code(patching.solve)


@SOLVERS.add(
    Solver(
        "warnsdorff",
        "one greedy walk, always to the square with the fewest ways on",
        steps=Stepping("walked", "objective"),
        exact=False,
        refuses=lambda problem: too_many_moves(problem) or too_many_cases(problem),
        geometry=ANY_GEOMETRY,
    )
)
def _warnsdorff() -> Code:
    from knightboard.heuristics.longest import warnsdorff

    return Code(warnsdorff.solve)


@SOLVERS.add(
    Solver(
        "local-search",
        "anneals exchanges of moves, compiled; improves any term, with constraints as penalties",
        exact=False,
        seeded=True,
        options=(Option("steps", int, None, "the work to do, in steps of an exchange", least=1),),
        refuses=too_large_to_exchange,
        steps=Stepping("steps", "objective"),
        takes=LANGUAGE,
        geometry=ANY_GEOMETRY,
    )
)
def _local_search() -> Code:
    from knightboard.heuristics import exchange

    return Code(exchange.solve)
