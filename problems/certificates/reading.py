"""A certificate's values as arrays. Lengths are judged first, so a huge one is refused unread."""

from itertools import chain
from typing import Any

import numpy as np

from knightboard.problems.certificates.proof import Ints, Mask
from knightboard.problems.squares import Shape
from knightboard.support.errors import InputError
from knightboard.support.values import brief

LARGEST = 2**60  # so that a few of them add up within 64 bits


def listed(value: Any, name: str, most: int, *, exactly: bool = False) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{name} must be a list, not {brief(value)}")
    if len(value) > most or (exactly and len(value) < most):
        wanted = f"{most:,}" if exactly else f"at most {most:,}"
        raise InputError(f"{name} must have {wanted} entries, not {len(value):,}")
    return value


def numbers(items: list[Any], name: str, least: int = -LARGEST, most: int = LARGEST) -> Ints:
    if set(map(type, items)) - {int} or (items and not least <= min(items) <= max(items) <= most):
        wrong = next(x for x in items if type(x) is not int or not least <= x <= most)
        raise InputError(
            f"{name} must hold whole numbers from {least:,} to {most:,}, not {brief(wrong)}"
        )
    return np.array(items, np.int64)


def number_grid(value: Any, name: str, shape: Shape, least: int, most: int = LARGEST) -> Ints:
    """A list of rows, with a number for each square."""
    grid = np.empty(shape, np.int64)
    for at, row in enumerate(listed(value, name, shape[0], exactly=True)):
        place = f"row {at} of {name}"
        grid[at] = numbers(listed(row, place, shape[1], exactly=True), place, least, most)
    return grid.ravel()


def bit_grid(value: Any, name: str, shape: Shape) -> Mask:
    """A list of rows, each a text with 0 or 1 for each square."""
    for at, row in enumerate(listed(value, name, shape[0], exactly=True)):
        if not isinstance(row, str) or len(row) != shape[1] or row.strip("01"):
            raise InputError(
                f"row {at} of {name} must be {shape[1]:,} digits 0 or 1, not {brief(row)}"
            )
    return np.asarray(np.frombuffer("".join(value).encode(), np.uint8) == ord("1"))


def members(value: Any, name: str, size: int) -> Ints:
    """A list of different numbers below `size`."""
    found = numbers(listed(value, name, size), name, 0, size - 1)
    if len(twice := np.flatnonzero(np.diff(ordered := np.sort(found)) == 0)):
        raise InputError(f"{name} has {ordered[twice[0]]} twice")
    return found


def labels(value: Any, name: str, size: int) -> Ints:
    """For disjoint lists of numbers below `size`: which list each is in, or -1."""
    lengths = [len(listed(x, f"each of {name}", size)) for x in listed(value, name, size)]
    if sum(lengths) > size or 0 in lengths:
        raise InputError(f"{name} must not be empty, nor have more than {size:,} members in all")
    label = np.full(size, -1, np.int64)
    found = members(list(chain.from_iterable(value)), name, size)
    label[found] = np.repeat(np.arange(len(lengths)), lengths)
    return label
