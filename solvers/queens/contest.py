"""The compiled methods of `auto` and CP-SAT, which take turns on a board of up to 64 rows.

Each is hopeless where another is quick. Among scattered blocks, forward checking finds the proofs,
and the local search or restarts the placements. The search by diagonals decides boards with whole
diagonals closed.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from knightboard.heuristics.queens.weighted import Walk, patience
from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens, leaps
from knightboard.problems.results import Answer
from knightboard.search.queens import masks
from knightboard.search.queens.backtracking import NO_PLACEMENT
from knightboard.search.queens.diagonals.lines import Lines
from knightboard.search.queens.diagonals.pairs import why_none
from knightboard.search.queens.diagonals.restarts import Restarts
from knightboard.search.queens.diagonals.search import Search
from knightboard.search.queens.forward import Forward
from knightboard.search.queens.weighted.incumbent import Incumbent
from knightboard.solvers.turns import HEAD_START, OUTSIDER, Method, cpsat_limit, take_turns
from knightboard.support.clock import off_clock

# In a nominal second: pieces placed by forward checking and by restarts, the effort of the search
# by diagonals, steps of the local search, and squares modelled.
_PIECES, _RESTARTED, _EFFORT = 12_000_000, 5_000_000, 25_000_000
_STEPS, _MODELLED = 2_500_000, 30_000
# Shares of the time. Restarts or the diagonals are an outsider, so forward checking has over half.
_FORWARD, _RESTARTS, _DIAGONALS, _LOCAL, _CPSAT = 0.6, 0.08, 0.3, 0.06, 0.08
_FRESH_LOCAL = 0.9  # where no complete search is near its end, for as long as it would go on alone
_LATER = 0.02  # so that a board which forward checking settles at once compiles nothing else


def solve(problem: Queens, run: Run) -> Answer:
    return _Contest(problem, run).decide()


class _Contest:
    def __init__(self, problem: Queens, run: Run) -> None:
        self._problem, self._run = problem, run
        self._allowed = masks.of(problem)
        self._forward = Forward(self._allowed, leaps(problem), batch=1, wrap=problem.wrap)
        self._answer: Answer | None = None
        self._work = Counter[str]()
        self._effort_due = 0.0

    def decide(self) -> Answer:
        take_turns(self._methods(), self._run, lambda: self._answer is not None)
        answer = self._answer or Answer(reason=self._run.budget.why_stopped())
        return replace(answer, stats=dict(self._work))

    def _methods(self) -> Iterator[Method]:
        yield Method(self._check_forward)
        if self._problem.wrap == "none":
            yield Method(self._choose_diagonals, due=_LATER)
            yield Method(self._restart, due=_LATER)
            yield Method(self._eject, due=_LATER)
        squares = sum(mask.bit_count() for mask in self._allowed)
        yield Method(self._model, resumes=False, due=HEAD_START + squares / _MODELLED / _CPSAT)

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self._allowed, leaps(self._problem))

    @cached_property
    def _restarts(self) -> Restarts:
        return Restarts(self._lines, self._run.seed)

    @cached_property
    def _diagonals(self) -> Search:
        return Search(self._lines, self._run.seed)

    @cached_property
    def _incumbent(self) -> Incumbent:
        return Incumbent(self._problem, self._run)

    @cached_property
    def _walk(self) -> Walk:
        return Walk(self._incumbent)

    def _check_forward(self, run: Run, seconds: float) -> bool:
        search, end = self._forward, self._forward.expanded + seconds * _FORWARD * _PIECES
        while search.expanded < end and self._goes_on(run):
            if self._advance(search) or search.latest:
                self._settle(search.latest[0] if search.latest else None, NO_PLACEMENT)
        return True

    def _restart(self, run: Run, seconds: float) -> bool:
        share = _RESTARTS * (OUTSIDER if self._diagonals.is_promising() else 1)
        search, end = self._restarts, self._restarts.expanded + seconds * share * _RESTARTED
        while search.expanded < end and self._goes_on(run):
            if self._advance(search):
                self._settle(search.placement, NO_PLACEMENT)
        return True

    def _choose_diagonals(self, run: Run, seconds: float) -> bool:
        search = self._diagonals
        share = _DIAGONALS * (1 if search.is_promising() else OUTSIDER)
        self._effort_due += seconds * share * _EFFORT
        while search.effort < self._effort_due and self._goes_on(run):
            if self._advance(search):
                reason = why_none(self._problem.n) if search.pairs == 0 else NO_PLACEMENT
                self._settle(search.placement, reason)
        return True

    def _eject(self, run: Run, seconds: float) -> bool:
        best = self._incumbent
        if best.is_over():
            return False
        is_fresh = best.stats.get("steps", 0) < patience(best.board, is_timed=True)
        is_tree_large = self._forward.expanded > self._forward.share_done() * _PIECES
        is_favourite = is_fresh and is_tree_large and not self._diagonals.is_promising()
        share = _FRESH_LOCAL if is_favourite else _LOCAL
        self._walk.go(math.inf, math.ceil(seconds * share * _STEPS))
        self._note(Answer(best.columns, stats=best.stats))
        return True

    def _model(self, run: Run, seconds: float) -> bool:
        with off_clock():
            from knightboard.models import queens as model
        self._note(model.solve(self._problem, run, **cpsat_limit(run, seconds * _CPSAT)))
        return True

    def _advance(self, search: Forward | Restarts | Search) -> bool:
        before, done = search.expanded, search.advance()
        self._work["expanded"] += search.expanded - before
        return done

    def _goes_on(self, run: Run) -> bool:
        return self._answer is None and not run.budget.expired()

    def _settle(self, placement: list[int] | None, reason: str) -> None:
        """Take the outcome of a complete search."""
        self._note(Answer(placement) if placement else Answer(status="infeasible", reason=reason))

    def _note(self, answer: Answer) -> None:
        if answer.solution is not None or answer.status == "infeasible":
            self._answer = answer
            self._work.update(answer.stats or {})
