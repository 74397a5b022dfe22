"""Count the solutions whose northern half-board holds a given set of western columns.

A *split* says which western and which eastern columns have their queens in the north; the south
has the others. The solutions with one split are the pairs of a northern and a southern half-board
that share no diagonal.

Symmetry, in the frame `QUADRANTS`: each quadrant has a set of rows and a set of columns, and the
board's eight symmetries permute these eight sets. Read as numbers, none may be greater than the
north-west's set of columns, or the solution is not visited. If m of the sets tie for the greatest,
m of a solution's eight images are visited, so each stands for 8/m solutions.
"""

from knightboard.kernels.integers import popcount
from knightboard.kernels.jit import kernel
from knightboard.search.queens.join.frames import NORTH_WEST, SOUTH_WEST
from knightboard.search.queens.join.halves import FULL, join, shelve_pair
from knightboard.search.queens.join.matching import Words, batch_size, count_disjoint, store
from knightboard.search.queens.join.seams import spares_half_turn, spares_quarter_turn
from knightboard.search.queens.join.space import Space

THIRDS = 3
"""The weight of one solution. Counting in thirds keeps 8/m whole."""

EAST = 0
"""In a cursor: the eastern columns of the split in hand."""
WEIGHT = 1
"""In a cursor: the weight of the solutions found."""
HALVES = 2
"""In a cursor: how many half-boards were made."""
_MATCHED = 3  # How many of the longer side's half-boards are done with.
_TIED = 4  # For each side, how many half-boards at the front of its list tie.
_SIZE = 6  # For each side, the length of its list.
CURSOR_SIZE = 8

# Effort is in words of the table looked up.
_SLICE = 1 << 24
_EFFORT_PER_HALF = 16
_EFFORT_PER_QUERY = 8


@kernel(allocates=True)
def advance(
    claims: Words, bits: int, ranked: bool, west: int, stop: int, cursor: Words, space: Space
) -> bool:
    """Work for about 10 ms on the splits from `cursor[EAST]` up to `stop`.

    With `ranked`, no set may be greater than `west`. Return False if the space is too small; the
    cursor is then good for a larger one. At every return, `cursor[WEIGHT]` is the exact weight of
    the pairs that the cursor has passed.
    """
    half = claims.shape[1] - 1
    every = (1 << half) - 1
    limit = west if ranked else every + 1
    effort = 0
    while cursor[EAST] < stop and effort < _SLICE:
        east = cursor[EAST]
        greater = max(east, every ^ east)
        if popcount(west) + popcount(east) != half or greater > limit:
            cursor[EAST] += 1
            continue
        if cursor[_MATCHED] == 0:
            for side in range(2):
                quadrant, flip = (SOUTH_WEST, every) if side else (NORTH_WEST, 0)
                lists = shelve_pair(claims, quadrant, west ^ flip, east ^ flip, space)
                if FULL in lists or not _make_halves(lists, limit, side, cursor, space):
                    return False
            made = cursor[_SIZE] + cursor[_SIZE + 1]
            cursor[HALVES] += made
            effort += _EFFORT_PER_HALF * made
        effort += _match_batch(bits, 1 + (greater == limit), cursor, space)
    return True


@kernel(allocates=True)
def count_turned(claims: Words, quarter: bool, west: int, space: Space) -> int:
    """Count the solutions with these north-western columns that a turn leaves unchanged.

    The northern half-board fixes such a solution, and for a quarter turn one quadrant does. The
    claims already hold the images' diagonals, so only rows, columns and leaps are left to agree.
    Return `FULL` if the space is too small.
    """
    every = space.shelved.shape[1] - 1
    rest = every ^ west
    western, eastern = shelve_pair(claims, NORTH_WEST, west, rest, space)
    if western == FULL or eastern == FULL:
        return FULL
    shelf, out = space.shelf, space.halves[0]
    solutions = 0
    if quarter:
        for index in range(shelf[western + rest], shelf[western + rest + 1]):
            solutions += not space.leaps or spares_quarter_turn(shelf[index], space.fringes[index])
        return solutions
    for rows in range(every + 1):
        size = join(shelf, space.fringes, western, eastern, rows, every, out, 0)
        if size == FULL:
            return FULL
        for index in range(size):
            solutions += spares_half_turn(out[index])
    return solutions


def _make_halves(
    lists: tuple[int, int], limit: int, side: int, cursor: Words, space: Space
) -> bool:
    """List one side's half-boards with no set of rows above `limit`, those that tie first."""
    western, eastern = lists
    shelf, fringes, out = space.shelf, space.fringes, space.halves[side]
    every = space.shelved.shape[1] - 1
    size = cursor[_TIED + side] = 0
    for greater in range(min(limit, every), every // 2, -1):
        for rows in (greater, every ^ greater):
            if shelf[western + rows] < shelf[western + rows + 1]:
                size = join(shelf, fringes, western, eastern, rows, every, out, size)
                if size == FULL:
                    return False
        if greater == limit:
            cursor[_TIED + side] = size
    cursor[_SIZE + side] = size
    return True


def _match_batch(bits: int, ties: int, cursor: Words, space: Space) -> int:
    """Match the next batch of one side against all of the other, and return the effort."""
    # A query costs more than a place in the table, so the longer list is the one to store.
    stored, asked = (1, 0) if cursor[_SIZE] < cursor[_SIZE + 1] else (0, 1)
    start = cursor[_MATCHED]
    is_tied = start < cursor[_TIED + stored]
    end = start + batch_size(cursor[(_TIED if is_tied else _SIZE) + stored] - start)
    masks = space.halves[stored, start:end]
    store(masks, bits, space.leaps, space.planes, space.table)

    tied, size = cursor[_TIED + asked], cursor[_SIZE + asked]
    for tie in range(2):
        queries = space.halves[asked, :tied] if tie else space.halves[asked, tied:size]
        pairs = count_disjoint(queries, masks, bits, space.leaps, space.table)
        cursor[WEIGHT] += pairs * (8 * THIRDS // (ties + is_tied + tie))

    cursor[_MATCHED] = end
    if end == cursor[_SIZE + stored]:
        cursor[_MATCHED] = 0
        cursor[EAST] += 1
    return size * (_EFFORT_PER_QUERY + len(masks) // 64)
