"""A solver of your own, in Python: queens by shuffling until no two share a diagonal.

Run this file, or name its function on the command line:

    knightboard compare queens 6 8 --solver examples/own_solver.py:shuffle --solver cpsat --seeds 10
"""

import itertools
import math
import random
import time

import knightboard as kb


def shuffle(problem, seed, time_limit):
    """`seed` and `time_limit` are optional: a solver gets them if it names them."""
    deadline = time.monotonic() + (time_limit or math.inf)
    generator, n = random.Random(seed), problem.n
    columns = list(range(n))
    for tries in itertools.count(1):
        generator.shuffle(columns)
        rising = {row + column for row, column in enumerate(columns)}
        falling = {row - column for row, column in enumerate(columns)}
        if len(rising) == len(falling) == n:
            return kb.Answer(columns, stats={"evaluations": tries})  # or just `columns`
        if time.monotonic() > deadline:
            break
    return None  # gave up, which is no claim that there is no solution


if __name__ == "__main__":
    print(kb.compare([kb.Queens(6), kb.Queens(8)], [shuffle, "auto"], seeds=10))
