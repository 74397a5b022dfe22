"""The kernels that turn one table of patterns into the next.

A table has a column for each pattern: its words, and then either the limbs of its number of ways,
or its best value and that value's origin. Patterns pass through in batches, one choice of edges at
a time, in loops without branches, which the compiler turns into vector code.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.kernels.integers import int64, uint64
from knightboard.kernels.jit import inlined, kernel
from knightboard.search.frontier.network import REQUIRED, SKIPPABLE_LINK
from knightboard.search.frontier.patterns import (
    MOST_SLOTS,
    Layout,
    degrees,
    filled,
    full,
    mate,
    mated,
    used,
)

Words = NDArray[np.int64]
Index = NDArray[np.int32]

# The places in a step's `rule`. The first five are pairs of words: the slots that the step touches,
# those that may not end unused, loose or full, and the one pattern that a closed cycle may leave.
TOUCHED, NOT_UNUSED, NOT_LOOSE, NOT_FULL, CLOSED = range(0, 10, 2)
SLOT, KIND, WEIGHT, TARGETS = range(10, 14)  # then a slot and a gain for each later neighbour
BATCH = 512
CHOICES = 1024  # an origin is a column times this, plus 32 * (first target + 1) + second + 1
LIMB_BITS = 62
NO_ROOM = -1
_DEAD = -1
_MIX, _MIX_HIGH = 0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F


class Scratch(NamedTuple):
    """A batch, before and after a choice: the patterns' columns and words."""

    columns: Words
    lows: Words
    highs: Words
    kept: Words
    new_lows: Words
    new_highs: Words


@kernel
def eliminate(
    source: Words,
    begin: int,
    end: int,
    rule: Words,
    out: Words,
    index: Index,
    count: int,
    scratch: Scratch,
    layout: Layout,
    sums: bool,
) -> int:
    """Give a vertex each choice of edges that completes it, and free its slot.

    The results are merged into the `count` columns of `out`, whose column 0 is a sentinel, and
    which `index` hashes. Returns the new count, or NO_ROOM.
    """
    slot, targets = rule[SLOT], (len(rule) - TARGETS) // 2
    for start in range(begin, end, BATCH):
        for degree in range(3):
            size = _of_degree(source, start, min(start + BATCH, end), slot, degree, scratch, layout)
            for i in range(-1, targets if degree == 0 else 0):
                for j in range(i + 1 if i >= 0 else -1, targets if size else -1):
                    total = degree + (i >= 0) + (j >= 0)
                    if total != 2 and (total or rule[KIND] == REQUIRED):
                        continue
                    if count + size > out.shape[1]:
                        return NO_ROOM
                    gain = _choose(rule, degree, i, j, size, scratch, layout)
                    alive = _sift(rule, size, scratch, layout)
                    choice = 32 * (i + 1) + j + 1
                    count = _merge(
                        source, out, index, count, alive, scratch, layout, sums, gain, CHOICES,
                        choice,
                    )  # fmt: skip
    return count


@kernel
def join(
    source: Words,
    begin: int,
    end: int,
    rule: Words,
    out: Words,
    index: Index,
    count: int,
    scratch: Scratch,
    layout: Layout,
    other: Words,
) -> int:
    """Lay each pattern of `other` over each that it fits. Otherwise as `eliminate`, for values.

    An origin is a column of `source` times the size of `other`, plus a column of that.
    """
    words, lows, highs = len(layout), scratch.new_lows, scratch.new_highs
    for start in range(begin, end, BATCH):
        size, latest_low, latest_high = int64(0), int64(_DEAD), int64(_DEAD)
        for column in range(other.shape[1]):
            low, high = other[0, column], other[words - 1, column]
            if degrees(low, 0, layout) != latest_low or degrees(high, -1, layout) != latest_high:
                latest_low, latest_high = degrees(low, 0, layout), degrees(high, -1, layout)
                size = _fitting(source, start, min(start + BATCH, end), low, high, scratch, layout)
            if not size:
                continue
            if count + size > out.shape[1]:
                return NO_ROOM
            _copy(size, scratch)
            for slot in range(MOST_SLOTS if words > 1 else full(layout)):
                far = mate(low, high, slot, layout)
                if far == full(layout):
                    for at in range(size):
                        new, highs[at] = mated(lows[at], highs[at], slot, far, layout)
                        lows[at] = _DEAD if lows[at] < 0 else new
                elif far > slot:
                    _link(rule, slot, full(layout), far, size, scratch, layout)
            alive = _sift(rule, size, scratch, layout)
            count = _merge(
                source, out, index, count, alive, scratch, layout, False, other[words, column],
                other.shape[1], column,
            )  # fmt: skip
    return count


