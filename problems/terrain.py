"""Terrain letters and what it costs to land on them."""

from collections.abc import Mapping

from knightboard.support.errors import InputError
from knightboard.support.values import brief, whole

PLAIN, START, END, WATER, LAVA, TELEPORT, ROCK, BARRIER = ".SEWLTRB"

NAMES = {
    PLAIN: "plain",
    START: "plain",
    END: "plain",
    WATER: "water",
    LAVA: "lava",
    TELEPORT: "teleport",
    ROCK: "rock",
    BARRIER: "barrier",
}
DEFAULT_COSTS = {PLAIN: 1, START: 1, END: 1, WATER: 2, LAVA: 5, TELEPORT: 1}

MAX_COST = 10**9
MAX_SQUARES = 36_000_000

_RESERVED = "#,;\"'"


class UnknownLetter(InputError):
    """A map has a letter with no cost. A command that takes `--cost` says `flagged`."""

    flagged = ""


def letter_costs(changes: Mapping[str, int] | None) -> dict[str, int]:
    """The cost of every letter that can be landed on. `S` and `E` follow plain unless given."""
    if changes is None:
        return dict(DEFAULT_COSTS)
    if not isinstance(changes, Mapping):
        raise InputError(f'costs must map letters to numbers, as {{"L": 4}}, not {brief(changes)}')
    given = {}
    for letter, cost in changes.items():
        if not isinstance(letter, str) or len(letter) != 1 or not "!" <= letter <= "~":
            raise InputError(f"a cost needs one ASCII letter or sign, as L=4, not {brief(letter)}")
        if letter in _RESERVED:
            raise InputError(f"{letter!r} has a meaning in map files; choose another letter")
        if letter.upper() in (ROCK, BARRIER):
            raise InputError(f"{letter} cannot be landed on, so it has no cost; use a new letter")
        given[letter.upper()] = whole(cost, f"the cost of {letter}", 1, MAX_COST)
    plain = given.get(PLAIN, DEFAULT_COSTS[PLAIN])
    return DEFAULT_COSTS | {START: plain, END: plain} | dict(sorted(given.items()))


def require_size(rows: object, columns: object) -> tuple[int, int]:
    """A board's shape, refused before anything is allocated if it is past the limit."""
    shape = whole(rows, "the number of rows", 1), whole(columns, "the number of columns", 1)
    if shape[0] * shape[1] > MAX_SQUARES:
        raise InputError(
            f"a board of {brief(shape[0])}x{brief(shape[1])} is past the limit of "
            f"{MAX_SQUARES:,} squares; use a smaller one"
        )
    return shape
