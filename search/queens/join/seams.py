"""An amaze's leaps: within a quadrant, and over the seams between quadrants.

A leap spans at most two lines, so a placement need only remember its two columns and its two rows
that are nearest to the middle of the board.

A *rung* is a piece's row as one bit: bit 0 for the middle row, and so on outward. A *fringe* has
the rung of the latest column in its low 16 bits, and that of the column before in the next 16. A
quadrant is filled from the outside in, so its last fringe faces its neighbour.

A *post* is a number that stands for a piece's column, or 0 for no piece. Above its diagonals, a
shared word has the posts of the two rows nearest to the other half-board. As bit masks they would
not fit.
"""

LINE = 16
"""The bits of one column in a fringe."""
POSTS = 32
"""Every post is less than this, even after a leap."""
FIRST_POST_BIT, POST_BITS = 48, 5


def post(rows_between: int, value: int) -> int:
    """The bits that record a piece with so many rows between it and the seam."""
    return value << FIRST_POST_BIT + POST_BITS * rows_between if rows_between < 2 else 0


def posts(word: int) -> tuple[int, int]:
    """Those of the row beside the seam and of the row behind it."""
    return word >> FIRST_POST_BIT & POSTS - 1, word >> FIRST_POST_BIT + POST_BITS & POSTS - 1


def receded(fringe: int) -> int:
    """A fringe as it is seen one column later."""
    return fringe << LINE & (1 << 2 * LINE) - 1


def attacked(fringe: int) -> int:
    """The squares of the facing fringe that are a leap away. Stray bits fall on no row."""
    near, far = fringe & (1 << LINE) - 1, fringe >> LINE
    return near << 2 | near >> 2 | far << 1 | far >> 1 | (near << 1 | near >> 1) << LINE


def spares_half_turn(word: int) -> bool:
    """Whether a half-board of the frame `HALF_TURN` is no leap from its image."""
    near, far = posts(word)
    return abs(near - far) != 1


def spares_quarter_turn(word: int, threats: int) -> bool:
    """Whether a quadrant of the frame `QUARTER_TURN` is no leap from its image in the east."""
    near, far = posts(word)
    return threats & (1 << near & ~1 | (1 << far & ~1) << LINE) == 0
