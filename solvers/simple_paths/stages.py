"""`auto` for a varied tour or longest route: the bare puzzle, then ever costlier methods.

Of the bare puzzle, three things carry over: that it has no solution, its bound if the objective
is the same, and its solution if that happens to keep the constraints.
"""

import contextlib
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from knightboard.graphs.circuits.limits import too_many_cases
from knightboard.heuristics import exchange
from knightboard.heuristics.exchange.rounds import usual_steps
from knightboard.heuristics.exchange.starts import relaxed
from knightboard.problems.board import open_count
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Answer
from knightboard.problems.terms.constraints import Avoid, NoRevisit, Visit
from knightboard.problems.terms.measures import Intersections, Position, Turns
from knightboard.problems.terms.problem import bare, measures_in, objective_of, with_constraints
from knightboard.problems.terms.tables import tabulate
from knightboard.search.simple_paths.backtracking import Search
from knightboard.search.simple_paths.demands import SimplePath
from knightboard.solvers.board_limits import too_large_to_exchange
from knightboard.solvers.simple_paths.incumbent import Incumbent
from knightboard.solvers.simple_paths.limits import too_large_to_prune
from knightboard.solvers.turns import (
    FAVOURITE,
    HEAD_START,
    OUTSIDER,
    Method,
    cpsat_limit,
    take_turns,
)
from knightboard.support.clock import off_clock

_SHORT_SEARCH = 10_000_000
# In a nominal second: the search's work, the local search's steps, and the squares modelled.
_SEARCH, _STEPS, _MODELLED = 60_000_000, 2_000_000, 4_000
_LONGEST_TRIAL = 1_000_000  # steps, on a board where a proof is unlikely
# Open squares. Up to the first, proofs get most of a time limit. Beyond the second, none is
# attempted for a gap between a solution and its bound.
_SMALL, _LARGE = 100, 2500


def solve(
    problem: SimplePath, run: Run, plain: Callable[..., Answer], *, may_model: bool
) -> Answer:
    """`plain` is the kind's own `auto`. `stats["method"]` names the stage with the last word.

    Without a time limit each turn ends by its own count of work, so answers repeat.
    """
    stages = _Stages(problem, run, plain)
    best, squares = stages.best, open_count(problem.board)
    best.consult("bare puzzle", stages.bare, 1 if stages.is_bare else 0.5)
    if stages.is_bare:
        return best.answer()
    may_search, may_exchange = not too_large_to_prune(problem), not too_large_to_exchange(problem)
    if squares > _LARGE:
        if may_search:
            best.consult("backtracking", lambda run: stages.search(run, _SHORT_SEARCH), 0.3)
        if may_exchange:
            best.consult("local-search", stages.exchange, 0.7 if best.solution is None else 1)
        if best.solution is not None:
            return best.answer(f"no proof is attempted on more than {_LARGE:,} open squares")
    methods = [Method(stages.search_turn)] if may_search else []
    if may_exchange and squares <= _LARGE:
        methods.append(Method(stages.exchange_turn, resumes=False))
    if may_model:
        methods.append(Method(stages.model_turn, resumes=False, due=stages.model_due))
    take_turns(methods, run, lambda: best.is_proved)
    return best.answer(None if may_search else f"complete search {too_large_to_prune(problem)}")


def _model_share(problem: SimplePath) -> float:
    """CP-SAT's strength is its linear relaxation, which knows sums, but not orders."""
    objective = objective_of(problem)
    stated: list[Any] = [*problem.constraints, *([objective.term] if objective else [])]
    measures = {type(measure) for x in stated for measure in measures_in(x)}
    is_ordered = any(isinstance(x, Visit) and x.ordered for x in stated)
    if is_ordered or measures & {Intersections, Position}:
        return OUTSIDER
    return FAVOURITE if objective and Turns not in measures else 1


class _Stages:
    def __init__(self, problem: SimplePath, run: Run, plain: Callable[..., Answer]) -> None:
        self.best, self._problem, self._plain = Incumbent(problem, run), problem, plain
        self._start: Any = None  # a solution of the bare puzzle
        self._search: Search | None = None
        self._squares = open_count(problem.board)
        self._model_share = _model_share(problem)
        self.model_due = (HEAD_START / 2 + self._squares / _MODELLED) / min(self._model_share, 1)
        holes = [x for x in problem.constraints if isinstance(x, Avoid | NoRevisit)]
        avoided = tabulate(with_constraints(bare(problem), holes)).avoided
        self._puzzle = relaxed(problem, avoided)
        self._has_own_objective = isinstance(problem.maximize, str)
        says_all = len(holes) == len(problem.constraints) and self._has_own_objective
        says_all &= not too_many_cases(problem)
        self.is_bare = says_all and not self._puzzle.board.costs[avoided].any()

    def search_turn(self, run: Run, seconds: float) -> bool:
        is_outsider = self._squares > _SMALL and self._model_share == FAVOURITE
        work = seconds * _SEARCH * (OUTSIDER if is_outsider else 1)
        self.best.consult("backtracking", lambda run: self.search(run, work), run=run)
        return True

    def exchange_turn(self, run: Run, seconds: float) -> bool:
        """Short trials, and last of all the local search's own schedule."""
        is_small = self._squares <= _SMALL
        steps = seconds * _STEPS * (OUTSIDER if is_small else 1)
        if steps < (usual_steps(self._squares) if is_small else _LONGEST_TRIAL):
            self.best.consult("local-search", lambda run: self.exchange(run, int(steps)), run=run)
            return True
        self.best.consult("local-search", self.exchange, 0.2 if is_small else 0.7)
        return False

    def model_turn(self, run: Run, seconds: float) -> bool:
        """On an uncrossed route each move rules out many others, and the search far outruns it."""
        if self._search is not None and self._search.demands.most_meetings == 0:
            return False
        seconds *= self._model_share
        self.best.consult("cpsat", lambda run: self.model(run, seconds), run=run)
        return True

    def bare(self, run: Run) -> Answer:
        """Avoided squares are holes in it. If that says all, it is solved to the end."""
        quiet = run if self.is_bare else replace(run, trace=None)
        answer = self._plain(self._puzzle, quiet, to_the_end=self.is_bare)
        self._start = answer.solution
        return answer if self._has_own_objective else replace(answer, bound=None)

    def search(self, run: Run, work: float = math.inf) -> Answer:
        run.budget.check()
        self._search = search = self._search or Search(self._problem, run)
        search.run = run
        search.stats.clear()
        if self.best.solution is not None:
            search.offer(self.best.solution, self.best.value)
        if self.best.bound is not None:
            search.limit(self.best.bound)
        with contextlib.suppress(OutOfTime):
            search.improve(work)
        return search.answer()

    def exchange(self, run: Run, steps: int | None = None) -> Answer:
        run.budget.check()
        start, bound = self.best.solution, self.best.bound
        start = self._start if start is None else start
        return exchange.solve(
            self._problem, run, start, steps=steps, bound=None if bound is None else int(bound)
        )

    def model(self, run: Run, seconds: float) -> Answer:
        run.budget.check()
        with off_clock():
            from knightboard.models.improve import improve
        known = Answer(self.best.solution, bound=self.best.bound)
        return improve(self._problem, run, known, **cpsat_limit(run, seconds))
