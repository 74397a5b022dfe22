"""Work out a count's parts on an executor, such as a Dask cluster's."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import contextmanager
from typing import Any

from knightboard.problems.budget import Budget, Run
from knightboard.search.queens.join.ledger import Ledger
from knightboard.search.queens.join.parts import SCHEME, Outcome, Part, Worker, compile_kernels
from knightboard.support.errors import InputError

_POLL_SECONDS = 0.1
_CANCEL_SECONDS = 0.3  # What is left after this is for the executor's owner to shut down.
_FEWEST_IN_FLIGHT = 128


class ClusterFailure(Exception):
    """The executor lost a part or would not take one."""


def work_elsewhere(ledger: Ledger, leaps: bool, run: Run, executor: Executor) -> None:
    """Keep the executor supplied with parts until they or the time run out.

    An executor does not tell its size, and withdrawing a task can take a round trip. So only a
    window of parts is handed over at a time, which `run.threads` widens for a large cluster.
    """
    queue = deque(ledger.pending)
    window = max(_FEWEST_IN_FLIGHT, 2 * run.threads)
    flying: dict[Future[tuple[Any, ...]], Part] = {}
    try:
        while (queue or flying) and not run.budget.expired():
            if queue and len(flying) < window:
                part = queue.popleft()
                with _blaming_the_cluster():
                    future = executor.submit(
                        work_part, SCHEME, ledger.n, leaps, run.budget.remaining(), *part
                    )
                flying[future] = part
            else:
                wait(flying, min(_POLL_SECONDS, run.budget.remaining()), FIRST_COMPLETED)
                for future in [future for future in flying if future.done()]:
                    with _blaming_the_cluster():
                        outcome = Outcome(*future.result())
                    ledger.add(flying.pop(future), outcome)
                run.progress(ledger.done, ledger.total)
    finally:
        give_up = time.monotonic() + _CANCEL_SECONDS
        for future, part in reversed(flying.items()):
            if not future.done():
                if time.monotonic() < give_up:
                    future.cancel()
            elif not future.cancelled() and future.exception() is None:
                ledger.add(part, Outcome(*future.result()))


def work_part(scheme: int, n: int, leaps: bool, seconds: float, *part: int) -> tuple[Any, ...]:
    """What a worker runs. Only plain numbers travel, and it keeps no memory afterwards."""
    if scheme != SCHEME:
        raise InputError("a worker has another version of knightboard; install the same everywhere")
    compile_kernels([Part(*part)])
    budget = Budget(seconds or 1e-9)
    return tuple(Worker(n, leaps).work(Part(*part), lambda: not budget.expired()))


@contextmanager
def _blaming_the_cluster() -> Iterator[None]:
    """Executors raise their own kinds of error, and none should cost the count so far."""
    try:
        yield
    except InputError:
        raise
    except CancelledError:
        raise ClusterFailure("its scheduler dropped a part") from None
    except Exception as error:
        raise ClusterFailure(f"{type(error).__name__}: {error}") from error
