"""The solver `join`: count the solutions of N-Queens or amazes on an empty board."""

from collections.abc import Iterator
from contextlib import closing, nullcontext
from typing import Any

from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens, leaps
from knightboard.problems.results import Tally
from knightboard.search.checkpoint import Checkpoint, Subject
from knightboard.search.queens.join.cluster import ClusterFailure, work_elsewhere
from knightboard.search.queens.join.ledger import Ledger
from knightboard.search.queens.join.limits import refuses
from knightboard.search.queens.join.parts import SCHEME, Part, Worker, compile_kernels
from knightboard.search.threads import GoOn, share_out
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath


def count(
    problem: Queens, run: Run, *, unique: bool = False, checkpoint: FilePath | None = None
) -> Tally:
    """Count by joining quadrants, after Evgeny Kluev. `checkpoint` is a file to resume from."""
    if why := refuses(problem):
        raise InputError(f"join {why}; use backtracking")
    n = problem.n
    opened = None if checkpoint is None else Checkpoint(checkpoint, subject(problem))
    with closing(opened) if opened else nullcontext() as file:
        if n == 1:
            return Tally(1)  # The centre is the whole board, so there are no quadrants.
        ledger = Ledger(n, unique, file)
        try:
            if run.executor is None:
                _work_here(ledger, leaps(problem), run)
            else:
                work_elsewhere(ledger, leaps(problem), run, run.executor)
        except ClusterFailure as failure:
            return ledger.tally(f"the cluster failed ({failure})")
    run.progress(ledger.done, ledger.total)
    return ledger.tally("stopped by the time limit")


def subject(problem: Queens) -> Subject:
    """Amazes have a tag of their own, so that not even one line passes for a count of queens."""
    n = problem.n
    if leaps(problem):
        return Subject("join", SCHEME, {"kind": "queens", "n": n, "piece": "amaze"}, -n, _name)
    return Subject("join", SCHEME, {"kind": "queens", "n": n}, n, _name)


def _name(stored: dict[str, Any]) -> str | None:
    pieces = "amazes" if stored.get("piece") == "amaze" else "queens"
    return f"{n}-{pieces}" if type(n := stored.get("n")) is int else None


def _work_here(ledger: Ledger, leaps: bool, run: Run) -> None:
    def work(parts: Iterator[Part], go_on: GoOn) -> None:
        worker = Worker(ledger.n, leaps)
        for part in parts:
            ledger.add(part, worker.work(part, go_on))

    compile_kernels(ledger.pending)
    share_out(ledger.pending, work, run, lambda: run.progress(ledger.done, ledger.total))
