"""Level 5: `auto` beside the plain CP-SAT model on 32x32 maps, and alone on large or dense ones.

    python benchmarks/longest.py [FOLDER]

FOLDER, or else KNIGHTBOARD_DATA, may hold public maps with their answers, as `maps/answers.tsv`.
Without one, the maps come from this package's generator.
"""

import csv
import statistics
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from harness import Figure, outside_data, report

import knightboard as kb
from knightboard.graphs.grid import forget_grids
from knightboard.problems.maps.terrain_maps import terrain_map

CPSAT_SECONDS = 7  # a run that is cut off counts as this long, which understates the ratio
SEEDS = range(5)


def small_problems(folder: Path | None) -> Iterator[tuple[kb.LongestPath, int | None]]:
    """Five problems, each with its published answer if it has one."""
    if folder is None:
        for seed, style in enumerate(["walls", "lakes", "scatter", "walls", "lakes"]):
            board = terrain_map(32, style=style, teleports=seed % 2 == 1, seed=seed)
            yield kb.LongestPath(board, barrier="long-first" if seed == 3 else "either"), None
        return
    with (folder / "maps" / "answers.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["kind"] == "longest":
                ends = (tuple(map(int, row[end].split(","))) for end in ("start", "end"))
                board = kb.Board.load(folder / "maps" / row["map"])
                rules = {"barrier": row["barrier"], "teleport": row["teleport"]}
                yield kb.LongestPath(board, *ends, **rules), int(row["objective"])


def proof_seconds(problem: kb.LongestPath, known: int | None) -> tuple[float, float]:
    """The time of `auto`, as the median over seeds, and of `cpsat`, at most its time limit."""
    results = []
    for seed in SEEDS:
        forget_grids()
        results.append(kb.solve(problem, seed=seed))
    best = results[0].objective if known is None else known
    if any((result.status, result.objective) != ("optimal", best) for result in results):
        raise SystemExit(f"auto did not prove {best} on {problem}")
    baseline = kb.solve(problem, "cpsat", threads=2, time_limit=CPSAT_SECONDS)
    if baseline.solution is not None and not baseline.objective <= best <= baseline.bound:
        raise SystemExit(f"cpsat contradicts {best} on {problem}")
    return statistics.median(result.seconds for result in results), (
        baseline.seconds if baseline.status == "optimal" else CPSAT_SECONDS
    )


def small_maps(folder: Path | None) -> Figure:
    times = [proof_seconds(*pair) for pair in small_problems(folder)]
    return Figure(
        f"Level 5 on 32x32, proved ({'public' if folder else 'generated'} maps)",
        statistics.median(baseline / own for own, baseline in times),
        "x faster than cpsat on two workers",
        must=50,
        aim=300,
        detail=", ".join(
            f"{own * 1000:.1f} ms against {'over ' * (other >= CPSAT_SECONDS)}{other:.1f} s"
            for own, other in times
        ),
    )


def large_maps(side: int, time_limit: float) -> Figure:
    """The worst gap on three maps."""
    problems = (kb.LongestPath(terrain_map(side, density=0.15, seed=seed)) for seed in range(3))
    results = [kb.solve(problem, time_limit=time_limit) for problem in problems]
    return Figure(
        f"Level 5 on {side}x{side} with 15% obstacles, in {time_limit} s",
        max(100 * (1 - result.objective / result.bound) for result in results),
        "% below the bound",
        must=0.5,
        aim=0,
        higher=False,
        detail=", ".join(f"{result.status} in {result.seconds:.2f} s" for result in results),
    )


def first_run(problem: kb.LongestPath, time_limit: float) -> kb.Result:
    forget_grids()
    return kb.solve(problem, time_limit=time_limit)


def five_maps(side: int, time_limit: float) -> list[kb.Result]:
    return [first_run(kb.LongestPath(terrain_map(side, seed=seed)), time_limit) for seed in SEEDS]


def growth(small: int, large: int) -> Figure:
    """Time to a proof. A map that is not proved counts as its time limit."""
    limit, medians = 30, []
    for side in (small, large):
        results = five_maps(side, limit)
        medians.append(
            statistics.median(x.seconds if x.status == "optimal" else limit for x in results)
        )
    return Figure(
        f"Level 5 proved on {large}x{large} against {small}x{small}, median of five maps",
        medians[1] / medians[0],
        "x the time",
        must=30,
        aim=12,
        higher=False,
        detail=f"{medians[1]:.3f} s against {medians[0]:.3f} s",
    )


def proved(job: str, results: list[kb.Result]) -> Figure:
    gaps = [x.bound - x.objective for x in results if x.status != "optimal"]
    return Figure(
        f"Level 5 on {job}",
        100 * (1 - len(gaps) / len(results)),
        f"% of {len(results)} maps proved",
        aim=100,
        detail=f"median {statistics.median(x.seconds for x in results):.2f} s; gaps {gaps}",
    )


def dense_maps(count: int) -> Iterator[kb.LongestPath]:
    """So many of each sort, whose ends are not walled off."""
    for style, side, density in (("walls", 32, 0.25), ("walls", 64, 0.25), ("scatter", 64, 0.4)):
        boards = (terrain_map(side, style=style, density=density, seed=x) for x in range(1000))
        walks = (kb.solve(kb.LongestPath(board), "warnsdorff") for board in boards)
        yield from islice((x.problem for x in walks if (x.objective or 0) > side**2 / 8), count)


def early_route(side: int, time_limit: float) -> Figure:
    result = first_run(kb.LongestPath(terrain_map(side)), time_limit)
    return Figure(
        f"Level 5 on {side}x{side}, the route after {time_limit} s",
        100 * (result.objective or 0) / result.bound,
        "% of the bound",
        must=1,
        aim=99,
        detail=f"returned after {result.seconds:.2f} s",
    )


def figures(folder: Path | None = None) -> Iterator[Figure]:
    yield small_maps(folder or outside_data())
    yield large_maps(128, 10)
    yield large_maps(256, 20)
    yield growth(128, 405)
    yield proved("1000x1000, in 30 s", five_maps(1000, 30))
    yield early_route(1500, 1)
    yield proved("dense maps, in 5 s", [first_run(problem, 5) for problem in dense_maps(5)])


if __name__ == "__main__":
    raise SystemExit(report(figures(*map(Path, sys.argv[1:2]))))
