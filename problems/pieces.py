"""Pieces: leapers jump a fixed number of rows and columns, and the others move along lines."""

import math
import re
from functools import lru_cache

from knightboard.problems.squares import Shape, Square, as_pair
from knightboard.support.errors import InputError
from knightboard.support.values import brief

Leap = tuple[int, int]  # (short leg, long leg)

PIECES: dict[str, tuple[Leap, ...]] = {
    "knight": ((1, 2),),
    "camel": ((1, 3),),
    "zebra": ((2, 3),),
    "giraffe": ((1, 4),),
    "wazir": ((0, 1),),
    "pawn": ((0, 3), (2, 2)),
}
_STRAIGHT, _DIAGONAL = (0, 1), (1, 1)
# Only the squares on the line itself can bar these. The king takes one step, and the rest ride.
LINES: dict[str, tuple[Leap, ...]] = {
    "king": (_STRAIGHT, _DIAGONAL),
    "rook": (_STRAIGHT,),
    "bishop": (_DIAGONAL,),
    "queen": (_STRAIGHT, _DIAGONAL),
    "amaze": (_STRAIGHT, _DIAGONAL),
}
OTHER_NAMES = {"amazon": "amaze", "superqueen": "amaze"}
MAX_LEAPS = 8  # eight directions each, so that a square's moves fit in 64 bits
MAX_LEG = 10_000

_LEAP = re.compile(r"\s*\(?\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*\)?\s*")


def as_piece(value: object) -> str:
    """The one name of a piece that is given by name, as "0,3+2,2", or as pairs of legs."""
    if isinstance(value, str) and (name := value.strip().lower()) in PIECES | LINES | OTHER_NAMES:
        return OTHER_NAMES.get(name, name)
    found = tuple(sorted({(min(pair), max(pair)) for pair in _pairs(value)}))
    if (0, 0) in found:
        raise InputError("a piece cannot have the leap 0,0: it would stay where it is")
    if len(found) > MAX_LEAPS or max(long for _, long in found) > MAX_LEG:
        raise InputError(f"a piece may have up to {MAX_LEAPS} leaps, with legs up to {MAX_LEG:,}")
    names = [name for name, known in PIECES.items() if known == found]
    return names[0] if names else "+".join(f"{short},{long}" for short, long in found)


def _pairs(value: object) -> list[Leap]:
    pairs: list[Leap | None] = []
    if isinstance(value, str):
        matches = map(_LEAP.fullmatch, value.split("+"))
        pairs = [(int(match[1]), int(match[2])) if match else None for match in matches]
    elif isinstance(value, list | tuple):
        pairs = [as_pair(value)] if as_pair(value) else [as_pair(item) for item in value]
    if not pairs or None in pairs:
        raise InputError(
            f"unknown piece {brief(value)}; choose from {', '.join(PIECES | LINES)}, "
            "or give leaps such as 1,2 or 0,3+2,2"
        )
    return [(abs(pair[0]), abs(pair[1])) for pair in pairs if pair]


@lru_cache(maxsize=256)
def leaps(piece: str) -> tuple[Leap, ...]:
    """The leaps of a piece that `as_piece` has named. Of those in `LINES`, only the amaze leaps."""
    if piece in LINES:
        return PIECES["knight"] if piece == "amaze" else ()
    return PIECES.get(piece) or tuple(_pairs(piece))


def lines(piece: str) -> tuple[Leap, ...]:
    """The steps of the lines along which a piece moves."""
    return LINES.get(piece, ())


def reach(piece: str) -> int | None:
    """The most steps of a move along a line; None for a rider."""
    return 1 if piece == "king" else None


def breadth(piece: str, shape: Shape, wrap: str = "none") -> int:
    """About how many times as many moves as a knight the piece has. Limits are divided by it."""
    # On a torus, one diagonal may wind over the whole board.
    diagonal = {"none": min(shape), "columns": shape[0], "rows": shape[1], "both": math.lcm(*shape)}
    along = sum(sum(shape) if step == _STRAIGHT else 2 * diagonal[wrap] for step in lines(piece))
    return max(len(leaps(piece)) + (1 if reach(piece) else (along + 3) // 8), 1)


def directions(piece: str) -> tuple[Square, ...]:
    """Each leap in every direction, as (rows, columns), sorted. No checker may use this."""
    return _turned(leaps(piece))


def line_directions(piece: str) -> tuple[Square, ...]:
    """The same for the steps of its lines."""
    return _turned(lines(piece))


def _turned(steps: tuple[Leap, ...]) -> tuple[Square, ...]:
    signs = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    legs = [pair for a, b in steps for pair in ((a, b), (b, a))]
    return tuple(sorted({(a * down, b * right) for a, b in legs for down, right in signs}))
