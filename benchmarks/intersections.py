"""Fewest intersections on closed tours: `local-search` in a moment against `cpsat` in 10 s."""

import math
from collections.abc import Iterator
from statistics import median

from harness import Figure, report

import knightboard as kb
from knightboard.terms import intersections

_SEEDS = range(5)


def _objectives(problem: kb.Tour | kb.LongestPath, seconds: float) -> list[float]:
    results = [kb.solve(problem, "local-search", seed=x, time_limit=seconds) for x in _SEEDS]
    assert all(results)
    return [x.objective for x in results if x.objective is not None]


def figures() -> Iterator[Figure]:
    for side in (12, 30):
        problem = kb.Tour(kb.Board.empty(side), closed=True).minimizing(intersections)
        exact = kb.solve(problem, "cpsat", time_limit=10).objective
        for seconds, must, aim in ((1, 1, None), (0.1, None, 1)):
            found = _objectives(problem, seconds)
            yield Figure(
                f"Fewest intersections, closed {side}x{side}, in {seconds:g} s",
                median(found) / (math.inf if exact is None else exact),
                "x those of cpsat in 10 s",
                must,
                aim,
                higher=False,
                detail=f"{min(found)} to {max(found)} against {exact or 'no tour'}",
            )

    uncrossed = kb.LongestPath(kb.Board.empty(12), "any", "any").where(intersections == 0)
    found = _objectives(uncrossed, 1)
    job = "Longest route without intersections, 12x12, in 1 s"
    yield Figure(job, median(found), "moves", detail=f"{min(found)} to {max(found)}")
    for name in ("half-turn", "quarter-turn"):
        problem = kb.Tour(kb.Board.empty(30), closed=True).where(kb.Symmetric(name))
        results = [kb.solve(problem, "local-search", seed=x) for x in _SEEDS]
        assert all(results)
        time, detail = 1000 * median(x.seconds for x in results), f"median of {len(results)} seeds"
        yield Figure(f"Closed 30x30 tour, {name}", time, "ms", detail=detail)


if __name__ == "__main__":
    raise SystemExit(report(figures()))
