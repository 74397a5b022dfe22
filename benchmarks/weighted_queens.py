"""`local-search` beside plain `cpsat` on queens with a random weight on each square."""

from collections.abc import Iterator

import numpy as np
from harness import Figure, report

import knightboard as kb
from knightboard.terms import on

BASELINE_SECONDS = 10
SEEDS = range(5)


def seconds_to_reach(problem: kb.Queens, target: float, seed: int) -> tuple[float, float]:
    """When the heuristic first has a placement that is as good, and its best after a second."""
    result = kb.solve(problem, "local-search", seed=seed, time_limit=1, trace=True)
    times = (x.seconds for x in result.trace or () if x.objective and x.objective >= target)
    return next(times, np.inf), result.objective or 0


def figures() -> Iterator[Figure]:
    for n in (50, 200):
        problem = kb.Queens(n).maximizing(on(np.random.default_rng(n).integers(0, 100, (n, n))))
        baseline = kb.solve(problem, "cpsat", time_limit=BASELINE_SECONDS)
        runs = [seconds_to_reach(problem, baseline.objective or 0, seed) for seed in SEEDS]
        slowest, worst = max(x for x, _ in runs), min(x for _, x in runs)
        bound = kb.solve(problem, "local-search,patience=1").bound
        yield Figure(
            f"Weighted queens, n = {n}: as good as cpsat in {BASELINE_SECONDS} s",
            BASELINE_SECONDS / slowest,
            "x sooner",
            must=10,
            aim=100,
            detail=f"cpsat has {baseline.objective or 'no placement'}; the slowest of "
            f"{len(SEEDS)} seeds takes {slowest:.3f} s; after 1 s the worst has {worst}, "
            f"under a bound of {bound}",
        )


if __name__ == "__main__":
    raise SystemExit(report(figures()))
