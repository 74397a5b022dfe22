"""A problem that takes constraints and an objective."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeVar

from knightboard.problems.base import Problem
from knightboard.problems.board import Board
from knightboard.problems.rules import Geometry, geometry_of
from knightboard.problems.terms.blame import blaming
from knightboard.problems.terms.blame import shortened as shortened
from knightboard.problems.terms.constraints import Avoid, Constraint, Stated, Visit
from knightboard.problems.terms.linear import Comparison, Term, term_of
from knightboard.problems.terms.measures import MEASURES, Form, Intersections, Measure, On
from knightboard.problems.terms.parsing import parse_constraint, parse_term
from knightboard.problems.terms.source import MAX_TEXT
from knightboard.problems.terms.trail import Trail
from knightboard.support.errors import InputError
from knightboard.support.stored import plain
from knightboard.support.values import brief

MAX_CONSTRAINTS = 10_000

Constraints = Iterable[Constraint | str]
Sense = Literal["min", "max"]
_STATED = ("constraints", "minimize", "maximize")


class Objective(NamedTuple):
    sense: Sense
    term: Term


class Modelled(Problem):
    """A subclass is a dataclass without `eq` and `repr`, whose last fields are these four.

    Their defaults stand on the class, for pickles that are older than they are. An objective
    that the puzzle itself offers is held by its name, and any other as a term.
    """

    constraints: tuple[Constraint, ...] = ()
    minimize: Term | str | None = None
    maximize: Term | str | None = None
    wrap: str = "none"

    _form: ClassVar[Form]
    _own_objectives: ClassVar[tuple[str, ...]] = ()  # as "minimize cost"; the default is first
    _own_measures: ClassVar[tuple[type[Measure], ...]] = ()  # beyond those of its form

    def where(self, *constraints: Constraint | str) -> Self:
        """This problem with more constraints."""
        return replace(self, constraints=(*self.constraints, *constraints))  # type: ignore[call-arg]

    def minimizing(self, term: Term | str) -> Self:
        """This problem with another objective: the least value of a term."""
        return replace(self, minimize=_given(term), maximize=None)  # type: ignore[call-arg]

    def maximizing(self, term: Term | str) -> Self:
        """This problem with another objective: the greatest value of a term."""
        return replace(self, minimize=None, maximize=_given(term))  # type: ignore[call-arg]

    @property
    def _ground(self) -> Board:
        """The board that regions and costs refer to."""
        return self.board  # type: ignore[attr-defined, no-any-return]

    @property
    def _geometry(self) -> dict[Geometry, str]:
        """What a solver must declare in order to get this problem, and its name in a refusal."""
        return geometry_of(self)  # type: ignore[arg-type]

    def _trail(self, solution: Any) -> Trail:
        """What there is to measure on a tidied solution that keeps the puzzle's own rules."""
        raise NotImplementedError

    def _state(self, constraints: Constraints, minimize: Any, maximize: Any) -> None:
        """Fill the constraints and the objective, at the end of a subclass's `__init__`."""
        given = {"minimize": minimize, "maximize": maximize}
        given = {key: value for key, value in given.items() if value is not None}
        if len(given) > 1:
            raise InputError("a problem has one objective; give minimize or maximize, not both")
        given = given or dict(x.split() for x in self._own_objectives[:1])
        self._set(constraints=tuple(map(self._constraint, listed(constraints))))
        self._set(minimize=None, maximize=None)
        self._set(**{key: self._objective(key, value) for key, value in given.items()})

    def _constraint(self, given: Any) -> Constraint:
        constraint = parse_constraint(given) if isinstance(given, str) else given
        if not isinstance(constraint, Constraint):
            is_class = isinstance(constraint, type) and issubclass(constraint, Constraint)
            advice = f"call it, as {given.__name__}()" if is_class else "write one as moves <= 40"
            raise InputError(f"{brief(given)} is no constraint; {advice}")
        if isinstance(constraint, Stated):
            if type(constraint).holds is not Stated.holds:
                raise InputError(f"{type(constraint).__name__} must subclass Constraint itself")
            return suited(self, constraint)
        if type(constraint).holds is Constraint.holds:
            raise InputError(f"{constraint!r} needs a method holds(self, problem, solution)")
        return constraint

    def _objective(self, key: str, given: Any) -> Term | str:
        if isinstance(given, str) and f"{key} {given.strip().lower()}" in self._own_objectives:
            return given.strip().lower()
        term = parse_term(given) if isinstance(given, str) else given
        if not isinstance(term, Term):
            raise InputError(f"an objective is a term such as cost + turns, not {brief(given)}")
        return str(term) if f"{key} {term}" in self._own_objectives else suited(self, term)

    def _require_measure(self, measure: Measure) -> None:
        """Refuse a measure that means nothing for this problem."""
        if type(measure) not in (known := measures_of(self)):
            others = ", ".join(x.name for x in known)
            raise InputError(f"{self.kind} has no term {measure.name}; it has {others}")
        if isinstance(measure, Intersections) and self.wrap != "none":
            raise InputError("a move over the edge has no one line; leave out wrap or this term")

    def to_dict(self) -> dict[str, Any]:
        """The stored form. `where` and an objective are there only if the problem has them."""
        stored: dict[str, Any] = {"kind": self.kind} | plain(self._puzzle())
        for key in ("minimize", "maximize"):
            if (value := getattr(self, key)) is not None:
                stored[key] = value._text(True) if isinstance(value, Term) else value
        for constraint in self.constraints:
            if not isinstance(constraint, Stated):
                raise InputError(
                    f"{constraint!r} is a constraint of your own, which JSON cannot hold; "
                    "use pickle"
                )
            stored.setdefault("where", []).append(constraint._text(True))
        return stored

    def _puzzle(self) -> dict[str, Any]:
        left_out = (*_STATED, "wrap") if self.wrap == "none" else _STATED
        return {x.name: getattr(self, x.name) for x in fields(self) if x.name not in left_out}

    def _key(self) -> tuple[object, ...]:
        goals = (x._key if isinstance(x, Term) else x for x in (self.minimize, self.maximize))
        return (type(self), *self._puzzle().values(), *goals)

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, Modelled) and self._key() == other._key()
        return is_alike and self.constraints == other.constraints  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        # A user's dataclass need not be hashable.
        return hash((self._key(), *(x if isinstance(x, Stated) else 0 for x in self.constraints)))

    def __repr__(self) -> str:
        stated = {key: x for key in _STATED if not isinstance(x := getattr(self, key), type(None))}
        shown = self._puzzle() | {key: x for key, x in stated.items() if x != ()}
        return f"{type(self).__name__}({', '.join(f'{k}={x!r}' for k, x in shown.items())})"


