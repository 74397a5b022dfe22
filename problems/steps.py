"""A solver's steps: counted for `max_steps`, and shown to whoever watches.

A solver asks how many steps its next slice may take, and then says how many it took and how to
read where it stands. So one run serves `solve`, a limit and a watcher, whose slices are one step
long. What a solver does must not depend on where its slices end.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from knightboard.support.clock import off_clock

ENDLESS = 2**62

Reader = Callable[[], tuple[Any, float | None]]  # a copy of the state, and its cost


class Step(NamedTuple):
    """Where a solver stands after `number` units of its work, and what brought it there.

    `state` has the form of a solution, though it may be partial or break rules. `event` is
    "start", "move", "undo", "restart", "expand", or "end" for a result that no step showed.
    """

    number: int
    event: str
    state: Any
    cost: float | None


class Steps:
    def __init__(self, limit: int | None = None) -> None:
        self.limit = limit
        self.watcher: Callable[[Step], None] | None = None  # may be dropped during the run
        self.reset()

    def reset(self) -> None:
        self.taken, self.is_spent = 0, False
        self.read: Reader | None = None
        self.last: tuple[Any, float | None] = (None, None)

    def finish(self, *, keeps_last: bool) -> None:
        """Let go of the solver's memory, which a reader holds."""
        if keeps_last and self.read:
            with off_clock():
                self.last = self.read()
        self.read = None

    def allow(self, most: int = ENDLESS) -> int:
        """How many steps the next slice may take."""
        if self.watcher:
            most = min(most, 1)
        return most if self.limit is None else max(min(most, self.limit - self.taken), 0)

    def took(self, count: int, event: str | None, read: Reader) -> None:
        """Count a slice's steps. Without an `event`, there is nothing new to see."""
        self.taken += count
        self.is_spent = self.limit is not None and self.taken >= self.limit
        self.read = read
        if event and self.watcher:
            with off_clock():
                self.watcher(Step(self.taken, event, *read()))

    def begin(self, read: Reader) -> None:
        """An attempt begins, which is no step."""
        self.took(0, "restart" if self.read else "start", read)


class Descent:
    """The steps of a backtracker that counts, and stops after, only the choices that it makes.

    What it took back in between follows from its stack of choices.
    """

    def __init__(
        self, steps: Steps, stack: Callable[[], Sequence[Any]], spell: Callable[[Any], Any]
    ) -> None:
        """`spell` turns a stack into a state and its cost."""
        self._steps, self._stack, self._spell = steps, stack, spell
        self._shown: Sequence[Any] = stack()
        self._show("restart" if steps.read else "start")

    def took(self, count: int) -> None:
        if self._steps.watcher:
            stack = self._stack()
            while len(self._shown) > max(len(stack) - count, 0):
                self._shown = self._shown[:-1]
                self._show("undo")
            self._shown = stack
        self._steps.took(count, "move" if count else None, lambda: self._spell(self._stack()))

    def _show(self, event: str) -> None:
        self._steps.took(0, event, lambda: self._spell(self._shown))
