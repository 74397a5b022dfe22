"""How near to a limit that cannot be met its term can come."""

from knightboard.problems.explanation import Nearest
from knightboard.problems.results import Result
from knightboard.problems.terms.conditions import aimless, as_limit
from knightboard.problems.terms.linear import Comparison, as_term
from knightboard.problems.terms.problem import Modelled
from knightboard.solvers.explaining.oracle import Oracle, Subset
from knightboard.support.errors import InputError


class NearestSearch:
    """`subset` is infeasible, and has a known solution without the limit at the place `at`.

    No solution misses the limit by less than `_least`, and one has the value `_value`.
    """

    def __init__(self, oracle: Oracle, subset: Subset, at: int) -> None:
        written, limit = oracle.conditions[at], as_limit(oracle.conditions[at])
        assert limit is not None and isinstance(written, Comparison)
        self.question = subset, at
        self._oracle, self._written, self._term = oracle, written, limit.term
        self._relation = limit.relation[0] + "="
        self._number = limit.number + {"<": -1, ">": 1}.get(limit.relation, 0)
        self._rest = aimless(oracle.restated(subset - {at}))
        self._least, self._value = 1, self._measured(oracle.witness(subset - {at}))

    @property
    def _miss(self) -> int:
        return abs(self._value - self._number)

    def _measured(self, result: Result) -> int:
        return self._term._of(self._rest._trail(result.solution))

    def advance(self) -> None:
        """Optimise the term, or bisect where it cannot be an objective."""
        if self._least < self._miss and (problem := self._optimising()) is not None:
            sign = 1 if self._relation == "<=" else -1
            for attempt in self._oracle.attempts(problem):
                self._offer(attempt)
                if attempt.bound is not None:
                    self._least = max(self._least, sign * (int(attempt.bound) - self._number))
                if self._least >= self._miss:
                    break
            return
        while self._least < self._miss:
            miss = (self._least + self._miss - 1) // 2
            window = [self._term <= self._number + miss] * (self._relation != ">=")
            window += [self._term >= self._number - miss] * (self._relation != "<=")
            result = self._oracle.solve(self._rest.where(*window))
            if result is None:
                return
            self._offer(result)
            self._least = self._least if result else miss + 1

    def _optimising(self) -> Modelled | None:
        aims = {"<=": self._rest.minimizing, ">=": self._rest.maximizing}
        try:
            return aims[self._relation](self._term) if self._relation in aims else None
        except InputError:  # the objective of a path has to rise with every move
            return None

    def _offer(self, result: Result) -> None:
        if result and abs((value := self._measured(result)) - self._number) < self._miss:
            self._value = value

    def found(self) -> Nearest:
        relaxed = Comparison(self._term, self._relation, as_term(self._value))
        repairs = self.question[0] == self._oracle.every
        return Nearest(self._written, self._value, relaxed, repairs, self._least >= self._miss)
