"""How queens and amazes look."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import TYPE_CHECKING, Any

import numpy as np

from knightboard.problems.queens.checker import as_columns
from knightboard.problems.queens.conflicts import attacking_pairs, conflicts
from knightboard.problems.queens.placements import draw
from knightboard.problems.queens.problem import Queens, leaps
from knightboard.problems.squares import as_pair
from knightboard.reports.views.board import BoardView
from knightboard.reports.views.geometry import draw_joined_edges
from knightboard.reports.views.glyphs import PLACED, draw_pieces
from knightboard.reports.views.overlay import draw_conditions
from knightboard.reports.views.scene import Scene
from knightboard.reports.views.terrain import DARK, FAULT, INK, LIGHT, MAX_TEXT_COLUMNS, draw_legend

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_BLOCKED = "#a7a39b"
_LARGEST_CHEQUERED = 64
_MAX_DOTS = 20_000
_MAX_FRAMES = 60
_MAX_NAMED = 4  # attacking pairs


class QueensView(BoardView[Queens]):
    def bare_text(self, problem: Queens, solution: Any) -> str | None:
        if problem.n > MAX_TEXT_COLUMNS:
            return None
        return draw(problem, problem.placed if solution is None else enumerate(solution))

    def bare_steps(self, problem: Queens, solution: Any) -> Iterator[str]:
        """One piece after another, down the rows. Attacking pieces are shown too."""
        columns = as_columns(problem, solution)
        if isinstance(columns, str):
            return
        if problem.n > MAX_TEXT_COLUMNS:
            yield f"A board of over {MAX_TEXT_COLUMNS} columns is too wide to show; use --plot."
            return
        squares = [(row, int(column)) for row, column in enumerate(columns)]
        shown = [square for square in squares if square in problem.placed]
        if shown:
            yield f"Placed beforehand\n{draw(problem, shown)}"
        for square in [square for square in squares if square not in shown]:
            shown.append(square)
            yield f"{problem.piece.capitalize()} {len(shown)} on {square}\n{draw(problem, shown)}"

    def draw(self, axes: Axes, problem: Queens, solution: Any) -> None:
        from matplotlib.lines import Line2D
        from matplotlib.patches import Patch

        _draw_board(axes, problem)
        if solution is not None:
            columns = np.asarray(solution)
            stride = max(problem.n // _MAX_DOTS, 1)
            if stride > 1:
                axes.set_xlabel(f"One row in {stride:,} is drawn.", fontsize=8)
            rows = np.arange(0, len(columns), stride)
            rows = rows[~np.isin(rows, [row for row, _ in problem.placed])]
            draw_pieces(axes, problem.piece, problem.n, rows, columns[rows], INK)
        legend: list[Any] = []
        if problem.placed:
            rows, columns = np.array(problem.placed).T
            draw_pieces(axes, problem.piece, problem.n, rows, columns, PLACED, least=3)
            legend.append(Line2D([], [], marker="o", ls="", color=PLACED, label="placed"))
        legend += draw_joined_edges(axes, problem.wrap)
        if problem.blocked:
            legend.append(Patch(color=_BLOCKED, label="blocked"))
        draw_legend(axes, legend + draw_conditions(axes, problem))

    def draw_invalid(self, axes: Axes, problem: Queens, solution: Any) -> None:
        """Every piece that is on the board, with a line between those that attack each other."""
        from matplotlib.collections import LineCollection

        self.draw(axes, problem, None)
        squares = _on_board(problem.n, solution)
        attacks = _attacks(problem, squares)[:_MAX_DOTS]
        free = ~np.isin(squares @ (problem.n, 1), [r * problem.n + c for r, c in problem.placed])
        rows, columns = squares[free][:: max(len(squares) // _MAX_DOTS, 1)].T
        draw_pieces(axes, problem.piece, problem.n, rows, columns, INK)
        lines = LineCollection(list(attacks[..., ::-1]), colors=FAULT, alpha=0.7, gid="fault")
        axes.add_collection(lines, autolim=False)

    def scene(self, problem: Queens, state: Any, *, is_last: bool = False) -> Scene:
        shape = problem.n, problem.n
        if problem.n > _MAX_DOTS:
            return Scene(shape, note="the board is too large to show")
        pieces = _on_board(problem.n, state)
        squares, note = list(map(tuple, pieces.tolist())), ""
        if count := conflicts(problem, squares):
            named = islice(attacking_pairs(problem, squares), _MAX_NAMED)
            note = f"{count:,} attacking pair{'s' * (count > 1)}: "
            note += ", ".join(f"{one}-{other}" for one, other in named)
            note += ", ..." * (count > _MAX_NAMED)
        elif is_last and (left := problem.n - len(squares)):
            note = f"{left:,} row{'s' * (left > 1)} without a piece"
        free = sorted(set(squares) - set(problem.placed))
        attacks = _attacks(problem, pieces)[:_MAX_DOTS, :, ::-1] if count else ()
        return Scene(shape, problem.piece, free, attacks=attacks, note=note)

    def state_text(self, problem: Queens, state: Any, expanded: Sequence[Any] = ()) -> str | None:
        if problem.n > MAX_TEXT_COLUMNS:
            return None
        return draw(problem, [*problem.placed, *_on_board(problem.n, state).tolist()])

    def frames(self, problem: Queens, solution: Any) -> list[Any]:
        stride = -(-problem.n // _MAX_FRAMES)
        return [solution[:rows] for rows in range(stride, problem.n, stride)] + [solution]


def _on_board(n: int, solution: Any) -> np.ndarray:
    """The different squares of the board that a list of columns or of squares names."""
    items = enumerate(solution if np.iterable(solution) else ())
    named = (as_pair(item) or as_pair((row, item)) for row, item in items)
    inside = {x for x in named if x and 0 <= x[0] < n and 0 <= x[1] < n}
    return np.array(sorted(inside), np.int64).reshape(-1, 2)


def _attacks(problem: Queens, squares: np.ndarray) -> np.ndarray:
    """Lines between neighbours along a line and, for amazes, between those a knight's move apart.

    An attack over the edge is a line for each stretch of it, which the board's edge cuts off.
    """
    n, pairs = problem.n, []
    rows, columns = (
        (-n, 0, n) if problem.wrap in (x, "both") else (0,) for x in ("rows", "columns")
    )
    copies = np.concatenate([squares + shift for shift in product(rows, columns)])
    # One pair of edges joins all the diagonals.
    beside = [(0, x) for x in columns] if len(columns) > 1 else [(x, 0) for x in rows]
    for direction in ((1, 0), (0, 1), (1, 1), (1, -1)):
        among = np.concatenate([squares + x for x in (beside if all(direction) else [(0, 0)])])
        order = np.lexsort((among[:, 1], among[:, 0], among @ direction))
        neighbours = np.stack([among[order[:-1]], among[order[1:]]], axis=1)
        pairs.append(neighbours[np.diff(among[order] @ direction) == 0])
    cell = (3 * n + 2, 1)  # a margin, so that no leap wraps round to the next row
    for leap in ((1, 2), (1, -2), (2, 1), (2, -1)) if leaps(problem) else ():
        starts = copies[np.isin((copies + leap) @ cell, copies @ cell)]
        pairs.append(np.stack([starts, starts + leap], axis=1))
    lines = np.concatenate(pairs)
    is_seen = ((lines.max(axis=1) >= 0) & (lines.min(axis=1) < n)).all(axis=1)
    return lines[is_seen & ((lines[:, 0] - lines[:, 1]) % n).any(axis=1)]


def _draw_board(axes: Axes, problem: Queens) -> None:
    """Draw the squares, a square's centre at (column, row). A large board is drawn coarser."""
    from matplotlib.colors import to_rgb
    from matplotlib.ticker import MaxNLocator

    n, side = problem.n, min(problem.n, 500)
    image = np.full((side, side, 3), to_rgb(LIGHT))
    if n <= _LARGEST_CHEQUERED:
        image[np.indices((n, n)).sum(axis=0) % 2 == 1] = to_rgb(DARK)
    rows, columns = np.array(problem.blocked, np.int64).reshape(-1, 2).T * side // n
    image[rows, columns] = to_rgb(_BLOCKED)
    axes.imshow(image, extent=(-0.5, n - 0.5, n - 0.5, -0.5), interpolation="none")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(16 if n <= 16 else 6, integer=True, min_n_ticks=1))
    axes.ticklabel_format(style="plain")
    axes.tick_params(length=0, labelsize=8, colors="#6b6b6b")
    axes.spines[:].set_color("#b9b3a5")


VIEW = QueensView()
