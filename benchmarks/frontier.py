"""`frontier`: counts of closed tours beside Graphillion, and longest routes through mazes.

    python benchmarks/frontier.py [8x8]

8x8 adds the count of that board, which takes minutes and 14 GB.
"""

import math
import multiprocessing
import os
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from typing import Any

import numpy as np
from harness import Figure, report, second_core, seconds

import knightboard as kb
from knightboard.graphs.grid import forget_grids
from knightboard.graphs.tours.graph import tour_graph
from knightboard.problems.budget import Run
from knightboard.search.frontier.orders import best_sweep
from knightboard.search.frontier.tour_networks import networks

PUBLISHED = {
    (6, 7): 1067638,
    (5, 10): 13311268,
    (3, 100): 4861943174181138724903568742746024250554974208,
    (6, 16): 16378998506224697063588,
    (7, 8): 34524432316,
    (8, 8): 13267364410532,
}
Shape = tuple[int, int]


def count(shape: Shape, threads: int = 1, solver: str = "auto") -> None:
    forget_grids()
    result = kb.count(kb.Tour(kb.Board.empty(*shape), closed=True), solver, threads=threads)
    if (result.count, result.complete) != (PUBLISHED[shape], True):
        raise SystemExit(f"{solver} did not count {shape}: {result}")


def graphillion_seconds(shape: Shape) -> float:
    """It gets frontier's order for free. That beats its own "greedy", and a plain sweep."""
    os.environ["OMP_NUM_THREADS"] = "1"
    from graphillion import GraphSet

    budget = Run().budget
    ((network, _),) = networks(tour_graph(kb.Tour(kb.Board.empty(*shape), closed=True), budget))
    position = np.argsort(best_sweep(network, budget.check).vertices)
    edges = sorted(map(tuple, np.sort(position[network.ends], axis=0).T.tolist()))
    start = time.perf_counter()
    GraphSet.set_universe(edges, traversal="as-is")
    tours = GraphSet.cycles(is_hamilton=True).len()
    taken = time.perf_counter() - start
    if tours != PUBLISHED[shape]:
        raise SystemExit(f"Graphillion counts {tours} on {shape}")
    return taken


def alone(work: Callable[..., Any], *arguments: Any) -> Any:
    """In a fresh process, which has no cache of results and its own peak of memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def beside_graphillion(shape: Shape, must: float, aim: float) -> Figure:
    own = seconds(partial(count, shape), 9)
    other = statistics.median(alone(graphillion_seconds, shape) for _ in range(3))
    job, detail = "Count closed {}x{} tours".format(*shape), f"{own:.3f} s against {other:.3f} s"
    return Figure(job, other / own, "x faster than Graphillion", must, aim, detail=detail)


def time_and_memory(shape: Shape, solver: str) -> tuple[float, float]:
    count((6, 7))
    taken = seconds(partial(count, shape, solver=solver), 1, warm=False)
    return taken, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def large_count(shape: Shape, solver: str = "auto", *musts: float) -> Iterator[Figure]:
    job, figures = "Count closed {}x{} tours".format(*shape), alone(time_and_memory, shape, solver)
    for value, unit, must in zip(figures, ("s", "GB"), musts or (None, None), strict=True):
        yield Figure(job, value, unit, must, higher=False, detail=solver)


def maze(side: int, seed: int) -> kb.LongestPath:
    """Corridors two wide between barriers, dug depth first, from one corner to the other."""
    random, cells = Random(seed), (side + 1) // 3
    letters = np.full((side, side), "B")
    stack, seen = [(0, 0)], {(0, 0)}
    while stack:
        row, column = stack[-1]
        around = [(row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)]
        if not (fresh := [x for x in around if x not in seen and 0 <= min(x) <= max(x) < cells]):
            stack.pop()
            continue
        stack.append(random.choice(fresh))
        seen.add(stack[-1])
        (top, left), (bottom, right) = sorted(stack[-2:])
        letters[3 * top : 3 * bottom + 2, 3 * left : 3 * right + 2] = "."
    board = kb.Board.parse("\n".join(map("".join, letters)))
    return kb.LongestPath(board, (0, 0), (3 * cells - 2, 3 * cells - 2))


def mazes(side: int, must: float) -> Figure:
    kb.solve(maze(32, 0))
    results = [kb.solve(maze(side, seed), time_limit=must) for seed in range(5)]
    times = [x.seconds if x.status == "optimal" else math.inf for x in results]
    job = f"Prove the longest route in a {side}x{side} maze, the slowest of five"
    detail = f"median {statistics.median(times):.2f} s"
    return Figure(job, max(times), "s", must, must / 10, higher=False, detail=detail)


def figures() -> Iterator[Figure]:
    yield beside_graphillion((6, 7), 10, 50)
    yield beside_graphillion((5, 10), 5, 50)
    yield beside_graphillion((3, 100), 1, 5)
    yield from large_count((6, 16), "auto", 60, 4)
    yield from large_count((7, 8))
    job = "Count closed 6x16 tours, two threads"
    yield from second_core(job, partial(count, (6, 16), solver="frontier"), 5)
    yield mazes(64, 5)
    yield mazes(128, 30)
    if "8x8" in sys.argv:
        yield from large_count((8, 8), "frontier,memory=14000")


if __name__ == "__main__":
    raise SystemExit(report(figures()))
