"""What the engine needs to know about a puzzle."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Space:
    """A puzzle as the engine sees it. The engine trusts every part of it.

    A step is `(move, next state, cost)`, with a finite cost of at least 0. One step may stand
    for several plain moves, which `spell` writes out.
    """

    start: Hashable
    successors: Callable[[Any], Iterable[tuple[Any, Any, float]]]
    is_goal: Callable[[Any], object] | None = None
    estimate: Callable[[Any], float] | None = None  # never above the cost that remains
    priority: Callable[[Any], float] | None = None  # best-first's order, if not `estimate`
    floor: float = 0  # a proved lower bound on the cost of any solution
    text: Callable[[Any], str] = str  # a state in the recorded graph
    spell: Callable[[list[Any]], Any] = list  # from the steps' moves to the solution
    no_goal: str = "no sequence of moves reaches a goal"
    capacity: int = 5_000_000  # nodes to keep at most, unless the run sets its own limit
