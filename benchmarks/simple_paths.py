"""Proofs for tours and longest routes under constraints: `backtracking` beside `cpsat`."""

from collections.abc import Iterator
from functools import partial

from harness import Figure, report, second_core, seconds

import knightboard as kb
from knightboard.terms import intersections

CPSAT_SECONDS = 10  # a run that is cut off counts as this long, which understates the ratio


def uncrossed(side: int) -> kb.LongestPath:
    return kb.LongestPath(kb.Board.empty(side), "any", "any").where(intersections == 0)


def prove(problem: kb.Problem, best: int, threads: int = 1) -> None:
    result = kb.solve(problem, "backtracking", threads=threads)
    if (result.status, result.objective) != ("optimal", best):
        raise SystemExit(f"backtracking did not prove {best} on {problem}")


def beside_cpsat(job: str, problem: kb.Problem, best: int) -> Figure:
    own = seconds(partial(prove, problem, best), repeats=3)
    baseline = kb.solve(problem, "cpsat", threads=2, time_limit=CPSAT_SECONDS)
    if (is_proved := baseline.status == "optimal") and baseline.objective != best:
        raise SystemExit(f"cpsat contradicts {best} on {problem}")
    other = baseline.seconds if is_proved else CPSAT_SECONDS
    detail = f"{own * 1000:.0f} ms against {'over ' * (not is_proved)}{other:.1f} s"
    return Figure(job, other / own, "x faster than cpsat on two workers", detail=detail)


def figures() -> Iterator[Figure]:
    closed = kb.Tour(kb.Board.empty(6), closed=True)
    yield beside_cpsat("Fewest intersections, closed 6x6", closed.minimizing(intersections), 52)
    yield beside_cpsat("Longest uncrossed route on 6x6", uncrossed(6), 17)
    job = "Longest uncrossed route on 7x7, two threads"
    yield from second_core(job, partial(prove, uncrossed(7), 24), 3)


if __name__ == "__main__":
    raise SystemExit(report(figures()))
