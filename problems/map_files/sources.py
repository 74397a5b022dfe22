"""What a board is made of, from text or from arrays: its letters, shape, costs and pairs."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from knightboard.problems.map_files.letters import parse_map
from knightboard.problems.map_files.puzzle_pictures import as_map
from knightboard.problems.map_files.shapes import as_shape
from knightboard.problems.squares import Shape, Square
from knightboard.problems.teleports import Pair, as_pairs, require_paired
from knightboard.problems.terrain import (
    BARRIER,
    MAX_COST,
    PLAIN,
    ROCK,
    TELEPORT,
    letter_costs,
    require_size,
)
from knightboard.support.errors import InputError
from knightboard.support.notices import notify


def text_map(
    text: str, costs: Any, source: str, teleports: Any, shape: Any = None, marks: Any = None
) -> tuple[bytes, Shape, dict[str, int], tuple[Pair, ...]]:
    prices = letter_costs(costs)
    text = text if marks is None else as_map(text, marks, source)
    letters, shape, note = parse_map(text, prices, source, teleports is not None, as_shape(shape))
    if note:
        notify(f"{source}: {note}")
    pairs = as_pairs(teleports, shape)
    if teleports is not None:
        require_paired(teleports_in(letters, shape), pairs, source)
    return letters, shape, prices, pairs


def teleports_in(letters: bytes, shape: Shape) -> Iterator[Square]:
    at = -1
    while (at := letters.find(ord(TELEPORT), at + 1)) >= 0:
        yield divmod(at, shape[1])


def array_map(
    costs: ArrayLike, barriers: ArrayLike | None, teleports: Any
) -> tuple[bytes, Shape, NDArray[np.int32], tuple[Pair, ...]]:
    grid = cost_grid(costs)
    shape = (grid.shape[0], grid.shape[1])
    letters = np.where(grid > 0, np.uint8(ord(PLAIN)), np.uint8(ord(ROCK)))
    if barriers is not None:
        mask = _numbers(barriers, "barriers")
        if not np.isin(mask, (0, 1)).all():
            raise InputError("barriers must be a mask of true and false, not a list of squares")
        if mask.shape != shape:
            raise InputError(f"barriers has the shape {mask.shape}, but costs has {shape}")
        letters[mask != 0], grid[mask != 0] = ord(BARRIER), 0
    pairs = as_pairs(teleports, shape)
    for square in chain(*pairs):
        if not grid[square]:
            raise InputError(f"the teleport {square} is on rock or a barrier; move it")
        letters[square] = ord(TELEPORT)
    return letters.tobytes(), shape, grid, pairs


def _numbers(values: ArrayLike, name: str) -> NDArray[Any]:
    if np.any(getattr(values, "mask", False) if isinstance(values, np.ndarray) else False):
        raise InputError(f"{name} has masked cells; fill them first, as with .filled(0)")
    try:
        array = np.asarray(values)
    except (TypeError, ValueError):
        array = np.zeros(0)
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise InputError(f"{name} must be a rectangular grid of numbers, with rows and columns")
    return array


def cost_grid(costs: ArrayLike) -> NDArray[np.int32]:
    grid = _numbers(costs, "costs")
    require_size(*grid.shape)
    good = (grid >= 0) & (grid <= MAX_COST)
    if grid.dtype.kind == "f":
        good &= grid == np.floor(grid)
    if not good.all():
        row, column = divmod(int(np.argmin(good)), grid.shape[1])
        raise InputError(
            f"the cost at ({row}, {column}) is {grid[row, column]}; "
            f"costs are whole numbers up to {MAX_COST:,}, with 0 for rock"
        )
    return grid.astype(np.int32)
