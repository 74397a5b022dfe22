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
from knightboard.heuristics.exchange.starts import relaxed
from knightboard.problems.board import open_count
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Answer
from knightboard.problems.terms.constraints import Avoid, NoRevisit
from knightboard.problems.terms.problem import bare, with_constraints
from knightboard.problems.terms.tables import tabulate
from knightboard.search.simple_paths.backtracking import Search
from knightboard.search.simple_paths.demands import SimplePath
from knightboard.solvers.board_limits import too_large_to_exchange
from knightboard.solvers.simple_paths.incumbent import Incumbent
from knightboard.solvers.simple_paths.limits import too_large_to_prune
from knightboard.support.clock import off_clock

# The search's work before the local search, and after it.
_SHORT_SEARCH, _LONG_SEARCH = 10_000_000, 100_000_000
# Open squares. Up to the first, proofs get most of a time limit. Beyond the second, none is
# attempted for a gap between a solution and its bound.
_SMALL, _LARGE = 100, 2500


def solve(
    problem: SimplePath, run: Run, plain: Callable[..., Answer], *, may_model: bool
) -> Answer:
    """`plain` is the kind's own `auto`. `stats["method"]` names the stage with the last word.

    Without a time limit each stage but the last ends by its own count of work, so answers repeat.
    """
    stages = _Stages(problem, run, plain)
    best, squares = stages.best, open_count(problem.board)
    best.consult("bare puzzle", stages.bare, 1 if stages.is_bare else 0.5)
    if stages.is_bare:
        return best.answer()
    if may_search := not too_large_to_prune(problem):
        best.consult("backtracking", lambda run: stages.search(run, _SHORT_SEARCH), 0.3)
    if not too_large_to_exchange(problem):
        is_last = squares > _LARGE and best.solution is not None
        share = 1 if is_last else 0.2 if squares <= _SMALL else 0.7
        best.consult("local-search", stages.exchange, share)
    if squares > _LARGE and best.solution is not None:
        return best.answer(f"no proof is attempted on more than {_LARGE:,} open squares")
    if may_model and not stages.is_uncrossed:
        if may_search:
            best.consult("backtracking", lambda run: stages.search(run, _LONG_SEARCH), 0.3)
        best.consult("cpsat", stages.model)
    elif may_search:
        best.consult("backtracking", stages.search)
    else:
        return best.answer(f"complete search {too_large_to_prune(problem)}")
    return best.answer()


class _Stages:
    def __init__(self, problem: SimplePath, run: Run, plain: Callable[..., Answer]) -> None:
        self.best, self._problem, self._plain = Incumbent(problem, run), problem, plain
        self._start: Any = None  # a solution of the bare puzzle
        self._search: Search | None = None
        holes = [x for x in problem.constraints if isinstance(x, Avoid | NoRevisit)]
        avoided = tabulate(with_constraints(bare(problem), holes)).avoided
        self._puzzle = relaxed(problem, avoided)
        self._has_own_objective = isinstance(problem.maximize, str)
        says_all = len(holes) == len(problem.constraints) and self._has_own_objective
        says_all &= not too_many_cases(problem)
        self.is_bare = says_all and not self._puzzle.board.costs[avoided].any()

    @property
    def is_uncrossed(self) -> bool:
        """If so, each move rules out many others, and the search far outruns CP-SAT."""
        return self._search is not None and self._search.demands.most_meetings == 0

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
            from knightboard.models.improve import improve
        return improve(self._problem, run, Answer(self.best.solution, bound=self.best.bound))
