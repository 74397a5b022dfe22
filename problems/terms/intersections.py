"""The checker's count of the pairs of moves whose lines meet."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]


def count_intersections(moves: Ints) -> int:
    """The pairs that share a point other than a square at which both end."""
    return sum(int(_meet(moves[i], moves[j]).sum()) for i, j in _near_pairs(moves))


def _near_pairs(moves: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Each pair that could meet, once: in the same or adjacent buckets, a move wide."""
    if len(moves) < 2:
        return
    row, column = (moves.min(axis=1) // np.abs(moves[:, 0] - moves[:, 1]).max()).T
    width = int(column.max()) + 2
    order = np.argsort(row * width + column)
    bucket, every = (row * width + column)[order], np.arange(len(moves))
    for first, last in (
        (every + 1, np.searchsorted(bucket, bucket + 1, "right")),
        (np.searchsorted(bucket, bucket + width - 1), np.searchsorted(bucket, bucket + width + 2)),
    ):
        for ahead in range(int((last - first).max())):
            some = every[first + ahead < last]
            yield order[some], order[first[some] + ahead]


def _meet(one: Ints, other: Ints) -> NDArray[np.bool_]:
    a, b, c, d = one[:, 0], one[:, 1], other[:, 0], other[:, 1]
    c_side, d_side, a_side, b_side = _side(a, b, c), _side(a, b, d), _side(c, d, a), _side(c, d, b)
    share_an_end = np.any([(x == y).all(axis=1) for x in (a, b) for y in (c, d)], axis=0)
    cross = (c_side * d_side <= 0) & (a_side * b_side <= 0) & ~share_an_end
    # On one line, they meet if they have a stretch in common: a single point is an end of both.
    low = np.maximum(one.min(axis=1), other.min(axis=1))
    high = np.minimum(one.max(axis=1), other.max(axis=1))
    return np.where((c_side == 0) & (d_side == 0), (low < high).any(axis=1), cross)


def _side(a: Ints, b: Ints, point: Ints) -> Ints:
    """-1, 0 or 1: the side of the line through `a` and `b` on which the point lies."""
    along, to = b - a, point - a
    return np.sign(along[:, 0] * to[:, 1] - along[:, 1] * to[:, 0])
