"""The running total of a count."""

import threading

from knightboard.problems.results import Tally
from knightboard.search.checkpoint import Checkpoint
from knightboard.search.queens.join.parts import Outcome, Part, plan
from knightboard.search.queens.join.splits import THIRDS
from knightboard.support.errors import SolverError


class Ledger:
    """Adds up parts, from any thread, and passes the finished ones on to a checkpoint."""

    def __init__(self, n: int, unique: bool, checkpoint: Checkpoint | None) -> None:
        parts = plan(n, unique)
        known = checkpoint.weights if checkpoint else {}
        self.n = n
        self.pending = [part for part in parts if part not in known]
        self.total = len(parts)
        self.done = self._resumed = self.total - len(self.pending)
        self._weight = sum(known.get(part, 0) for part in parts)
        self._halves = 0
        self._weight_of_one = THIRDS * (8 if unique else 1)
        self._checkpoint = checkpoint
        self._lock = threading.Lock()

    def add(self, part: Part, outcome: Outcome) -> None:
        with self._lock:
            self._weight += outcome.weight
            self._halves += outcome.halves
            self.done += outcome.finished
            if outcome.finished and self._checkpoint:
                self._checkpoint.add(part, outcome.weight)

    def tally(self, why_stopped: str) -> Tally:
        """The count so far. No weight is negative, so it is never more than the truth."""
        count, remainder = divmod(self._weight, self._weight_of_one)
        stats = {"parts": self.done, "resumed": self._resumed, "half_boards": self._halves}
        if self.done < self.total:
            reason = f"{why_stopped} after {self.done:,} of {self.total:,} parts"
            return Tally(count, False, reason, stats)
        if remainder:
            raise SolverError("join: the weights of the parts do not add up to a whole count")
        return Tally(count, True, None, stats)
