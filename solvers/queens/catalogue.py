"""The solvers of `queens`."""

import re

from knightboard.problems.queens.problem import MAX_VARIED_N
from knightboard.search.queens.join import limits as join_limits
from knightboard.solvers.entry import ENUMERATES, Catalogue, Code, Option, Solver, Stepping
from knightboard.solvers.queens.limits import (
    MAX_CLASSIC,
    has_no_formula,
    too_large_to_model,
    too_large_to_search,
    too_many_weights,
    up_to,
)
from knightboard.solvers.queens.squares import SQUARES, too_many_avoided
from knightboard.solvers.ranking import at_optimum
from knightboard.solvers.takes import EVERYTHING, LANGUAGE
from knightboard.support.errors import InputError
from knightboard.support.values import brief

_MOVES = Stepping("steps", "attacking pairs")


def _initial(text: str) -> str | tuple[int, ...]:
    if text.lower() in ("random", "permutation"):
        return text.lower()
    if not re.fullmatch(r"[0-9]{1,9}(-[0-9]{1,9})*|[\[(]? *([0-9]{1,9}\b[ ,;]*)+[\])]?", text):
        raise InputError(
            "the option initial must be random, permutation, or each row's column as in "
            f"initial=[0,2,1,3], not {brief(text)}"
        )
    return tuple(map(int, re.findall("[0-9]+", text)))


def _classic(name: str, about: str, *options: Option) -> Solver:
    initial = Option("initial", _initial, "random", "random, permutation, or columns as [0,2,1,3]")
    return Solver(
        name,
        about,
        exact=False,
        seeded=True,
        options=(initial, *options),
        refuses=lambda problem: up_to(MAX_CLASSIC)(problem) or too_many_avoided(problem),
        takes=SQUARES,
        steps=_MOVES,
    )


_SIDEWAYS = Option("sideways", int, 0, "moves in a row that may leave the cost as it is")

SOLVERS = Catalogue()


@SOLVERS.add(
    Solver(
        "auto",
        "the formula or a repair first, then a complete search",
        exact=True,
        jobs=ENUMERATES,
        seeded=True,
        distributes=True,
        takes=LANGUAGE,
        filters=True,
        geometry=("wrap",),
    )
)
def _auto() -> Code:
    from knightboard.solvers.queens import auto as queens_auto

    return at_optimum(Code(queens_auto.solve, queens_auto.count, queens_auto.solutions))


@SOLVERS.add(
    Solver(
        "backtracking",
        "complete search on bitmasks, in lexicographic order when it lists",
        exact=True,
        jobs=ENUMERATES,
        refuses=too_large_to_search,
        steps=Stepping("expanded", "empty rows", scored="best objective"),
        takes=LANGUAGE,
        filters=True,
        geometry=("wrap",),
    )
)
def _backtracking() -> Code:
    from knightboard.solvers.queens import exact

    return at_optimum(Code(exact.solve, exact.count, exact.solutions))


@SOLVERS.add(
    Solver(
        "join",
        "counts an empty board by joining quadrants; checkpoints, resumes and runs on Dask",
        exact=True,
        jobs=("count",),
        distributes=True,
        options=(Option("checkpoint", str, None, "a file of the finished parts, to resume from"),),
        refuses=join_limits.refuses,
    )
)
def _join() -> Code:
    from knightboard.search.queens.join import counter

    return Code(count=counter.count)


@SOLVERS.add(
    Solver(
        "cpsat",
        "baseline: a CP-SAT model with a Boolean for each square",
        exact=True,
        jobs=(*ENUMERATES, "model"),
        seeded=True,
        takes=EVERYTHING,
        refuses=too_large_to_model,
        geometry=("wrap",),
    )
)
def _cpsat() -> Code:
    from knightboard.models import queens

    return Code(queens.solve, queens.count, queens.solutions, model=queens.QueensModel)


@SOLVERS.add(_classic("hill-climbing", "takes the first better neighbour"))
def _hill_climbing() -> Code:
    from knightboard.solvers.queens import local as queens_local

    return Code(queens_local.hill_climbing)


@SOLVERS.add(_classic("steepest", "takes the best neighbour, ties at random", _SIDEWAYS))
def _steepest() -> Code:
    from knightboard.solvers.queens import local as queens_local

    return Code(queens_local.steepest)


@SOLVERS.add(
    _classic(
        "random-restart",
        "steepest ascent from one random start after another",
        Option("restarts", int, 10_000, "fresh starts after the first"),
        _SIDEWAYS,
    )
)
def _random_restart() -> Code:
    from knightboard.solvers.queens import local as queens_local

    return Code(queens_local.random_restart)


@SOLVERS.add(
    _classic(
        "annealing",
        "simulated annealing with geometric cooling",
        Option("temperature", float, 1.0, "where the cooling starts"),
        Option("final_temperature", float, None, "where it ends; by default a twentieth of that"),
        Option(
            "cooling", float, None, "the factor for each proposal; by default 100 n^2 proposals"
        ),
    )
)
def _annealing() -> Code:
    from knightboard.solvers.queens import local as queens_local

    return Code(queens_local.annealing)


@SOLVERS.add(
    Solver(
        "min-conflicts",
        "a greedy start, then repair; millions of pieces in linear memory",
        exact=False,
        seeded=True,
        options=(Option("restarts", int, 100, "fresh starts after a repair that stalls"),),
        refuses=too_many_avoided,
        steps=_MOVES,
        takes=SQUARES,
    )
)
def _min_conflicts() -> Code:
    from knightboard.solvers.queens import local as queens_local

    return Code(queens_local.min_conflicts)


@SOLVERS.add(
    Solver(
        "local-search",
        "an ejection chain over the cheap squares; takes weights, limits and symmetry",
        exact=False,
        seeded=True,
        options=(Option("patience", int, None, "steps in a row that may find nothing", least=1),),
        refuses=lambda problem: up_to(MAX_VARIED_N)(problem) or too_many_weights(problem),
        steps=Stepping("steps", "empty rows", scored="best objective"),
        takes=LANGUAGE,
    )
)
def _local_search() -> Code:
    from knightboard.solvers.queens import local as queens_local

    return Code(queens_local.local_search)


@SOLVERS.add(
    Solver(
        "construct",
        "the closed formula for queens on an empty board, or for either piece on one that wraps",
        exact=False,
        refuses=has_no_formula,
        geometry=("wrap",),
    )
)
def _construct() -> Code:
    from knightboard.solvers.queens import local as queens_local

    return Code(queens_local.construct)
