"""How a board's teleports pair."""

from collections.abc import Iterable
from typing import Any

from knightboard.problems.squares import Shape, Square, as_pair, as_square
from knightboard.support.errors import InputError
from knightboard.support.values import brief

Pair = tuple[Square, Square]

MAX_PAIRS = 1000


def as_pairs(teleports: Any, shape: Shape) -> tuple[Pair, ...]:
    """Pairs of squares, or the two squares of one pair, in reading order. Text is `R,C:R,C`."""
    given = [] if teleports is None else teleports
    if not isinstance(given, Iterable) or isinstance(given, str):
        raise InputError(f"teleports must be a list of pairs of squares, not {brief(given)}")
    given = list(given)
    if len(given) > 1 and _is_square(given[0]) and _is_square(given[1]):
        given = [given]
    if len(given) > MAX_PAIRS:
        raise InputError(f"a board has at most {MAX_PAIRS:,} pairs of teleports")
    pairs, seen = [], set[Square]()
    for pair in given:
        listed = pair.split(":") if isinstance(pair, str) else pair
        if _is_square(pair) or not isinstance(listed, Iterable):
            listed = [pair]
        squares = sorted(as_square(square, "a teleport", shape) for square in listed)
        if len(squares) != 2 or squares[0] == squares[1]:
            raise InputError(
                f"a pair of teleports must be two different squares, as 0,0:5,5, not {brief(pair)}"
            )
        for square in seen.intersection(squares):
            raise InputError(f"the teleport {square} is in two pairs; give it one twin")
        seen.update(squares)
        pairs.append((squares[0], squares[1]))
    return tuple(sorted(pairs))


def _is_square(value: Any) -> bool:
    """By its form alone: it may be off the board, or not be read at all."""
    return ":" not in value if isinstance(value, str) else as_pair(value) is not None


def require_paired(marked: Iterable[Square], pairs: tuple[Pair, ...], source: str) -> None:
    """The squares marked `T` must be just those of the pairs."""
    unseen = {square for pair in pairs for square in pair}
    for square in marked:
        if square not in unseen:
            raise InputError(f"{source}: the T on {square} is in no pair; pair it, or remove it")
        unseen.remove(square)
    if unseen:
        raise InputError(f"{source}: {min(unseen)} is paired, but is no T; mark it in the map")
