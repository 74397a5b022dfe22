"""A kind whose problems take constraints and an objective, and the checker of those."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any, ClassVar

from knightboard.problems.kind import Kind
from knightboard.problems.squares import Relocate
from knightboard.problems.terms.conditions import (
    Condition,
    Setting,
    constraint_conditions,
    kept_constraints,
)
from knightboard.problems.terms.constraints import Avoid, Constraint, Stated, Visit
from knightboard.problems.terms.linear import Comparison, Term
from knightboard.problems.terms.measures import Measure, On
from knightboard.problems.terms.problem import (
    M,
    Sense,
    bare,
    is_varied,
    objective_of,
    own_constraints,
    shortened,
    with_settings,
)
from knightboard.problems.terms.regions import Grid, Letters
from knightboard.problems.verdict import Verdict, invalid
from knightboard.support.errors import InputError

SETTINGS = ("where", "minimize", "maximize")
FILE_SETTINGS = ("shape", "open_squares", "scenario", "diagonals")
_MOST_DESCRIBED = 6


class ModelledKind(Kind[M]):
    """A subclass knows only the puzzle itself."""

    noun: ClassVar[str]  # what a solution is called

    @abstractmethod
    def check_puzzle(self, problem: M, solution: Any) -> Verdict: ...

    @abstractmethod
    def describe_puzzle(self, problem: M) -> str: ...

    @abstractmethod
    def load_puzzle(self, instance: str, **settings: Any) -> M: ...

    @abstractmethod
    def generate_puzzle(self, random: Random, size: int, **settings: Any) -> M: ...

    @abstractmethod
    def write_puzzle(self, problem: M) -> tuple[str, str] | None: ...

    @abstractmethod
    def shrink_puzzle(self, problem: M) -> Iterator[tuple[M, Relocate]]:
        """Simpler puzzles, each with where the squares of this one lie on it."""

    def puzzle_conditions(self, problem: M) -> list[Setting]:
        return []

    def puzzle_fields(self, problem: M, kept: Sequence[Setting]) -> dict[str, Any]:
        """The fields that change where only these of the puzzle's own conditions are kept."""
        return {}

    def conditions(self, problem: M) -> list[Condition]:
        return [*self.puzzle_conditions(problem), *constraint_conditions(problem.constraints)]

    def with_conditions(self, problem: M, kept: Sequence[Condition]) -> M:
        changed = self.puzzle_fields(problem, [x for x in kept if isinstance(x, Setting)])
        changed["constraints"] = tuple(kept_constraints(problem.constraints, kept))
        return replace(problem, **changed)

    def sense(self, problem: M) -> Sense | None:
        objective = objective_of(problem)
        return None if objective is None else objective.sense

    def check(self, problem: M, solution: Any) -> Verdict:
        verdict = self.check_puzzle(problem, solution)
        if not verdict or not is_varied(problem):
            return verdict
        solution = self.tidy(problem, solution)
        trail = problem._trail(solution)
        for constraint in problem.constraints:
            if isinstance(constraint, Stated):
                if fault := constraint._fault(trail):
                    return invalid(f"{shortened(constraint)} is broken: the {self.noun} {fault}")
            elif not _holds(constraint, problem, solution):
                return invalid(f"{shortened(constraint)} is broken")
        objective = objective_of(problem)
        return Verdict(True, None if objective is None else objective.term._of(trail))

    def describe(self, problem: M) -> str:
        words = [self.describe_puzzle(problem)]
        for verb, goal in (("minimizing", problem.minimize), ("maximizing", problem.maximize)):
            words += [f"{verb} {shortened(goal)}"] if isinstance(goal, Term) else []
        if problem.constraints:
            shown = [shortened(x) for x in problem.constraints[:_MOST_DESCRIBED]]
            more = len(problem.constraints) - len(shown)
            words.append("where " + " and ".join(shown + [f"{more:,} more"] * bool(more)))
        return ", ".join(words)

    def baseline_for(self, problem: M) -> str:
        return "cpsat" if is_varied(problem) else self.baseline

    def why_unstorable(self, problem: M) -> str | None:
        own = own_constraints(problem)
        return f"has {shortened(own[0])}, a constraint of your own" if own else None

    def variant(self, problem: M) -> tuple[str, ...]:
        """The piece, the objective and the sorts of constraint. Squares and limits may differ."""
        goal = ""
        if objective := objective_of(problem):
            words = sorted(f"{k} * " * (k != 1) + _outline(x) for x, k in objective.term.parts)
            words += [str(objective.term.constant)] * bool(objective.term.constant or not words)
            goal = f"{objective.sense}imizing {' + '.join(words)}"
        sorts = " and ".join(sorted(set(map(_sort_of, problem.constraints))))
        return str(problem.piece), goal, sorts and f"with {sorts}"  # type: ignore[attr-defined]

    def write_instance(self, problem: M) -> tuple[str, str] | None:
        return None if is_varied(problem) else self.write_puzzle(problem)

    def load(self, instance: str, **settings: Any) -> M:
        own, stated = split_settings(settings)
        return with_settings(self.load_puzzle(instance, **own), stated, Path())

    def generate(self, random: Random, size: int, **settings: Any) -> M:
        own, stated = split_settings(settings)
        if unused := sorted(own.keys() & FILE_SETTINGS):
            raise InputError(f"{unused[0]} says how to read a file, and none is read; leave it out")
        return with_settings(self.generate_puzzle(random, size, **own), stated, Path())

    def shrink(self, problem: M) -> Iterator[M]:
        from knightboard.problems.terms.varying.shrinking import simpler_problems

        return simpler_problems(problem, self.shrink_puzzle(bare(problem)))


def split_settings(settings: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The puzzle's own settings, and those that state constraints or an objective."""
    own = {key: x for key, x in settings.items() if key not in SETTINGS}
    return own, {key: x for key, x in settings.items() if key in SETTINGS and x is not None}


def _outline(measure: Measure) -> str:
    """A measure without the squares and weights, which differ from one instance to the next."""
    if isinstance(measure, On) and not isinstance(measure.region, Letters):
        is_weighted = isinstance(measure.region, Grid) and not measure.region.is_mask
        return "on(weights)" if is_weighted else "on(squares)"
    return measure._text(False) if isinstance(measure, On) else measure.name


def _sort_of(constraint: Constraint) -> str:
    match constraint:
        case Visit(ordered=ordered):
            return "ordered " * ordered + "waypoints"
        case Avoid():
            return "squares to avoid"
        case Comparison():
            return "limits"
    return str(constraint) if isinstance(constraint, Stated) else type(constraint).__name__


def _holds(constraint: Constraint, problem: M, solution: Any) -> bool:
    holds = constraint.holds(problem, list(solution))  # a copy, which it may change
    if holds is None:
        raise InputError(f"{constraint!r}.holds returned None; return True or False")
    return bool(holds)
