"""From a heuristic with one option to a figure and a table for a paper."""

import random
from functools import partial
from pathlib import Path

import knightboard as kb


def repair(problem, seed, noise=0.0):
    """Move a random queen to its least attacked column, or with chance `noise` to any."""
    rng, n = random.Random(seed), problem.n
    columns = rng.sample(range(n), n)
    for step in range(1, 401):
        row = rng.randrange(n)
        others = [(abs(r - row), c) for r, c in enumerate(columns) if r != row]
        attacks = [sum(abs(c - x) in (0, far) for far, c in others) for x in range(n)]
        least = [x for x in range(n) if attacks[x] == min(attacks)]
        columns[row] = rng.choice(range(n) if rng.random() < noise else least)
        if kb.check(problem, columns):
            return kb.Answer(columns, stats={"steps": step})
    return None


solvers = [partial(repair, noise=x) for x in (0, 0.1, 0.3, 0.6)]
comparison = kb.compare(kb.Queens(6), solvers, seeds=30)
comparison.plot("success", x="noise").figure.savefig("noise.pdf")
Path("solvers.tex").write_text(comparison.to_latex(table="solvers"), encoding="utf-8")
