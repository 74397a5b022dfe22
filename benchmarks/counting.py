"""Counting plain queens with `join`, beside the textbook counter, and amazes beside queens.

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
AMAZES_18 = 8_924_976  # OEIS A051223


def count(n: int, threads: int) -> None:
    result = kb.count(kb.Queens(n), "join", threads=threads)
    if (result.count, result.complete) != (QUEENS[n], True):
        raise RuntimeError(f"join counted {result.count} for n = {n}, not {QUEENS[n]}")


def count_amazes() -> None:
    result = kb.count(kb.Queens(18, piece="amaze"), threads=1)
    if (result.count, result.complete) != (AMAZES_18, True):
        raise RuntimeError(f"auto counted {result.count} for 18-amazes, not {AMAZES_18}")


def amazes_beside_queens() -> Figure:
    amazes, queens = seconds(count_amazes), seconds(partial(count, 18, 1), 3, warm=False)
    return Figure(
        "Count 18-amazes, one thread",
        amazes / queens,
        "of the time of 18-queens",
        must=0.333,
        aim=0.1,
        higher=False,
        detail=f"{amazes:.3f} s against {queens:.2f} s",
    )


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
    yield amazes_beside_queens()


if __name__ == "__main__":
    raise SystemExit(report(figures([int(n) for n in sys.argv[1:]] or (16, 17))))
