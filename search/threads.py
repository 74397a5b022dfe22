"""Sharing the parts of a count among this machine's threads."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TypeVar

from knightboard.problems.budget import Run

P = TypeVar("P")
GoOn = Callable[[], bool]

_POLL_SECONDS = 0.1


def share_out(
    parts: Iterable[P],
    work: Callable[[Iterator[P], GoOn], None],
    run: Run,
    report: Callable[[], None],
) -> None:
    """Run `work(its_parts, go_on)` on `run.threads` threads until the parts or the time run out.

    The calling thread is one of them, and the only one that calls `report`. However it leaves,
    the others stop when they next ask `go_on`. Only its clock stands still while a kernel
    compiles, so compile beforehand. Threads take parts from both ends of the list, so that
    neighbours, which may share their preparation, mostly stay on one thread.
    """
    queue, halt = deque(parts), threading.Event()

    def go_on() -> bool:
        return not halt.is_set() and not run.budget.expired()

    def report_and_go_on() -> bool:
        report()
        return go_on()

    def taken(take: Callable[[], P]) -> Iterator[P]:
        with suppress(IndexError):  # none is left
            while go_on():
                yield take()

    def assist(index: int) -> None:
        try:
            work(taken(queue.pop if index % 2 else queue.popleft), go_on)
        except BaseException:
            halt.set()
            raise

    with ThreadPoolExecutor(run.threads, "knightboard-count") as pool:
        try:
            others = [pool.submit(assist, x) for x in range(1, min(run.threads, len(queue)))]
            work(taken(queue.popleft), report_and_go_on)
            while wait(others, _POLL_SECONDS).not_done:
                report()
        finally:
            halt.set()
    for other in others:
        other.result()
    report()
