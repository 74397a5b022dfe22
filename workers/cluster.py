"""Running tasks on Dask. Each of its threads drives a local worker, so the limits are the same."""

import contextlib
import threading
import time
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, Self

from knightboard.support.errors import InputError
from knightboard.workers.machine import hardware, solver_code_hash
from knightboard.workers.pickling import PickledOnce, pickle_solver
from knightboard.workers.pool import Workers
from knightboard.workers.task import Row, Task

WORKER_WAIT_SECONDS = 60
IDLE_SECONDS = 30  # after which processes end that a vanished client left on the cluster

_TASKS_PER_THREAD = 4


class Cluster:
    """What `Workers` is, for a Dask client."""

    def __init__(self, client: Any) -> None:
        self._client, self._token = client, uuid.uuid4().hex
        self.machines: list[dict[str, Any]] = []

    def __enter__(self) -> Self:
        try:
            self._client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
        except TimeoutError:
            raise InputError(
                "the Dask cluster has no workers; start one with `dask worker`"
            ) from None
        for address, facts in self._client.run(_introduce, on_error="return").items():
            if isinstance(facts, BaseException) or facts[0] != solver_code_hash():
                raise InputError(
                    f"the Dask worker at {address} lacks this version of knightboard, Python or "
                    "their libraries; install the same ones on every machine"
                )
            self.machines.append(facts[1])
        return self

    def __exit__(self, *error: object) -> None:
        with contextlib.suppress(Exception):  # with the cluster gone, its processes are too
            self._client.run(_release, self._token, on_error="ignore")

    def run(self, tasks: Iterable[Task]) -> Iterator[tuple[Task, Row]]:
        """Yield each task with its row. Dask repeats a task whose worker dies under it."""
        from distributed import as_completed

        pending = iter(tasks)
        sent: dict[Any, Task] = {}  # by future
        finishing = as_completed(loop=self._client.loop, with_results=True, raise_errors=False)
        problem: Any = None
        room, measured = 0, -float("inf")
        try:
            while True:
                if time.monotonic() - measured > 1:  # workers may come and go
                    room = _TASKS_PER_THREAD * max(sum(self._client.nthreads().values()), 1)
                    measured = time.monotonic()
                for task in islice(pending, max(room - len(sent), 0)):
                    if problem is None or problem.value is not task.problem:
                        problem = PickledOnce(task.problem, "the problem")
                    solver = pickle_solver(task.solver, task.problem.kind)
                    bare = replace(task, problem=problem, solver=solver, tag=None)
                    # Not as an argument: Dask takes dataclasses and tuples apart.
                    future = self._client.submit(partial(_run_one, self._token, bare), pure=False)
                    sent[future] = task
                    finishing.add(future)
                if not sent:
                    return
                future, row = next(finishing)
                if future.status != "finished" and not isinstance(row, dict):
                    raise _lost(row)
                yield sent.pop(future), row
        except OSError as error:
            raise _lost(error) from None
        finally:
            with contextlib.suppress(Exception):
                self._client.cancel(list(sent))


def _lost(error: Any) -> InputError:
    cause = error[1] if isinstance(error, tuple) else error
    return InputError(
        f"the Dask cluster failed ({type(cause).__name__}: {str(cause)[:200]}); "
        "the runs so far are kept, so repeat the command once it is back"
    )


# What follows runs on the cluster's workers.

_lock = threading.Lock()
_idle: dict[Workers, tuple[str, float]] = {}  # with the comparison's token, and since when
_busy: dict[Workers, str] = {}
_reaper: list[threading.Thread] = []


def _introduce() -> tuple[str, dict[str, Any]]:
    return solver_code_hash(), hardware()


def _run_one(token: str, task: Task) -> Row | None:
    with _lock:
        workers = next((x for x, (owner, _) in _idle.items() if owner == token), None) or Workers(1)
        _idle.pop(workers, None)
        _busy[workers] = token
        if not _reaper:
            _reaper.append(threading.Thread(target=_reap, daemon=True))
            _reaper[0].start()
    try:
        return next((row for _, row in list(workers.run([task]))), None)
    finally:
        with _lock:
            del _busy[workers]
            _idle[workers] = token, time.monotonic()
        if workers.cancelled:
            _release(token)


def _release(token: str | None) -> None:
    """End the processes of one comparison, and any that have long been idle."""
    with _lock:
        for workers, owner in _busy.items():
            workers.cancelled |= owner == token
        for workers, (owner, since) in list(_idle.items()):
            if owner == token or time.monotonic() - since > IDLE_SECONDS:
                del _idle[workers]
                workers.close()


def _reap() -> None:
    while True:
        time.sleep(IDLE_SECONDS)
        _release(None)
