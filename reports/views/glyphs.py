"""Pieces, drawn on any board whose squares' centres are (column, row)."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.path import Path

LARGEST_WITH_GLYPHS = 64
PLACED = "#d7301f"

_GLYPHS = {"king": "♚", "queen": "♛", "rook": "♜", "bishop": "♝", "knight": "♞", "amaze": "A"}


@cache
def outline(piece: str) -> Path:
    """A piece on the square whose centre is the origin, with rows counted downwards."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D

    font = FontProperties(family="DejaVu Sans", weight="bold" if piece == "amaze" else "normal")
    glyph = TextPath((0, 0), _GLYPHS.get(piece, "●"), size=1, prop=font)
    box = glyph.get_extents()
    scale = (0.7 if piece in _GLYPHS else 0.55) / max(box.width, box.height)
    centred = (
        Affine2D().translate(-(box.x0 + box.x1) / 2, -(box.y0 + box.y1) / 2).scale(scale, -scale)
    )
    return glyph.transformed(centred)


def draw_pieces(
    axes: Axes, piece: str, side: int, rows: Any, columns: Any, colour: str, least: float = 1
) -> None:
    """Glyphs that scale with the board; on a large one, dots of at least `least` points."""
    from matplotlib.patches import PathPatch
    from matplotlib.transforms import Affine2D

    if side > LARGEST_WITH_GLYPHS:
        size = max(300 / side, least, 2 if side <= 1000 and len(rows) <= side else 0)
        axes.plot(columns, rows, "o", color=colour, ms=size, mew=0, rasterized=len(rows) > 2000)
        return
    for row, column in np.stack([rows, columns], axis=1):
        path = outline(piece).transformed(Affine2D().translate(column, row))
        axes.add_artist(PathPatch(path, color=colour, linewidth=0, in_layout=False))
