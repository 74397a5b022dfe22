"""Queens with excluded diagonals, and `auto` beside the single solvers on constrained boards.

The problems are random, and lie near the point where half of them have a solution. A number on the
command line replaces the number of problems in each row.
"""

import statistics
import sys
from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from harness import Figure, report
from portfolio import GRACE, beside_the_best

import knightboard as kb
from knightboard.problems.queens.random_instances import (
    blocked_squares,
    completion,
    excluded_diagonals,
)

LIMIT = 60.0
SINGLE = ("backtracking", "local-search", "min-conflicts", "cpsat")
Draw = Callable[[kb.Queens, Random], kb.Queens]


def diagonals(count: int) -> Draw:
    return partial(excluded_diagonals, diagonals=count, free=4)


CONTESTS: list[tuple[str, kb.Queens, Draw]] = [
    ("60 queens, 42 placed", kb.Queens(60), partial(completion, placed=42)),
    ("60 amazes, 40 placed", kb.Queens(60, piece="amaze"), partial(completion, placed=40)),
    ("45 queens, 1,715 blocked", kb.Queens(45), partial(blocked_squares, blocked=1715)),
    (
        "40 amazes, 1,300 blocked",
        kb.Queens(40, piece="amaze"),
        partial(blocked_squares, blocked=1300),
    ),
    ("21 queens, 19 diagonals", kb.Queens(21), diagonals(19)),
    ("26 amazes, 24 diagonals", kb.Queens(26, piece="amaze"), diagonals(24)),
]


def solved(problem: kb.Queens, solver: str, limit: float) -> kb.Result:
    return kb.solve(problem, solver, threads=1, time_limit=limit)


def deciding(n: int, count: int, problems: int, must: float | None = None) -> Figure:
    drawn = (diagonals(count)(kb.Queens(n), Random(seed)) for seed in range(problems))
    results = [solved(problem, "auto", LIMIT) for problem in drawn]
    statuses, times = [x.status for x in results], [x.seconds for x in results]
    return Figure(
        f"Excluded diagonals, n = {n} with {count} excluded, {problems} problems",
        100 * (1 - statuses.count("unknown") / problems),
        f"% decided in {LIMIT:g} s",
        must=must,
        aim=100,
        detail=f"{statuses.count('infeasible')} infeasible; "
        f"median {statistics.median(times):.2f} s, longest {max(times):.2f} s",
    )


def against_the_best(problem: kb.Queens) -> tuple[float, float, float]:
    """The ratio after the grace, and both times. A solver that is slower than `auto` is cut off."""
    auto = solved(problem, "auto", LIMIT)
    best = auto.seconds
    for solver in SINGLE:
        single = solved(problem, solver, max(best, 0.001))
        if single.status != "unknown":
            if auto.status not in (single.status, "unknown"):
                raise RuntimeError(f"auto says {auto.status}, and {solver} says {single.status}")
            best = min(best, single.seconds)
    return max(auto.seconds - GRACE, 0) / best, auto.seconds, best


def figures(problems: int = 20) -> Iterator[Figure]:
    yield deciding(26, 25, problems, must=100)
    yield deciding(30, 29, problems, must=100)
    yield deciding(50, 50, problems)
    for name, empty, draw in CONTESTS:
        ratio, auto, best = max(
            against_the_best(draw(empty, Random(seed))) for seed in range(problems)
        )
        job = f"auto on {name}, less {GRACE} s, worst of {problems}"
        yield beside_the_best(job, ratio, f"{auto:.2f} s against {best:.3f} s")


if __name__ == "__main__":
    raise SystemExit(report(figures(*map(int, sys.argv[1:2]))))
