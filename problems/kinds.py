"""Kinds of problem. Code that serves every kind asks the `Kind`, never which kind it is."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from knightboard.problems.errors import InputError
from knightboard.problems.lazy import load
from knightboard.problems.values import brief, choice

if TYPE_CHECKING:
    from random import Random

    from knightboard.problems.base import Problem
    from knightboard.problems.results import Verdict

P = TypeVar("P", bound="Problem")

# The kinds that a command, a suite or a stored file can name.
KINDS = {
    "path": "problems.routes.kind:PATH",
    "longest": "problems.routes.kind:LONGEST",
    "tour": "problems.tours.kind:TOUR",
    "queens": "problems.queens.kind:QUEENS",
    "amazes": "problems.queens.kind:AMAZES",
    "klondike": "problems.klondike.kind:KLONDIKE",
}
# A user's state space is code, so it exists only in Python.
_PYTHON_ONLY = {"space": "problems.spaces.kind:SPACE"}


class Kind(ABC, Generic[P]):
    """The checker, formats, generator and shrinker of one kind of problem."""

    problem: type[P]
    sense: Literal["min", "max"] | None = None  # None where there is no objective
    settings: tuple[str, ...] = ()  # the keywords of `load` and `generate`
    baseline: str = "cpsat"  # the exact solver that others are held against
    largest: int = 8  # the `size` up to which the baseline is quick on generated instances

    @abstractmethod
    def check(self, problem: P, solution: Any) -> Verdict:
        """Judge anything at all as a solution. Junk is invalid, never an exception."""

    @abstractmethod
    def tidy(self, problem: P, solution: Any) -> Any:
        """A valid solution in the form that results hold."""

    @abstractmethod
    def describe(self, problem: P) -> str:
        """The problem in one line."""

    @abstractmethod
    def size(self, problem: P) -> int:
        """A number that grows with the instance, for the axis of a plot."""

    @abstractmethod
    def load(self, instance: str, **settings: Any) -> P:
        """The problem that a command's argument names. Squares may be given as text."""

    @abstractmethod
    def read_solution(self, problem: P, text: str, source: str) -> Any:
        """The solution in a file's text, unjudged. JSON has been tried already."""

    @abstractmethod
    def write_solution(self, problem: P, solution: Any) -> str:
        """A valid solution as text that `read_solution` reads, without a final newline."""

    @abstractmethod
    def generate(self, random: Random, size: int, **settings: Any) -> P:
        """An instance of about this size (1 is the least), rich in corner cases.

        It keeps to the default rules unless `settings` asks for others.
        """

    @abstractmethod
    def shrink(self, problem: P) -> Iterator[P]:
        """Strictly simpler variants of a problem, the boldest first."""

    def holds(self, problem: Problem) -> bool:
        """Whether a stored problem is one of this kind."""
        return isinstance(problem, self.problem)

    def write_instance(self, problem: P) -> tuple[str, str] | None:
        """The suffix and text of the input file that `load` reads, if the kind has one."""
        return None

    def placeholders(self, problem: P) -> dict[str, str]:
        """The values of `{start}`, `{end}` and `{n}` in a program's arguments."""
        return {}

    def fit(self, problem: P, solution: Any, settings: Mapping[str, Any]) -> P:
        """The problem to hold a given solution against, with only what the user asked for."""
        return problem

    def notes(self, problem: P, settings: Mapping[str, Any]) -> list[str]:
        """What `load` assumed where the settings were silent."""
        return []


def kind_named(name: object) -> Kind[Any]:
    kind: Kind[Any] = load(KINDS[choice(name, "kind of problem", KINDS)])
    return kind


def kind_of(problem: object) -> Kind[Any]:
    name = getattr(problem, "kind", "")
    target = (KINDS.get(name) or _PYTHON_ONLY.get(name)) if isinstance(name, str) else None
    if target is None or isinstance(problem, type):
        raise InputError(f"expected a problem, such as ShortestPath(board), not {brief(problem)}")
    kind: Kind[Any] = load(target)
    return kind


def require_settings(name: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that were given (not None), once they are known to suit this kind."""
    given = {key: value for key, value in settings.items() if value is not None}
    known = kind_named(name).settings
    for key in given:
        if key not in known:
            raise InputError(f"{name} has no setting {brief(key)}; it has {', '.join(known)}")
    return given


def load_problem(name: str, instance: str, settings: Mapping[str, Any]) -> Problem:
    """The problem of kind `name` that a size, a number, a file or a stored problem names."""
    kind, given = kind_named(name), require_settings(name, settings)
    problem: Problem | None = load("problems.problem_files:stored_problem")(kind, instance, given)
    return problem or kind.load(instance, **given)
