"""`explain`: rounds of questions, each with more time for a question than the last.

Dropping conditions can make a problem far harder, and most questions can be gone round. So none
may hold up the others, and whatever has been proved is kept for the next round.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.budget import Budget, OutOfTime, Run
from knightboard.problems.explanation import Explanation
from knightboard.problems.judge import conclude
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Answer, Result
from knightboard.problems.terms.conditions import as_limit
from knightboard.problems.terms.problem import Modelled
from knightboard.solvers.explaining.cause import cause_of
from knightboard.solvers.explaining.conflict import around, judged, shrink, without_idle_supports
from knightboard.solvers.explaining.nearest import NearestSearch
from knightboard.solvers.explaining.oracle import Oracle, Subset
from knightboard.solvers.explaining.repair import best_known, smallest_repair
from knightboard.solvers.solve import run_solver
from knightboard.support.errors import InputError

_GLANCES = (0.004, 0.012)  # seconds for a question, before the first round
_FIRST_TURN, _GROWTH = 0.05, 3  # seconds for a question, and their growth from round to round
# Without a time limit, a question that the user never asked may still be endless. It is given up
# after so many seconds, or so many times as long as the problem's own proof took.
_PATIENCE, _PATIENCE_IN_PROOFS = 30.0, 10
_LARGE = 8  # conditions in a conflict, beyond which a smaller is looked for near the repair
_TO_OPTIMISE = 2.0  # seconds, at least, for the objective of the repaired problem
_OUT_OF_TIME = "stopped by the time limit"


def explain(
    problem: Problem, *, seed: int = 0, time_limit: float | None = None, threads: int = 1
) -> Explanation:
    """Say why a problem has no solution: conditions that cannot all hold, and the fewest to drop.

    >>> from knightboard import Queens
    >>> explain(Queens(8, placed=[(0, 0), (1, 4), (5, 5)])).conflict
    (placed (0, 0), placed (5, 5))

    A problem that has a solution has the `status` "feasible". If the time limit ends the work,
    all that is said is still true, but the explanation is not `complete`.
    """
    return run_explanation(problem, Run(seed, threads, Budget(time_limit)))


def run_explanation(problem: Problem, run: Run, known: Result | None = None) -> Explanation:
    """As `explain`. `known` is a built-in solver's proof, or any solution, if there is one."""
    kind_of(problem)
    if isinstance(problem, Modelled):
        why = _Rounds(problem, run, known).explanation()
    else:
        why = _without_conditions(run_solver(problem, "auto", run) if known is None else known, run)
    return replace(why, seconds=run.budget.elapsed())


def _without_conditions(result: Result, run: Run) -> Explanation:
    problem = result.problem
    proved: dict[str, Any] = {"minimal": True, "smallest": True}
    if result:
        return Explanation(asked=problem, status="feasible", repair=(), result=result, **proved)
    if result.status == "unknown":
        return Explanation(asked=problem, status="unknown", reason=result.reason or _OUT_OF_TIME)
    cause = cause_of(problem, result, run.budget, has_conditions=False)
    return Explanation(asked=problem, status="infeasible", problem=problem, **cause, **proved)


