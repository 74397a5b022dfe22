"""Whole counts of large boards take too long, so single splits are checked square by square."""

import numpy as np
import pytest

from knightboard.search.queens.join.frames import Frame
from knightboard.search.queens.join.parts import Part, Worker


def half_boards(n, rows, columns):
    """Every placement of these rows in these columns, with the masks of its two diagonals."""
    placed = np.zeros((1, 0), np.int8)
    used = np.zeros((1, 3), np.int64)
    for row in rows:
        lines = np.array([[1 << c, 1 << row + c, 1 << row - c + n] for c in columns])
        old, new = np.nonzero(~(used[:, None] & lines).any(axis=2))
        placed = np.column_stack([placed[old], np.array(columns, np.int8)[new]])
        used = used[old] | lines[new]
    return placed, used[:, 1:]


def disjoint_pairs(first, second):
    return sum(
        np.count_nonzero(second[:, 0] & rising | second[:, 1] & falling == 0)
        for rising, falling in first
    )


def true_weight(n, west, east):
    half = n // 2
    north = [half - 1 - i for i in range(half) if west >> i & 1]
    north += [n - half + i for i in range(half) if east >> i & 1] + [half] * (n % 2)
    south = [column for column in range(n) if column not in north]
    tops, top_lines = half_boards(n, range(n - half), north)
    bottoms, bottom_lines = half_boards(n, range(n - half, n), south)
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
    ("n", "west", "east"),
    [
        (16, 0b11001010, 0b11001010),
        (19, 0b101001011, 0b011010010),
        (20, 0b1011010010, 0b0110100101),
        slow(21, 0b1110111110, 0b0100000001),
        slow(22, 0b10011010010, 0b01101001011),
        slow(23, 0b01111111110, 0b10000000100),
        slow(24, 0b100001011010, 0b011110101010),
    ],
)
def test_a_split_has_its_true_weight(n, west, east):
    part = Part(Frame.ARMS if n % 2 else Frame.QUADRANTS, west, east, east + 1)
    assert Worker(n).work(part, lambda: True).weight == true_weight(n, west, east) > 0
