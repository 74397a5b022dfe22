"""Counting plain queens with `join`, beside the textbook counter.

The textbook counter takes about seven times as long for n = 17 as for 16, so it dominates the
run. Sizes on the command line replace the usual two.
"""

import sys
from collections.abc import Iterator, Sequence
from functools import partial

from harness import Figure, report, second_core, seconds
from yardstick import QUEENS, textbook_seconds

import knightboard as kb

ROUNDS = {16: 31}
USUAL_ROUNDS = 7


def count(n: int, threads: int) -> None:
    result = kb.count(kb.Queens(n), "join", threads=threads)
    if (result.count, result.complete) != (QUEENS[n], True):
        raise RuntimeError(f"join counted {result.count} for n = {n}, not {QUEENS[n]}")


def figures(sizes: Sequence[int] = (16, 17)) -> Iterator[Figure]:
    count(8, 1)
    for n in sizes:
        rounds = ROUNDS.get(n, USUAL_ROUNDS)
        one = seconds(partial(count, n, 1), rounds, warm=False)
        textbook = textbook_seconds(n)
        yield Figure(
            f"Count {n}-queens, one thread",
            textbook / one,
            "x the textbook counter's speed",
            must=6,
            aim=11,
            detail=f"{one:.3f} s against {textbook:.2f} s",
        )
        job = f"Count {n}-queens, two threads"
        yield from second_core(job, partial(count, n), rounds, must=90, aim=97.5)


if __name__ == "__main__":
    raise SystemExit(report(figures([int(n) for n in sys.argv[1:]] or (16, 17))))
