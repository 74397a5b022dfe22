"""Count the pairs of bit masks, one from each of two lists, that have no bit in common.

One list is stored bit-transposed: a *plane* has one bit for each mask of the list, set if that mask
leaves a given diagonal free. The masks that suit a query are then the AND of the planes of the
query's diagonals. A table holds these ANDs ready-made for every value of each chunk of the query,
so that 64 candidates cost six loads, and LLVM widens the loop to 256 candidates or more a step.

For amazes, the table has a row for each post of a query too: the masks that are no leap from it.

Indices are unsigned where a signed one would make numba test for a negative index inside a loop,
which stops LLVM from vectorising it.
"""

import numpy as np
from numpy.typing import NDArray

from knightboard.kernels.integers import int64, popcount, uint64
from knightboard.search.queens.join.seams import FIRST_POST_BIT, POST_BITS, POSTS, posts

Words = NDArray[np.int64]

_ROW = 40
"""Words in a row of the table. An odd number of cache lines spreads the rows over the cache."""
BATCH = 64 * _ROW
"""The most masks that one table holds."""

_CHUNKS = 6
_VECTOR = 4  # Rows are filled to a multiple of this many words, so that no scalar loop runs.
_FEW = 32  # Fewer masks than this do not repay a table.
_UNUSED_BIT = 62  # No mask has it, so its plane marks the masks that exist.


def table_shape(bits: int) -> tuple[int, int]:
    """The rows and columns of a table for masks of this many bits."""
    return (_CHUNKS << -(-bits // _CHUNKS)) + 4 * POSTS, _ROW


def batch_size(masks: int) -> int:
    """How many of this many masks to store first, so that the batches come out about equal."""
    batches = max(1, -(-masks // BATCH))
    return min(masks, 64 * _words(-(-masks // batches)))


def store(masks: Words, bits: int, leaps: bool, planes: Words, table: Words) -> None:
    """Make the table that `count_disjoint` needs for at most `BATCH` masks."""
    if len(masks) < _FEW and not leaps:
        return
    words = _words(len(masks))
    free = _transpose(masks, planes)
    width = -(-bits // _CHUNKS)
    for chunk in range(_CHUNKS):
        first = chunk << width
        for word in range(words):
            table[uint64(first * _ROW + word)] = free[uint64(_UNUSED_BIT * words + word)]
        for bit in range(min(width, bits - chunk * width)):
            plane = (chunk * width + bit) * words
            for row in range(first, first + (1 << bit)):
                without, with_bit = row * _ROW, (row + (1 << bit)) * _ROW
                for word in range(words):
                    table[uint64(with_bit + word)] = (
                        table[uint64(without + word)] & free[uint64(plane + word)]
                    )
    if leaps:
        _store_posts(free, words, _CHUNKS << width, table)


def count_disjoint(queries: Words, masks: Words, bits: int, leaps: bool, table: Words) -> int:
    """Count the disjoint pairs of a query and one of the masks that `store` last saw."""
    pairs = 0
    if len(masks) < _FEW and not leaps:
        for mask in masks:
            for index in range(len(queries)):
                pairs += queries[index] & mask == 0
        return pairs
    words = _words(len(masks))
    width = -(-bits // _CHUNKS)
    if not leaps:
        for index in range(len(queries)):
            query = queries[index]
            for word in range(words):
                pairs += popcount(_suitable(query, width, word, table))
        return pairs
    for index in range(len(queries)):
        query = queries[index]
        near, far = posts(query)
        near, far = ((_CHUNKS << width) + near) * _ROW, ((_CHUNKS << width) + POSTS + far) * _ROW
        for word in range(words):
            spared = table[uint64(near + word)] & table[uint64(far + word)]
            pairs += popcount(_suitable(query, width, word, table) & spared)
    return pairs


def _suitable(query: int, width: int, word: int, table: Words) -> int:
    suitable = -1
    for chunk in range(_CHUNKS):
        row = (chunk << width) + (query >> chunk * width & (1 << width) - 1)
        suitable &= table[uint64(row * _ROW + word)]
    return suitable


def _store_posts(free: Words, words: int, first: int, table: Words) -> None:
    """Fill a row for each near and each far post of a query.

    They are made from two further sets of rows, of the masks whose own post is not a given one.
    """
    for side in range(2):
        planes = (FIRST_POST_BIT + POST_BITS * side) * words
        for post in range(POSTS):
            row = (first + (2 + side) * POSTS + post) * _ROW
            for word in range(words):
                elsewhere = 0
                for bit in range(POST_BITS):
                    elsewhere |= free[uint64(planes + bit * words + word)] ^ (post >> bit & 1) - 1
                table[uint64(row + word)] = elsewhere
    for word in range(words):
        table[uint64(first * _ROW + word)] = table[uint64((first + POSTS) * _ROW + word)] = -1
    for post in range(3, POSTS - 2):
        row = (first + post) * _ROW
        near, far = row + 2 * POSTS * _ROW, row + 3 * POSTS * _ROW
        for word in range(words):
            table[uint64(row + word)] = _either_side(table, near + word, 2) & _either_side(
                table, far + word, 1
            )
            table[uint64(row + POSTS * _ROW + word)] = _either_side(table, near + word, 1)


def _either_side(table: Words, at: int, rows: int) -> int:
    return table[uint64(at - rows * _ROW)] & table[uint64(at + rows * _ROW)]


def _words(masks: int) -> int:
    return -(-masks // (64 * _VECTOR)) * _VECTOR


def _transpose(masks: Words, planes: Words) -> Words:
    """Turn each run of 64 complemented masks into one word of each of 64 planes, in six rounds."""
    size = 64 * _words(len(masks))
    first, second = planes[0, :size], planes[1, :size]
    for index in range(len(masks)):
        first[index] = ~masks[index]
    first[len(masks) :] = 0
    for distance in (1, 4, 16):
        _exchange(first, second, distance)
        _exchange(second, first, 2 * distance)
    return first


def _exchange(source: Words, target: Words, distance: int) -> None:
    """Exchange the lowest bit of a word's index with the bit `distance` of a position in a word.

    Even and odd words are dealt apart, so that the next bit of the index comes lowest. Every round
    is thus one long loop, and after six the planes lie one after another.
    """
    lower = int64(uint64(0xFFFFFFFFFFFFFFFF) // uint64((1 << distance) + 1))
    pairs = len(source) // 2
    evens, odds = target[:pairs], target[pairs:]
    for index in range(pairs):
        even, odd = source[2 * index], source[2 * index + 1]
        moved = (even >> distance ^ odd) & lower
        evens[index] = even ^ moved << distance
        odds[index] = odd ^ moved
