"""Counting and listing a model's solutions with CP-SAT."""

import hashlib
import queue
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ortools.sat.python import cp_model

from knightboard.models.cpsat import _POLL_SECONDS, Solvable, _running, _Search, _solver
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Tally
from knightboard.support.errors import SolverError


class _Listing(_Search):
    """A search that passes on each solution once, so even a partial count is never too high."""

    def __init__(
        self, model: Solvable, run: Run, parameters: Mapping[str, Any], take: Callable[[Any], None]
    ) -> None:
        super().__init__(model, _solver(run, parameters, enumerate_all=True), self._found)
        self.take, self.repeated = take, False
        self.seen: set[bytes] = set()

    def _found(self, found: Any) -> None:
        solution = self.model._read(found.value)
        digest = hashlib.blake2b(repr(solution).encode(), digest_size=16).digest()
        if digest in self.seen:
            self.repeated = True
            found.stop_search()
        else:
            self.seen.add(digest)
            self.take(solution)

    def is_complete(self) -> bool:
        if self.repeated:
            raise SolverError("CP-SAT gave a solution twice; try without its parameters")
        return self.outcome() in (cp_model.OPTIMAL, cp_model.INFEASIBLE)


def count(
    model: Solvable,
    run: Run,
    parameters: Mapping[str, Any],
    keep: Callable[[Any], bool] | None = None,
) -> Tally:
    """Count a model's solutions, or those that `keep` accepts.

    Every variable must follow from the solution: a free one would repeat it.
    """
    total = 0

    def tally(solution: Any) -> None:
        nonlocal total
        total += keep is None or keep(solution)

    search = _Listing(model, run, parameters, tally)
    with _running(search):
        search.wait(run)
    complete = search.is_complete()
    return Tally(total, complete, None if complete else "stopped by its limit", search.stats())


def solutions(model: Solvable, run: Run, parameters: Mapping[str, Any]) -> Iterator[Any]:
    """A model's solutions, as the caller asks for them. Raises `OutOfTime` if cut short."""
    ready: queue.Queue[Any] = queue.Queue(maxsize=64)

    def hand_over(solution: Any) -> None:
        while not search.stopping.is_set():
            try:
                ready.put(solution, timeout=_POLL_SECONDS)
                break
            except queue.Full:
                continue

    search = _Listing(model, run, parameters, hand_over)
    with _running(search):
        while not (search.done.is_set() and ready.empty()):
            run.budget.check()
            try:
                yield ready.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
    if not search.is_complete():
        raise OutOfTime
