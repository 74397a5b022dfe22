"""Time and peak memory at a usual size and at ten times it, each in a fresh process."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator

import psutil
from harness import Figure, report

import knightboard as kb

Work = Callable[[], kb.Result]


def path(squares: int) -> Work:
    text = str(kb.terrain_map(round(squares**0.5), seed=1))
    return lambda: kb.solve(kb.ShortestPath(kb.Board.parse(text)))


def longest(squares: int) -> Work:
    board = kb.terrain_map(round(squares**0.5), seed=1)
    return lambda: kb.solve(kb.LongestPath(board), time_limit=30)


def tour(squares: int) -> Work:
    return lambda: kb.solve(kb.Tour(kb.Board.empty(round(squares**0.5 / 2) * 2), closed=True))


def queens(n: int) -> Work:
    return lambda: kb.solve(kb.Queens(n), "min-conflicts")


def amazes(n: int) -> Work:
    return lambda: kb.solve(kb.Queens(n, piece="amaze"), "min-conflicts")


def klondike(nodes: int) -> Work:
    return lambda: kb.solve(
        kb.Klondike.from_number(54), "astar,estimate=foundation", max_nodes=nodes
    )


def space(states: int) -> Work:
    def successors(n: int) -> list[tuple[str, int, int]]:
        return [("double", 2 * n, 1), ("add", n + 1, 1)]

    return lambda: kb.solve(kb.StateSpace(1, successors, lambda n: n < 0), "bfs", max_nodes=states)


# Each job: its unit, a size that loads the compiled code, and the usual size.
JOBS = {
    path: ("squares", 200**2, 512**2),
    longest: ("squares", 60**2, 128**2),
    tour: ("squares", 500**2, 10**6),
    queens: ("queens", 10**5, 10**6),
    amazes: ("amazes", 10**5, 10**6),
    klondike: ("states", 10**4, 10**5),
    space: ("states", 100, 10**5),
}


def measure(name: str, size: int) -> dict[str, object]:
    """Solving and checking, with the memory that they add to a warm process."""
    job = next(job for job in JOBS if job.__name__ == name)
    job(JOBS[job][1])()
    work, process, over = job(size), psutil.Process(), threading.Event()
    samples = [process.memory_info().rss]

    def watch() -> None:
        while not over.wait(0.002):
            samples.append(process.memory_info().rss)

    watcher = threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    over.set()
    watcher.join()
    assert result.solution is not None or result.stats["expanded"] >= size
    gap = (
        ""
        if result.bound is None or not result.objective
        else f", gap {result.bound / result.objective - 1:.3%}"
    )
    return {
        "seconds": seconds,
        "megabytes": (max(samples) - samples[0]) / 1e6,
        "note": gap if name == "longest" else "",
    }


def figures() -> Iterator[Figure]:
    for job, (unit, _, usual) in JOBS.items():
        runs = []
        for size in (usual, 10 * usual):
            command = [sys.executable, __file__, job.__name__, str(size)]
            runs.append(
                json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
            )
        detail = "; then ".join(
            f"{x['seconds']:.3f} s, {x['megabytes']:.0f} MB{x['note']}" for x in runs
        )
        growth = runs[1]["seconds"] / runs[0]["seconds"]
        yield Figure(
            f"{job.__name__}, {usual:,} {unit} and ten times that",
            growth,
            "x the time",
            detail=detail,
        )


if __name__ == "__main__":
    if len(sys.argv) == 3:
        print(json.dumps(measure(sys.argv[1], int(sys.argv[2]))))
    else:
        raise SystemExit(report(figures()))
