"""Seeded terrain maps of any size."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from knightboard.problems.board import Board
from knightboard.problems.terrain import BARRIER, LAVA, PLAIN, ROCK, TELEPORT, WATER, require_size
from knightboard.support.errors import InputError
from knightboard.support.values import brief, choice, flag, whole

Letters = NDArray[np.uint8]


def _scatter(letters: Letters, density: float, rng: np.random.Generator) -> None:
    """Single rocks and barriers, among single squares of water and lava."""
    kinds = [ord(letter) for letter in (ROCK, BARRIER, WATER, LAVA, PLAIN)]
    free = 1 - density
    edges = np.cumsum([density / 2, density / 2, 0.15 * free, 0.05 * free])
    letters[:] = np.array(kinds, np.uint8)[
        np.searchsorted(edges, rng.random(letters.shape), "right")
    ]


def _walls(letters: Letters, density: float, rng: np.random.Generator) -> None:
    """Straight walls of barrier, over a few ponds."""
    _pools(letters, {WATER: 0.1, LAVA: 0.03}, rng)
    longest = min(max(3, min(letters.shape) // 2), 40)
    wanted = round(density * letters.size)
    while wanted > 0:
        grid = letters if rng.random() < 0.5 else letters.T
        row, column = rng.integers(grid.shape[0]), rng.integers(grid.shape[1])
        wall = grid[row, column : column + min(int(rng.integers(2, longest + 1)), wanted)]
        wanted -= int(np.count_nonzero(wall != ord(BARRIER)))
        wall[:] = ord(BARRIER)


def _lakes(letters: Letters, density: float, rng: np.random.Generator) -> None:
    """Lakes, lava fields and outcrops of rock."""
    _pools(letters, {WATER: 0.25, LAVA: 0.1, ROCK: density}, rng)


def _pools(letters: Letters, shares: dict[str, float], rng: np.random.Generator) -> None:
    """Give each letter its share of the squares: the lowest parts of a smooth random field."""
    for letter, share in shares.items():
        field = rng.random(letters.shape)
        for axis in (0, 1) * (2 if letter == ROCK else 6):
            field = (np.roll(field, 1, axis) + field + np.roll(field, -1, axis)) / 3
        if count := round(share * letters.size):
            level = np.partition(field, count - 1, axis=None)[count - 1]
            below = field < level
            letters[below] = ord(letter)
            ties = np.flatnonzero(field == level)[: count - np.count_nonzero(below)]
            letters.ravel()[ties] = ord(letter)


STYLES: dict[str, Callable[[Letters, float, np.random.Generator], None]] = {
    "scatter": _scatter,
    "walls": _walls,
    "lakes": _lakes,
}
MAX_DENSITY = 0.9


def terrain_map(
    rows: int,
    columns: int | None = None,
    *,
    style: str = "scatter",
    density: float = 0.15,
    teleports: bool = False,
    seed: int = 0,
) -> Board:
    """A random map in the style "scatter", "walls" or "lakes".

    `density` is the share of squares that cannot be landed on. The corners at the top left and
    the bottom right are cleared, but nothing promises a route between them.
    """
    shape = require_size(rows, rows if columns is None else columns)
    if not isinstance(density, int | float) or not 0 <= density <= MAX_DENSITY:
        raise InputError(f"density must be from 0 to {MAX_DENSITY}, not {brief(density)}")
    rng = np.random.default_rng(whole(seed, "the seed"))
    letters = np.full(shape, ord(PLAIN), np.uint8)
    STYLES[choice(style, "style", STYLES)](letters, density, rng)
    clear = 3 if min(shape) > 6 else 1
    letters[:clear, :clear] = letters[-clear:, -clear:] = ord(PLAIN)
    if flag(teleports, "teleports"):
        if letters.size < 2:
            raise InputError("two teleports need a board of at least two squares")
        letters.ravel()[rng.choice(letters.size, 2, replace=False)] = ord(TELEPORT)
    return Board.parse(b"\n".join(row.tobytes() for row in letters).decode())
