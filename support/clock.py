"""A clock for each thread that stands still during imports, compiling and checking."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Clock:
    """One thread changes a clock, and any thread may read it."""

    def __init__(self) -> None:
        self._depth = 0
        # Called, while the clock stands, just after it stops and just before it starts.
        self.on_stop: Callable[[], None] = lambda: None
        self.on_start: Callable[[], None] = lambda: None
        # One tuple, so that a reader never sees half a change: seconds lost, and stopped since.
        self._state: tuple[float, float | None] = (0.0, None)

    def now(self) -> float:
        lost, stopped = self._state
        return (time.perf_counter() if stopped is None else stopped) - lost

    def pause(self) -> None:
        self._depth += 1
        if self._depth == 1:
            self._state = (self._state[0], time.perf_counter())
            self.on_stop()

    def resume(self) -> None:
        if self._depth == 1:
            self.on_start()
        self._depth = max(self._depth - 1, 0)
        lost, stopped = self._state
        if self._depth == 0 and stopped is not None:
            self._state = (lost + time.perf_counter() - stopped, None)


class _Local(threading.local):
    def __init__(self) -> None:
        self.clock = Clock()


_local = _Local()


def thread_clock() -> Clock:
    """The calling thread's clock."""
    return _local.clock


@contextmanager
def off_clock() -> Iterator[None]:
    """Keep a block out of the solver's time and its time limit."""
    clock = _local.clock
    clock.pause()
    try:
        yield
    finally:
        clock.resume()
