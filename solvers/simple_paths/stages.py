"""`auto` for a varied tour or longest route: the bare puzzle, then ever costlier methods.

Of the bare puzzle, three things carry over: that it has no solution, its bound if the objective
is the same, and its solution if that happens to keep the constraints.
"""

import contextlib
import math
from dataclasses import replace
from typing import Any

from knightboard.heuristics import exchange
from knightboard.heuristics.exchange.starts import relaxed
from knightboard.problems.board import open_count
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Answer
from knightboard.problems.terms.constraints import Avoid, NoRevisit
from knightboard.problems.terms.problem import bare, with_constraints
from knightboard.problems.terms.tables import tabulate
from knightboard.problems.tours.problem import Tour
from knightboard.search.simple_paths.backtracking import Search
from knightboard.search.simple_paths.demands import SimplePath
from knightboard.solvers.board_limits import too_large_to_exchange
from knightboard.solvers.simple_paths.incumbent import Incumbent
from knightboard.solvers.simple_paths.limits import too_large_to_prune
from knightboard.support.clock import off_clock

# The search's work before the local search, and after it.
_SHORT_SEARCH, _LONG_SEARCH = 10_000_000, 100_000_000
_PROVABLE = 100  # squares; on larger boards, most of a time limit goes to the local search


def solve(problem: SimplePath, run: Run, *, may_model: bool) -> Answer:
    """Without a time limit each stage but the last ends by its own count of work, so answers
    repeat. `stats["method"]` names the stage that had the last word."""
    stages = _Stages(problem, run)
    best, may_search = stages.best, not too_large_to_prune(problem)
    best.consult("bare puzzle", stages.bare, 1 if stages.is_bare else 0.5)
    if may_search:
        best.consult("backtracking", lambda run: stages.search(run, _SHORT_SEARCH), 0.3)
    if not too_large_to_exchange(problem):
        is_provable = open_count(problem.board) <= _PROVABLE
        best.consult("local-search", stages.exchange, 0.2 if is_provable else 0.7)
    if may_model and not stages.is_uncrossed:
        if may_search:
            best.consult("backtracking", lambda run: stages.search(run, _LONG_SEARCH), 0.3)
        best.consult("cpsat", stages.model)
    elif may_search:
        best.consult("backtracking", stages.search)
    if may_search or may_model or run.budget.expired():
        return best.answer("stopped by the time limit")
    return best.answer(f"complete search {too_large_to_prune(problem)}")


class _Stages:
    def __init__(self, problem: SimplePath, run: Run) -> None:
        self.best, self._problem = Incumbent(problem, run), problem
        self._start: Any = None  # a solution of the bare puzzle
        self._search: Search | None = None
        holes = [x for x in problem.constraints if isinstance(x, Avoid | NoRevisit)]
        avoided = tabulate(with_constraints(bare(problem), holes)).avoided
        self._puzzle = relaxed(problem, avoided)
        self._has_own_objective = isinstance(problem.maximize, str)
        says_all = len(holes) == len(problem.constraints) and self._has_own_objective
        self.is_bare = says_all and not self._puzzle.board.costs[avoided].any()

    @property
    def is_uncrossed(self) -> bool:
        """If so, each move rules out many others, and the search far outruns CP-SAT."""
        return self._search is not None and self._search.demands.most_meetings == 0

    def bare(self, run: Run) -> Answer:
        """Avoided squares are holes in it. If that says all, it is solved to the end."""
        quiet = run if self.is_bare else replace(run, trace=None)
        if isinstance(self._puzzle, Tour):
            with off_clock():
                from knightboard.solvers.tours import auto as tours
            answer = tours.solve(self._puzzle, quiet, to_the_end=False)
        else:
            with off_clock():
                from knightboard.solvers.longest import auto as longest
            answer = longest.solve(self._puzzle, quiet, to_the_end=self.is_bare)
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

    def exchange(self, run: Run) -> Answer:
        run.budget.check()
        start, bound = self.best.solution, self.best.bound
        start = self._start if start is None else start
        return exchange.solve(
            self._problem, run, start, bound=None if bound is None else int(bound)
        )

    def model(self, run: Run) -> Answer:
        run.budget.check()
        with off_clock():
            from knightboard.models import cpsat, routes, tours
        problem, budget = self._problem, run.budget
        model = (
            tours.TourModel(problem, budget)
            if isinstance(problem, Tour)
            else routes.LongestModel(problem, budget)
        )
        if self.best.solution is not None:
            model.hint(self.best.solution)
        return cpsat.answer(model, run, {})
