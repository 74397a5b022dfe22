"""The closed formula for n queens (Hoffman, Loessi and Moore): two staircases of knight's moves."""

import numpy as np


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
