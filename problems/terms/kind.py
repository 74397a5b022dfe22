"""A kind whose problems take constraints and an objective, and the checker of those."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any, ClassVar

from knightboard.problems.kind import Kind
from knightboard.problems.terms.constraints import Constraint, Stated
from knightboard.problems.terms.linear import Term
from knightboard.problems.terms.problem import (
    M,
    Sense,
    bare,
    is_varied,
    objective_of,
    shortened,
    with_constraints,
    with_settings,
)
from knightboard.problems.verdict import Verdict, invalid
from knightboard.support.errors import InputError

SETTINGS = ("where", "minimize", "maximize")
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
    def shrink_puzzle(self, problem: M) -> Iterator[M]: ...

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

    def load(self, instance: str, **settings: Any) -> M:
        stated = {key: settings.pop(key) for key in SETTINGS if key in settings}
        return with_settings(self.load_puzzle(instance, **settings), stated, Path())

    def generate(self, random: Random, size: int, **settings: Any) -> M:
        stated = {key: settings.pop(key) for key in SETTINGS if key in settings}
        return with_settings(self.generate_puzzle(random, size, **settings), stated, Path())

    def shrink(self, problem: M) -> Iterator[M]:
        if not is_varied(problem):
            yield from self.shrink_puzzle(problem)
            return
        yield bare(problem)
        for at in range(len(problem.constraints)):
            yield with_constraints(
                problem, problem.constraints[:at] + problem.constraints[at + 1 :]
            )


def _holds(constraint: Constraint, problem: M, solution: Any) -> bool:
    holds = constraint.holds(problem, list(solution))  # a copy, which it may change
    if holds is None:
        raise InputError(f"{constraint!r}.holds returned None; return True or False")
    return bool(holds)
