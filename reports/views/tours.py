"""How tours look."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from knightboard.problems.board import open_count, twins
from knightboard.problems.terms.problem import is_varied
from knightboard.problems.tours.checker import tour_squares
from knightboard.problems.tours.grids import numbered, write_grid
from knightboard.problems.tours.problem import Tour
from knightboard.reports.views.board import BoardView
from knightboard.reports.views.geometry import draw_geometry, strokes
from knightboard.reports.views.overlay import draw_conditions
from knightboard.reports.views.scene import Scene, squares_within, walk_scene
from knightboard.reports.views.terrain import (
    MAX_NUMBERED_SIDE,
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

_MAX_CLUED_SIDE = 32
_CLUE, _CLOSING = "#b3261e", "#d7301f"


class TourView(BoardView[Tour]):
    def text(self, problem: Tour, solution: Any) -> str | None:
        """A tour is written as its board, which adds nothing unless it has marks."""
        if solution is not None and not is_varied(problem):
            return None
        text = super().text(problem, solution)
        return None if solution is not None and text == self.bare_text(problem, solution) else text

    def bare_text(self, problem: Tour, solution: Any) -> str | None:
        if not fits_terminal(problem.board):
            return None
        if solution is not None:
            return write_grid(problem.board, numbered(problem.board, solution))
        return board_text(problem.board, {x: str(number) for x, number in _given(problem).items()})

    def bare_steps(self, problem: Tour, solution: Any) -> Iterator[str]:
        board, size = problem.board, open_count(problem.board)
        numbers = np.zeros(board.shape, np.int32)
        steps = legal_steps(problem, tour_squares(board, solution)[0], repeats=False)
        for visited, (square, _, caption) in enumerate(steps, 1):
            numbers[square] = visited
            grid = write_grid(board, numbers, len(str(size)))
            yield f"{caption}: {visited} of {size} squares visited\n{grid}"

    def draw(self, axes: Axes, problem: Tour, solution: Any) -> None:
        legend, size = draw_board(axes, problem.board), open_count(problem.board)
        start, end = problem.start, problem.end
        if solution is not None:
            draw_route(axes, problem, solution, whole=size)
            start = solution[0]
            if len(solution) == size:
                end = solution[-1]
                legend += _draw_closing(axes, problem, solution) if problem.closed else []
        legend += draw_geometry(axes, problem, start if solution is None else solution[-1])
        _draw_numbers(axes, problem, solution)
        draw_legend(axes, draw_ends(axes, start, end) + legend + draw_conditions(axes, problem))

    def scene(self, problem: Tour, state: Any, *, is_last: bool = False) -> Scene:
        squares = squares_within(problem.board.shape, state)
        is_whole = len(squares) == open_count(problem.board)
        scene = walk_scene(problem, squares, closed=problem.closed and is_whole)
        if not is_last or is_whole or not squares:
            return scene
        left = problem.board.costs > 0
        left[tuple(np.array(squares).T)] = False
        count = int(left.sum())
        note = f"the walk ends on {squares[-1]}, with {count:,} square{'s' * (count > 1)} left"
        return scene._replace(wrong=np.argwhere(left), wrong_name="not visited", note=note)

    def state_text(self, problem: Tour, state: Any, expanded: Sequence[Any] = ()) -> str | None:
        if not fits_terminal(board := problem.board):
            return None
        squares = squares_within(board.shape, state)
        numbers = numbered(board, squares) if squares else np.zeros(board.shape, np.int32)
        return write_grid(board, numbers, len(str(open_count(board))))

    def draw_invalid(self, axes: Axes, problem: Tour, solution: Any) -> None:
        squares = tour_squares(problem.board, solution)[0]
        self.draw(axes, problem, draw_fault(axes, problem, squares, repeats=False))


def _given(problem: Tour) -> dict[Any, int]:
    ends = {problem.start: 1, problem.end: open_count(problem.board)}
    return {square: number for square, number in ends.items() if square} | dict(problem.clues)


def _draw_closing(axes: Axes, problem: Tour, tour: Any) -> list[Any]:
    step = [tour[-1], tour[0]]
    is_crossing = twins(problem.board).get(tour[-1]) == tour[0]
    parts = np.array([step])[..., ::-1] if is_crossing else strokes(problem, step, [])[0]
    style: dict[str, Any] = {"color": _CLOSING, "linewidth": 1.4, "label": "closing step"}
    return [axes.plot(*part.T, "--", **style)[0] for part in parts][:1]


def _draw_numbers(axes: Axes, problem: Tour, solution: Any) -> None:
    side, clues = max(problem.board.shape), dict(problem.clues)
    numbers = dict(clues) if side <= _MAX_CLUED_SIDE else {}
    if solution is not None and side <= MAX_NUMBERED_SIDE:
        numbers |= {square: number for number, square in enumerate(solution, 1)}
    for square, number in numbers.items():
        style = {"color": _CLUE, "fontweight": "bold"} if square in clues else {}
        draw_numbers(axes, problem.board, {square: number}, **style)


VIEW = TourView()
