"""Notations: the ways in which a program may write the same squares."""

from collections.abc import Collection, Iterable, Iterator
from itertools import combinations
from typing import Any

from numpy.typing import NDArray

from knightboard.problems.squares import Shape
from knightboard.support.errors import InputError
from knightboard.support.values import brief, choice

Notation = frozenset[str]
NotationLike = str | Iterable[str] | None

FROM_1, XY, NO_START, ONE_TELEPORT = "from-1", "xy", "no-start", "one-teleport"
MEANINGS = {
    FROM_1: "rows and columns count from 1",
    XY: "the column comes first",
    NO_START: "the start is left out",
    ONE_TELEPORT: "a crossing lists only one of its two teleports",
}
EVERY: Notation = frozenset(MEANINGS)
PLAIN: Notation = frozenset()


def as_notation(value: NotationLike, known: Collection[str] = EVERY) -> Notation | None:
    """The names in "from-1,xy" or in a collection. None leaves it to the text; "none" does not."""
    if value is None:
        return None
    if not isinstance(value, Iterable):
        raise InputError(f'a notation is text such as "from-1,xy", not {brief(value)}')
    names = value.replace(",", " ").split() if isinstance(value, str) else value
    notation = frozenset(choice(name, "notation", [*MEANINGS, "none"]) for name in names) - {"none"}
    if others := notation.difference(known):
        has = f"it has {notation_text(known)}" if known else "leave it out"
        raise InputError(f"this kind of problem has no notation {notation_text(others)}; {has}")
    return notation


def notation_text(notation: Collection[str]) -> str:
    """As --notation takes it."""
    return ",".join(name for name in MEANINGS if name in notation) or "none"


def every_notation(names: Collection[str]) -> Iterator[Notation]:
    """Each set of these names, the smallest first."""
    ordered = [name for name in MEANINGS if name in names]
    for size in range(len(ordered) + 1):
        yield from map(frozenset, combinations(ordered, size))


def renumbered(squares: NDArray[Any], notation: Notation) -> NDArray[Any]:
    """An array of squares, with the row first and counted from 0."""
    return squares[:, :: -1 if XY in notation else 1] - (FROM_1 in notation)


def only_fits_from_1(squares: NDArray[Any], shape: Shape) -> bool:
    """Whether the squares reach the last row or column as counted from 1, and never 0."""
    return bool(squares.min() >= 1 and (squares <= shape).all() and (squares == shape).any())
