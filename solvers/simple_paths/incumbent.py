"""The best solution and the best bound that any stage has given."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from knightboard.problems.budget import OutOfTime, Run, TracePoint
from knightboard.problems.judge import beats, check
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Answer
from knightboard.problems.terms.problem import Modelled


class Incumbent:
    def __init__(self, problem: Modelled, run: Run) -> None:
        self._problem, self._run, self._sense = problem, run, kind_of(problem).sense(problem)
        self.solution: Any = None
        self.value: float | None = None
        self.bound: float | None = None
        self._why_none: str | None = None
        self._method: dict[str, str] = {}  # the stage that gave the solution, or the proof
        self._work: Counter[str] = Counter()

    @property
    def is_proved(self) -> bool:
        return bool(self._why_none) or (self.solution is not None and self.value == self.bound)

    def consult(
        self, method: str, stage: Callable[[Run], Answer], share: float = 1, run: Run | None = None
    ) -> None:
        """Unless all is proved, run a stage for this share of the time left, and take its word.

        `run` is a turn's, if it has its own. A solution that breaks a constraint is passed over.
        """
        if self.is_proved:
            return
        run = run or self._run
        inner = replace(
            run.part(run.budget.remaining() * share), trace=None if run.trace is None else []
        )
        try:
            answer = stage(inner)
        except OutOfTime:
            return
        self._work.update({k: x for k, x in (answer.stats or {}).items() if isinstance(x, int)})
        if "workers" in (answer.stats or {}):
            self._work["workers"] = run.threads
        for point in inner.trace or ():
            self._extend_trace(*point)
        if answer.status == "infeasible":
            self._why_none = answer.reason or "there is no solution"
        is_better = False
        if answer.solution is not None and (verdict := check(self._problem, answer.solution)):
            value = self._best(self.value, verdict.objective)
            if is_better := self.solution is None or value != self.value:
                self.solution, self.value = answer.solution, value
        self.bound = self._tightest(self.bound, answer.bound)
        self._extend_trace(run.budget.elapsed(), self.value, self.bound)
        if is_better or self.is_proved:
            self._method = {"method": method}

    def _best(self, one: float | None, other: float | None) -> float | None:
        return (
            one if other is None or (one is not None and beats(self._sense, one, other)) else other
        )

    def _tightest(self, one: float | None, other: float | None) -> float | None:
        return (
            one if other is None or (one is not None and beats(self._sense, other, one)) else other
        )

    def _extend_trace(self, seconds: float, value: float | None, bound: float | None) -> None:
        if (trace := self._run.trace) is not None:
            last = trace[-1] if trace else TracePoint(seconds, None, None)
            now = self._best(last.objective, value), self._tightest(last.bound, bound)
            trace += [TracePoint(seconds, *now)] if now != last[1:] else []

    def answer(self, why_open: str | None = None) -> Answer:
        stats = {**self._method, **self._work}
        if self._why_none:
            return Answer(status="infeasible", reason=self._why_none, stats=stats)
        if self._run.budget.expired():
            why_open = "stopped by the time limit"
        reason = None if self.is_proved else why_open
        return Answer(self.solution, bound=self.bound, reason=reason, stats=stats)
