"""What a step's state adds to the empty board. Pictures, GIFs and pages all draw from it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from knightboard.problems.board import twins
from knightboard.problems.packed import Packed
from knightboard.problems.rules import OnBoard
from knightboard.problems.squares import Shape, Square, as_pair
from knightboard.reports.views.geometry import strokes
from knightboard.reports.views.glyphs import draw_pieces
from knightboard.reports.views.terrain import FAULT, INK, MAX_PICTURE_SIDE

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ROUTE, EXPANDED = "#0b5f94", "#2f9e6e"
_LONGEST_WAY = 50_000


class Scene(NamedTuple):
    """A line is the (x, y) of both its ends. A problem without a board has only `text`."""

    shape: Shape | None = None
    piece: str = ""
    pieces: Sequence[Square] = ()
    route: Any = ()  # lines
    attacks: Any = ()  # lines
    wrong: Any = ()  # squares
    wrong_name: str = ""
    text: str | None = None
    note: str = ""  # what is wrong, in words


def squares_within(shape: Shape, state: Any) -> list[Square]:
    """A stored state has met no checker, so it may hold anything."""
    if isinstance(state, Packed):  # which only a solver makes
        return list(state)
    named = map(as_pair, state if np.iterable(state) else ())
    return [x for x in named if x and 0 <= x[0] < shape[0] and 0 <= x[1] < shape[1]]


def walk_scene(rules: OnBoard, squares: list[Square], *, closed: bool = False) -> Scene:
    """The piece at the end of its way. Of a very long way, only the last stretch is drawn."""
    scene = Scene(rules.board.shape, rules.piece, squares[-1:])
    way, twin = (squares + squares[:1] * closed)[-_LONGEST_WAY:], twins(rules.board)
    if len(way) < 2:
        return scene
    crossings = [at for at, (one, other) in enumerate(pairwise(way), 1) if twin.get(one) == other]
    jumps = np.array([way[at - 1 : at + 1] for at in crossings]).reshape(-1, 2, 2)[..., ::-1]
    return scene._replace(route=np.concatenate([strokes(rules, way, crossings)[0], jumps]))


def draw_scene(axes: Axes, scene: Scene, expanded: Sequence[Square] = ()) -> None:
    """On axes that hold the problem's board, if it has one."""
    from matplotlib.collections import LineCollection

    if scene.shape is None:
        _draw_text(axes, scene.text or "")
        return
    side = max(scene.shape)
    _shade(axes, scene.shape, expanded, EXPANDED, "expanded")
    _shade(axes, scene.shape, scene.wrong, FAULT, "fault")
    width = float(np.clip(45 / side, 0.2, 1.8))
    for lines, colour, name in ((scene.route, ROUTE, "route"), (scene.attacks, FAULT, "fault")):
        if len(lines):
            drawn = LineCollection(list(lines), colors=colour, linewidths=width, gid=name)
            drawn.set(zorder=0.95, rasterized=len(lines) > 20_000)
            axes.add_collection(drawn, autolim=False)
    rows, columns = np.array(scene.pieces, np.int64).reshape(-1, 2).T
    draw_pieces(axes, scene.piece, side, rows, columns, INK, 4 if len(rows) == 1 else 1)


def _shade(axes: Axes, shape: Shape, squares: Any, colour: str, name: str) -> None:
    from matplotlib.colors import to_rgba

    if len(squares):
        stride = -(-max(shape) // MAX_PICTURE_SIDE)
        pixels = np.zeros((-(-shape[0] // stride), -(-shape[1] // stride), 4), np.uint8)
        pixels[tuple(np.asarray(squares).T // stride)] = np.multiply(to_rgba(colour, 0.35), 255)
        limits = axes.axis()
        extent = (-0.5, shape[1] - 0.5, shape[0] - 0.5, -0.5)
        axes.imshow(pixels, extent=extent, interpolation="none", zorder=0.7, gid=name)
        axes.axis(limits)


def _draw_text(axes: Axes, text: str) -> None:
    lines = text.split("\n")
    size = min(18, 520 / (max(map(len, lines)) + 2), 220 / len(lines))
    style: dict[str, Any] = {"family": "monospace", "fontsize": size, "parse_math": False}
    axes.text(0, 0.97, text, va="top", color=INK, transform=axes.transAxes, **style)
    axes.set_axis_off()
