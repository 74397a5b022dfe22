"""The solvers of `tour`."""

from knightboard.graphs.circuits.limits import too_many_cases
from knightboard.graphs.tours.theorems import is_plain
from knightboard.problems.tours.problem import Tour
from knightboard.solvers.board_limits import (
    too_large_for_cpsat,
    too_large_to_exchange,
    too_large_to_search,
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
from knightboard.solvers.tours.limits import too_many_to_list


def _unless_plain(problem: Tour) -> str | None:
    if is_plain(problem):
        return _unless_without_clues(problem)
    return "takes only a knight on a rectangle without holes or teleports"


def _unless_without_clues(problem: Tour) -> str | None:
    return "takes no clues" if problem.clues else None


SOLVERS = Catalogue()


@SOLVERS.add(
    Solver(
        "auto",
        "cheap proofs, then the fastest method that applies, then the costly ones in turns",
        exact=True,
        jobs=ENUMERATES,
        seeded=True,
        takes=LANGUAGE,
        filters=True,
        geometry=ANY_GEOMETRY,
    )
)
def _auto() -> Code:
    from knightboard.solvers.tours import auto as tours_auto
    from knightboard.solvers.tours import counting

    plain = Code(tours_auto.solve, counting.count, counting.solutions)
    return dispatch.auto(plain, SOLVERS["cpsat"], counting.why_none)


@SOLVERS.add(
    Solver(
        "divide",
        "divide and conquer in linear time, for a knight on a plain rectangle",
        exact=False,
        refuses=_unless_plain,
    )
)
def _divide() -> Code:
    from knightboard.heuristics.tours import divide

    return Code(divide.solve)


@SOLVERS.add(
    Solver(
        "warnsdorff",
        "Warnsdorff's rule, compiled: always to the square with the fewest onward moves",
        exact=False,
        seeded=True,
        ignores_seed=lambda options: options["ties"] != "random" and not options["restarts"],
        options=(
            Option(
                "ties", str, "random", "how ties are broken", ("random", "first", "pohl", "roth")
            ),
            Option("restarts", int, 0, "further runs after a failed one"),
        ),
        refuses=lambda problem: _unless_without_clues(problem) or too_many_to_list(problem),
        steps=Stepping("steps", "squares left"),
        geometry=ANY_GEOMETRY,
    )
)
def _warnsdorff() -> Code:
    from knightboard.heuristics.tours import warnsdorff

    return Code(warnsdorff.solve)


@SOLVERS.add(
    Solver(
        "patching",
        "covers the board with cycles and merges them; for irregular boards and other leapers",
        exact=False,
        seeded=True,
        refuses=lambda problem: (
            _unless_without_clues(problem) or too_many_moves(problem) or too_many_cases(problem)
        ),
        geometry=ANY_GEOMETRY,
    )
)
def _patching() -> Code:
    from knightboard.heuristics.tours import patching

    return Code(patching.solve)


@SOLVERS.add(
    Solver(
        "backtracking",
        "complete search in Warnsdorff's order, pruning dead ends and cut-off regions",
        exact=True,
        jobs=ENUMERATES,
        seeded=True,
        refuses=lambda problem: too_large_to_prune(problem) or too_large_to_search(problem),
        steps=Stepping("expanded", "squares left", scored="best objective"),
        takes=LANGUAGE,
        filters=True,
        geometry=ANY_GEOMETRY,
    )
)
def _backtracking() -> Code:
    from knightboard.search.tours import backtracking as tours

    return dispatch.backtracking(Code(tours.solve, tours.count, tours.solutions))


@SOLVERS.add(
    Solver(
        "frontier",
        "dynamic programming across narrow cuts; counts tours without listing them",
        exact=True,
        narrow=True,
        jobs=("solve", "count"),
        options=(MEMORY, Option("checkpoint", str, None, "a file from which a count resumes")),
        refuses=lambda problem: _unless_without_clues(problem) or too_large_to_plan(problem),
        geometry=ANY_GEOMETRY,
    )
)
def _frontier() -> Code:
    from knightboard.search.frontier import tours

    return Code(tours.solve, tours.count)


@SOLVERS.add(
    Solver(
        "cpsat",
        "baseline: a CP-SAT circuit model on the board's graph",
        exact=True,
        jobs=(*ENUMERATES, "model"),
        seeded=True,
        takes=EVERYTHING,
        refuses=too_large_for_cpsat,
        geometry=ANY_GEOMETRY,
    )
)
def _cpsat() -> Code:
    from knightboard.models import tours

    return Code(tours.solve, tours.count, tours.solutions, model=tours.TourModel)


@SOLVERS.add(
    Solver(
        "local-search",
        "anneals exchanges of moves, compiled; improves any term, with constraints as penalties",
        exact=False,
        seeded=True,
        options=(Option("steps", int, None, "the work to do, in steps of an exchange", least=1),),
        refuses=too_large_to_exchange,
        steps=Stepping("steps", "squares left", scored="objective"),
        takes=LANGUAGE,
        geometry=ANY_GEOMETRY,
    )
)
def _local_search() -> Code:
    from knightboard.heuristics import exchange

    return Code(exchange.solve)
