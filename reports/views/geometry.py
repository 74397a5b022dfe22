"""How joined edges, pairs of teleports and the pieces that move along lines are shown."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count, pairwise, product
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.grid import move_grid
from knightboard.problems.board import Board
from knightboard.problems.pieces import lines
from knightboard.problems.routes.moves import is_move
from knightboard.problems.rules import OnBoard, Rules
from knightboard.problems.squares import Square
from knightboard.problems.terrain import TELEPORT
from knightboard.reports.views.glyphs import LARGEST_WITH_GLYPHS, draw_pieces

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CROSSING, _EDGE, _PIECE = "#6f35b5", "#0b7285", "#7d8794"
_MOST_NAMED = 52


def piece_letter(piece: str) -> str:
    """Small letters, since R and B are rock and barrier."""
    return piece[0] if lines(piece) else "K"


def _pair_names(board: Board) -> dict[Square, str]:
    """a, b and so on, where there are several pairs."""
    names = ("".join(x) for length in count(1) for x in product(ascii_lowercase, repeat=length))
    pairs = board.pairs if len(board.pairs) > 1 else ()
    return {square: name for pair, name in zip(pairs, names, strict=False) for square in pair}


def pair_marks(board: Board) -> dict[Square, str]:
    return {square: TELEPORT + name for square, name in _pair_names(board).items()}


def draw_joined_edges(axes: Axes, wrap: str) -> list[Any]:
    """Returns entries for a legend."""
    from matplotlib.lines import Line2D

    style: dict[str, Any] = {"color": _EDGE, "linewidth": 2, "linestyle": (0, (2, 1.2))}
    for joined, edges in (("rows", ("top", "bottom")), ("columns", ("left", "right"))):
        for edge in edges if wrap in (joined, "both") else ():
            axes.spines[edge].set(**style)
    return [] if wrap == "none" else [Line2D([], [], label="joined edges", **style)]


def draw_geometry(axes: Axes, rules: OnBoard, piece_on: Square | None) -> list[Any]:
    """Returns entries for a legend."""
    from matplotlib.lines import Line2D

    side = max(rules.board.shape)
    if lines(rules.piece) and piece_on is not None and side <= LARGEST_WITH_GLYPHS:
        draw_pieces(axes, rules.piece, side, [piece_on[0]], [piece_on[1]], _PIECE)
    legend = draw_joined_edges(axes, rules.wrap)
    names, size = _pair_names(rules.board), float(np.clip(75 / side, 6, 11))
    for (row, column), name in list(names.items())[: 2 * _MOST_NAMED]:
        axes.text(
            column + 0.3,
            row + 0.3,
            name,
            color="white",
            fontsize=size,
            fontweight="bold",
            ha="center",
            va="center",
            bbox={"boxstyle": "circle,pad=0.15", "facecolor": CROSSING, "linewidth": 0},
            zorder=5,
            in_layout=False,
        )
    if names:
        which = "teleport pairs" if len(names) <= 2 * _MOST_NAMED else f"first {_MOST_NAMED} pairs"
        legend.append(Line2D([], [], marker="o", color=CROSSING, linestyle="", label=which))
    return legend


def is_over_edge(rules: OnBoard, sources: NDArray[Any], targets: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each step is a move, and one that only the joined edges allow."""
    if rules.wrap == "none":
        return np.zeros(len(sources), bool)
    ends = (sources[:, 0], sources[:, 1]), (targets[:, 0], targets[:, 1])
    flat = Rules(rules.board, rules.barrier, rules.teleport, rules.piece)
    return is_move(rules, *ends) & ~is_move(flat, *ends)


def strokes(
    rules: OnBoard, route: Sequence[Square], crossings: Sequence[int]
) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """The lines of a route's moves, as (x, y) of both ends, and the step that each belongs to.

    A move over an edge is cut there, and goes on from the opposite edge. `crossings` are the
    positions that no move reaches.
    """
    squares = np.asarray(route)
    steps = np.delete(np.arange(len(squares) - 1), [at - 1 for at in crossings])
    ends = np.stack([squares[steps], squares[steps + 1]], axis=1)
    if rules.wrap == "none":
        return ends[..., ::-1].astype(float), steps
    is_within = ~is_over_edge(rules, ends[:, 0], ends[:, 1])
    parts, owners, grid = [ends[is_within]], steps[is_within].tolist(), move_grid(rules)
    for step, (source, target) in zip(steps[~is_within], ends[~is_within].tolist(), strict=True):
        vector = grid.vector(grid.index(source), grid.index(target))
        parts.append(np.array(list(_cut(np.array(source), np.array(vector), np.array(grid.shape)))))
        owners += [step] * len(parts[-1])
    order = np.argsort(owners, kind="stable")
    return np.concatenate(parts)[order, :, ::-1].astype(float), np.array(owners, np.intp)[order]


def _cut(source: NDArray[Any], vector: NDArray[Any], shape: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """The parts of a line over copies of the board, each brought back onto the board itself."""
    cuts = {0.0, 1.0}
    for at, leg, side in zip(source, vector, shape, strict=True):
        low, high = sorted((at // side, (at + leg) // side))
        cuts |= {(copy * side - 0.5 - at) / leg for copy in range(low + 1, high + 1)}
    for begin, end in pairwise(sorted(cuts)):
        part = source + np.outer((begin, end), vector)
        yield part - (part.mean(axis=0) + 0.5) // shape * shape
