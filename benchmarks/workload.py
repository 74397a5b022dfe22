"""A fixed workload for profilers: `python benchmarks/workload.py [JOB...]`."""

import sys
import time

import knightboard as kb

JOBS = {
    "route": lambda: [kb.solve(kb.ShortestPath(kb.terrain_map(512, seed=n))) for n in range(40)],
    "longest": lambda: [
        kb.solve(kb.LongestPath(kb.terrain_map(64, seed=n)), "patching") for n in range(5)
    ],
    "tour": lambda: [kb.solve(kb.Tour(kb.Board.empty(1000), closed=True)) for _ in range(30)],
    "queens": lambda: [kb.solve(kb.Queens(10**6), "min-conflicts", seed=n) for n in range(10)],
    "count": lambda: [kb.count(kb.Queens(17)) for _ in range(3)],
    "klondike": lambda: [
        kb.solve(kb.Klondike.from_number(n), max_nodes=10**6) for n in range(1, 31)
    ],
}

if __name__ == "__main__":
    for name in sys.argv[1:] or JOBS:
        start = time.perf_counter()
        JOBS[name]()
        print(f"{name}: {time.perf_counter() - start:.2f} s")
