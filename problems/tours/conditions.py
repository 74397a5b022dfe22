"""A tour's own conditions, and the constraints whose meaning depends on them."""

from collections.abc import Sequence
from typing import Any

from knightboard.problems.board import open_count
from knightboard.problems.terms.conditions import Condition, Setting
from knightboard.problems.terms.constraints import Avoid, Stated, Symmetric
from knightboard.problems.terms.measures import Cost, On, Position
from knightboard.problems.terms.problem import measures_in, objective_of
from knightboard.problems.terms.regions import Letters
from knightboard.problems.tours.problem import Tour

_CLOSED = Setting("closed")


def tour_conditions(problem: Tour) -> list[Setting]:
    return _frame(problem) + [Setting("clue", square, number) for square, number in problem.clues]


def tour_fields(problem: Tour, kept: Sequence[Setting]) -> dict[str, Any]:
    """An end that is dropped is "any", which also clears its mark from the map."""
    freed = {x.name: "any" for x in _frame(problem) if x.square and x not in kept}
    clues = [(x.square, x.number) for x in kept if x.name == "clue"]
    return freed | {"closed": _CLOSED in kept, "clues": clues}


def supports(problem: Tour, condition: Condition) -> list[Setting]:
    """Closing adds a move, positions on a cycle count from its start, and a mark on the map is a
    letter with a cost. A constraint of the user's own may read any of these."""
    if isinstance(condition, Setting):
        return []
    if not isinstance(condition, Stated):
        return _frame(problem)
    names = {"closed"} if isinstance(condition, Symmetric) else set()
    marks = {name for name in ("start", "end") if getattr(problem.board, name)}
    for measure in (
        [On(condition.region)] if isinstance(condition, Avoid) else measures_in(condition)
    ):
        match measure:
            case On(region):
                names |= marks if isinstance(region, Letters) else set()
            case Position():
                names |= {"start"} if problem.closed else set()
            case _:
                names |= {"closed"} | (marks if isinstance(measure, Cost) else set())
    return [x for x in _frame(problem) if x.name in names]


def _frame(problem: Tour) -> list[Setting]:
    """A start from which the objective counts positions is part of the puzzle."""
    objective = objective_of(problem)
    measures = measures_in(objective.term) if objective and problem.closed else []
    is_counted_from = any(isinstance(x, Position) for x in measures)
    found = [_CLOSED] * problem.closed
    if problem.start and not is_counted_from:
        found.append(Setting("start", problem.start, 1))
    if problem.end:
        found.append(Setting("end", problem.end, open_count(problem.board)))
    return found
