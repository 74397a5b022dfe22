"""The steps of a run that are kept for showing: the first so many, and the last."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from knightboard.problems.base import Problem
from knightboard.problems.results import Result
from knightboard.problems.steps import Step
from knightboard.reports.views.choice import view_of
from knightboard.reports.views.scene import Scene
from knightboard.support.values import whole

MAX_FRAMES = 10_000
_MOST_ITEMS = 1_000_000  # in all the states that are kept


class Frame(NamedTuple):
    step: Step
    expanded: int  # how many of `Film.expanded` came no later than it


class Film:
    def __init__(self, problem: Problem, cost_name: str, frames: int, every: int = 1) -> None:
        self.problem, self.cost_name = problem, cost_name
        self._most, self._every = whole(frames, "frames", 1, MAX_FRAMES), whole(every, "every", 1)
        self._kept: list[Frame] = []
        self._seen = self._items = 0
        self._last = Frame(Step(0, "start", None, None), 0)
        self.expanded: list[Any] = []  # the last item of each state that was expanded
        self.has_gap = False  # the run went on unwatched before its last frame

    def see(self, step: Step) -> bool:
        """Returns whether it has room for more."""
        self.has_gap = self._is_full() and step.number > self._last.step.number + 1
        if step.event == "expand" and step.state:
            self.expanded.append(step.state[-1])
        self._last = Frame(step, 0 if self.has_gap else len(self.expanded))
        if self._seen % self._every == 0:
            self._kept.append(self._last)
            self._items += len(step.state or ())
        self._seen += 1
        return not self._is_full()

    def _is_full(self) -> bool:
        return len(self._kept) > self._most or self._items > _MOST_ITEMS

    @property
    def frames(self) -> list[Frame]:
        return self._kept + [self._last] * (self._kept[-1] is not self._last)

    @property
    def curve(self) -> list[Step]:
        """The steps on the curve of costs. One after a gap would squeeze all the others."""
        return [frame.step for frame in self.frames[: -1 if self.has_gap else None]]

    def caption(self, step: Step) -> str:
        cost = "" if step.cost is None else f"; {self.cost_name}: {step.cost:,}"
        return f"Step {step.number:,}, {step.event}{cost}"

    def gap(self) -> str:
        """What was left out before the last frame, if anything."""
        if not self.has_gap:
            return ""
        first, last = (frame.step.number for frame in self.frames[-2:])
        return f"The steps between {first:,} and {last:,} are left out."

    def scenes(self, result: Result) -> Iterator[tuple[Frame, Scene]]:
        view = view_of(self.problem)
        for frame in self.frames:
            is_last = frame is self._last and result.last is not None
            yield frame, view.scene(self.problem, frame.step.state, is_last=is_last)


def outcome(result: Result) -> str:
    from knightboard.reports.plots import headline

    return headline(result) + (f"; {result.reason}" if result.reason else "")
