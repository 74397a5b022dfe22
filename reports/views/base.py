"""How a kind of problem looks. Importing a view loads no plotting library."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_of
from knightboard.reports.views.scene import Scene

if TYPE_CHECKING:
    from matplotlib.axes import Axes

P = TypeVar("P", bound=Problem)


class View(ABC, Generic[P]):
    """A solution is None, or valid and tidied, unless a method says otherwise."""

    max_frames = 64

    @abstractmethod
    def text(self, problem: P, solution: Any) -> str | None:
        """The board for a terminal, in ASCII; None if too large, or if the solution says it all."""

    @abstractmethod
    def steps(self, problem: P, solution: Any) -> Iterator[str]:
        """The board after each step, each under a caption, as far as any solution is legal."""

    @abstractmethod
    def draw(self, axes: Axes, problem: P, solution: Any) -> None:
        """Draw the problem and the solution."""

    @abstractmethod
    def scene(self, problem: P, state: Any, *, is_last: bool = False) -> Scene:
        """A step's state, which may be partial or break rules. One that `is_last` stays so."""

    def state_text(self, problem: P, state: Any, expanded: Sequence[Any] = ()) -> str | None:
        """A step's state for a terminal, with the last items of the states `expanded` so far."""
        return self.scene(problem, state).text

    def draw_invalid(self, axes: Axes, problem: P, solution: Any) -> None:
        """Draw what can be made of anything that the checker refused, and where it goes wrong."""
        self.draw(axes, problem, None)

    def frames(self, problem: P, solution: Any) -> list[Any]:
        """The partial solutions that `draw` is given, one for each frame of a GIF."""
        stride = max(-(-len(solution) // self.max_frames), 1)
        return [solution[:length] for length in range(1, len(solution), stride)] + [solution]

    def line(self, problem: P, solution: Any) -> str:
        """A solution as `--all` prints it."""
        text = kind_of(problem).write_solution(problem, solution)
        return text + "\n" if "\n" in text else text
