"""The judge of a state space: it replays the moves."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from knightboard.problems.spaces.problem import StateSpace, steps
from knightboard.problems.verdict import Verdict, invalid
from knightboard.support.errors import InputError
from knightboard.support.values import brief


class Replay(NamedTuple):
    """A list of moves, as far as it is legal."""

    states: list[Any]  # the start, and the state after each legal move
    cost: float
    fault: str | None


def replay(problem: StateSpace, solution: Any) -> Replay:
    states: list[Any] = [problem.start]
    paid: float = 0
    if not isinstance(solution, Sequence) or isinstance(solution, str | bytes):
        return Replay(states, paid, f"a solution is a list of moves, not {brief(solution)}")
    for turn, move in enumerate(solution, 1):
        here = states[-1]
        found = [(state, cost) for name, state, cost in steps(problem, here) if _same(name, move)]
        if not found:
            fault = f"move {turn}, {brief(move)}, is not possible from {brief(here)}"
            return Replay(states, paid, fault)
        if any(state != found[0][0] for state, _ in found[1:]):
            raise InputError(
                f"the move {brief(move)} leads from {brief(here)} to more than one state; "
                "give each of a state's moves its own name"
            )
        states.append(found[0][0])
        paid += min(cost for _, cost in found)
    return Replay(states, paid, None)


def _same(name: Any, move: Any) -> bool:
    try:
        return name is move or bool(name == move)
    except (TypeError, ValueError):  # an array has no truth value
        return False


def check_moves(problem: StateSpace, solution: Any) -> Verdict:
    states, cost, fault = replay(problem, solution)
    if fault:
        return invalid(fault)
    if problem.is_goal is None or not problem.is_goal(states[-1]):
        return invalid(f"the moves end in {brief(states[-1])}, which is not a goal")
    return Verdict(True, cost)
