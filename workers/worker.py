"""One worker process, as its parent sees it: started, watched, and killed if need be."""

import contextlib
import math
import multiprocessing.resource_tracker
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import psutil
from loky.backend import get_context, resource_tracker

from knightboard.solvers.external.base import leeway
from knightboard.solvers.external.process import descendants, end_group, end_tree, ending
from knightboard.workers.meter import NOT_LOADED, SharedReading, footprint
from knightboard.workers.pickling import PickledSolver
from knightboard.workers.serving import serve
from knightboard.workers.task import MEGABYTE, Row, Task, empty_row, outgrew, overran

LOAD_SECONDS = 60.0  # for importing a user's solver, or for one stop of its clock
COMPILE_SECONDS = 900.0  # for one stop of a built-in solver's clock
OFF_CLOCK_MEGABYTES = 2048  # what importing, compiling and checking may take beyond the limit

_FAMILY_SECONDS = 0.1  # between searches for the processes that a solver has started
_SEARCH_SHARE = 0.005  # of a core: a search reads every process, and must not slow the solvers
_SHUTDOWN_SECONDS = 0.25
_SENT_FROM_OUTSIDE = (-1, -2, -9, -15)  # the exit codes for SIGHUP, SIGINT, SIGKILL and SIGTERM
_THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "NUMBA", "NUMEXPR", "RAYON")


