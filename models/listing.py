"""Counting and listing a model's solutions with CP-SAT; with an objective, the optimal ones."""

import hashlib
import queue
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ortools.sat.python import cp_model

from knightboard.models.base import Model
from knightboard.models.cpsat import _POLL_SECONDS, _running, _Search, _solver, filter_note
from knightboard.models.parameters import require_safe
from knightboard.models.terms.expressions import expression
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.judge import conclude
from knightboard.problems.results import Tally
from knightboard.problems.terms.problem import objective_of
from knightboard.support.errors import SolverError


class _Listing(_Search):
    """A search that passes on each solution once, so even a partial count is never too high."""

    def __init__(
        self,
        model: Model[Any],
        run: Run,
        parameters: Mapping[str, Any],
        take: Callable[[Any], None],
    ) -> None:
        super().__init__(model, _solver(run, parameters, enumerate_all=True), self._found)
        self.identity, self.may_repeat = model._identity, model._may_repeat()
        self.take, self.budget = take, run.budget
        self.repeated = self.cut_short = False
        self.rejected = 0
        self.seen: set[bytes] = set()

    def _found(self, found: Any) -> None:
        solution = None
        try:
            for solution in self.model._passing(found.value, self.budget):
                self._pass_on(solution)
                if self.stopping.is_set():
                    raise OutOfTime
        except OutOfTime:
            self.cut_short = True
        self.rejected += solution is None
        if self.repeated or self.cut_short:
            found.stop_search()

    def _pass_on(self, solution: Any) -> None:
        digest = hashlib.blake2b(repr(self.identity(solution)).encode(), digest_size=16).digest()
        if digest not in self.seen:
            self.seen.add(digest)
            self.take(solution)
        elif not self.may_repeat:
            self.repeated = True

    def is_complete(self) -> bool:
        if self.repeated:
            raise SolverError("CP-SAT gave a solution twice; try without its parameters")
        return self.outcome() in (cp_model.OPTIMAL, cp_model.INFEASIBLE) and not self.cut_short


def _keep_optimal(model: Model[Any], run: Run, parameters: Mapping[str, Any]) -> bool:
    """Turn the objective into a constraint. False if there is no solution at all."""
    if (objective := objective_of(model.problem)) is None:
        return True
    require_safe(parameters, listing=True)
    found = model._answer(run, parameters)
    result = conclude(model.problem, found, "cpsat", run)
    if result.status == "optimal":
        model.cp.clear_objective()  # type: ignore[no-untyped-call]
        model.cp.add(expression(model, objective.term) == result.objective)
    elif result.status != "infeasible":
        run.budget.check()
        raise Unproved(result.reason or "CP-SAT stopped before it proved the optimum")
    return bool(result)


class Unproved(OutOfTime):
    """The optimum is open, though time is left."""


def count(
    model: Model[Any],
    run: Run,
    parameters: Mapping[str, Any],
    keep: Callable[[Any], bool] | None = None,
) -> Tally:
    """Count a model's solutions, or those that `keep` accepts.

    Every variable must follow from the solution, unless the model says that it `_may_repeat`.
    """
    total = 0

    def tally(solution: Any) -> None:
        nonlocal total
        total += keep is None or keep(solution)

    try:
        if not _keep_optimal(model, run, parameters):
            return Tally(0, reason=filter_note(model.problem, 0))
    except Unproved as why:
        return Tally(0, False, str(why))
    search = _Listing(model, run, parameters, tally)
    with _running(search):
        search.wait(run)
    complete = search.is_complete()
    notes = [
        None if complete else "stopped by its limit",
        filter_note(model.problem, search.rejected),
    ]
    return Tally(total, complete, ", ".join(filter(None, notes)) or None, search.stats())


def solutions(model: Model[Any], run: Run, parameters: Mapping[str, Any]) -> Iterator[Any]:
    """A model's solutions, as the caller asks for them. Raises `OutOfTime` if cut short."""
    ready: queue.Queue[Any] = queue.Queue(maxsize=64)

    def hand_over(solution: Any) -> None:
        while not search.stopping.is_set():
            try:
                ready.put(solution, timeout=_POLL_SECONDS)
                break
            except queue.Full:
                continue

    if not _keep_optimal(model, run, parameters):
        return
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
