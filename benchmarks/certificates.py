"""What certificates cost beside solving, and the share of `auto`'s proofs that get one.

python benchmarks/certificates.py
"""

import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from random import Random

from harness import Figure, report

import knightboard as kb
from knightboard.graphs.grid import forget_grids
from knightboard.problems.kinds import kind_named
from knightboard.problems.maps.terrain_maps import STYLES

PROOFS = ("optimal", "infeasible")


def checked(result: kb.Result) -> bool:
    """Whether the claim gets a certificate, which must then hold."""
    result = kb.certify(result)
    if result.certificate and not (verdict := kb.check_certificate(result)):
        raise SystemExit(f"{verdict.reason}, on {result.problem}")
    return bool(result.certificate)


def cost(job: str, problems: Iterable[kb.Problem], must: float | None = None) -> Figure:
    """The worst of the problems, each solved as a first run would be: without kept moves."""
    times = []
    for problem in problems:
        forget_grids()
        result, start = kb.solve(problem, time_limit=20), time.perf_counter()
        if not checked(result):
            raise SystemExit(f"no certificate on {problem}")
        times.append((time.perf_counter() - start, result.seconds))
    return Figure(
        f"Certify and check {job}",
        max(certifying / solving for certifying, solving in times),
        "x the time to solve it",
        must=must,
        higher=False,
        detail=", ".join(f"{one:.2f} s against {other:.2f} s" for one, other in times),
    )


def share(
    job: str, problems: Iterable[kb.Problem], limit: float, must: float | None = None
) -> Figure:
    results = (kb.solve(problem, time_limit=limit) for problem in problems)
    outcomes = [checked(result) for result in results if result.status in PROOFS]
    return Figure(
        f"Certified {job}",
        100 * statistics.mean(outcomes),
        "% of the claims that auto proves",
        must=must,
        detail=f"{sum(outcomes)} of {len(outcomes)}",
    )


def maps(seeds: dict[int, int]) -> Iterator[kb.Board]:
    """For each side, so many maps of each style, with 15% obstacles and teleports."""
    for (side, count), style in product(seeds.items(), STYLES):
        for seed in range(count):
            yield kb.terrain_map(side, style=style, teleports=True, seed=seed)


def generated(kind: str, sizes: range, count: int = 200) -> Iterator[kb.Problem]:
    """The awkward instances of `crosscheck`."""
    for seed in range(count):
        yield kind_named(kind).generate(Random(seed), sizes[seed % len(sizes)])


def each(make: Callable[[kb.Board], kb.Problem], seeds: dict[int, int]) -> Iterator[kb.Problem]:
    return map(make, maps(seeds))


def figures() -> Iterator[Figure]:
    sides = {24: 8, 32: 6, 48: 4, 64: 3, 128: 1}
    yield share("cheapest routes", each(kb.ShortestPath, sides | {256: 2}), 10, must=100)
    yield share("longest routes", each(kb.LongestPath, sides | {256: 1}), 4, must=90)
    free = each(lambda board: kb.LongestPath(board, "any", "any"), {24: 4, 32: 2})
    yield share("longest routes with free ends", free, 1)
    yield share("tours that cannot be", generated("tour", range(3, 9)), 1)
    yield share("queens that cannot be placed", generated("queens", range(4, 13)), 1)
    yield share("packings", generated("pack", range(3, 9), 100), 1)
    yield share("coverings", generated("cover", range(3, 8), 100), 1)
    large = [kb.terrain_map(256, teleports=True, seed=seed) for seed in range(3)]
    yield cost("a longest route on 256x256", map(kb.LongestPath, large), must=5)
    yield cost("a cheapest route on 2048x2048", [kb.ShortestPath(kb.terrain_map(2048))])


if __name__ == "__main__":
    raise SystemExit(report(figures()))
