"""Counting plain queens with `join`, beside the textbook counter.

The textbook counter takes about seven times as long for n = 17 as for 16, so it dominates the
run. Sizes on the command line replace the usual two.
"""

import statistics
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from harness import Figure, report, seconds
from yardstick import QUEENS, textbook_seconds

import knightboard as kb
from knightboard.problems.budget import available_cores

ROUNDS = {16: 31}
USUAL_ROUNDS = 7


def count(n: int, threads: int) -> None:
    result = kb.count(kb.Queens(n), "join", threads=threads)
    if (result.count, result.complete) != (QUEENS[n], True):
        raise RuntimeError(f"join counted {result.count} for n = {n}, not {QUEENS[n]}")


def count_twice_at_once(n: int) -> None:
    """Two counts that share nothing: what the machine's second core is worth at this moment."""
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(count, n, 1)
        count(n, 1)
        other.result()


def figures(sizes: Sequence[int] = (16, 17)) -> Iterator[Figure]:
    count(8, 1)
    for n in sizes:
        # The jobs take turns, so that a slow spell of the machine falls on all of them.
        jobs = (partial(count, n, 1), partial(count, n, 2), partial(count_twice_at_once, n))
        rounds = [
            [seconds(job, 1, warm=False) for job in jobs]
            for _ in range(ROUNDS.get(n, USUAL_ROUNDS))
        ]
        one, two, twice = map(statistics.median, zip(*rounds, strict=True))
        textbook = textbook_seconds(n)
        yield Figure(
            f"Count {n}-queens, one thread",
            textbook / one,
            "x the textbook counter's speed",
            must=6,
            aim=11,
            detail=f"{one:.3f} s against {textbook:.2f} s",
        )
        if available_cores() >= 2:
            yield Figure(
                f"Count {n}-queens, two threads",
                one / two,
                "x one thread's speed",
                must=1.8,
                aim=1.95,
                detail=f"{two:.3f} s against {one:.3f} s; "
                f"two separate counts at once gain {2 * one / twice:.2f}x here",
            )


if __name__ == "__main__":
    raise SystemExit(report(figures([int(n) for n in sys.argv[1:]] or (16, 17))))
