"""A kind of problem. Code that serves every kind asks the `Kind`, never which kind it is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from knightboard.problems.base import Problem
from knightboard.problems.reading.blocks import Block
from knightboard.problems.reading.notations import Notation
from knightboard.problems.verdict import Verdict

P = TypeVar("P", bound=Problem)


class OtherRule(NamedTuple):
    """One rule as a program's author may have understood it."""

    topic: str  # two rules on one topic exclude each other
    settings: Mapping[str, Any]  # as {"costs": {"L": 4}}
    words: str  # to follow "if"
    restated: Callable[[Any], Any]  # a problem under this rule
    surcharge: Callable[[Any, Any], int] | None = None  # what it adds to a solution's objective
    probed: bool = True  # whether a set of cases should tell it from the rule that was set


class Kind(ABC, Generic[P]):
    """The checker, formats, generator and shrinker of one kind of problem."""

    problem: type[P]
    settings: tuple[str, ...] = ()  # the keywords of `load` and `generate`
    baseline: str = "cpsat"  # the exact solver that others are held against
    largest: int = 8  # the `size` up to which the baseline is quick on generated instances
    size_unit: str = ""  # what `size` counts
    has_classes: bool = False  # whether solutions are counted up to symmetry
    classes_by_images: bool = False  # ...always by their `images`, and never by a solver
    takes_map: bool = False  # whether `load` reads a map of terrain
    notations: tuple[str, ...] = ()  # the names that `renotated` takes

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
    def find_solutions(self, problem: P, text: str, source: str) -> list[Block]:
        """The blocks of a text that have the shape of a solution, unjudged; at least one."""

    @abstractmethod
    def write_solution(self, problem: P, solution: Any) -> str:
        """A valid solution as text that `find_solutions` finds, without a final newline."""

    @abstractmethod
    def generate(self, random: Random, size: int, **settings: Any) -> P:
        """An instance of about this size (1 is the least), rich in corner cases.

        It keeps to the default rules unless `settings` asks for others.
        """

    @abstractmethod
    def shrink(self, problem: P) -> Iterator[P]:
        """Strictly simpler variants of a problem, the boldest first."""

    def sense(self, problem: P) -> Literal["min", "max"] | None:
        """None where there is no objective."""
        return "min"

    def renotated(self, problem: P, solution: Any, notation: Notation) -> Any:
        """A solution that is written in `notation`, as we write it. Junk stays as it is."""
        return solution

    def counts_from_1(self, problem: P, solution: Any) -> bool:
        """Whether a solution, valid or not, can only have been meant to count from 1."""
        return False

    def identity(self, problem: P, solution: Any) -> Any:
        """A value that is equal for two forms of one solution, valid or not."""
        return solution

    def spellings(self, problem: P, solution: Any) -> Iterator[Any]:
        """The lists that count as this one solution, itself first. Some may not be valid."""
        yield solution

    def images(self, problem: P, solution: Any) -> Iterator[Any]:
        """A tidied solution's rotations and reflections, for a kind that `has_classes`."""
        raise NotImplementedError

    def parts(self, instance: str, settings: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
        """For a file of many problems, the name of each and the further settings that load it."""
        return {}

    def holds(self, problem: Problem) -> bool:
        """Whether a stored problem is one of this kind."""
        return isinstance(problem, self.problem)

    def baseline_for(self, problem: P) -> str:
        """The `baseline`, or the one that stands in where it does not take the problem."""
        return self.baseline

    def why_unstorable(self, problem: P) -> str | None:
        """Why JSON cannot hold the problem, as "is code"; None if it can."""
        return None

    def variant(self, problem: P) -> tuple[str, ...]:
        """What makes this another puzzle of its kind, such as its piece. No mean mixes two.

        Each place in the tuple describes one aspect, and may be empty.
        """
        return ()

    def conditions(self, problem: P) -> list[Any]:
        """What a user could drop, one by one, to give the problem a solution."""
        return []

    def with_conditions(self, problem: P, kept: Sequence[Any]) -> P:
        """The problem with only these of its conditions."""
        return problem

    def supports(self, problem: P, condition: Any) -> Sequence[Any]:
        """The other conditions without which this one would mean something else, or nothing."""
        return ()

    def write_instance(self, problem: P) -> tuple[str, str] | None:
        """The suffix and text of the input file that `load` reads, if one can state the problem."""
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

    def other_rules(self, problem: P) -> Iterator[OtherRule]:
        """The ways in which programs misread this problem's rules."""
        return iter(())

    def misleads(self, problem: P, best: Callable[[P], Any]) -> bool:
        """Whether a common bug gives a wrong answer here. `best` finds a best solution, or None."""
        return False

    def rules(self, problem: P) -> dict[str, Any]:
        """The settings that no input file states, and which a program must have built in."""
        names = ("barrier", "teleport", "piece", "wrap", "closed", "independent", "draw")
        return {x: getattr(problem, x) for x in names if x in self.settings and hasattr(problem, x)}

    def traits(self, problem: P) -> set[str]:
        """Which of "teleports", "barriers", "same-ends" and "twin-ends" the problem has."""
        return set()

    def is_attempt(self, problem: P, solution: Any) -> bool:
        """Whether an invalid solution is a state in which an honest heuristic may get stuck."""
        return False
