"""Boards of terrain, as text and as pictures."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from knightboard.problems.board import Board, letter_codes
from knightboard.problems.routes.walk import as_squares, walk
from knightboard.problems.rules import OnBoard
from knightboard.problems.squares import Shape, Square
from knightboard.problems.terrain import (
    BARRIER,
    END,
    LAVA,
    NAMES,
    PLAIN,
    ROCK,
    START,
    TELEPORT,
    WATER,
)
from knightboard.reports.views.geometry import CROSSING, is_over_edge, pair_marks, strokes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_TEXT_ROWS, MAX_TEXT_COLUMNS = 100, 64
MAX_NUMBERED_SIDE = 12
LIGHT, DARK, INK = "#f7f3e8", "#e9e1cc", "#1d2733"
FAULT, START_COLOUR = "#e0004d", "#1a9850"
_COLOURS = {
    WATER: "#9ccbea",
    LAVA: "#f29a63",
    ROCK: "#a7a39b",
    BARRIER: "#45413d",
    TELEPORT: "#b58ae0",
}
_OTHER_COLOURS = ("#a9d18e", "#e8c860", "#e7a6c4", "#8fd3c7", "#c4a484")
MAX_PICTURE_SIDE = 1500
_ARROW_HEADS: dict[str, Any] = {"headwidth": 7, "headlength": 9, "headaxislength": 8}
_ARROW_HEADS |= {"angles": "xy", "units": "inches", "scale_units": "inches", "pivot": "mid"}
_ARROW_HEADS |= {"color": INK, "zorder": 3}


def fits_terminal(board: Board) -> bool:
    return board.shape[0] <= MAX_TEXT_ROWS and board.shape[1] <= MAX_TEXT_COLUMNS


def board_text(board: Board, marks: Mapping[Square, str]) -> str:
    """The map in aligned columns, with `marks` in place of letters."""
    marks = {**pair_marks(board), **marks}
    width = max(map(len, marks.values()), default=1)
    return "\n".join(
        " ".join(marks.get((r, c), letter).rjust(width) for c, letter in enumerate(row))
        for r, row in enumerate(str(board).split("\n"))
    )


def legal_steps(
    rules: OnBoard, solution: Any, *, repeats: bool
) -> Iterator[tuple[Square, int, str]]:
    """Each square of a route, as far as it is legal, with the moves made and a caption."""
    squares = as_squares(solution)
    if isinstance(squares, str):
        return
    route, moves = walk(rules, squares, repeats=repeats), 0
    stops = squares[: len(route.cells)]
    over_edge = is_over_edge(rules, stops[:-1], stops[1:])
    for at, cell in enumerate(route.cells.tolist()):
        square = divmod(cell, rules.board.shape[1])
        if at == 0 or at in route.crossings:
            yield square, moves, f"{'Cross to' if at else 'Start on'} {square}"
        else:
            moves += 1
            way = "over the edge to" if over_edge[at - 1] else "to"
            yield square, moves, f"Move {moves} {way} {square}"


def draw_fault(axes: Axes, rules: OnBoard, solution: Any, *, repeats: bool) -> Any:
    """Draw the first step that breaks a rule. Returns the route before it, or None."""
    squares = as_squares(solution)
    if isinstance(squares, str):
        return None
    legal = len(walk(rules, squares, repeats=repeats).cells)
    if legal < len(squares):
        rows, columns = squares[max(legal - 1, 0) : legal + 1].T
        axes.plot(columns, rows, "X--", color=FAULT, ms=9, markevery=[-1], zorder=6, gid="fault")
    return [tuple(square) for square in squares[:legal].tolist()] or None


def draw_board(axes: Axes, board: Board) -> list[Any]:
    """Draw the terrain, a square's centre at (column, row). Returns entries for a legend."""
    from matplotlib import colormaps
    from matplotlib.colors import to_rgb
    from matplotlib.patches import Patch
    from matplotlib.ticker import MaxNLocator

    rows, columns = board.shape
    stride = -(-max(rows, columns) // MAX_PICTURE_SIDE)
    codes, costs = letter_codes(board)[::stride, ::stride], board.costs[::stride, ::stride]
    image = np.full((*codes.shape, 3), to_rgb(LIGHT))
    if max(rows, columns) <= 64:
        image[np.indices(codes.shape).sum(axis=0) % 2 == 1] = to_rgb(DARK)
    legend: list[Any] = []
    plain = costs[codes == ord(PLAIN)]
    if len(plain) and plain.min() < plain.max():
        shades = colormaps["YlOrBr"](0.6 * (plain - plain.min()) / (plain.max() - plain.min()))
        image[codes == ord(PLAIN)] = shades[:, :3]
        for shade, cost in ((0.0, plain.min()), (0.6, plain.max())):
            legend.append(Patch(color=colormaps["YlOrBr"](shade), label=f"cost {cost}"))
    letters = [chr(code) for code in np.unique(codes) if chr(code) not in (PLAIN, START, END)]
    for index, letter in enumerate(letters):
        colour = _COLOURS.get(letter, _OTHER_COLOURS[index % len(_OTHER_COLOURS)])
        image[codes == ord(letter)] = to_rgb(colour)
        cost = costs[codes == ord(letter)].max()
        name = NAMES.get(letter, letter.replace("$", r"\$"))
        legend.append(Patch(color=colour, label=f"{name} ({cost})" if cost > 1 else name))
    axes.imshow(image, extent=(-0.5, columns - 0.5, rows - 0.5, -0.5), interpolation="none")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    axes.tick_params(length=0, labelsize=8, colors="#6b6b6b")
    axes.spines[:].set_color("#b9b3a5")
    return legend


def draw_route(
    axes: Axes, rules: OnBoard, route: Sequence[Square], *, whole: int = 0, directed: bool = False
) -> None:
    """Draw the moves of a legal route as lines, and its crossings as dots.

    A long route is shaded from its start to its end; `whole` is its full length, if this is a part.
    One that is `directed` has arrows, and its ways there and back lie side by side.
    """
    from matplotlib import colormaps
    from matplotlib.collections import LineCollection

    board, squares = rules.board, np.asarray(route)
    points, crossings = squares[:, ::-1], walk(rules, squares).crossings if board.pairs else []
    segments, steps = strokes(rules, route, crossings)
    length, width = max(whole, len(points)), float(np.clip(45 / max(board.shape), 0.15, 2.0))
    if length <= 100:
        width = max(width, 1.2)
        axes.plot(*points.T, "o", color=INK, markersize=2.2 * width, zorder=3)
    if length > 20_000:  # one line of one colour: a million shaded segments take minutes
        gaps = 1 + np.flatnonzero((segments[1:, 0] != segments[:-1, 1]).any(axis=1))
        breaks = np.stack([np.full((len(gaps), 2), np.nan), segments[gaps, 0]], axis=1)
        line = np.insert(segments[:, 1], np.repeat(gaps, 2), breaks.reshape(-1, 2), axis=0)
        line = np.concatenate([segments[:1, 0], line])
        axes.plot(*line.T, color=INK, linewidth=width, rasterized=True)
    else:
        sparse = length <= 100 or 4 * length < board.costs.size
        if directed and len(segments):
            segments = _directed(axes, segments, board.shape)
        shade = colormaps["viridis"](0.85 * steps / length)
        colours, width = (INK, max(width, 1.0)) if sparse else (shade, width)
        axes.add_collection(LineCollection(list(segments), colors=colours, linewidths=width))
    for at in crossings:
        axes.plot(*points[at - 1 : at + 1].T, ":", color=CROSSING, linewidth=1.8, zorder=3)


def _directed(axes: Axes, segments: Any, shape: Shape) -> Any:
    """Draw arrows. Returns the segments, each moved to its right if it is also taken backwards."""
    vectors, side = segments[:, 1] - segments[:, 0], max(shape)
    units = vectors / np.hypot(*vectors.T)[:, None]
    names = [tuple(x) for x in segments.round(6).reshape(-1, 4).tolist()]
    taken = set(names)
    is_retraced = np.array([x[2:] + x[:2] in taken for x in names])
    segments = segments + (is_retraced[:, None] * units[:, ::-1] * (-1, 1) * side / 160)[:, None]
    segments = segments.clip(-0.5, np.array(shape[::-1]) - 0.5)
    # A rider makes a few long moves, and each gets its arrow.
    apart = int(side / 24 / max(np.hypot(*vectors.T).mean() / 4, 1))
    chosen = np.arange(len(segments))[:: max(apart, len(segments) // 150, 1)]
    tips = segments[chosen].mean(axis=1) + 0.08 * vectors[chosen]
    width = 1 / 75 if side <= 24 else 1 / 110
    axes.quiver(*tips.T, *units[chosen].T, width=width, scale=1 / (9 * width), **_ARROW_HEADS)
    return segments


def draw_numbers(axes: Axes, board: Board, numbers: Mapping[Square, object], **style: Any) -> None:
    """Numbers stand above and left of a square's centre, clear of the marks there."""
    style.setdefault("color", INK)
    for square, number in numbers.items():
        axes.text(
            square[1] - 0.44,
            square[0] - 0.44,
            str(number),
            va="top",
            fontsize=min(max(75 / max(board.shape), 5), 11),
            bbox={"facecolor": LIGHT, "alpha": 0.7, "linewidth": 0, "pad": 0.5},
            zorder=5,
            in_layout=False,
            **style,
        )


def draw_ends(axes: Axes, start: Square | None, end: Square | None) -> list[Any]:
    """Mark the ends that are known. Returns entries for a legend."""
    marks = ((start, "o", START_COLOUR, "start"), (end, "s", "#d7301f", "end"))
    return [
        axes.plot(
            x[1], x[0], shape, color=colour, ms=8, mec="white", label=name, zorder=4, clip_on=False
        )[0]
        for x, shape, colour, name in marks
        if x is not None
    ]


def draw_legend(axes: Axes, entries: list[Any]) -> None:
    if entries:
        axes.legend(
            handles=entries,
            loc="upper left",
            bbox_to_anchor=(1.01, 1),
            frameon=False,
            fontsize=8,
            handlelength=1,
            borderaxespad=0,
        )
