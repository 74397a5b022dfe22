"""Warm worker processes that run tasks under hard limits.

A solver that hangs, outgrows its memory or kills its process costs that one run. A user's Python
solver never shares a process with another solver, so tasks run fastest grouped by solver.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cache
from multiprocessing.connection import wait
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.budget import MAX_SEED, MAX_THREADS, available_cores
from knightboard.support.notices import notify
from knightboard.support.values import seconds, whole
from knightboard.workers.machine import hardware, usable_memory
from knightboard.workers.pickling import PickledSolver, dumps, pickle_solver
from knightboard.workers.task import Row, Task, empty_row
from knightboard.workers.worker import Worker

__all__ = ["Task", "Workers"]

MAX_JOBS = 1024
MACHINE_SHARE = 0.8  # of the usable memory: where a run is stopped, whatever its own limit

_TICK_SECONDS = 0.04
_SPARE_WORKERS = 3


class Workers(AbstractContextManager["Workers"]):
    """Up to `jobs` runs at once; 0 takes every core. Processes start when they are needed."""

    def __init__(self, jobs: int = 1) -> None:
        self.jobs = whole(jobs, "jobs", 0, MAX_JOBS) or available_cores()
        self.cancelled = False  # another thread may set this, to end `run` early
        self.machines = [hardware()]
        self._idle: list[Worker] = []
        self._busy: dict[Any, Worker] = {}  # by pipe
        self._solvers: dict[tuple[str, Any], tuple[Any, PickledSolver]] = {}
        self._problem: tuple[Problem | None, bytes] = (None, b"")
        self._unloadable: dict[bytes, str] = {}  # solvers whose import hung, with the message
        self._say = cache(notify)  # each notice once, however many workers send it
        self._most_bytes = MACHINE_SHARE * usable_memory()

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._abandon()
        while self._idle:
            self._idle.pop().end()

    def run(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Row]]:
        """Yield each task with its row, as it finishes. Tasks are drawn only as they can start."""
        self._abandon()
        pending, tick = iter(tasks), time.monotonic() + _TICK_SECONDS
        finished: list[tuple[Task, Row]] = []
        busy = self._busy = {}
        try:
            while not self.cancelled:
                # The next runs start first, so that the caller's work on a row overlaps them.
                while len(busy) < self.jobs and (task := next(pending, None)):
                    finished += self._begin(task)
                yield from finished
                if not busy:
                    return
                finished = []
                for pipe in wait(list(busy), max(tick - time.monotonic(), 0)):
                    finished += self._settle(busy[pipe], busy[pipe].receive(self._say))
                if time.monotonic() >= tick:
                    for worker in list(busy.values()):
                        finished += self._settle(worker, worker.enforce(self._most_bytes))
                    tick = time.monotonic() + _TICK_SECONDS
        finally:
            if busy is self._busy:
                self._abandon()

    def run_all(
        self, tasks: Sequence[Task], progress: Callable[[float, float], None]
    ) -> dict[int, Row]:
        """The row of each task, by the task's `id`."""
        rows = {}
        for task, row in self.run(tasks):
            rows[id(task)] = row
            progress(len(rows), len(tasks))
        return rows

    def _abandon(self) -> None:
        while self._busy:
            self._busy.popitem()[1].end()

    def _begin(self, task: Task) -> list[tuple[Task, Row]]:
        pickled = self._pickled(task.solver, task.problem.kind)
        whole(task.seed, "the seed", 0, MAX_SEED)
        seconds(task.time_limit)
        if message := self._unloadable.get(pickled.data):
            return [(task, empty_row(task, pickled.label, "timeout", message, 0.0))]
        if self._problem[0] is not task.problem:
            self._problem = task.problem, dumps(task.problem, "the problem")
        threads = whole(task.threads, "threads", 0, MAX_THREADS) or available_cores()
        worker = self._worker(pickled.affinity, threads)
        self._busy[worker.pipe] = worker
        worker.begin(task, self._problem[1], pickled)
        return []

    def _settle(self, worker: Worker, row: Row | None) -> list[tuple[Task, Row]]:
        if row is None:
            return []
        if row["outcome"] == "timeout" and not worker.loaded:
            self._unloadable[worker.solver.data] = row["message"] or ""
        self._idle.append(self._busy.pop(worker.pipe))
        return [(worker.task, row)]

    def _worker(self, affinity: bytes, threads: int) -> Worker:
        for worker in self._idle[::-1]:
            if worker.suits == (affinity, threads):
                self._idle.remove(worker)
                if worker.is_alive():
                    return worker
                worker.end()
        while len(self._idle) + len(self._busy) >= self.jobs + _SPARE_WORKERS:
            self._idle.pop(0).end()
        return Worker(affinity, threads)

    def _pickled(self, solver: Any, kind: str) -> PickledSolver:
        if isinstance(solver, PickledSolver):
            return solver
        key = kind, solver if isinstance(solver, str) else id(solver)
        if key not in self._solvers:  # the solver is kept too, so that its id stays its own
            self._solvers[key] = solver, pickle_solver(solver, kind)
        return self._solvers[key][1]
