"""Sharing one thread among methods when nobody knows which of them will finish first.

Turns are measured in *nominal seconds*: each method counts its own work, and knows roughly how much
of it fills a second. So the order of the turns, and the answer, do not depend on the machine.
"""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from knightboard.problems.budget import MAX_SEED, OutOfTime, Run

FAVOURITE, OUTSIDER = 10.0, 0.25
"""What a method multiplies its turns by where it is the likely winner, or an unlikely one."""

HEAD_START = 0.08
"""The native methods' lead over CP-SAT, so that an easy problem never loads it."""

# A method that starts afresh loses all its turns but the last, so they grow fast.
_GROWTH, _GROWTH_AFRESH = 1.5, 5.0
_MOST_OF_A_LIMIT = 0.7  # for one turn from the start, while other methods wait
_DETERMINISTIC_TIME = 0.35  # CP-SAT's own unit of work, in a nominal second


@dataclass(eq=False)
class Method:
    """`work(run, seconds)` takes a turn, and returns whether another could be of use."""

    work: Callable[[Run, float], bool]
    resumes: bool = True  # it goes on where it stopped; if not, each turn has another seed
    due: float = 0.01  # its next turn comes once all the others have got this far
    turns: int = 0


class Rota:
    """Gives ever longer turns, each to the method that is farthest behind."""

    def __init__(self, methods: Iterable[Method], run: Run, is_settled: Callable[[], bool]) -> None:
        self._waiting, self._run, self._is_settled = list(methods), run, is_settled
        self._reached = 0.0

    def finish(self) -> None:
        """Go on while any method can help. The last one that is left gets an endless turn."""
        self.keep_up(math.inf)

    def keep_up(self, seconds: float) -> None:
        """For a method that cannot return between its turns: it has worked this much more."""
        self._reached += seconds
        while self._waiting and not self._is_settled() and not self._run.budget.expired():
            method = min(self._waiting, key=lambda x: x.due)
            if method.due > self._reached:
                return
            is_alone = len(self._waiting) == 1 and self._reached == math.inf
            with suppress(OutOfTime):
                if not self._turn(method, is_alone) or is_alone:
                    self._waiting.remove(method)

    def _turn(self, method: Method, is_alone: bool) -> bool:
        growth, run = _GROWTH if method.resumes else _GROWTH_AFRESH, self._run
        seconds = math.inf if is_alone else method.due * (growth - 1)
        if not method.resumes:
            run = replace(run, seed=(run.seed + method.turns) % (MAX_SEED + 1))
            run = run if is_alone else run.part(run.budget.remaining() * _MOST_OF_A_LIMIT)
        method.due, method.turns = method.due * growth, method.turns + 1
        return method.work(run, seconds)


def take_turns(methods: Iterable[Method], run: Run, is_settled: Callable[[], bool]) -> None:
    Rota(methods, run, is_settled).finish()


def cpsat_limit(run: Run, seconds: float) -> dict[str, float]:
    """The parameter that ends CP-SAT's turn. Its workers' work is added up."""
    work = seconds * run.threads * _DETERMINISTIC_TIME
    return {"max_deterministic_time": work} if work < math.inf else {}
