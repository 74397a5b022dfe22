"""A line of the catalogue: what a solver is and where its code lives."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache
from typing import Any, Literal

from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Answer, Tally
from knightboard.problems.rules import Geometry
from knightboard.problems.terms.problem import Modelled, is_varied, own_constraints, without_own
from knightboard.solvers.takes import NOTHING, Takes
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError
from knightboard.support.values import brief, choice, whole

MAX_WHOLE_OPTION = 2**62


@dataclass(frozen=True)
class Option:
    """A solver's option. It reaches the solver as a keyword, given or not.

    `read` is int, float, bool, str, or any function from the option's text to its value.
    """

    name: str
    read: Callable[[str], Any]
    default: Any
    about: str
    choices: tuple[str, ...] = ()
    least: int = 0

    def parse(self, text: str) -> Any:
        name = f"the option {self.name}"
        if self.choices:
            return choice(text, f"value of {self.name}", self.choices)
        if self.read is bool:
            return choice(text, f"value of {self.name}", ("true", "false")) == "true"
        if self.read not in (int, float):
            return self.read(text)
        try:
            number = int(text) if text.isdecimal() else float(text)
        except ValueError:
            number = math.nan
        if not self.least <= number <= MAX_WHOLE_OPTION:
            raise InputError(
                f"{name} must be a number from {self.least} up, not {brief(text)} ({self.about})"
            )
        return whole(number, name, self.least) if self.read is int else float(number)

    def __str__(self) -> str:
        default = self.default if isinstance(self.default, str) else json.dumps(self.default)
        return self.name if self.default is None else f"{self.name}={default}"


def accepts_all(problem: Any) -> None:
    """The refusal rule of a solver that takes every problem of its kind."""


@dataclass(frozen=True)
class Code:
    """A solver's functions.

    `solve(problem, run, **options)` returns an `Answer`.
    `count(problem, run, unique=..., **options)` returns a `Tally`.
    `solutions(problem, run, unique=..., **options)` yields them all, or raises `OutOfTime`.
    `model(problem)` builds its `Model`; such a solver takes CP-SAT's parameters too.
    `ranked(problem, run, **options)` yields all solutions, best first. It is only a short cut.

    With an objective, `count` and `solutions` take the optimal solutions.
    """

    solve: Callable[..., Answer] | None = None
    count: Callable[..., Tally] | None = None
    solutions: Callable[..., Iterator[Any]] | None = None
    model: Callable[..., Any] | None = None
    ranked: Callable[..., Iterator[Any]] | None = None


@dataclass(frozen=True)
class Stepping:
    """What a solver's steps are. Its loop counts them in `run.budget.steps`."""

    unit: str  # the key of its `stats` that counts them
    cost: str  # what a step's cost is
    _: KW_ONLY
    scored: str | None = None  # what that is instead, if the problem is varied and has an objective
    shown: bool = True  # False if it can count them, but not say where it stands
    holds: Callable[[Any], bool] = lambda problem: True  # False where other code does the work

    def cost_name(self, problem: Any) -> str:
        is_scored = is_varied(problem) and kind_of(problem).sense(problem)
        return self.scored if self.scored and is_scored else self.cost


EXPANSIONS = Stepping("expanded", "cost so far", holds=lambda problem: not is_varied(problem))

Job = Literal["solve", "count", "solutions", "model"]
ANY_GEOMETRY: tuple[Geometry, ...] = ("lines", "wrap", "pairs")
ENUMERATES: tuple[Job, ...] = ("solve", "count", "solutions")


@dataclass(frozen=True)
class Solver:
    """What is known of a solver without importing it."""

    name: str
    about: str
    _: KW_ONLY
    exact: bool  # given time, it always ends with a proof
    narrow: bool = False  # ...but only on narrow boards, which no cheap rule tells from the rest
    jobs: tuple[Job, ...] = ("solve",)  # the functions that its `Code` has
    seeded: bool = False  # the seed can change its answer
    ignores_seed: Callable[[Mapping[str, Any]], bool] | None = None  # ...but not with these options
    searches: bool = False  # it keeps node and depth limits, and can record its graph
    steps: Stepping | None = None  # it keeps `max_steps`, and can be watched
    distributes: bool = False  # its count can use `run.executor`
    options: tuple[Option, ...] = ()
    refuses: Callable[[Any], str | None] = accepts_all  # why not, as "takes no clues"; cheap
    takes: Takes = NOTHING  # the constraints and objectives; it gets no others
    geometry: tuple[Geometry, ...] = ()  # beyond a leaper on a flat board with one teleport pair
    filters: bool = False  # it meets the user's own constraints by listing solutions
    code: Callable[[], Code] = Code  # set by `Catalogue.add`

    def proof_code(self, stats: Mapping[str, Any]) -> set[str]:
        """Whose code a run with these `stats` took its proof from.

        A library's baseline borrows nothing. The native solvers share their graphs and bounds,
        and some hand over to CP-SAT, which always reports its `workers`.
        """
        own = self.name if self.name in ("cpsat", "networkx") else "native"
        return {own, "cpsat"} if "workers" in stats else {own}

    def has_steps(self, problem: Any, watched: bool = False) -> bool:
        if self.steps is None or (watched and not self.steps.shown):
            return False
        return not own_constraints(problem) and self.steps.holds(problem)

    def why_not(self, problem: Any) -> str | None:
        """Why it cannot have this problem, if it cannot."""
        for need, name in problem._geometry.items() if isinstance(problem, Modelled) else ():
            if need not in self.geometry:
                return f"does not take {name}"
        why = self.takes.refuses(problem, self.filters)
        return why or self.refuses(without_own(problem) if own_constraints(problem) else problem)


class Catalogue(dict[str, Solver]):
    """The solvers of one kind of problem, by name."""

    def add(self, solver: Solver) -> Callable[[Callable[[], Code]], None]:
        """Decorates the function that imports a solver's code. It runs once, off the clock."""

        def enter(code: Callable[[], Code]) -> None:
            self[solver.name] = replace(solver, code=cache(off_clock()(code)))

        return enter
