"""Which constraints and objectives a solver takes. It gets only those that it declares."""

from dataclasses import dataclass

from knightboard.problems.base import Problem
from knightboard.problems.terms.constraints import Constraint, Stated
from knightboard.problems.terms.linear import Comparison, Term
from knightboard.problems.terms.measures import Measure
from knightboard.problems.terms.problem import Modelled, measures_in, shortened


@dataclass(frozen=True)
class Takes:
    """Beyond the puzzle itself. A base class stands for all its subclasses."""

    constraints: tuple[type[Constraint], ...] = ()
    limits: tuple[type[Measure], ...] = ()  # the terms that a comparison may hold
    objective: tuple[type[Measure], ...] = ()  # and an objective

    def includes(self, constraint: Constraint) -> bool:
        if isinstance(constraint, Comparison):
            return _within(constraint, self.limits)
        return isinstance(constraint, self.constraints)

    def words(self, filters: bool) -> tuple[str, ...]:
        """What is taken, for a list of solvers."""
        words = [x.__name__ for x in self.constraints]
        for use, measures in (("limits on", self.limits), ("objectives of", self.objective)):
            terms = "any term" if Measure in measures else "/".join(x.name for x in measures)
            words += [f"{use} {terms}"] * bool(measures)
        if self in (LANGUAGE, EVERYTHING):
            words = ["every built-in constraint and objective"]
        if Constraint in self.constraints or filters:
            words.append("your own constraints" + " by filtering" * (self != EVERYTHING))
        return tuple(words)

    def refuses(self, problem: Problem, filters: bool) -> str | None:
        """Why not. One that `filters` can take the user's own constraints that way."""
        if not isinstance(problem, Modelled):
            return None
        for verb, goal in (("minimize", problem.minimize), ("maximize", problem.maximize)):
            if isinstance(goal, Term) and not _within(goal, self.objective):
                return f"cannot {verb} {shortened(goal)}"
        for constraint in problem.constraints:
            if not self.includes(constraint) and (isinstance(constraint, Stated) or not filters):
                return f"does not take the constraint {shortened(constraint)}"
        return None


def _within(item: Comparison | Term, allowed: tuple[type[Measure], ...]) -> bool:
    return bool(allowed) and all(isinstance(x, allowed) for x in measures_in(item))


NOTHING = Takes()
LANGUAGE = Takes((Stated,), (Measure,), (Measure,))  # type: ignore[type-abstract]
EVERYTHING = Takes((Constraint,), (Measure,), (Measure,))  # type: ignore[type-abstract]
