"""Coverings against their published optima and plain `cpsat`, and a matching beside networkx's."""

import math
import signal
import statistics
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass

import networkx as nx
import numpy as np
from harness import Figure, report, seconds

import knightboard as kb
from knightboard.problems.budget import Budget, Run
from knightboard.solvers.solve import run_solver

# From n = 1, as in OEIS A075458, A075324 and A006075.
QUEENS = [1, 1, 1, 2, 3, 3, 4, 5, 5, 5, 5, 6, 7, 8, 9, 9, 9, 9, 10, 11]
QUEENS += [11, 12, 12, 13, 13, 14, 14, 15, 15, 15]
INDEPENDENT = [1, 1, 1, 3, 3, 4, 4, 5, 5, 5, 5, 7, 7, 8, 9, 9, 9, 10, 11, 11]
KNIGHTS = [1, 4, 4, 4, 5, 8, 10, 12, 14, 16, 21, 24, 28, 32, 36, 40, 46, 52, 57, 62, 68]

LIMIT = 10
BASELINE_SECONDS = {("queen", 15): 5, ("queen", 20): 5, ("knight", 15): 10, ("knight", 20): 40}
NETWORKX_SECONDS = 30
SEEDS = range(9)


@dataclass
class Race(Run):
    """A run whose time ends when it meets the record. The solver is not told the record."""

    goal: int = 0
    met: float = math.inf

    def note(self, objective: float | None = None, bound: float | None = None) -> None:
        if objective is not None and objective <= self.goal and self.met == math.inf:
            self.met = self.budget.time_limit = self.budget.elapsed()


def seconds_to_meet(problem: kb.Covering, solver: str, goal: int, seed: int = 0) -> float:
    race = Race(seed, 1, Budget(LIMIT), goal=goal)
    result = run_solver(problem, solver, race)
    assert result.objective is not None and result.bound is not None
    assert result.bound <= goal <= result.objective, result
    return race.met


def records() -> Iterator[Figure]:
    for name, piece, values, must in (
        ("queens", "queen", QUEENS, 20),
        ("independent queens", "queen", INDEPENDENT, 16),
        ("knights", "knight", KNIGHTS, 21),
    ):
        boards = (kb.Board.empty(n + 1) for n in range(len(values)))
        problems = (kb.Covering(x, piece, independent=values is INDEPENDENT) for x in boards)
        times = [seconds_to_meet(x, "auto", y) for x, y in zip(problems, values, strict=True)]
        met = [*times, math.inf].index(math.inf)
        yield Figure(
            f"Covering by {name}: auto meets the published value in {LIMIT} s, up to",
            met,
            "squares a side",
            must=must,
            aim=len(values),
            detail=f"the slowest takes {max(times[:met]):.2f} s",
        )


def against_cpsat() -> Iterator[Figure]:
    for (piece, n), limit in BASELINE_SECONDS.items():
        problem = kb.Covering(kb.Board.empty(n), piece)
        goal = (QUEENS if piece == "queen" else KNIGHTS)[n - 1]
        times = [seconds_to_meet(problem, "local-search", goal, seed) for seed in SEEDS]
        baseline = kb.solve(problem, "cpsat", time_limit=limit, trace=True)
        slow = next((x.seconds for x in baseline.trace or () if x.objective == goal), limit)
        yield Figure(
            f"Covering by {piece}s, n = {n}: local-search reaches {goal}",
            slow / statistics.median(times),
            "x sooner than cpsat",
            must=50,
            detail=f"the median of {len(SEEDS)} seeds is {statistics.median(times):.4f} s and the "
            f"slowest {max(times):.3f} s; cpsat has {baseline.objective} after {slow:.2f} s",
        )


def networkx_packing(graph: nx.Graph) -> tuple[int | None, float]:
    """The most knights by Hopcroft and Karp's matching, unless it is cut off, and its time."""

    def cut_off(*_: object) -> None:
        raise TimeoutError

    sys.setrecursionlimit(10 * len(graph))  # it follows each augmenting path by recursion
    signal.signal(signal.SIGALRM, cut_off)
    dark = [square for square in graph if sum(square) % 2]
    start = time.perf_counter()
    signal.alarm(NETWORKX_SECONDS)
    try:
        mates = nx.bipartite.hopcroft_karp_matching(graph, dark)
    except TimeoutError:
        return None, NETWORKX_SECONDS
    signal.alarm(0)
    return len(graph) - len(mates) // 2, time.perf_counter() - start


def against_networkx() -> Iterator[Figure]:
    problem = kb.Packing(kb.Board.from_array(np.random.default_rng(1).random((500, 500)) >= 0.15))
    result, ours = kb.solve(problem), seconds(lambda: kb.solve(problem))
    most, theirs = networkx_packing(kb.graph(problem))
    assert result.status == "optimal" and most in (None, result.objective)
    yield Figure(
        "The most knights on 500x500 with 15% rock, proved",
        theirs / ours,
        "x faster than networkx's matching",
        must=30,
        detail=f"{result.objective:,} knights in {ours:.2f} s; networkx, given its graph, "
        + (f"takes {theirs:.1f} s" if most else f"is cut off at {theirs} s"),
    )


def figures() -> Iterator[Figure]:
    yield from records()
    yield from against_cpsat()
    yield from against_networkx()


if __name__ == "__main__":
    raise SystemExit(report(figures()))
