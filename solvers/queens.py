"""The solvers of `queens`."""

import re
from collections.abc import Callable

from knightboard.problems.errors import InputError
from knightboard.problems.queens.problem import Queens, is_plain, leaps
from knightboard.problems.values import brief
from knightboard.search.queens.join import limits as join_limits
from knightboard.solvers.entry import Option, Solver

MAX_CLASSIC = 30_000
MAX_BACKTRACKING = 1000
MAX_MODEL, MAX_MODEL_FREE = 100_000, 500


def _up_to(limit: int) -> Callable[[Queens], str | None]:
    return lambda problem: f"takes n up to {limit:,}" if problem.n > limit else None


def too_large_to_model(problem: Queens) -> str | None:
    if problem.n - len(problem.placed) > MAX_MODEL_FREE:
        return f"takes up to {MAX_MODEL_FREE} pieces that are not placed beforehand"
    return _up_to(MAX_MODEL)(problem)


def not_plain_queens(problem: Queens) -> str | None:
    if leaps(problem) or not is_plain(problem):
        return "takes only queens, on a board with no placed or blocked squares"
    return None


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
        solve=f"solvers.queens_local:{name.replace('-', '_')}",
        exact=False,
        seeded=True,
        options=(initial, *options),
        refuses=_up_to(MAX_CLASSIC),
    )


_SIDEWAYS = Option("sideways", int, 0, "moves in a row that may leave the cost as it is")

SOLVERS = (
    Solver(
        "auto",
        "the formula or a repair first, then a complete search",
        solve="solvers.queens_auto:solve",
        count="solvers.queens_auto:count",
        solutions="solvers.queens_auto:solutions",
        exact=True,
        seeded=True,
        distributes=True,
    ),
    Solver(
        "backtracking",
        "complete search on bitmasks, in lexicographic order when it lists",
        solve="solvers.queens_exact:backtracking",
        count="search.queens.backtracking:count",
        solutions="search.queens.backtracking:solutions",
        exact=True,
        refuses=_up_to(MAX_BACKTRACKING),
    ),
    Solver(
        "join",
        "counts plain queens by joining quadrants; checkpoints, resumes and runs on Dask",
        count="search.queens.join.counter:count",
        exact=True,
        distributes=True,
        options=(Option("checkpoint", str, None, "a file of the finished parts, to resume from"),),
        refuses=join_limits.refuses,
    ),
    Solver(
        "cpsat",
        "baseline: a CP-SAT model with a Boolean for each square",
        solve="solvers.queens_exact:cpsat",
        count="models.queens:count",
        solutions="models.queens:solutions",
        model="models.queens:QueensModel",
        exact=True,
        seeded=True,
        refuses=too_large_to_model,
    ),
    _classic("hill-climbing", "takes the first better neighbour"),
    _classic("steepest", "takes the best neighbour, ties at random", _SIDEWAYS),
    _classic(
        "random-restart",
        "steepest ascent from one random start after another",
        Option("restarts", int, 10_000, "fresh starts after the first"),
        _SIDEWAYS,
    ),
    _classic(
        "annealing",
        "simulated annealing with geometric cooling",
        Option("temperature", float, 1.0, "where the cooling starts"),
        Option("final_temperature", float, None, "where it ends; by default a twentieth of that"),
        Option(
            "cooling", float, None, "the factor for each proposal; by default 100 n^2 proposals"
        ),
    ),
    Solver(
        "min-conflicts",
        "a greedy start, then repair; millions of pieces in linear memory",
        solve="solvers.queens_local:min_conflicts",
        exact=False,
        seeded=True,
        options=(Option("restarts", int, 100, "fresh starts after a repair that stalls"),),
    ),
    Solver(
        "construct",
        "the closed formula for queens on an empty board",
        solve="solvers.queens_local:construct",
        exact=False,
        refuses=not_plain_queens,
    ),
)
