"""The conditions of a problem: what a user asked for, and could drop one by one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from knightboard.problems.squares import Square
from knightboard.problems.terms.constraints import Avoid, Constraint, Stated, Visit
from knightboard.problems.terms.linear import Comparison, Term, as_term, term_of
from knightboard.problems.terms.measures import Position
from knightboard.problems.terms.problem import M, bare

_MIRRORED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "==": "=="}


@dataclass(frozen=True, repr=False)
class Setting:
    """A condition that the puzzle itself states. `number` is the place in a tour."""

    name: Literal["clue", "placed", "blocked", "start", "end", "closed"]
    square: Square | None = None
    number: int | None = None

    def __repr__(self) -> str:
        if self.name == "clue":
            return f"clue {self.number} on {self.square}"
        return self.name if self.square is None else f"{self.name} {self.square}"


Condition = Constraint | Setting


def as_constraint(condition: Condition) -> Stated | None:
    """The built-in constraint that asks the same, if there is one."""
    match condition:
        case Stated():
            return condition
        case Setting("placed", square):
            return Visit(square)
        case Setting("blocked", square):
            return Avoid(square)
        case Setting(_, square, int(number)):
            return term_of(Position(square)) == number
    return None


def _parts(constraint: Constraint) -> Iterable[Constraint]:
    if isinstance(constraint, Visit) and not constraint.ordered:
        return map(Visit, constraint.squares)
    return [constraint]


def constraint_conditions(constraints: Sequence[Constraint]) -> list[Constraint]:
    """Each square of an unordered `Visit` stands alone, and what is stated twice counts once."""
    found: dict[object, Constraint] = {}
    for part in (part for x in constraints for part in _parts(x)):
        # A user's class need not be hashable.
        found.setdefault(part if isinstance(part, Stated) else id(part), part)
    return list(found.values())


def kept_constraints(
    constraints: Sequence[Constraint], kept: Sequence[Condition]
) -> Iterator[Constraint]:
    """What is left of each constraint, in the order and the words that it was given in."""
    keys = {x if isinstance(x, Stated) else id(x) for x in kept}
    for constraint in constraints:
        if isinstance(constraint, Visit) and not constraint.ordered:
            if squares := [x for x in constraint.squares if Visit(x) in keys]:
                yield Visit(*squares)
        elif (constraint if isinstance(constraint, Stated) else id(constraint)) in keys:
            yield constraint


def square_conditions(problem: Any) -> list[Setting]:
    """Of a puzzle that has `placed` and `blocked`."""
    placed = [Setting("placed", x) for x in problem.placed]
    return placed + [Setting("blocked", x) for x in problem.blocked]


def square_fields(kept: Sequence[Setting]) -> dict[str, Any]:
    return {name: [x.square for x in kept if x.name == name] for name in ("placed", "blocked")}


def aimless(problem: M) -> M:
    """The same solutions, with as little as can be to choose between them."""
    puzzle = bare(problem)
    if problem._form != "walk" and problem._own_objectives:  # a walk's objective has to rise
        puzzle = puzzle.maximizing(as_term(0))
    return puzzle.where(*problem.constraints)


class Limit(NamedTuple):
    """A comparison of a term with a number, the term first."""

    term: Term
    relation: str
    number: int


def as_limit(condition: Condition) -> Limit | None:
    if not isinstance(condition, Comparison) or condition.relation not in _MIRRORED:
        return None
    left, relation, right = condition.left, condition.relation, condition.right
    if bool(left.parts) == bool(right.parts):
        return None
    if left.parts:
        return Limit(left, relation, right.constant)
    return Limit(right, _MIRRORED[relation], left.constant)