class _Rounds:
    def __init__(self, problem: Modelled, run: Run, known: Result | None) -> None:
        self._run, self._known = run, known
        self._oracle = Oracle(problem, run, _FIRST_TURN)
        self._conflict = self._oracle.every
        self._is_minimal = False
        self._repair: Subset | None = None  # once it is proved smallest
        self._nearest: NearestSearch | None = None

    def explanation(self) -> Explanation:
        oracle, problem, reason = self._oracle, self._oracle.problem, None
        try:
            if (is_feasible := self._decide()) is None:
                return Explanation(asked=problem, status="unknown", reason=self._why_open())
        except OutOfTime:
            return Explanation(asked=problem, status="unknown", reason=_OUT_OF_TIME)
        if is_feasible:
            known = self._known or self._solution(oracle.every)
            return _without_conditions(known, self._run)
        try:
            reason = self._go()
        except OutOfTime:
            reason = _OUT_OF_TIME
        return self._findings(reason)

    def _decide(self) -> bool | None:
        oracle = self._oracle
        if self._known is not None:
            return oracle.learn(oracle.every, self._known)
        while (verdict := oracle.is_feasible(oracle.every)) is None and oracle.wants_time:
            oracle.seconds, oracle.wants_time = oracle.seconds * _GROWTH, False
        return verdict

    def _why_open(self) -> str:
        self._run.budget.check()
        return self._oracle.obstacle or "the solvers gave up"

    def _go(self) -> str | None:
        """Returns why it could not finish."""
        oracle, proof = self._oracle, self._oracle.refuted[self._oracle.every]
        assert proof is not None
        patience = max(_PATIENCE, _PATIENCE_IN_PROOFS * proof.seconds)
        self._glance(proof.seconds)
        oracle.seconds = max(_FIRST_TURN, proof.seconds)
        while not self._round():
            if not oracle.wants_time:
                return f"with some conditions dropped, {self._why_open()}"
            if oracle.seconds >= patience and self._run.budget.time_limit is None:
                return (
                    f"with some conditions dropped, the problem was not decided in "
                    f"{oracle.seconds:,.0f} s; give a longer time limit to go on"
                )
            oracle.seconds, oracle.wants_time = oracle.seconds * _GROWTH, False
        return None

    def _glance(self, proof_seconds: float) -> None:
        """Shrink by quick proofs alone. A stronger solver would also let the plain conflict go,
        for a large one that is hard to prove and no use to read."""
        oracle = self._oracle
        oracle.may_model = False
        for seconds in _GLANCES:
            oracle.seconds = seconds
            for smaller in shrink(oracle, self._conflict) if proof_seconds < seconds else ():
                self._conflict = smaller
        oracle.may_model, oracle.wants_time = True, False

    def _round(self) -> bool:
        """Returns whether all is proved."""
        oracle = self._oracle
        if not self._is_minimal and len(self._conflict) > _LARGE:
            self._repair = self._repair or smallest_repair(oracle, self._conflict)
            if self._repair and len(self._repair) == 1:
                self._conflict = around(oracle, min(self._repair), self._conflict)
        if not self._is_minimal:
            for smaller in shrink(oracle, self._conflict):
                self._conflict = smaller
            self._conflict = without_idle_supports(oracle, self._conflict)
            self._is_minimal = judged(oracle, self._conflict).is_minimal
        if not self._conflict:
            return True
        self._repair = self._repair or smallest_repair(oracle, self._conflict)
        if question := self._limit_in_question():
            if self._nearest is None or self._nearest.question != question:
                self._nearest = NearestSearch(oracle, *question)
            self._nearest.advance()
        else:
            self._nearest = None
        is_near = self._nearest is None or self._nearest.found().proved
        return self._is_minimal and self._repair is not None and is_near

    def _limit_in_question(self) -> tuple[Subset, int] | None:
        """A limit that is the whole repair, or else the only one in the conflict."""
        oracle = self._oracle
        limits = [at for at in sorted(self._conflict) if as_limit(oracle.conditions[at])]
        for at in limits:
            if oracle.known(oracle.every - {at}):
                return oracle.every, at
        if len(limits) == 1 and oracle.known(self._conflict - {limits[0]}):
            return self._conflict, limits[0]
        return None

    def _solution(self, subset: Subset) -> Result:
        """The best solution that a little more time finds, and at worst the one already known."""
        oracle, budget = self._oracle, self._run.budget
        problem = oracle.problem if subset == oracle.every else oracle.restated(subset)
        witness = oracle.witness(subset)
        run = Run(self._run.seed, self._run.threads)
        result = conclude(
            problem, Answer(witness.solution, stats=witness.stats), witness.solver, run
        )
        if result.objective is not None:
            oracle.seconds = max(_TO_OPTIMISE, budget.elapsed())
            with suppress(OutOfTime, InputError):
                return run_solver(problem, "auto", oracle.turn()) or result
        return replace(result, seconds=witness.seconds)

    def _findings(self, reason: str | None) -> Explanation:
        oracle = self._oracle
        conflict, repair = judged(oracle, self._conflict), self._repair or best_known(oracle)
        problem, proof = oracle.restated(conflict.kept), oracle.proof(conflict.kept)
        cause = cause_of(problem, proof, self._run.budget, has_conditions=bool(conflict.kept))

        def named(subset: Subset) -> tuple[Any, ...]:
            return tuple(oracle.conditions[at] for at in sorted(subset))

        return Explanation(
            asked=oracle.problem,
            status="infeasible",
            conflict=named(conflict.kept - conflict.given),
            given=named(conflict.given),
            problem=problem,
            **cause,
            repair=None if repair is None else named(repair),
            result=None if repair is None else self._solution(oracle.every - repair),
            nearest=None if self._nearest is None else self._nearest.found(),
            minimal=conflict.is_minimal,
            smallest=self._repair is not None or not conflict.kept or len(repair or ()) == 1,
            reason=reason,
        )
