"""A solver's clock and memory, kept in its worker and read by the parent.

The limits are enforced from outside, since a solver can stall every thread of its worker. So
each time the clock stops or starts, the worker posts a reading in memory that both share.
"""

import contextlib
import mmap
import os
import sys
import tempfile
from collections.abc import Callable
from struct import Struct
from typing import NamedTuple

import psutil

from knightboard.problems.budget import Budget, Run
from knightboard.support.clock import thread_clock
from knightboard.support.errors import InputError
from knightboard.workers.task import MEGABYTE, Row, Task, outgrew

if sys.platform != "win32":
    import resource


class Reading(NamedTuple):
    """The solver's clock, at the moment when it last stopped or started."""

    serial: int  # 0 until the solver is loaded
    seconds: float
    running: bool
    base_bytes: int  # memory that is not the solver's: what was there before, and imports


NOT_LOADED = Reading(0, 0.0, False, 0)

_LAYOUT = Struct("qd?q")


class SharedReading:
    """The latest reading, in a small file that both processes map."""

    def __init__(self, path: str) -> None:
        self.path = path
        with open(path, "r+b") as file:
            self._memory = mmap.mmap(file.fileno(), _LAYOUT.size)

    @classmethod
    def create(cls) -> "SharedReading":
        try:
            with tempfile.NamedTemporaryFile(prefix="knightboard-", delete=False) as file:
                file.write(_LAYOUT.pack(*NOT_LOADED))
            return cls(file.name)
        except OSError as error:
            raise InputError(
                f"a worker needs a temporary file ({error.strerror}); make room, or set TMPDIR"
            ) from None

    def post(self, *reading: float) -> None:
        self._memory[:] = _LAYOUT.pack(*reading)

    def read(self) -> Reading:
        while (seen := self._memory[:]) != self._memory[:]:  # caught while it was being posted
            pass
        return Reading(*_LAYOUT.unpack(seen))

    def unlink(self) -> None:
        """Remove the file's name, so that no kill can leave it behind. The mapping stays."""
        with contextlib.suppress(OSError):
            os.unlink(self.path)

    def close(self) -> None:
        self._memory.close()
        self.unlink()


class Meter:
    """Follows the solver's clock and memory through one run after another."""

    def __init__(self, shared: SharedReading) -> None:
        self._shared, self._process = shared, psutil.Process()
        self._task: Task | None = None
        self._serial = 0
        thread_clock().on_stop, thread_clock().on_start = self._stopped, self._started

    def measure(self, task: Task, time_limit: float | None, work: Callable[[Run], Row]) -> Row:
        """The row of `work`, or the one that says that it broke the memory limit."""
        run = Run(task.seed, task.threads, Budget(time_limit, max_steps=task.max_steps))
        self._task, self._budget = task, run.budget
        self._base, self._held, self._exceeded = 0, 0, False
        self._started()
        row = work(run)
        self._weigh()
        self._task = None
        return outgrew(task, row["solver"], row["seconds"]) if self._exceeded else row

    def _stopped(self) -> None:
        self._weigh()
        self._post(False)

    def _started(self) -> None:
        if self._task and self._task.memory_limit is not None:
            self._base += self._process.memory_info().rss - self._held
            self._peak = _peak_bytes()
        self._post(True)

    def _post(self, running: bool) -> None:
        self._serial += 1
        # A solver's forked child must not speak for it.
        if self._task and os.getpid() == self._process.pid:
            self._shared.post(self._serial, self._budget.elapsed(), running, self._base)

    def _weigh(self) -> None:
        """Catch a peak so brief that the parent, which looks now and then, may have missed it."""
        if self._task and self._task.memory_limit is not None:
            self._held, peak = self._process.memory_info().rss, _peak_bytes()
            most = max(self._held, peak if peak > self._peak else 0)
            self._exceeded |= most - self._base > self._task.memory_limit * MEGABYTE


def footprint(worker: psutil.Process, family: list[psutil.Process]) -> int:
    """The bytes that a worker and its descendants hold, with no page counted twice. It is slow.

    Proportional sizes miss what the worker shares with outsiders, and unique sizes miss what the
    descendants share among themselves. Both sums err on the low side, so the larger one counts.
    """
    proportional = unique = 0
    for process in [worker, *family]:
        with contextlib.suppress(psutil.Error):
            try:
                sizes = process.memory_full_info()
            except psutil.AccessDenied:
                unique += process.memory_info().rss
            else:
                proportional += getattr(sizes, "pss", 0)  # only Linux has it
                unique += sizes.rss if process is worker else sizes.uss
    return max(proportional, unique)


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
