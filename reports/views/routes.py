"""How routes look."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from knightboard.problems.routes.problem import RouteProblem, ShortestPath
from knightboard.problems.squares import Square
from knightboard.problems.terms.problem import is_varied
from knightboard.reports.views.board import BoardView
from knightboard.reports.views.conditions import joined
from knightboard.reports.views.geometry import draw_geometry, piece_letter
from knightboard.reports.views.overlay import draw_conditions
from knightboard.reports.views.scene import Scene, squares_within, walk_scene
from knightboard.reports.views.terrain import (
    MAX_NUMBERED_SIDE,
    START_COLOUR,
    board_text,
    draw_board,
    draw_ends,
    draw_fault,
    draw_legend,
    draw_numbers,
    draw_route,
    fits_terminal,
    legal_steps,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class RouteView(BoardView[RouteProblem]):
    def bare_text(self, problem: RouteProblem, solution: Any) -> str | None:
        """Each square shows the number of moves made on reaching it, 0 at the start."""
        if not fits_terminal(problem.board):
            return None
        return board_text(problem.board, _move_numbers(problem, solution))

    def bare_steps(self, problem: RouteProblem, solution: Any) -> Iterator[str]:
        marks = {}
        for square, _, caption in legal_steps(
            problem, solution, repeats=isinstance(problem, ShortestPath)
        ):
            marks[square] = piece_letter(problem.piece)
            yield f"{caption}\n{board_text(problem.board, marks)}"
            marks[square] = "*"

    def draw(self, axes: Axes, problem: RouteProblem, solution: Any) -> None:
        legend = draw_board(axes, problem.board)
        start, end = (None if x == "any" else x for x in (problem.start, problem.end))
        may_return = isinstance(problem, ShortestPath) and is_varied(problem)
        if may_return and start and start == end:  # or the end's mark would hide the start's
            axes.plot(*start[::-1], "o", color=START_COLOUR, ms=15, zorder=3.9, clip_on=False)
        if solution is not None:
            draw_route(axes, problem, solution, directed=may_return)
            if may_return and max(problem.board.shape) <= MAX_NUMBERED_SIDE:
                draw_numbers(axes, problem.board, _move_numbers(problem, solution))
            start, end = start or solution[0], end or solution[-1]
        legend += draw_geometry(axes, problem, start if solution is None else solution[-1])
        draw_legend(axes, draw_ends(axes, start, end) + legend + draw_conditions(axes, problem))

    def scene(self, problem: RouteProblem, state: Any, *, is_last: bool = False) -> Scene:
        squares = squares_within(problem.board.shape, state)
        note = f"the route ends on {squares[-1]}" if is_last and squares else ""
        return walk_scene(problem, squares)._replace(note=note)

    def state_text(
        self, problem: RouteProblem, state: Any, expanded: Sequence[Any] = ()
    ) -> str | None:
        if not fits_terminal(problem.board):
            return None
        squares = squares_within(problem.board.shape, state)
        marks = dict.fromkeys(expanded, "o") | dict.fromkeys(squares, "*")
        marks |= dict.fromkeys(squares[-1:], piece_letter(problem.piece))
        return board_text(problem.board, marks)

    def draw_invalid(self, axes: Axes, problem: RouteProblem, solution: Any) -> None:
        repeats = isinstance(problem, ShortestPath)
        self.draw(axes, problem, draw_fault(axes, problem, solution, repeats=repeats))


def _move_numbers(problem: RouteProblem, solution: Any) -> dict[Square, str]:
    """Constraints can send a route back to a square, which then shows each arrival."""
    arrivals: dict[Square, list[str]] = {}
    for square, moves, _ in legal_steps(problem, solution, repeats=True):
        arrivals.setdefault(square, []).append(str(moves))
    return {x: joined(moves) if is_varied(problem) else moves[-1] for x, moves in arrivals.items()}


VIEW = RouteView()
