"""Local search with row weighting, after RWLS for set cover and NuMVC for vertex cover.

It keeps the cost below that of the best solution, and so breaks rules. It takes turns to save
cost where that breaks least, and to mend a random broken row. Rows that stay broken gain weight.
For a covering, saving is removing a piece; for a packing it is adding one.
"""

import numpy as np
from numpy.typing import NDArray

from knightboard.heuristics.placements.position import (
    BROKEN,
    FLIPS,
    LAST,
    SAVERS,
    TOTAL,
    WORK,
    Position,
    Rows,
    crowding,
    excess,
    flip,
    relief,
    span,
    weigh_bare,
)
from knightboard.kernels import rng
from knightboard.kernels.integers import int64
from knightboard.kernels.jit import inlined, kernel

MOST_SAMPLED = 256  # options, besides those from a row's own lists
WORK_OF_A_FLIP = 20  # at the least
_ALL_SAVERS, _SAMPLE = 128, 48
_WORST = -1e300


@kernel
def walk(
    rows: Rows,
    at: Position,
    state: rng.State,
    options: NDArray[np.uint32],
    best: NDArray[np.uint8],
    ceiling: int,
    floor: int,
    least: int,
    work: int,
) -> int:
    """Look for solutions that cost less than `ceiling`, and keep the last in `best`.

    Returns the new ceiling after so much work, or once that is down to `floor`. No flip that
    changes the cost changes it by less than `least`.
    """
    counts = at.counts
    end = counts[WORK] + work
    while counts[WORK] < end and ceiling > floor:
        if counts[BROKEN] == 0 and counts[TOTAL] < ceiling:
            ceiling = counts[TOTAL]
            for candidate in range(len(best)):
                best[candidate] = at.chosen[candidate]
            counts[WORK] += len(best) // 32
        saves = counts[SAVERS] > 0 and (counts[BROKEN] == 0 or counts[TOTAL] + least >= ceiling)
        if not saves and counts[BROKEN] == 0:
            break
        count = _savers(rows, at, state, options) if saves else _menders(rows, at, state, options)
        counts[WORK] += 4 * count + WORK_OF_A_FLIP
        if count:
            flip(rows, at, _choose(rows, at, state, options, count))
        if not saves:
            _add_weight(rows, at)
    return ceiling


@inlined
def _savers(rows: Rows, at: Position, state: rng.State, options: NDArray[np.uint32]) -> int:
    """List the flips that save: all, or else a sample and those beside the last flip."""
    size = at.counts[SAVERS]
    count = size if size <= _ALL_SAVERS else _SAMPLE
    for k in range(count):
        options[k] = at.savers.items[k if count == size else rng.below(state, size)]
    last = at.counts[LAST]
    if count < size and rows.cost[last] < 0:
        for k in span(rows.cliques, last):
            for place in span(rows.members, rows.cliques.items[k] - len(at.owner)):
                other = rows.members.items[place]
                options[count] = other
                count += rows.cost[other] < 0 and at.chosen[other] == 0
    return count


@inlined
def _menders(rows: Rows, at: Position, state: rng.State, options: NDArray[np.uint32]) -> int:
    """List the flips that bring a random broken row nearer to being met."""
    row, count = int64(at.broken.items[rng.below(state, at.counts[BROKEN])]), 0
    limit, size = row - len(at.load) + len(rows.units), len(rows.cost)
    if row < len(at.owner):
        for k in span(rows.groups, row):
            for place in span(rows.coverers, int64(rows.groups.items[k])):
                options[count] = rows.coverers.items[place]
                count += 1
    elif limit < 0:
        for place in span(rows.members, row - len(at.owner)):
            options[count] = rows.members.items[place]
            count += at.chosen[rows.members.items[place]]
    else:
        start, value = rng.below(state, size), at.load[row]
        wanted = int64(value < rows.ranges[limit, 0]) - int64(value > rows.ranges[limit, 1])
        for k in range(size):
            candidate = start + k - size * (start + k >= size)
            change = rows.sums[limit, candidate] * (1 - 2 * int64(at.chosen[candidate]))
            options[count] = candidate
            count += change != 0 and change * wanted >= 0
            at.counts[WORK] += 1
            if count == MOST_SAMPLED:
                break
    return count


@inlined
def _choose(
    rows: Rows, at: Position, state: rng.State, options: NDArray[np.uint32], count: int
) -> int:
    """The option with the best score for its cost, and of those the one left alone longest."""
    chosen, top, oldest = int64(options[rng.below(state, count)]), _WORST, 0
    # The last flip is not undone, nor at times the two before it, which breaks short cycles.
    recent = at.counts[FLIPS] - 1 - 2 * (rng.below(state, 16) == 0)
    for k in range(count):
        candidate = options[k]
        since = at.flipped[candidate]
        if since > recent:
            continue
        sign = 1 - 2 * int64(at.chosen[candidate])
        score = float(relief(rows, at, candidate) - sign * crowding(rows, at, candidate))
        for limit in range(len(rows.units)):
            row = len(at.load) - len(rows.units) + limit
            after = excess(rows.ranges, limit, at.load[row] + sign * rows.sums[limit, candidate])
            nearer = excess(rows.ranges, limit, at.load[row]) - after
            score += at.weight[row] * rows.units[limit] * nearer
        score *= rows.worth[candidate]
        if score > top or (score == top and since < oldest):
            chosen, top, oldest = int64(candidate), score, since
    at.counts[WORK] += count * len(rows.units)
    return chosen


@inlined
def _add_weight(rows: Rows, at: Position) -> None:
    for k in range(at.counts[BROKEN]):
        row = int64(at.broken.items[k])
        at.weight[row] += 1
        if row < len(at.owner):
            weigh_bare(rows, at, row, 1)
    at.counts[WORK] += 4 * at.counts[BROKEN]
