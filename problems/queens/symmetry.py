"""Solutions up to symmetry: the rotations and reflections of a solution form one class."""

import numpy as np
from numpy.typing import ArrayLike

from knightboard.problems.queens.problem import Queens


def representatives(problem: Queens, solutions: ArrayLike) -> np.ndarray:
    """Those of some solutions, one to a row, that come first in their class lexicographically.

    An image that breaks the problem's constraints is no solution, so it does not compete.
    """
    boards = np.asarray(solutions, np.int64).reshape(-1, problem.n)
    placed, blocked = (
        np.array(x, np.int64).reshape(-1, 2).T for x in (problem.placed, problem.blocked)
    )
    for which in range(7):
        image = _image(boards, which)
        each, row = np.arange(len(boards)), (image != boards).argmax(axis=1)
        beaten = image[each, row] < boards[each, row]
        beaten &= (image[:, placed[0]] == placed[1]).all(axis=1)
        beaten &= (image[:, blocked[0]] != blocked[1]).all(axis=1)
        boards = boards[~beaten]
    return boards


def _image(boards: np.ndarray, which: int) -> np.ndarray:
    """One of the seven other images: the bits of `which + 1` mirror, flip and transpose."""
    mirror, flip, transpose = ((which + 1) >> bit & 1 for bit in range(3))
    image = boards.argsort(axis=1) if transpose else boards
    image = image[:, ::-1] if flip else image
    return boards.shape[1] - 1 - image if mirror else image
