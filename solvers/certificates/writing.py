"""Arrays as the plain data of a certificate."""

from itertools import pairwise

import numpy as np

from knightboard.problems.certificates.proof import Ints, Mask
from knightboard.problems.squares import Shape


def bit_rows(mask: Mask, shape: Shape) -> list[str]:
    return [row.tobytes().decode() for row in (mask.astype(np.uint8) + ord("0")).reshape(shape)]


def number_rows(values: Ints, shape: Shape) -> list[list[int]]:
    if 0 <= values.min() <= values.max() < len(values) // 8:
        # Equal numbers share one object, which takes a large board a fifth of the memory.
        values = np.arange(values.max() + 1).astype(object)[values]
    rows: list[list[int]] = values.reshape(shape).tolist()
    return rows


def lists(label: Ints) -> list[list[int]]:
    """The places of each label from 0 up that occurs."""
    places = np.flatnonzero(label >= 0)
    places = places[np.argsort(label[places], kind="stable")]
    cuts, listed = np.flatnonzero(np.diff(label[places], prepend=-1, append=-1)), places.tolist()
    return [listed[begin:end] for begin, end in pairwise(cuts.tolist())]
