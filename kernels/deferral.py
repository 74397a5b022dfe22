"""Putting the compiler off while a job is small, so that a first run answers at once.

Two parties must agree. A caller whose times nobody compares opens `with deferring(...)`, and a
solver whose kernels are tested to take the same steps as plain Python opens `with deferrable()`.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from knightboard.support.notices import notify

# Seconds of plain Python. Compiling takes about ten, but only once. A job that ends within these
# is never compiled, so they must stay near the second that loading kept kernels takes.
ALLOWANCE = 2.0
_LEAST_TIME_LIMIT = 10.0  # the allowance, and the slice that overruns it, must be a small part
_LEAST_TOLD = 0.01  # seconds
_LARGEST_ARRAY = 100_000  # a kernel that is not sliced takes long over more

Kernel = Callable[..., Any]


@dataclass
class Deferral:
    """What one job has interpreted so far."""

    is_over: bool = False
    seconds: float = 0.0
    calls: dict[Kernel, tuple[Any, ...]] = field(default_factory=dict)  # each kernel's first

    def allows(self, arguments: tuple[Any, ...]) -> bool:
        return self.seconds < ALLOWANCE and _largest(arguments) <= _LARGEST_ARRAY

    @contextmanager
    def counting(self, entry: Kernel, arguments: tuple[Any, ...]) -> Iterator[None]:
        self.calls.setdefault(entry, arguments)
        start = time.perf_counter()
        yield
        self.seconds += time.perf_counter() - start


_offered: ContextVar[Deferral | None] = ContextVar("offered", default=None)
_taken: ContextVar[Deferral | None] = ContextVar("taken", default=None)


@contextmanager
def deferring(time_limit: float | None) -> Iterator[None]:
    """Let `deferrable` kernels that were never compiled run as plain Python for a while.

    That while is on the solver's clock, and the user is told so.
    """
    job = Deferral(is_over=time_limit is not None and time_limit < _LEAST_TIME_LIMIT)
    with _holding(_offered, job):
        yield
    if job.seconds >= _LEAST_TOLD:
        notify(f"ran uncompiled to start sooner, for {job.seconds:.2f} s of the solver's time")


@contextmanager
def deferrable() -> Iterator[None]:
    """Declare that every kernel that this thread calls in the block can be `interpreted`."""
    with _holding(_taken, _offered.get()):
        yield


def current() -> Deferral | None:
    """The deferral that covers a kernel called now, if any."""
    job = _taken.get()
    return None if job is None or job.is_over else job


@contextmanager
def _holding(variable: ContextVar[Deferral | None], job: Deferral | None) -> Iterator[None]:
    before = variable.set(job)
    try:
        yield
    finally:
        variable.reset(before)


def _largest(value: Any) -> int:
    if isinstance(value, tuple):
        return max(map(_largest, value), default=0)
    return value.size if isinstance(value, np.ndarray) else 0