@kernel
def distribute(
    source: Words, rule: Words, places: Words, out: Words, layout: Layout, moves: bool
) -> None:
    """Count the patterns of each bucket in `places`, or, if it `moves`, copy them to those places.

    A step changes the degrees only of the slots that it touches. So patterns that differ in the
    other degrees never meet in it, and those degrees choose the bucket.
    """
    for column in range(source.shape[1]):
        low = degrees(source[0, column], 0, layout) & ~rule[TOUCHED]
        high = degrees(source[len(layout) - 1, column], -1, layout) & ~rule[TOUCHED + 1]
        bucket = _hashed(low, high, len(places), layout)
        place = uint64(places[bucket])
        places[bucket] += 1
        if moves:
            for row in range(source.shape[0]):
                out[row, place] = source[row, column]


@inlined
def _hashed(low: int, high: int, size: int, layout: Layout) -> int:
    mixed = uint64(uint64(low ^ low >> 29) * uint64(_MIX))
    if len(layout) > 1:
        mixed = uint64(mixed + uint64(uint64(high ^ high >> 29) * uint64(_MIX_HIGH)))
    return uint64((mixed >> uint64(32)) * uint64(size) >> uint64(32))


def _of_degree(
    source: Words, begin: int, end: int, slot: int, degree: int, scratch: Scratch, layout: Layout
) -> int:
    """Make a batch of the patterns in which `slot` has this degree. Returns its size."""
    size = int64(0)
    for column in range(begin, end):
        low, high = source[0, uint64(column)], source[len(layout) - 1, uint64(column)]
        _put(scratch, size, column, low, high, layout)
        far = mate(low, high, slot, layout)
        size += (far != slot) + (far == full(layout)) == degree
    return size


def _fitting(
    source: Words, begin: int, end: int, low: int, high: int, scratch: Scratch, layout: Layout
) -> int:
    """Make a batch of the patterns that leave room for the degrees of this one."""
    size = int64(0)
    for column in range(begin, end):
        its_low, its_high = source[0, uint64(column)], source[len(layout) - 1, uint64(column)]
        _put(scratch, size, column, its_low, its_high, layout)
        clashes = _clashes(low, its_low, 0, layout)
        if len(layout) > 1:
            clashes |= _clashes(high, its_high, -1, layout)
        size += clashes == 0
    return size


@inlined
def _clashes(one: int, other: int, which: int, layout: Layout) -> int:
    overfull = filled(one, which, layout) & used(other, layout)
    return overfull | filled(other, which, layout) & used(one, layout)


@inlined
def _put(scratch: Scratch, at: int, column: int, low: int, high: int, layout: Layout) -> None:
    scratch.columns[uint64(at)], scratch.lows[uint64(at)] = column, low
    if len(layout) > 1:
        scratch.highs[uint64(at)] = high


def _copy(size: int, scratch: Scratch) -> None:
    for at in range(size):
        scratch.new_lows[at], scratch.new_highs[at] = scratch.lows[at], scratch.highs[at]


def _choose(
    rule: Words, degree: int, i: int, j: int, size: int, scratch: Scratch, layout: Layout
) -> int:
    """Give the batch's vertex its edges to the targets `i` and `j`, or -1. Returns the gain."""
    slot, lows, highs = rule[SLOT], scratch.new_lows, scratch.new_highs
    _copy(size, scratch)
    if j >= 0:
        # A loose vertex passes its path on and leaves. An unused one joins its two targets.
        near, becomes = (slot, slot) if i < 0 else (rule[TARGETS + 2 * i], full(layout))
        _link(rule, near, becomes, rule[TARGETS + 2 * j], size, scratch, layout)
        first_gain = rule[TARGETS + 2 * i + 1] if i >= 0 else 0
        return int64(rule[WEIGHT] + first_gain + rule[TARGETS + 2 * j + 1])
    if degree == 2:
        for at in range(size):
            lows[at], highs[at] = mated(lows[at], highs[at], slot, slot, layout)
        return int64(rule[WEIGHT])
    for place in range(TARGETS, len(rule) if rule[KIND] == SKIPPABLE_LINK else 0, 2):
        stub = rule[place]  # of a node that is skipped: it must have no edge, and gets none
        for at in range(size):
            is_dead = lows[at] < 0 or mate(lows[at], highs[at], stub, layout) != stub
            low, highs[at] = mated(lows[at], highs[at], stub, full(layout), layout)
            lows[at] = _DEAD if is_dead else low
    return int64(0)


