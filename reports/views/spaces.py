"""How a user's state space looks: as its own `text` draws it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from knightboard.problems.spaces.checker import replay
from knightboard.problems.spaces.problem import StateSpace
from knightboard.reports.views.base import View
from knightboard.reports.views.scene import Scene
from knightboard.reports.views.terrain import INK, LIGHT

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class SpaceView(View[StateSpace]):
    def text(self, problem: StateSpace, solution: Any) -> str:
        return str(problem.text(problem.start))

    def steps(self, problem: StateSpace, solution: Any) -> Iterator[str]:
        for turn, state in enumerate(replay(problem, solution).states):
            caption = f"Move {turn}: {solution[turn - 1]}" if turn else "Start"
            yield f"{caption}\n{problem.text(state)}"

    def scene(self, problem: StateSpace, state: Any, *, is_last: bool = False) -> Scene:
        return Scene(text=str(problem.text(replay(problem, state).states[-1])))

    def draw(self, axes: Axes, problem: StateSpace, solution: Any) -> None:
        """The start and, beside it, the state that the moves lead to."""
        panels = {"start": problem.start}
        if solution:
            moves = f"after {len(solution):,} move{'s' * (len(solution) > 1)}"
            panels[moves] = replay(problem, solution).states[-1]
        axes.set_axis_off()
        for at, (caption, state) in enumerate(panels.items()):
            text, x = str(problem.text(state)), (at + 0.5) / len(panels)
            lines = text.split("\n")
            size = min(20, 560 / len(panels) / (max(map(len, lines)) + 2), 180 / len(lines))
            axes.text(x, 0.93, caption, ha="center", color=INK, transform=axes.transAxes)
            axes.text(
                x,
                0.84,
                text,
                ha="center",
                va="top",
                multialignment="left",
                family="monospace",
                fontsize=size,
                parse_math=False,
                bbox={"boxstyle": "round,pad=0.5", "facecolor": LIGHT, "edgecolor": "#b9b3a5"},
                transform=axes.transAxes,
            )


VIEW = SpaceView()
