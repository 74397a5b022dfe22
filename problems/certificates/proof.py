"""What a certificate proves."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Certificate = dict[str, Any]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


class Proof(NamedTuple):
    """No solution is better than `bound`; if that is None, there is no solution."""

    bound: int | None
    words: str  # the argument, in one sentence
    marked: Ints = np.zeros(0, np.int64)  # the squares that it turns on, for a picture


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def named(squares: Ints, columns: int) -> str:
    """A few squares by name, and many by their number."""
    if not 0 < len(squares) <= 4:
        return counted(len(squares), "square")
    names = [str(divmod(square, columns)) for square in sorted(squares.tolist())]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
