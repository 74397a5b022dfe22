"""Whole counts of large boards take too long, so single splits are checked square by square."""

from functools import reduce
from operator import and_, or_

import numpy as np
import pytest

from knightboard.search.queens.join.frames import Frame
from knightboard.search.queens.join.parts import Part, Worker


def half_boards(n, rows, columns, leaps):
    """Every placement of these rows in these columns, with masks that must be disjoint."""
    placed = np.zeros((1, 0), np.int8)
    used = np.zeros((1, 3), np.int64)
    columns = np.array(columns, np.int8)
    for row in rows:
        lines = np.array([[1 << c, 1 << row + c, 1 << row - c + n] for c in columns.tolist()])
        fits = ~(used[:, None] & lines).any(axis=2)
        for up in range(1, min(placed.shape[1], 2 * leaps) + 1):
            fits &= abs(placed[:, -up, None] - columns) != 3 - up
        old, new = np.nonzero(fits)
        placed = np.column_stack([placed[old], columns[new]])
        used = used[old] | lines[new]
    if leaps:  # The first mask is the squares of the south's first two rows: attacked, or held.
        near, far = 4 << (placed[:, :2] if rows[0] else placed[:, :-3:-1]).astype(np.int64).T
        if not rows[0]:
            near, far = near << 2 | near >> 2 | far << 1 | far >> 1, near << 1 | near >> 1
        used[:, 0] = near | far << 30
    return placed, used[:, 1 - leaps :]


def disjoint_pairs(first, second):
    return sum(np.count_nonzero(reduce(or_, map(and_, second.T, masks)) == 0) for masks in first)


def true_weight(n, west, east, leaps):
    half = n // 2
    north = [half - 1 - i for i in range(half) if west >> i & 1]
    north += [n - half + i for i in range(half) if east >> i & 1] + [half] * (n % 2)
    south = [column for column in range(n) if column not in north]
    tops, top_lines = half_boards(n, range(n - half), north, leaps)
    bottoms, bottom_lines = half_boards(n, range(n - half, n), south, leaps)
    if n % 2:
        western_is_farther = tops[:, half] < np.argmax(tops == half, axis=1)
        return 24 * disjoint_pairs(top_lines[western_is_farther], bottom_lines)

    def greater(lines):
        return np.maximum(lines, (1 << half) - 1 - lines)

    outward = 1 << np.arange(half)
    top_rows, bottom_rows = (
        greater((tops < half) @ outward[::-1]),
        greater((bottoms < half) @ outward),
    )
    return sum(
        24
        // (1 + (greater(east) == west) + top_ties + bottom_ties)
        * disjoint_pairs(
            top_lines[top_rows == west if top_ties else top_rows < west],
            bottom_lines[bottom_rows == west if bottom_ties else bottom_rows < west],
        )
        for top_ties in (0, 1)
        for bottom_ties in (0, 1)
    )


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("n", "west", "east", "leaps"),
    [
        (16, 0b11001010, 0b11001010, False),
        (19, 0b101001011, 0b011010010, False),
        (20, 0b1011010010, 0b0110100101, False),
        slow(21, 0b1110111110, 0b0100000001, False),
        slow(22, 0b10011010010, 0b01101001011, False),
        slow(23, 0b01111111110, 0b10000000100, False),
        slow(24, 0b100001011010, 0b011110101010, False),
        (19, 0b101001011, 0b011010010, True),
        (20, 0b1011010010, 0b0110100101, True),
        slow(21, 0b1010110010, 0b0110100101, True),
        slow(22, 0b10011010010, 0b01101001011, True),
        slow(23, 0b01011010110, 0b10100101001, True),
        slow(24, 0b100001011010, 0b011110101010, True),
    ],
)
def test_a_split_has_its_true_weight(n, west, east, leaps):
    part = Part(Frame.ARMS if n % 2 else Frame.QUADRANTS, west, east, east + 1)
    assert Worker(n, leaps).work(part, lambda: True).weight == true_weight(n, west, east, leaps) > 0
