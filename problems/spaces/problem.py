"""A puzzle that its user describes in code."""

import math
import numbers
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NoReturn

from knightboard.problems.base import Problem
from knightboard.support.errors import InputError
from knightboard.support.values import brief

Step = tuple[Any, Any, float]


@dataclass(frozen=True, init=False)
class StateSpace(Problem):
    """Any puzzle, as states and the moves between them. A solution is a list of moves.

    States are immutable and hashable. `successors(state)` yields `(move, next_state, cost)`:
    a move is any value that tells it from the state's other moves, and a cost is at least 0.
    Without `is_goal`, a search explores every state that it can reach.

    `estimate(state)` guides A*, and must never exceed the cost that remains. `priority(state)`
    orders best-first search in its place, lowest first, and may be any guess. `text(state)`
    draws a state.

    >>> import knightboard as kb
    >>> def doubling(n):
    ...     return [("+1", n + 1, 1), ("*2", n * 2, 1)]
    >>> kb.solve(kb.StateSpace(3, doubling, lambda n: n == 14), "bfs").solution
    ['*2', '+1', '*2']
    """

    kind: ClassVar[str] = "space"

    start: Any
    successors: Callable[[Any], Iterable[Step]]
    is_goal: Callable[[Any], object] | None
    estimate: Callable[[Any], float] | None
    priority: Callable[[Any], float] | None
    text: Callable[[Any], str]
    name: str

    def __init__(
        self,
        start: Hashable,
        successors: Callable[[Any], Iterable[Step]],
        is_goal: Callable[[Any], object] | None = None,
        *,
        estimate: Callable[[Any], float] | None = None,
        priority: Callable[[Any], float] | None = None,
        text: Callable[[Any], str] = str,
        name: str = "state space",
    ) -> None:
        try:
            hash(start)
        except TypeError:
            raise InputError(
                f"the start {brief(start)} cannot be hashed; use tuples, not lists"
            ) from None
        if not isinstance(name, str):
            raise InputError(f"the name must be text, not {brief(name)}")
        needed = {"successors": successors, "text": text}
        optional = {"is_goal": is_goal, "estimate": estimate, "priority": priority}
        for role, function in (needed | optional).items():
            if not callable(function) and (function is not None or role in needed):
                raise InputError(f"{role} must be a function of a state, not {brief(function)}")
        self._set(start=start, **needed, **optional, name=name)

    def __hash__(self) -> int:
        return hash((self.start, self.name))  # a callable object need not be hashable

    def to_dict(self) -> dict[str, Any]:
        """A description only: code is not stored, so `from_dict` cannot rebuild the problem."""
        return {"kind": self.kind, "name": self.name, "start": repr(self.start)}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> NoReturn:
        raise InputError("a state space is code and is not stored; build it with StateSpace(...)")


def as_number(value: object) -> float | None:
    """`value` as an int or a float; None for anything else, and for NaN."""
    if type(value) is not float:
        if isinstance(value, numbers.Integral):
            return int(value)
        if not isinstance(value, numbers.Real):
            return None
    return None if math.isnan(value) else float(value)


def steps(problem: StateSpace, state: Any) -> Iterator[Step]:
    """What `successors` says of a state. A step of the wrong form is an `InputError`."""
    given = problem.successors(state)
    try:
        found = iter(given)
    except TypeError:
        raise _malformed(state, given) from None
    for step in found:
        if type(step) is tuple and len(step) == 3 and type(step[2]) is int and step[2] >= 0:
            yield step
        else:
            yield _tidy_step(state, step)


def _tidy_step(state: Any, step: Any) -> Step:
    if not isinstance(step, tuple | list) or len(step) != 3:
        raise _malformed(state, step)
    move, target, cost = step[0], step[1], as_number(step[2])
    if cost is None or not 0 <= cost < math.inf:
        raise InputError(
            f"the move {brief(move)} from {brief(state)} costs {brief(step[2])}; "
            "a step is (move, next_state, cost), with a finite cost of at least 0"
        )
    return move, target, cost


def _malformed(state: Any, found: object) -> InputError:
    return InputError(
        f"successors gave {brief(found)} for {brief(state)}; it must yield (move, next_state, cost)"
    )
