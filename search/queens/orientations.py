"""Split an unconstrained count into cases that hold about one solution in eight.

Each edge of the board carries one piece. Turn and flip a solution so that the edge piece nearest
to a corner lies in the top row, on the left. Only such boards are searched, and each is weighted by
the solutions it stands for. The idea is Takaken's; making each kind of tie a case of its own means
that no solution has to be compared with its images.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from knightboard.search.queens import masks

WeightedBoard = tuple[list[int], Fraction]


def cases(n: int, leaps: bool) -> Iterator[WeightedBoard]:
    """Boards and weights such that the weighted counts add up to the count of the empty board."""
    if n < 4:
        yield masks.board(n, leaps), Fraction(1)
        return
    yield from _in_the_corner(n, leaps)
    for offset in range(1, n // 2):
        yield from _along_the_edge(n, leaps, offset)


def _in_the_corner(n: int, leaps: bool) -> Iterator[WeightedBoard]:
    """Of a board and its transpose, keep the one whose piece in row 1 is nearer the corner."""
    for column in range(2, n):
        nearer = [(row, 1) for row in range(column + 1)]
        yield masks.board(n, leaps, [(0, 0), (1, column)], nearer), Fraction(8)


def _along_the_edge(n: int, leaps: bool, offset: int) -> Iterator[WeightedBoard]:
    """The top piece is `offset` from its corner, and no edge piece is nearer to one.

    It attacks three of the seven other edge squares that are just as near and shares its row with
    a fourth, which leaves its own three rotations. A solution that uses some of them has that many
    more orientations that qualify, so they share its weight.
    """
    last = n - 1
    ends = [*range(offset), *range(n - offset, n)]
    nearer = [square for end in ends for square in ((end, 0), (end, last), (last, end))]
    rotations = [(offset, last), (last, last - offset), (last - offset, 0)]
    for size in range(4):
        for ties in combinations(rotations, size):
            unused = [square for square in rotations if square not in ties]
            allowed = masks.board(n, leaps, [(0, offset), *ties], nearer + unused)
            yield allowed, Fraction(8, 1 + size)
