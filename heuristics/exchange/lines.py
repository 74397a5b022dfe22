"""Which moves' lines meet. That depends only on their headings and on how far apart they start."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]


class Lines(NamedTuple):
    """Every line that a move could draw has a slot, on a board with a margin all round.

    A line of heading h in slot s meets those in the slots `s + offsets[first[h] : first[h + 1]]`.
    """

    slot: Ints  # by edge; 0, which no line meets, for an edge that draws none
    first: Ints
    offsets: Ints


def lines_of(starts: Ints, heading: Ints, vectors: Ints, are_counted: bool) -> tuple[Lines, int]:
    """The lines of edges with these first squares and headings, and the number of slots."""
    if not (are_counted and len(vectors)):
        return Lines(np.zeros_like(heading), np.zeros(len(vectors) + 1, np.int64), heading[:0]), 1
    width = int(starts[:, 1].max() + 2 * np.abs(vectors).max()) + 1
    strides = np.array([width, 1]) * len(vectors)
    groups = [
        np.concatenate([_meeting(one, other) @ strides + k - h for k, other in enumerate(vectors)])
        for h, one in enumerate(vectors)
    ]
    offsets = np.concatenate(groups)
    margin = int(np.abs(offsets).max(initial=0)) + 1
    slot = np.where(heading < 0, 0, margin + starts @ strides + heading)
    return Lines(slot, np.cumsum([0, *map(len, groups)]), offsets), int(slot.max()) + margin


def _meeting(one: Ints, other: Ints) -> Ints:
    """The squares from which a move by `other` meets the move by `one` from (0, 0)."""
    corners = np.array([0 * one, one, -other, one - other])
    low, high = corners.min(axis=0), corners.max(axis=0)
    starts: Ints = np.indices(high - low + 1).reshape(2, -1).T + low
    along_one, along_other = (starts @ (x[1], -x[0]) for x in (other, one))
    if whole := one[0] * other[1] - one[1] * other[0]:
        # The lines cross at `along / whole` of each one's length.
        shares = np.array([along_one, along_other]) * np.sign(whole)
        is_within = ((shares >= 0) & (shares <= abs(whole))).all(axis=0)
        return starts[is_within & (shares % whole != 0).any(axis=0)]
    ahead = starts @ one
    overlaps = (along_one == 0) & (ahead < one @ one) & (ahead + other @ one > 0)
    return starts[overlaps & (starts.any(axis=1) | (one != other).any())]
