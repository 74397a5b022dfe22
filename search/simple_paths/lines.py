"""Which moves meet. That depends only on their vectors and their offset, so tables stay small."""

from typing import Any, NamedTuple

import numpy as np

from knightboard.graphs.tours.graph import Integers
from knightboard.problems.budget import Budget
from knightboard.problems.squares import Shape

_MOST_HEADINGS = 12  # the table of capacities has an entry for each set of them


class Lines(NamedTuple):
    """Edge e meets `drawn[slot[e] + shift]`, unless that is -1, for each of its line's shifts."""

    line: Any  # by edge: its shifts are from `first_shift[line]` up to `first_shift[line + 1]`
    first_shift: Any
    shifts: Any
    slot: Any  # by edge: where it begins, on a grid with a margin
    drawn: Any


class Faces(NamedTuple):
    """A face is the gap between four squares' centres, and an arc sets off into one.

    Few arcs fit into one face without meeting: two of a knight's eight. Since a move is two arcs,
    that bounds the moves of an uncrossed route more tightly than a count of squares does.
    """

    face: Any  # by arc
    bit: Any  # by arc: one for each vector; 0 if it is no move
    capacity: Any  # by set of bits: the most of those arcs that do not meet; empty if not in use
    crossings: int  # the most steps that draw no line


def lines_of(moves: Integers, numbers: Integers, edges: int, shape: Shape, budget: Budget) -> Lines:
    """`moves` are the two squares, in reading order, of the edges with these `numbers`."""
    vectors, lines = _distinct(moves[:, 1] - moves[:, 0], shape)
    down, across = np.abs(vectors).max(axis=0, initial=0) * (1, 2)
    height, width, count = shape[0] + 2 * down, shape[1] + 2 * across, len(vectors)
    offsets = np.indices((2 * down + 1, 2 * across + 1)).reshape(2, -1).T - (down, across)
    shifts, first_shift = [np.zeros(0, np.int64)], [0]
    for own in vectors:
        for line, other in enumerate(vectors):
            budget.check()
            shifts.append(offsets[_meets(own, other, offsets)] @ (width * count, count) + line)
        first_shift.append(sum(map(len, shifts)))
    line_of, slot = np.full(edges, count, np.uint32), np.zeros(edges, np.int64)
    line_of[numbers] = lines
    slot[numbers] = (moves[:, 0] + (down, across)) @ (width * count, count)
    drawn = np.full(height * width * count, -1, np.int32)
    drawn[slot[numbers] + lines] = numbers
    first = np.array([*first_shift, first_shift[-1]], np.uint32)
    return Lines(line_of, first, np.concatenate(shifts), slot, drawn)


def faces_of(tails: Integers, vectors: Integers, shape: Shape, crossings: int) -> Faces:
    """For arcs from these squares; one that is no move has the vector 0."""
    is_move = vectors.any(axis=1)
    kinds, which = _distinct(vectors[is_move], shape)
    face, bit = np.zeros((2, len(vectors)), np.uint32)
    if not 0 < len(kinds) <= _MOST_HEADINGS:
        return Faces(face, bit, np.zeros(0, np.uint8), crossings)
    corners = (kinds < 0).astype(np.int64)  # where each kind of arc stands on its face
    cells = (tails[is_move] - corners[which]) @ (shape[1], 1)
    face[is_move], bit[is_move] = np.unique(cells, return_inverse=True)[1], 1 << which
    is_backward = (kinds @ (2 * shape[1], 1) < 0)[:, None]
    begins, forward = corners + kinds * is_backward, np.where(is_backward, -kinds, kinds)
    capacity = np.zeros(1, np.uint8)
    for new in range(len(kinds)):
        meets = [_meets(forward[new], forward[x], begins[[x]] - begins[new])[0] for x in range(new)]
        friends = sum(1 << x for x in range(new) if not meets[x])
        capacity = np.append(
            capacity, np.maximum(capacity, capacity[np.arange(1 << new) & friends] + 1)
        )
    return Faces(face, bit, capacity, crossings)


def _distinct(vectors: Integers, shape: Shape) -> tuple[Integers, Integers]:
    """The different vectors, and which of those each one is."""
    _, examples, which = np.unique(vectors @ (2 * shape[1], 1), True, True)
    return vectors[examples], which


def _meets(own: Integers, other: Integers, offsets: Integers) -> Any:
    """Whether the move `own` from the origin meets the move `other` from each offset.

    Both point forwards in reading order. They meet at `along / area` of the one and `aside / area`
    of the other, and that is no intersection if it is an end of both.
    """
    area = own[0] * other[1] - own[1] * other[0]
    along, aside = (offsets @ (x[1], -x[0]) * (-1 if area < 0 else 1) for x in (other, own))
    if area := abs(area):
        is_on_both = (np.minimum(along, aside) >= 0) & (np.maximum(along, aside) <= area)
        return is_on_both & ((along % area > 0) | (aside % area > 0))
    begins = offsets @ own
    overlaps = (aside == 0) & (begins < own @ own) & (begins + other @ own > 0)
    return overlaps & (offsets.any(axis=1) | (own != other).any())
