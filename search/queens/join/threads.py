"""Work out a count's parts on this machine."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from knightboard.problems.budget import Run
from knightboard.search.queens.join.ledger import Ledger
from knightboard.search.queens.join.parts import Part, Worker, compile_kernels

_POLL_SECONDS = 0.1


def work_here(ledger: Ledger, run: Run) -> None:
    """Work on `run.threads` threads until the parts or the time run out.

    The calling thread is one of them, and the only one that reports progress. However it leaves,
    the others stop within a slice. Threads take parts from both ends of the plan, so that fewer
    of them make the same lists of placements.
    """
    compile_kernels(ledger.pending)
    queue = deque(ledger.pending)
    ends = (queue.popleft, queue.pop)
    halt = threading.Event()

    def go_on() -> bool:
        return not halt.is_set() and not run.budget.expired()

    def report_and_go_on() -> bool:
        run.progress(ledger.done, ledger.total)
        return go_on()

    def assist(take: Callable[[], Part]) -> None:
        try:
            _drain(take, ledger, go_on)
        except BaseException:
            halt.set()
            raise

    with ThreadPoolExecutor(run.threads, "knightboard-join") as pool:
        try:
            threads = min(run.threads, len(queue))
            others = [pool.submit(assist, ends[index % 2]) for index in range(1, threads)]
            _drain(ends[0], ledger, report_and_go_on)
            while wait(others, _POLL_SECONDS).not_done:
                run.progress(ledger.done, ledger.total)
        finally:
            halt.set()
    for other in others:
        other.result()


def _drain(take: Callable[[], Part], ledger: Ledger, go_on: Callable[[], bool]) -> None:
    worker = Worker(ledger.n)
    while go_on():
        try:
            part = take()
        except IndexError:
            return
        ledger.add(part, worker.work(part, go_on))
