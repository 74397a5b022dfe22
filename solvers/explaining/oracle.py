"""Whether a problem has a solution with only some of its conditions, and what is known so far.

Dropping a condition relaxes the problem, unless it is a *support*: one on which the meaning of
another rests, as a tour's `moves` does on `closed`. So what is known of one subset carries over to
another only if they agree on the supports of the conditions that they share.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from knightboard.problems.budget import Budget, OutOfTime, Run
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Result
from knightboard.problems.terms.conditions import aimless, as_constraint
from knightboard.problems.terms.measures import Position
from knightboard.problems.terms.problem import Modelled, measures_in, objective_of, own_constraints
from knightboard.solvers.catalogue import able
from knightboard.solvers.entry import Solver
from knightboard.solvers.solve import run_solver
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError, SolverError

Subset = frozenset[int]  # of the conditions, by their places

_TO_BUILD = 0.15  # seconds more for CP-SAT, whose model alone would use up a short turn
_HANDICAP = 0.75  # of its turn, which `auto` loses while CP-SAT gave the last answer
_LONGEST_MEASURED, _MOST_MEASURING = 5000, 1_000_000  # squares; squares times conditions


class Oracle:
    """Answers True or False with a proof, and otherwise None. It raises `OutOfTime` at the end."""

    def __init__(self, problem: Modelled, run: Run, seconds: float) -> None:
        self.problem, self.run, self._kind = problem, run, kind_of(problem)
        self.conditions = self._kind.conditions(problem)
        self.every = frozenset(range(len(self.conditions)))
        self.seconds = seconds  # for one solver on one question
        self.may_model = True  # False leaves CP-SAT out
        self._handicap = 0.0
        self.wants_time = False  # some question was left open for lack of time
        self.obstacle: str | None = None  # why one was left open otherwise
        self.refuted: dict[Subset, Result | None] = {}  # with its proof; None if it has no meaning
        self.solved: dict[Subset, Result] = {}
        self._open: dict[Subset, float] = {}  # with the seconds that did not suffice
        self._supports = {
            at: frozenset(map(self.conditions.index, supports))
            for at, condition in enumerate(self.conditions)
            if (supports := self._kind.supports(problem, condition))
        }

    def supports(self, subset: Subset) -> Subset:
        return frozenset().union(*(x for at, x in self._supports.items() if at in subset))

    def restated(self, subset: Iterable[int]) -> Modelled:
        kept = [self.conditions[at] for at in sorted(subset)]
        return self._kind.with_conditions(self.problem, kept)  # type: ignore[no-any-return]

    def implies(self, larger: Subset, smaller: Subset) -> bool:
        """Whether every solution with the `larger` subset is one with the `smaller`."""
        return smaller <= larger and self.supports(smaller) & larger <= smaller

    def known(self, subset: Subset) -> bool | None:
        if any(self.implies(x, subset) for x in self.solved):
            return True
        return False if any(self.implies(subset, x) for x in self.refuted) else None

    def proof(self, subset: Subset) -> Result | None:
        """A solver's proof, of this subset or of a part of it, if it has a meaning."""
        proofs = [proof for x, proof in self.refuted.items() if self.implies(subset, x)]
        return proofs[-1] if proofs and None not in proofs else None

    def witness(self, subset: Subset) -> Result:
        return next(result for x, result in self.solved.items() if self.implies(x, subset))

    def is_feasible(self, subset: Subset) -> bool | None:
        if (known := self.known(subset)) is not None:
            return known
        if self._open.get(subset, 0) >= self.seconds:
            return None
        self.run.budget.check()
        problem = None
        try:
            result = self.solve(aimless(problem := self.restated(subset)))
        except (OutOfTime, SolverError, MemoryError):
            raise
        except Exception:
            # Without a support it cannot be stated, or the user's code reads what is not there.
            if self.supports(subset) <= subset or (problem and not own_constraints(problem)):
                raise
            self.refuted[subset] = None
            return False
        return self.learn(subset, result)

    def learn(self, subset: Subset, result: Result | None) -> bool | None:
        if result:
            self.solved[subset | self._met(subset, result)] = result
        elif result is not None:
            self.refuted[subset] = result
        else:
            self._open[subset] = self.seconds
            return None
        return bool(result)

    def solve(self, problem: Modelled) -> Result | None:
        """A solution, or a proof that there is none, if one turn of each solver finds either."""
        return next((x for x in self.attempts(problem) if x.status != "unknown"), None)

    def attempts(self, problem: Modelled) -> Iterator[Result]:
        """`auto`, whose native stages are far quicker on most questions, and then CP-SAT, to which
        `auto` may not come in so short a time. Asking for the next says that one fell short."""
        options = "".join(f",{key}={x}" for key, x in _parameters(problem).items())
        # Under the user's own constraints, `auto` has chosen between the two already.
        modellers = [] if own_constraints(problem) or not self.may_model else _modeller(problem)
        for solver in ("auto", *(x.name + options for x in modellers)):
            run = self.turn(-self.seconds * self._handicap if solver == "auto" else _TO_BUILD)
            try:
                found = run_solver(problem, solver, run)
            except InputError as error:
                if not self.refuted and solver == "auto":  # the problem itself is refused
                    raise
                self.obstacle = str(error)
                continue
            was_hurried = found.seconds > run.budget.remaining() / 3  # a stage has only its share
            self._handicap = _HANDICAP * (solver != "auto" and found.status != "unknown")
            yield found
            if was_hurried:
                self.wants_time = True
            else:
                self.obstacle = found.reason or self.obstacle

    def turn(self, more: float = 0) -> Run:
        """The run of one solver on one question."""
        self.run.budget.check()
        seconds = min(self.seconds + more, self.run.budget.remaining())
        return Run(self.run.seed, self.run.threads, Budget(max(seconds, 1e-6)))

    def _met(self, subset: Subset, result: Result) -> Subset:
        """The other conditions that a solution happens to meet."""
        others = self.every - subset - self.supports(self.every)
        size = len(result.solution)
        if not others or size > _LONGEST_MEASURED or size * len(others) > _MOST_MEASURING:
            return frozenset()
        problem: Any = result.problem
        trail = problem._trail(result.solution)
        return frozenset(
            at
            for at in others
            if self._supports.get(at, subset) <= subset
            and (constraint := as_constraint(self.conditions[at])) is not None
            and constraint._fault(trail) is None
        )

    def core(self, subset: Subset) -> Subset:
        """The part of an infeasible subset that CP-SAT blames, if that is proved; else all."""
        if not (self.may_model and self.supports(subset) <= subset):
            return subset
        stated = {at: as_constraint(self.conditions[at]) for at in subset - self.supports(subset)}
        assumed = {at: x for at, x in sorted(stated.items()) if x is not None}
        fixed = subset.difference(assumed)
        problem, parameters = aimless(self.restated(fixed)), _parameters(self.restated(subset))
        # A flow is built round its constraints, and the search of labels is far quicker.
        for solver in _modeller(problem) if problem._form != "walk" else ():
            with off_clock():
                from knightboard.models.conflicts import core
            build, run = solver.code().model, self.turn(_TO_BUILD)
            assert build is not None
            try:
                needed = core(build(problem, run.budget), assumed, run, parameters)
            except (OutOfTime, InputError):
                break
            if needed is not None and self.is_feasible(fixed.union(needed)) is False:
                return fixed.union(needed)
        return subset


def _modeller(problem: Modelled) -> list[Solver]:
    """The CP-SAT solver, if it takes the problem."""
    return [x for x in able(problem, "model") if x.name != "auto"]


def _parameters(problem: Modelled) -> dict[str, int]:
    """Where nothing is summed, CP-SAT's linear relaxation only slows its learning of clauses."""
    objective = objective_of(problem)
    sums: list[Any] = [*problem.constraints, *([objective.term] if objective else [])]
    if any(not isinstance(x, Position) for item in sums for x in measures_in(item)):
        return {}
    return {"linearization_level": 0, "cp_model_probing_level": 0, "symmetry_level": 0}
