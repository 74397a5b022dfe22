"""Closed formulas for n queens: on a flat board by Hoffman, Loessi and Moore, and on a torus."""

from collections.abc import Iterable
from math import gcd

import numpy as np

from knightboard.problems.queens.problem import Queens, leaps

_WORK = 500_000  # about the squares looked at, over all the steps that are tried


def staircases(n: int) -> np.ndarray | None:
    """Each row's column, or None for 2 and 3 queens, which the formula does not cover.

    The odd columns come first, then the even ones. When n leaves 2 or 3 on division by 6 the two
    staircases would share a diagonal, and a few columns move to the end of theirs.
    """
    if n in (2, 3):
        return None
    odd, even = (np.arange(first, n, 2, dtype=np.int32) for first in (1, 0))
    if n % 6 == 2:
        return np.concatenate([odd, even[1::-1], even[3:], even[2:3]])
    if n % 6 == 3:
        return np.concatenate([odd[1:], odd[:1], even[2:], even[:2]])
    return np.concatenate([odd, even])


def lattice(problem: Queens) -> np.ndarray | None:
    """For a board that wraps: each row's column is `step` beyond the last (after Polya).

    The pieces are at peace if `step` and its two neighbours are prime to n and, for amazes, no
    step is a leap. The first step and shift that keep to the placed and blocked squares are taken.
    """
    n, placed, blocked = problem.n, problem.placed, problem.blocked
    steps: Iterable[int] = range(min(n, _WORK // (len(placed) + len(blocked) + 50) + 4))
    if len(placed) > 1 and gcd(down := placed[1][0] - placed[0][0], n) == 1:
        steps = [(placed[1][1] - placed[0][1]) * pow(down, -1, n) % n]
    for step in steps:
        is_leap = leaps(problem) and n > 1 and (step in (2, n - 2) or 2 * step % n in (1, n - 1))
        if is_leap or gcd((step - 1) * step * (step + 1), n) > 1:
            continue
        asked, barred = ({(c - step * r) % n for r, c in x} for x in (placed, blocked))
        shift = next((x for x in asked or range(n) if x not in barred), None)
        if shift is not None and len(asked) <= 1:
            columns = np.arange(n, dtype=np.int64)
            columns *= step
            columns += shift
            return np.remainder(columns, n, out=columns).astype(np.int32)
    return None
