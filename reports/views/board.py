"""The view of a problem that takes constraints. Its printed boards get their marks here."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any

from knightboard.problems.terms.problem import M, is_varied
from knightboard.reports.views.base import View
from knightboard.reports.views.conditions import Marker


class BoardView(View[M]):
    """A subclass prints only the puzzle, in cells parted by spaces."""

    @abstractmethod
    def bare_text(self, problem: M, solution: Any) -> str | None: ...

    @abstractmethod
    def bare_steps(self, problem: M, solution: Any) -> Iterator[str]: ...

    def text(self, problem: M, solution: Any) -> str | None:
        text = self.bare_text(problem, solution)
        if text is None or not is_varied(problem):
            return text
        marker = Marker(problem)
        return f"{marker.board(text)}\n\n{marker.legend()}".rstrip()

    def steps(self, problem: M, solution: Any) -> Iterator[str]:
        """The legend comes once, after the last board."""
        if not is_varied(problem):
            yield from self.bare_steps(problem, solution)
            return
        marker, board = Marker(problem), ""
        for step in self.bare_steps(problem, solution):
            caption, _, board = step.partition("\n")
            yield f"{caption}\n{marker.board(board)}" if board else caption
        if board and (legend := marker.legend()):
            yield legend
