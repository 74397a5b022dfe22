"""Sharing one thread among methods when nobody knows which of them will finish first.

Turns are measured in *nominal seconds*: each method counts its own work, and knows roughly how much
of it fills a second. So the order of the turns, and the answer, do not depend on the machine.
"""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from knightboard.problems.budget import MAX_SEED, OutOfTime, Run

FAVOURITE, OUTSIDER = 4.0, 0.25
"""What a method multiplies its turns by where it is the likely winner, or an unlikely one."""

HEAD_START = 0.08
"""The native methods' lead over CP-SAT, so that an easy problem never loads it."""

# A method that starts afresh loses all its turns but the last, so they grow fast.
_GROWTH, _GROWTH_AFRESH = 1.5, 5.0
_MOST_OF_A_LIMIT = 0.7  # for one turn from the start, while other methods wait
_DETERMINISTIC_TIME = 0.5  # CP-SAT's own unit of work, in a nominal second


@dataclass
class Method:
    """`work(run, seconds)` takes a turn, and returns whether another could be of use."""

    work: Callable[[Run, float], bool]
    resumes: bool = True  # it goes on where it stopped; if not, each turn has another seed
    due: float = 0.01  # its next turn comes once all the others have got this far
    turns: int = 0


def take_turns(methods: Iterable[Method], run: Run, is_settled: Callable[[], bool]) -> None:
    """Give ever longer turns, each to the method that is farthest behind, while any can help.

    The last method that is left gets an endless turn.
    """
    waiting = list(methods)
    while waiting and not is_settled() and not run.budget.expired():
        method = min(waiting, key=lambda x: x.due)
        growth = _GROWTH if method.resumes else _GROWTH_AFRESH
        seconds, own = method.due * (growth - 1) if len(waiting) > 1 else math.inf, run
        if not method.resumes:
            own = replace(run, seed=(run.seed + method.turns) % (MAX_SEED + 1))
            if len(waiting) > 1:
                own = own.part(run.budget.remaining() * _MOST_OF_A_LIMIT)
        method.due, method.turns = method.due * growth, method.turns + 1
        with suppress(OutOfTime):
            if not method.work(own, seconds) or seconds == math.inf:
                waiting = [x for x in waiting if x is not method]


def cpsat_limit(run: Run, seconds: float) -> dict[str, float]:
    """The parameter that ends CP-SAT's turn. Its workers' work is added up."""
    work = seconds * run.threads * _DETERMINISTIC_TIME
    return {"max_deterministic_time": work} if work < math.inf else {}
