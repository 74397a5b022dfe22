"""Constraints and objectives, drawn over any board whose squares' centres are (column, row)."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from knightboard.problems.board import Board
from knightboard.problems.squares import Square
from knightboard.problems.terms.problem import Modelled, is_varied
from knightboard.reports.views.conditions import Counted, conditions_of
from knightboard.reports.views.terrain import DARK, FAULT, INK, LIGHT, MAX_PICTURE_SIDE

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_WAYPOINT, _AVOIDED, _WEIGHT = "#ffc400", "#7a1f1f", "#1f5410"
_REGIONS = ("#0b5fd0", "#c51b8a", "#00857a")
_MAX_OUTLINED_SIDE = 64  # beyond, a region is tinted
_MAX_WRITTEN_SIDE = 16  # beyond, weights are only shaded
_MAX_NUMBERED = 150  # waypoints


def draw_conditions(axes: Axes, problem: Modelled) -> list[Any]:
    """Draw waypoints, regions and weights. Returns entries for a legend."""
    if not is_varied(problem):
        return []
    from matplotlib.patches import Patch

    board, ground = problem._ground, axes.images[-1].get_array()
    waypoints, avoided, regions, weights, left_out = conditions_of(problem)
    legend = _draw_waypoints(axes, waypoints, max(board.shape)) if waypoints else []
    if avoided is not None:
        legend.append(_draw_avoided(axes, avoided))
    for index, (region, about) in enumerate(regions):
        legend.append(_draw_region(axes, region.weights(board) != 0, index, _label(about)))
    if weights:
        legend += _draw_weights(axes, board, weights, ground)
    if left_out:
        legend.append(Patch(alpha=0, label=f"{left_out:,} more not drawn"))
    return legend


def draw_breaches(axes: Axes, problem: Modelled, taken: NDArray[Any]) -> None:
    """Ring the waypoints that a solution misses, and the avoided squares that it takes."""
    waypoints, avoided = conditions_of(problem)[:2]
    squares = sorted(waypoints.keys() - set(map(tuple, taken.tolist())))
    squares += [] if avoided is None else taken[avoided[tuple(taken.T)]].tolist()
    if squares:
        size = float(np.clip(300 / max(problem._ground.shape), 16, 44)) + 6
        ring: dict[str, Any] = {"mfc": "none", "mec": FAULT, "mew": 2, "ms": size, "clip_on": False}
        axes.plot(*np.transpose(squares)[::-1], "o", **ring, zorder=6, gid="fault")


def _label(text: str) -> str:
    return textwrap.fill(text, 26, max_lines=3, placeholder=" ...").replace("$", r"\$")


def _draw_waypoints(axes: Axes, waypoints: dict[Square, str], side: int) -> list[Any]:
    """Discs under the solution, with their numbers above and to the right."""
    from matplotlib.lines import Line2D

    size = float(np.clip(290 / side, 8 if len(waypoints) <= _MAX_NUMBERED else 4, 40))
    rows, columns = np.array(list(waypoints)).T
    style: dict[str, Any] = {"marker": "o", "ls": "", "mfc": _WAYPOINT, "mec": INK, "mew": 0.7}
    axes.plot(columns, rows, **style, ms=size, zorder=0.9, clip_on=False, gid="waypoints")
    if side > 24:  # a long route would hide a disc, and a disc on top would hide a piece
        for colour, width in ((INK, size / 2.5), (_WAYPOINT, size / 5)):
            ring: dict[str, Any] = style | {"mfc": "none", "mec": colour, "mew": width}
            axes.plot(columns, rows, **ring, ms=size, zorder=3.5, clip_on=False)
    numbered = {square: label for square, label in waypoints.items() if label}
    for (row, column), label in numbered.items() if len(numbered) <= _MAX_NUMBERED else ():
        axes.annotate(
            label,
            (column, row),
            (0.3 * size + 2, 0.3 * size + 2),
            textcoords="offset points",
            ha="center" if side <= 24 else "left",
            va="center" if side <= 24 else "bottom",
            fontsize=float(np.clip(90 / side, 6.5, 10)),
            fontweight="bold",
            color="white",
            bbox={"boxstyle": "round,pad=0.18", "facecolor": INK, "linewidth": 0},
            zorder=7,
            in_layout=False,
        )
    name = "waypoint, numbered\nin order" if 0 < len(numbered) <= _MAX_NUMBERED else "waypoint"
    return [Line2D([], [], **style, ms=8, label=name)]


def _draw_avoided(axes: Axes, mask: NDArray[np.bool_]) -> Any:
    from matplotlib.collections import LineCollection
    from matplotlib.lines import Line2D

    if max(mask.shape) > _MAX_OUTLINED_SIDE:
        return _tint(axes, mask, _AVOIDED, "avoided")
    centres = np.argwhere(mask)[:, None, ::-1]
    strokes = [centres + 0.3 * np.array([[-1, -x], [1, x]]) for x in (1, -1)]
    width = float(np.clip(16 / max(mask.shape), 0.5, 2))
    lines = LineCollection(list(np.concatenate(strokes)), colors=_AVOIDED, linewidths=width)
    lines.set(zorder=0.8, gid="avoided")
    axes.add_collection(lines, autolim=False)
    return Line2D([], [], marker="x", ls="", color=_AVOIDED, mew=1.5, label="avoided")


def _draw_region(axes: Axes, mask: NDArray[np.bool_], index: int, label: str) -> Any:
    """An outline. Each region's lies a little further in, so that none hides another."""
    from matplotlib.collections import LineCollection
    from matplotlib.patches import Patch

    colour = _REGIONS[index]
    if max(mask.shape) > _MAX_OUTLINED_SIDE:
        return _tint(axes, mask, colour, label)
    padded, reach, edges = np.pad(mask, 1), 0.47 - 0.06 * index, []
    for side in np.array([(0, 1), (1, 0), (0, -1), (-1, 0)]):
        along = side[::-1]
        squares = np.argwhere(padded & ~np.roll(padded, -side, (0, 1)))
        ends = []
        for way in (along, -along):  # an edge stops short, runs on, or turns an inner corner
            beside, corner = (padded[tuple((squares + x).T)] for x in (way, way + side))
            length = np.where(beside, np.where(corner, 1 - reach, 0.5), reach)
            ends.append(squares - 1 + reach * side + length[:, None] * way)
        edges += list(np.stack(ends, axis=1)[..., ::-1])
    width = float(np.clip(16 / max(mask.shape), 0.6, 1.8))
    lines = LineCollection(edges, colors=colour, linewidths=width, capstyle="projecting")
    lines.set(zorder=0.7, gid="region")
    axes.add_collection(lines, autolim=False)
    return Patch(facecolor="none", edgecolor=colour, linewidth=1.4, label=label)


