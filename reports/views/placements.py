"""How packings and coverings look."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from knightboard.problems.placements.attacks import attackers
from knightboard.problems.placements.checker import as_cells, first_fault
from knightboard.problems.placements.formats import BLOCKED, piece_mark, write_pieces
from knightboard.problems.placements.problem import Covering, Placement, rules_of, singular
from knightboard.problems.squares import Square, as_pair
from knightboard.reports.views.board import BoardView
from knightboard.reports.views.geometry import draw_joined_edges
from knightboard.reports.views.glyphs import LARGEST_WITH_GLYPHS, PLACED, draw_pieces
from knightboard.reports.views.overlay import draw_conditions
from knightboard.reports.views.scene import Scene
from knightboard.reports.views.terrain import (
    FAULT,
    INK,
    MAX_PICTURE_SIDE,
    board_text,
    draw_board,
    draw_legend,
    fits_terminal,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ATTACKED, _BLOCKED = "#2f9e6e", "#6b6b6b"


class PlacementView(BoardView[Placement]):
    def bare_text(self, problem: Placement, solution: Any) -> str | None:
        if not fits_terminal(problem.board):
            return None
        return _text(problem, problem.placed if solution is None else solution)

    def bare_steps(self, problem: Placement, solution: Any) -> Iterator[str]:
        """One piece after another, in reading order. Attacking pieces are shown too."""
        if not fits_terminal(problem.board):
            yield "This board is too large to show; use --plot."
            return
        squares = _on_board(problem, solution)
        shown = [square for square in squares if square in problem.placed]
        if shown:
            yield f"Placed beforehand\n{_text(problem, shown)}"
        for square in [square for square in squares if square not in shown]:
            shown.append(square)
            caption = f"{singular(problem).capitalize()} {len(shown)} on {square}"
            yield f"{caption}\n{_text(problem, shown)}"

    def line(self, problem: Placement, solution: Any) -> str:
        return write_pieces(solution).replace("\n", " ")

    def draw(self, axes: Axes, problem: Placement, solution: Any) -> None:
        draw_legend(axes, _draw(axes, problem, problem.placed if solution is None else solution))

    def draw_invalid(self, axes: Axes, problem: Placement, solution: Any) -> None:
        """Every piece that is on the board, a ring on what the checker names, and bare squares."""
        squares, side = _on_board(problem, solution), max(problem.board.shape)
        legend = _draw(axes, problem, squares, is_final=True)
        cells = as_cells(problem, solution)
        if not isinstance(cells, str) and (fault := first_fault(problem, cells)):
            # Over an edge, the straight line between two pieces is not the line of attack.
            style = "o-" if problem.wrap == "none" else "o"
            ring: dict[str, Any] = {"mfc": "none", "mew": 2, "ms": np.clip(300 / side, 12, 50)}
            rows, columns = np.array(fault.squares).T
            axes.plot(columns, rows, style, color=FAULT, **ring, clip_on=False, gid="fault")
        draw_legend(axes, legend)

    def scene(self, problem: Placement, state: Any, *, is_last: bool = False) -> Scene:
        board, squares = problem.board, _on_board(problem, state)
        holds, covers = _mask(problem, squares), isinstance(problem, Covering)
        attacked = attackers(rules_of(problem), np.flatnonzero(holds)).reshape(board.shape) >= 0
        bare = (board.costs > 0) & ~holds & ~attacked & covers
        struck = holds & attacked & (not isinstance(problem, Covering) or problem.independent)
        counts = {"bare square": int(bare.sum()), "attacked piece": int(struck.sum())}
        return Scene(
            board.shape,
            problem.piece,
            sorted(set(squares) - set(problem.placed)),
            wrong=np.argwhere(bare | struck),
            wrong_name="attacked" if not covers else "bare or attacked" if struck.any() else "bare",
            note=", ".join(f"{n:,} {name}{'s' * (n > 1)}" for name, n in counts.items() if n),
        )

    def state_text(
        self, problem: Placement, state: Any, expanded: Sequence[Any] = ()
    ) -> str | None:
        return self.bare_text(problem, _on_board(problem, state))

    def frames(self, problem: Placement, solution: Any) -> list[Any]:
        placed = set(problem.placed)
        return super().frames(problem, sorted(solution, key=lambda square: square not in placed))


def _text(problem: Placement, pieces: Iterable[Square]) -> str:
    marks = dict.fromkeys(problem.blocked, BLOCKED) | dict.fromkeys(pieces, piece_mark(problem))
    return board_text(problem.board, marks)


def _on_board(problem: Placement, solution: Any) -> list[Square]:
    """The different squares of the board that anything names."""
    height, width = problem.board.shape
    named = map(as_pair, solution if np.iterable(solution) else ())
    return sorted({x for x in named if x and 0 <= x[0] < height and 0 <= x[1] < width})


def _mask(problem: Placement, squares: Any) -> np.ndarray:
    mask = np.zeros(problem.board.shape, bool)
    mask[tuple(np.asarray(squares, np.int64).reshape(-1, 2).T)] = True
    return mask


def _draw(axes: Axes, problem: Placement, pieces: Any, is_final: bool = False) -> list[Any]:
    """Returns entries for a legend. Bare squares are faults only where no piece is to come."""
    from matplotlib.lines import Line2D

    board, side = problem.board, max(problem.board.shape)
    legend = draw_board(axes, board) + draw_conditions(axes, problem)
    holds, placed = _mask(problem, pieces), _mask(problem, problem.placed)
    attacked = attackers(rules_of(problem), np.flatnonzero(holds)).reshape(board.shape) >= 0
    shades = [(attacked, _ATTACKED, 0.4, "attacked")]
    if is_final and isinstance(problem, Covering):
        shades.append(((board.costs > 0) & ~holds & ~attacked, FAULT, 0.55, "bare"))
    legend += [_shade(axes, *shade) for shade in shades if shade[0].any()]
    if problem.blocked:
        rows, columns = np.array(problem.blocked).T
        size = float(np.clip(150 / side, 1, 22))
        cross: dict[str, Any] = {"marker": "x", "ls": "", "color": _BLOCKED, "zorder": 0.9}
        axes.plot(columns, rows, **cross, ms=size, mew=size / 9, rasterized=len(rows) > 2000)
        legend.append(Line2D([], [], **cross, mew=1.5, label="blocked"))
    for some, colour, least in ((holds & ~placed, INK, 0.3), (holds & placed, PLACED, 3)):
        rows, columns = np.nonzero(some)
        draw_pieces(axes, problem.piece, side, rows, columns, colour, least)
    if (holds & placed).any():
        legend.append(Line2D([], [], marker="o", ls="", color=PLACED, label="placed"))
    return legend + draw_joined_edges(axes, problem.wrap)


def _shade(axes: Axes, mask: np.ndarray, colour: str, alpha: float, label: str) -> Any:
    """A small board keeps a rim of each square clear, so that its terrain can still be told."""
    from matplotlib.colors import to_rgba
    from matplotlib.patches import Patch

    rows, columns = mask.shape
    stride = -(-max(rows, columns) // MAX_PICTURE_SIDE)
    image = mask[::stride, ::stride]
    if max(rows, columns) <= LARGEST_WITH_GLYPHS:
        image = np.kron(image, np.pad(np.ones((4, 4), bool), 2))
    pixels = (image[..., None] * np.multiply(to_rgba(colour, alpha), 255)).astype(np.uint8)
    extent = (-0.5, columns - 0.5, rows - 0.5, -0.5)
    axes.imshow(pixels, extent=extent, interpolation="none", zorder=0.6, gid=label)
    return Patch(color=colour, alpha=alpha, linewidth=0, label=label)


VIEW = PlacementView()
