"""The best placement and the best bound so far, which the searches of one problem share."""

from __future__ import annotations

import math

import numpy as np

from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Answer
from knightboard.search.queens.weighted.board import weigh
from knightboard.search.queens.weighted.prices import root_prices


class Incumbent:
    """Each placement lowers `board.high[0]`, so that only better ones are within the limits."""

    def __init__(self, problem: Queens, run: Run) -> None:
        self.board, self._scale = weigh(problem)
        self.run = run
        self.columns: list[int] | None = None
        self.stats: dict[str, int] = {}
        self._total = math.inf  # the placement's leading sum
        self._bound: float = 0
        self._prices: np.ndarray | None = None
        is_open = self.board.is_open
        is_roomy = is_open.any(axis=0).all() and is_open.any(axis=1).all()
        self.prove(self.board.low[0] if is_roomy else math.inf)
        if (self.board.low > self.board.high).any():
            self.prove(math.inf)

    def prices(self, rounds: int) -> np.ndarray:
        """Lagrangian prices, which are worked out once, in at most a third of the time."""
        if self._prices is None:
            share = self.run.budget.part(self.run.budget.remaining() / 3)
            self._prices, bound = root_prices(self.board, rounds, share.expired)
            self.prove(bound)
        return self._prices

    def offer(self, columns: list[int]) -> None:
        """Take a placement that is within the limits."""
        self.columns = columns
        self._total = int(self.board.weights[0, range(len(columns)), columns].sum())
        self.board.high[0] = self._total - self.board.images if self._scale else -1
        self.run.note(self.value)

    def prove(self, bound: float) -> None:
        """Take a bound on the leading sum of every placement that is within the limits."""
        self._bound = max(self._bound, bound)
        self.run.note(bound=self.bound)

    def prove_objective(self, bound: float) -> None:
        """The same, from a bound on the problem's objective."""
        if self._scale and math.isfinite(bound):
            self.prove(self._scale.total(round(bound)))

    @property
    def value(self) -> int | None:
        """The placement's objective."""
        return self._scale.objective(self._total) if self._scale and self.columns else None

    @property
    def bound(self) -> int | None:
        """On the problem's objective."""
        bound = self._total if self.is_settled else self._bound
        return self._scale.objective(bound) if self._scale and bound < math.inf else None

    @property
    def is_settled(self) -> bool:
        return bool(self._bound > self.board.high[0])

    def is_over(self) -> bool:
        return self.is_settled or self.run.budget.expired()

    def state(self, columns: list[int | None]) -> tuple[list[int | None], int | None]:
        """As a step shows it. A board with empty rows has no objective, so it has the best's."""
        return columns, self.value if self._scale else columns.count(None)

    def answer(self) -> Answer:
        if self.is_settled and self.columns is None:
            reason = "a complete search found no placement"
            return Answer(status="infeasible", reason=reason, stats=self.stats)
        why = None if self.is_settled else self.run.budget.why_stopped()
        return Answer(self.columns, bound=self.bound, reason=why, stats=self.stats)