def _tint(axes: Axes, mask: NDArray[np.bool_], colour: str, label: str) -> Any:
    """A few squares of a large board would be too small to see, so they are drawn larger."""
    from matplotlib.colors import to_rgba
    from matplotlib.patches import Patch

    if mask.sum() <= 200:
        size = max(330 / max(mask.shape), 3)
        axes.plot(*np.nonzero(mask)[::-1], "s", color=colour, ms=size, mew=0, alpha=0.7, zorder=0.7)
    else:
        stride = -(-max(mask.shape) // 500)
        coarse = mask
        for axis, length in enumerate(mask.shape):  # by `or`, so that a thin wall stays whole
            coarse = np.logical_or.reduceat(coarse, np.arange(0, length, stride), axis)
        _lay(axes, coarse[..., None] * to_rgba(colour, 0.5), mask.shape, 0.7)
    return Patch(color=colour, alpha=0.6, linewidth=0, label=label)


def _lay(axes: Axes, image: NDArray[Any], shape: tuple[int, ...], layer: float) -> None:
    extent = (-0.5, shape[1] - 0.5, shape[0] - 0.5, -0.5)
    axes.imshow(image, extent=extent, interpolation="none", zorder=layer)


def _draw_weights(axes: Axes, board: Board, counted: Counted, ground: Any) -> list[Any]:
    """Green above zero and pink below. Marks on `ground`, the board's image, stay in sight."""
    from matplotlib import colormaps
    from matplotlib.colors import to_rgb
    from matplotlib.patches import Patch

    weights, side = counted.region.weights(board), max(board.shape)
    least, most = int(weights.min()), int(weights.max())
    nearest = min(max(least, 0), most)  # to zero

    def shade(values: Any) -> Any:
        reach = max(most - nearest, nearest - least, 1)
        depth = 0.36 if side <= _MAX_WRITTEN_SIDE else 0.25  # small pieces need a light ground
        return colormaps["PiYG"](0.5 + depth * (values - nearest) / reach)

    stride = -(-side // MAX_PICTURE_SIDE)
    image, costs = shade(weights[::stride, ::stride]), board.costs[::stride, ::stride]
    image[costs == 0, 3] = 0
    if not np.isin(np.asarray(ground), [to_rgb(LIGHT), to_rgb(DARK)]).all():
        if side <= _MAX_OUTLINED_SIDE:
            image = image.repeat(6, 0).repeat(6, 1)
            image[..., 3] *= np.tile(np.pad(np.ones((4, 4)), 1), board.shape)
        else:
            image[..., 3] *= 0.6
    _lay(axes, image, board.shape, 0.5)
    if side <= _MAX_WRITTEN_SIDE:
        size = min(80 / side, 9, 480 / side / max(len(str(least)), len(str(most))))
        style: dict[str, Any] = {
            "ha": "right",
            "va": "bottom",
            "fontstyle": "italic",
            "in_layout": False,
        }
        style |= {"color": _WEIGHT, "bbox": {"color": "white", "alpha": 0.7, "lw": 0, "pad": 0.3}}
        for row, column in np.argwhere(board.costs > 0):
            axes.text(column + 0.46, row + 0.47, weights[row, column], fontsize=size, **style)
    entries = [Patch(alpha=0, label=_label(counted.about))]
    for value in dict.fromkeys((most, nearest, least)):
        entries.append(
            Patch(facecolor=shade(value), edgecolor="#b9b3a5", label=f"weight {value:,}")
        )
    return entries
