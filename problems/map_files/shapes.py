"""The shape of a map whose lines are not its rows."""

import math
from typing import Any

from knightboard.problems.squares import Shape, as_pair, parse_size
from knightboard.problems.terrain import require_size
from knightboard.support.errors import InputError
from knightboard.support.values import brief


def as_shape(value: Any) -> Shape | None:
    """The shape written as "3x4" or (3, 4), if one is given."""
    if value is None:
        return None
    if not (shape := as_pair(value) or parse_size(str(value))):
        raise InputError(f"a shape is rows by columns, as 3x4, not {brief(value)}")
    return require_size(*shape)


def narrow_note(shape: Shape) -> str | None:
    """A long map that is one square wide was more likely saved with a square to a line."""
    size = shape[0] * shape[1]
    if min(shape) > 1 or size < 9:
        return None
    rows = max(x for x in range(1, math.isqrt(size) + 1) if size % x == 0)
    example = f"{rows}x{size // rows}" if rows > 1 else "ROWSxCOLUMNS"
    return (
        f"The map is {shape[0]}x{shape[1]}, only one square wide. If its lines are not its rows, "
        f"give its shape, as --shape {example}."
    )


def require_shape(squares: bytes, shape: Shape, source: str) -> Shape:
    if len(squares) != shape[0] * shape[1]:
        wanted = f"{shape[0] * shape[1]:,} of a {shape[0]}x{shape[1]} board"
        raise InputError(f"{source}: has {len(squares):,} squares, not the {wanted}")
    return shape
