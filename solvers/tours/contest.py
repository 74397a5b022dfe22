"""The costly methods of `auto` for tours, which take turns."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from knightboard.graphs.tours import trellis
from knightboard.graphs.tours.graph import TourGraph
from knightboard.heuristics.tours.beliefs import Beliefs
from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
from knightboard.problems.tours.problem import Tour
from knightboard.search.tours.backtracking import Attempt
from knightboard.solvers.board_limits import too_large_for_cpsat, too_large_to_exchange
from knightboard.solvers.turns import (
    FAVOURITE,
    HEAD_START,
    OUTSIDER,
    Method,
    cpsat_limit,
    take_turns,
)
from knightboard.support.clock import off_clock

# In a nominal second: the search's work, the local search's steps, and the squares modelled.
_NODES, _STEPS, _MODELLED = 8_000_000, 2_000_000, 4_000
_USUAL_SWEEPS = 1000  # Most tours that beliefs find at all, they find within these.
_FEW_CLUES = 0.03  # of the squares; with more, the search seldom gets through


class Contest:
    def __init__(self, problem: Tour, graph: TourGraph, search: Attempt, run: Run) -> None:
        self._problem, self._graph, self._search, self._run = problem, graph, search, run
        self._domains: trellis.Domains | None = None
        self._method, self._answer, self._work = "", Answer(), Counter[str]()

    def decide(self, to_the_end: bool) -> tuple[str, Answer]:
        """The last turn's method and answer, with the work of all turns.

        Unless `to_the_end`, only propagation and beliefs are tried, and briefly.
        """
        if self._problem.clues and not trellis.is_too_large(self._graph):
            self._domains = trellis.Domains(self._graph)
            if reason := self._domains.propagate(self._run.budget):
                return "propagation", Answer(status="infeasible", reason=reason)
        if to_the_end:
            take_turns(self._methods(), self._run, self._is_settled)
        elif self._beliefs:
            self._sweep(self._run, _USUAL_SWEEPS)
        return self._method, replace(self._answer, stats=self._work)

    @cached_property
    def _beliefs(self) -> Beliefs | None:
        layers = self._domains.trellis(self._run.budget) if self._domains else None
        return Beliefs(layers, self._run.seed) if layers else None

    def _methods(self) -> Iterator[Method]:
        problem = self._problem
        yield Method(self._backtrack)
        if self._beliefs:
            yield Method(self._believe)
        elif problem.clues and self._has_few_clues and not too_large_to_exchange(problem):
            yield Method(self._exchange, resumes=False, due=HEAD_START)
        if not too_large_for_cpsat(problem):
            yield Method(self._model, resumes=False, due=HEAD_START + self._graph.size / _MODELLED)

    @property
    def _has_few_clues(self) -> bool:
        return len(self._problem.clues) <= _FEW_CLUES * self._graph.size

    def _is_settled(self) -> bool:
        return self._answer.solution is not None or self._answer.status == "infeasible"

    def _note(self, method: str, answer: Answer) -> None:
        self._method, self._answer = method, answer
        if "workers" in (stats := answer.stats or {}):
            del self._work["workers"]  # not work to add up
        self._work.update(stats)

    def _backtrack(self, run: Run, seconds: float) -> bool:
        share = 1 if self._has_few_clues else OUTSIDER
        self._note("backtracking", self._search.go(seconds * share * _NODES))
        return True

    def _believe(self, run: Run, seconds: float) -> bool:
        assert self._beliefs
        sweeps = seconds / self._beliefs.seconds_a_sweep
        usual = min(sweeps * FAVOURITE, _USUAL_SWEEPS - self._beliefs.sweeps)
        self._sweep(run, max(sweeps, usual))
        return True

    def _sweep(self, run: Run, sweeps: float) -> None:
        assert self._beliefs and self._domains
        before, nodes = self._beliefs.sweeps, self._beliefs.go(sweeps, run.budget)
        tour = None if nodes is None else self._graph.squares[np.roll(nodes, self._domains.turn)]
        self._note("beliefs", Answer(tour, stats={"sweeps": self._beliefs.sweeps - before}))

    def _exchange(self, run: Run, seconds: float) -> bool:
        with off_clock():
            from knightboard.heuristics import exchange
        found = exchange.solve(self._problem, replace(run, trace=None), steps=int(seconds * _STEPS))
        self._note("local-search", found)
        return True

    def _model(self, run: Run, seconds: float) -> bool:
        """Without clues, what the heuristics leave mostly has no tour, which CP-SAT can prove."""
        with off_clock():
            from knightboard.models import tours as model
        problem = self._problem
        limit = cpsat_limit(run, seconds * (1 if problem.clues else FAVOURITE))
        self._note("cpsat", model.solve(problem, run, **model.tuned(problem), **limit))
        return True
