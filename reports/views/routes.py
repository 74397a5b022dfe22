"""How routes look."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from knightboard.problems.routes.problem import RouteProblem, ShortestPath
from knightboard.reports.views.base import View
from knightboard.reports.views.terrain import (
    board_text,
    draw_board,
    draw_ends,
    draw_fault,
    draw_legend,
    draw_route,
    fits_terminal,
    legal_steps,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class RouteView(View[RouteProblem]):
    def text(self, problem: RouteProblem, solution: Any) -> str | None:
        """Each square shows the number of moves made on reaching it, 0 at the start."""
        if not fits_terminal(problem.board):
            return None
        steps = legal_steps(problem, solution, repeats=True)
        return board_text(problem.board, {square: str(moves) for square, moves, _ in steps})

    def steps(self, problem: RouteProblem, solution: Any) -> Iterator[str]:
        marks = {}
        for square, _, caption in legal_steps(
            problem, solution, repeats=isinstance(problem, ShortestPath)
        ):
            marks[square] = "K"
            yield f"{caption}\n{board_text(problem.board, marks)}"
            marks[square] = "*"

    def draw(self, axes: Axes, problem: RouteProblem, solution: Any) -> None:
        legend = draw_board(axes, problem.board)
        start, end = (None if x == "any" else x for x in (problem.start, problem.end))
        if solution is not None:
            draw_route(axes, problem.board, solution)
            start, end = start or solution[0], end or solution[-1]
        draw_legend(axes, draw_ends(axes, start, end) + legend)

    def draw_invalid(self, axes: Axes, problem: RouteProblem, solution: Any) -> None:
        repeats = isinstance(problem, ShortestPath)
        self.draw(axes, problem, draw_fault(axes, problem, solution, repeats=repeats))


VIEW = RouteView()