def _link(
    rule: Words, one: int, becomes: int, two: int, size: int, scratch: Scratch, layout: Layout
) -> None:
    """Add a path between two slots to each new pattern. A loose `one` then has the mate `becomes`.

    `two` is read after `one` is written, since a vertex may take the slot of one that leaves.
    """
    lows, highs, ones = scratch.new_lows, scratch.new_highs, full(layout)
    closed_low, closed_high = rule[CLOSED], rule[CLOSED + 1]
    for at in range(size):
        low, high = lows[at], highs[at]
        first = mate(low, high, one, layout)
        is_dead = (low < 0) | (first == ones)
        low, high = mated(low, high, one, becomes, layout)
        second = mate(low, high, two, layout)
        low, high = mated(low, high, two, ones, layout)
        closes = first == two
        is_dead |= (second == ones) | closes & ((low != closed_low) | (high != closed_high))
        new_low, new_high = mated(low, high, first, second, layout)
        new_low, new_high = mated(new_low, new_high, second, first, layout)
        lows[at] = _DEAD if is_dead else low if closes else new_low
        if len(layout) > 1:
            highs[at] = high if is_dead | closes else new_high  # a dead one's may overflow


def _sift(rule: Words, size: int, scratch: Scratch, layout: Layout) -> int:
    """Drop the new patterns that are dead, or that the edges still to come cannot complete."""
    lows, highs, alive = scratch.new_lows, scratch.new_highs, int64(0)
    bans = rule[NOT_UNUSED], rule[NOT_LOOSE], rule[NOT_FULL]
    high_bans = rule[NOT_UNUSED + 1], rule[NOT_LOOSE + 1], rule[NOT_FULL + 1]
    for at in range(size):
        broken = _broken(lows[at], 0, bans, layout)
        if len(layout) > 1:
            broken |= _broken(highs[at], -1, high_bans, layout)
        lows[at] = _DEAD if broken else lows[at]
    for at in range(size):
        low = lows[at]
        scratch.kept[uint64(alive)], lows[uint64(alive)] = scratch.columns[at], low
        if len(layout) > 1:
            highs[uint64(alive)] = highs[at]
        alive += low >= 0
    return alive


@inlined
def _broken(word: int, which: int, bans: tuple[int, int, int], layout: Layout) -> int:
    some, both = used(word, layout), filled(word, which, layout)
    return used(bans[0], layout) & ~some | bans[1] & some & ~both | bans[2] & both


def _merge(
    source: Words,
    out: Words,
    index: Index,
    count: int,
    alive: int,
    scratch: Scratch,
    layout: Layout,
    sums: bool,
    gain: int,
    stride: int,
    choice: int,
) -> int:
    """Add the new patterns' ways to those that `out` has, or keep the better values."""
    words, rows, last = len(layout), source.shape[0], uint64(len(index) - 1)
    for at in range(alive):
        low, high, column = scratch.new_lows[at], scratch.new_highs[at], uint64(scratch.kept[at])
        out[words - 1, 0] = high
        out[0, 0] = low  # so that one test ends the probing, at a match or at a gap
        probe = _hashed(low, high, len(index), layout)
        found = uint64(index[probe])
        while out[0, found] != low or (words > 1 and out[1, found] != high):
            probe = uint64(probe + uint64(1)) & last
            found = uint64(index[probe])
        is_new = int64(found == 0)
        index[probe] = place = uint64(int64(found) + is_new * count)
        count += is_new
        out[words - 1, place] = high
        out[0, place] = low
        old = is_new - 1  # all ones, unless the column holds nothing yet
        if sums and rows == words + 1:
            out[words, place] = (out[words, place] & old) + source[words, column]
        elif sums:
            carry = 0
            for row in range(words, rows):
                carry += (out[row, place] & old) + source[row, column]
                out[row, place], carry = carry & (1 << LIMB_BITS) - 1, carry >> LIMB_BITS
        elif is_new or source[words, column] + gain > out[words, place]:
            out[words, place] = source[words, column] + gain
            out[words + 1, place] = int64(column) * stride + choice
    return count