M = TypeVar("M", bound=Modelled)
S = TypeVar("S", Stated, Term)


def _given(term: Term | str | None) -> Term | str:
    if term is None:
        raise InputError("an objective is a term such as cost + turns, not None")
    return term


def listed(constraints: Any) -> list[Any]:
    """Constraints as one flat list, whether they came singly or in lists."""
    items = []
    for given in constraints if isinstance(constraints, list | tuple) else [constraints]:
        is_many = isinstance(given, list | tuple | set | Iterator)
        items += list(given) if is_many else [given]
    if len(items) > MAX_CONSTRAINTS:
        raise InputError(f"a problem has at most {MAX_CONSTRAINTS:,} constraints; join some")
    return items


def suited(problem: Modelled, item: S) -> S:
    """A term or a constraint, once it is known to suit the problem."""
    with blaming(item):
        for measure in [On(item.region)] if isinstance(item, Avoid) else measures_in(item):
            problem._require_measure(measure)
        if isinstance(item, Visit) and item.ordered and problem._form == "placement":
            raise InputError("pieces have no order; leave out ordered")
        item = item._on_board(problem._ground)
        if len(str(item)) > MAX_TEXT:
            raise InputError(f"it is longer than {MAX_TEXT:,} characters; use an array")
    return item


def measures_of(problem: Modelled) -> list[type[Measure]]:
    return [x for x in MEASURES.values() if problem._form in x.forms or x in problem._own_measures]


def measures_in(item: Constraint | Term) -> list[Measure]:
    if isinstance(item, Comparison):
        return measures_in(item.left) + measures_in(item.right)
    return [measure for measure, _ in item.parts] if isinstance(item, Term) else []


def objective_of(problem: Modelled) -> Objective | None:
    sense: Sense = "max" if problem.minimize is None else "min"
    goal = problem.maximize if problem.minimize is None else problem.minimize
    if goal is None:
        return None
    return Objective(sense, term_of(MEASURES[goal]()) if isinstance(goal, str) else goal)


def is_varied(problem: Problem) -> bool:
    """True if the problem has constraints, or an objective that the puzzle does not offer."""
    return isinstance(problem, Modelled) and (
        bool(problem.constraints) or Term in (type(problem.minimize), type(problem.maximize))
    )


def own_constraints(problem: Problem) -> list[Constraint]:
    """The constraints that the user wrote as classes."""
    given = problem.constraints if isinstance(problem, Modelled) else ()
    return [x for x in given if not isinstance(x, Stated)]


def with_constraints(problem: M, constraints: Constraints) -> M:
    """The problem with these constraints in place of its own."""
    return replace(problem, constraints=tuple(constraints))  # type: ignore[call-arg]


def bare(problem: M) -> M:
    """The puzzle itself. If it has no solution, nor has the problem; little else carries over."""
    goals = {key: getattr(problem, key) for key in ("minimize", "maximize")}
    kept: dict[str, Any] = {key: x if isinstance(x, str) else None for key, x in goals.items()}
    return replace(problem, constraints=(), **kept)  # type: ignore[call-arg]


def without_own(problem: M) -> M:
    return with_constraints(problem, [x for x in problem.constraints if isinstance(x, Stated)])


def with_settings(problem: M, settings: dict[str, Any], folder: Path) -> M:
    """The problem with a command's or a suite's `where`, `minimize` and `maximize`."""
    if not settings:
        return problem
    added = []
    for given in listed(settings.get("where", ())):
        with blaming(given):
            is_text = isinstance(given, str)
            added.append(problem._constraint(parse_constraint(given, folder) if is_text else given))
    problem = problem.where(*added)
    goals = {key: settings[key] for key in _STATED[1:] if settings.get(key) is not None}
    if len(goals) > 1:
        raise InputError("a problem has one objective; give minimize or maximize, not both")
    for key, goal in goals.items():
        with blaming(goal):
            if isinstance(goal, str) and goal.strip().lower() not in MEASURES:
                goal = parse_term(goal, folder)
            problem = problem.minimizing(goal) if key == "minimize" else problem.maximizing(goal)
    return problem
