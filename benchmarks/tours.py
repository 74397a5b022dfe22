"""Tours: building and checking huge ones, counting, clues, and Warnsdorff's success rates."""

import math
import tracemalloc
from collections.abc import Iterator
from statistics import median

from harness import Figure, report, seconds, shuffle_seconds

import knightboard as kb
from knightboard.experiments.suites.generators import GENERATORS


def _solve(problem: kb.Tour, repeats: int) -> tuple[float, kb.Result]:
    """The solver's median time. Nothing is kept between runs: each searches its own blocks."""
    times = []
    for _ in range(repeats + 1):
        result = kb.solve(problem)
        assert result.status == "feasible"
        times.append(result.seconds)
    return median(times[1:]), result


def _peak_bytes(problem: kb.Tour) -> int:
    """The most that Python and numpy hold at once while solving and checking."""
    tracemalloc.start()
    try:
        kb.solve(problem)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _less(job: str, value: float, unit: str, time: float, *targets: float) -> Figure:
    must, aim = (*targets, None, None)[:2]
    return Figure(job, value, unit, must, aim, higher=False, detail=f"{time * 1000:,.1f} ms")


def _clued() -> Iterator[Figure]:
    make = GENERATORS["clued_tour"].make
    results = [
        kb.solve(make("tour", {}, seed=seed, size=20, clues=clues), time_limit=10)
        for clues in (40, 100)
        for seed in range(10)
    ]
    times = [x.seconds if x else math.inf for x in results]
    job, solved = "20x20 tours with 40 and with 100 clues", sum(map(bool, results))
    yield Figure(job, solved, "of 20 solved in 10 s", 16, 20)
    detail = f"median {median(times):.2f} s"
    yield Figure("The slowest of those", max(times), "s", aim=1, higher=False, detail=detail)


def figures() -> Iterator[Figure]:
    usual, large = (kb.Tour(kb.Board.empty(side), closed=True) for side in (1000, 3000))
    building, result = _solve(usual, 15)
    shuffle = shuffle_seconds()
    yield _less("Closed 1000x1000 tour", building / shuffle, "shuffles", building, 0.6, 0.2)
    checking = seconds(lambda: kb.check(usual, result.solution))
    yield _less("Checking that tour", checking / shuffle, "shuffles", checking, 2)
    longer, _ = _solve(large, 5)
    yield _less("Closed 3000x3000 tour", longer / building, "x the time of 1000x1000", longer, 12)
    for problem, time in ((usual, building), (large, longer)):
        rows, columns = problem.board.shape
        job = f"Peak memory of a closed {rows}x{columns} tour, with checking"
        yield _less(job, _peak_bytes(problem) / (rows * columns), "bytes a square", time, 40)
    for shape, start in (
        ((999, 1001), (500, 300)),
        ((3, 333_333), (1, 77)),
        ((4, 250_000), (3, 77)),
    ):
        time, _ = _solve(kb.Tour(kb.Board.empty(*shape), start), 5)
        job = "Open {}x{} tour from a given start".format(*shape)
        yield _less(job, time / shuffle_seconds(), "shuffles", time)

    six = kb.Tour(kb.Board.empty(6), closed=True)
    assert kb.count(six).count == 9862
    time = seconds(lambda: kb.count(six))
    yield _less("Count the closed tours of 6x6", time, "s", time, 1)

    yield from _clued()

    for side, published in ((7, "75%"), (25, "98% or more"), (50, "81%"), (100, "about 35%")):
        problem, runs = kb.Tour(kb.Board.empty(side)), 500
        found = sum(
            kb.solve(problem, "warnsdorff", seed=x).status == "feasible" for x in range(runs)
        )
        job = f"Warnsdorff with random ties on {side}x{side}"
        yield Figure(
            job, 100 * found / runs, "% solved", detail=f"{runs} runs; published: {published}"
        )


if __name__ == "__main__":
    raise SystemExit(report(figures()))
