"""List the placements of a quadrant, and join two quadrants into a half-board.

A placement is reduced to the shared word of its claims. A quadrant's list is for one set of columns
and is sorted by set of rows. On the shelf it begins with an index: the placements with the rows
`rows` lie from `shelf[start + rows]` up to `shelf[start + rows + 1]`.
"""

from knightboard.kernels.integers import int64, popcount, uint64
from knightboard.search.queens.join.frames import CLOSED, PRIVATE, RUNG, SHARED
from knightboard.search.queens.join.matching import Words
from knightboard.search.queens.join.seams import attacked, receded
from knightboard.search.queens.join.space import Space

FULL = -1
"""Returned in place of a size or a position when the space has too little room."""


def shelve_pair(claims: Words, western: int, west: int, east: int, space: Space) -> tuple[int, int]:
    """Find or make the lists for a western quadrant and its eastern neighbour."""
    longest = space.growth.shape[2] + space.shelved.shape[1] + 1
    if space.shelf[0] + 2 * longest > len(space.shelf):
        space.shelved.fill(0)
        space.shelf[0] = 1
    return _shelve(claims, western, west, space), _shelve(claims, western + 1, east, space)


def join(
    shelf: Words,
    fringes: Words,
    west: int,
    east: int,
    rows: int,
    every: int,
    out: Words,
    start: int,
) -> int:
    """Append the half-boards whose western quadrant has these rows, and return the new size.

    Every pair is written and only a compatible one is kept, since a branch would be unpredictable.
    """
    first, last = shelf[west + rows], shelf[west + rows + 1]
    begin, end = shelf[east + (every ^ rows)], shelf[east + (every ^ rows) + 1]
    if start + (last - first) * (end - begin) > len(out):
        return FULL
    if last - first > end - begin:
        first, last, begin, end = begin, end, first, last
    size = uint64(start)
    for outer in range(uint64(first), uint64(last)):
        one = shelf[outer]
        if len(fringes):
            fringe = fringes[outer]
            for inner in range(uint64(begin), uint64(end)):
                other = shelf[inner]
                out[size] = one | other
                size += uint64(one & other | fringe & fringes[inner] == 0)
            continue
        for inner in range(uint64(begin), uint64(end)):
            other = shelf[inner]
            out[size] = one | other
            size += uint64(one & other == 0)
    return int64(size)


def _shelve(claims: Words, quadrant: int, columns: int, space: Space) -> int:
    if space.shelved[quadrant, columns]:
        return space.shelved[quadrant, columns]
    half = claims.shape[1] - 1
    has_arms = claims[quadrant, half, 0, PRIVATE] != CLOSED
    middle = has_arms << half
    is_western = quadrant % 2 == 0
    size = _place(claims[quadrant], columns | middle, is_western and space.odd, space)
    if size == FULL:
        return FULL
    start = space.shelf[0]
    if space.leaps and is_western:
        for index in range(size):
            space.growth[0, RUNG, index] = attacked(space.growth[0, RUNG, index])
    _sort_by_rows(space.growth[0], size, 1 << half, middle, space.shelf, space.fringes)
    space.shelved[quadrant, columns] = start
    return start


def _place(claims: Words, columns: int, to_middle: bool, space: Space) -> int:
    """Put a piece in each of the columns in every possible way, and return how many there are.

    Each column extends one generation of partial placements into the next, from the edge inward,
    and with `to_middle` as far as the middle column. The last generation ends up in `growth[0]`.
    """
    half, growth, leaps = len(claims) - 1, space.growth, space.leaps
    generation = popcount(columns) & 1
    growth[generation, SHARED, 0], growth[generation, PRIVATE, 0] = 0, CLOSED
    growth[generation, RUNG, 0] = 0
    size = 1
    for step in range(half + to_middle):
        column = half - 1 - step if step < half else half
        old, new = growth[generation], growth[1 - generation]
        if not columns >> column & 1:
            for index in range(size * leaps):
                old[RUNG, index] = receded(old[RUNG, index])
            continue
        grown = uint64(0)
        for row in range(half + 1):
            shared, private = claims[column, row, SHARED], claims[column, row, PRIVATE]
            if private == CLOSED:
                continue
            if int64(grown) + size > growth.shape[2]:
                return FULL
            rung = claims[column, row, RUNG]
            threats = attacked(rung)
            for index in range(size):
                old_shared, old_private = old[SHARED, index], old[PRIVATE, index]
                new[SHARED, grown], new[PRIVATE, grown] = old_shared | shared, old_private | private
                clash = old_shared & shared | old_private & private
                if leaps:
                    clash |= old[RUNG, index] & threats
                    new[RUNG, grown] = receded(old[RUNG, index]) | rung
                grown += uint64(clash == 0)
        generation, size = 1 - generation, int64(grown)
    return size


def _sort_by_rows(
    placements: Words, size: int, sets: int, middle: int, shelf: Words, fringes: Words
) -> None:
    """Append an index and the placements that fill the `middle` row, by a counting sort."""
    start = shelf[0]
    for rows in range(sets + 1):
        shelf[start + rows] = 0
    for index in range(size):
        private = placements[PRIVATE, index]
        shelf[uint64(start + (private & sets - 1))] += private & middle == middle
    end = start + sets + 1
    for rows in range(sets + 1):
        end += shelf[start + rows]
        shelf[start + rows] = end
    for index in range(size):
        private = placements[PRIVATE, index]
        if private & middle == middle:
            entry = uint64(start + (private & sets - 1))
            shelf[entry] -= 1
            shelf[uint64(shelf[entry])] = placements[SHARED, index]
            if len(fringes):
                fringes[uint64(shelf[entry])] = placements[RUNG, index]
    shelf[0] = end