class Worker:
    def __init__(self, affinity: bytes, threads: int) -> None:
        self.suits = affinity, threads
        context = get_context("loky")
        self.pipe, far_pipe = context.Pipe()
        far_lifeline, self._lifeline = context.Pipe(duplex=False)
        self._shared = SharedReading.create()
        environment = {f"{name}_NUM_THREADS": str(threads) for name in _THREAD_VARIABLES}
        environment |= {"VECLIB_MAXIMUM_THREADS": str(threads), "MPLBACKEND": "agg"}
        environment["PYTHONHASHSEED"] = "0"  # the order of a set must not vary between workers
        self._process = context.Process(
            target=serve, args=(far_pipe, far_lifeline, self._shared.path), env=environment
        )
        with far_pipe, far_lifeline, _free_to_start():
            self._process.start()
        self._holds: tuple[bytes, bytes] = (b"", b"")
        self._family: list[psutil.Process] = []
        self._watched = psutil.Process(self._process.pid)
        self._ended = False
        self._overlap = 0  # bytes that the resident sizes of the family count more than once

    def is_alive(self) -> bool:
        return not self._ended and self._process.exitcode is None

    def begin(self, task: Task, problem: bytes, solver: PickledSolver) -> None:
        self.task, self.solver = task, solver
        self._reading = NOT_LOADED
        self._shared.post(*NOT_LOADED)
        self._read_at = time.monotonic()
        self._next_search = self._read_at + _FAMILY_SECONDS
        sent = (problem, solver.data)
        news = [None if new == old else new for new, old in zip(sent, self._holds, strict=True)]
        self._holds = sent
        limits = (task.time_limit, task.memory_limit, task.threads)
        settings = (task.seed, *limits, task.count, task.unique, task.probe, task.max_steps)
        with contextlib.suppress(OSError):  # it has died, as `receive` will find
            self.pipe.send_bytes(pickle.dumps((*news, solver.label, settings)))

    def receive(self, notify: Callable[[str], None]) -> Row | None:
        """Take the message that is waiting. Returns the row if the run is over."""
        try:
            message = pickle.loads(self.pipe.recv_bytes())
        except (EOFError, OSError, pickle.UnpicklingError):
            return self._died()
        if isinstance(message, str):
            notify(message)
            return None
        row: Row = message
        if row["outcome"] == "memory":
            self.end()  # it may never hand that memory back
        return row

    @property
    def loaded(self) -> bool:
        """Whether the latest task got as far as calling its solver."""
        return (self._reading if self._ended else self._shared.read()) != NOT_LOADED

    def enforce(self, most_bytes: float) -> Row | None:
        """Kill the process if it has broken a limit, and return the row that says so."""
        alive, task, label = self.is_alive(), self.task, self.solver.label
        if self.pipe.poll():
            return None
        if not alive:  # and a process that it started holds the pipe open
            return self._died()
        since, seconds = self._look()
        running = self._reading.running
        if task.time_limit is not None and seconds > task.time_limit + self._grace(task.time_limit):
            row = overran(task, label, seconds)
        elif not running and since > self._patience():
            doing = "importing or compiling" if self.loaded else "loading"
            message = f"{label} was still {doing} after {self._patience():g} s"
            row = empty_row(task, label, "timeout", message, seconds)
        elif self._holds_more(min(allowed := self._allowed_bytes(), most_bytes)):
            blamed = task if allowed <= most_bytes else replace(task, memory_limit=None)
            row = outgrew(blamed, label, seconds)
        else:
            return None
        self.end()
        return row

    def end(self) -> None:
        if self._ended:
            return
        (end_tree if self.is_alive() else end_group)(self._process.pid)
        self._ended = True
        for process in self._family:
            with contextlib.suppress(psutil.Error):
                process.kill()
        self._process.join()
        self._look()
        self._shared.close()
        self.pipe.close()
        self._lifeline.close()

    def _look(self) -> tuple[float, float]:
        """How long the reading has stood, and the solver's time. Both err on the low side."""
        now = time.monotonic()
        if (reading := self._shared.read()) != self._reading:
            self._reading, self._read_at = reading, now
        since = now - self._read_at
        return since, reading.seconds + (since if reading.running else 0.0)

    def _grace(self, time_limit: float) -> float:
        """A little more than the leeway, within which a solver can end without a new process."""
        return leeway(time_limit) + 0.25 if self.solver.own else 2.0

    def _patience(self) -> float:
        if self.task.time_limit is None and self.loaded:
            return math.inf
        return LOAD_SECONDS if self.solver.own else COMPILE_SECONDS

    def _allowed_bytes(self) -> float:
        spare = 0 if self._reading.running else OFF_CLOCK_MEGABYTES
        return self._reading.base_bytes + ((self.task.memory_limit or math.inf) + spare) * MEGABYTE

    def _holds_more(self, most_bytes: float) -> bool:
        start = time.thread_time()
        if searches := self.solver.own and time.monotonic() > self._next_search:
            self._family, self._overlap = descendants(self._process.pid), 0
        resident = 0
        for process in [self._watched, *self._family]:
            with contextlib.suppress(psutil.Error):
                resident += process.memory_info().rss
        if self._family and resident - self._overlap > most_bytes:
            # Twice, since a process that ends in mid-count hands its share to the uncounted.
            if (held := footprint(self._watched, self._family)) > most_bytes:
                held = footprint(self._watched, self._family)
            self._overlap = resident - held
        if searches:
            rest = (time.thread_time() - start) / _SEARCH_SHARE
            self._next_search = time.monotonic() + min(max(rest, _FAMILY_SECONDS), 1.0)
        # If the reading has changed, an import may have begun since.
        return resident - self._overlap > most_bytes and self._shared.read() == self._reading

    def _died(self) -> Row:
        _, seconds = self._look()
        patience = time.monotonic() + 1.0  # its pipe closes a moment before its exit code is known
        while self.is_alive() and time.monotonic() < patience:
            time.sleep(0.002)
        self.end()
        if self._process.exitcode in _SENT_FROM_OUTSIDE:
            # Someone may be ending the whole job, children first. That is no fault to store.
            time.sleep(_SHUTDOWN_SECONDS)
        message = f"the process of {self.solver.label} {ending(self._process.exitcode)}"
        return empty_row(self.task, self.solver.label, "crashed", message, seconds)


@contextlib.contextmanager
def _free_to_start() -> Iterator[None]:
    """Shield a starting process from Ctrl-C, and let a daemon, such as Dask's worker, start it.

    A daemon may have no children, lest it leave them behind. Ours end with their parent.
    """
    multiprocessing.current_process().daemon = False
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting one of these later would undo the mask
    multiprocessing.resource_tracker.ensure_running()
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
