"""A CP-SAT model that is open to side constraints, hints and export."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, ClassVar, Generic, TypeVar

from ortools.sat.python import cp_model

from knightboard.models import cpsat
from knightboard.models.cpsat import Value as Value
from knightboard.models.terms import constraints
from knightboard.models.terms.expressions import expression
from knightboard.models.terms.vocabulary import Vocabulary
from knightboard.problems.budget import Budget, Run
from knightboard.problems.judge import check, conclude
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Answer, Edited, Result
from knightboard.problems.terms.constraints import Stated, is_posted
from knightboard.problems.terms.linear import Term
from knightboard.problems.terms.parsing import parse_term
from knightboard.problems.terms.problem import Modelled, objective_of, own_constraints, suited
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, replacing, require_suffix, write_text
from knightboard.support.values import brief

P = TypeVar("P", bound=Modelled)

# For models whose linear relaxation is the proof. By default CP-SAT adds the relaxation piecemeal,
# and starts to branch long before it is solved.
RELAXATION_FIRST: Mapping[str, Any] = {
    "add_lp_constraints_lazily": False,
    "root_lp_iterations": 100_000,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
}


class Model(Vocabulary, ABC, Generic[P]):
    """The model of one problem. `cp` is the `CpModel`; the variables are attributes.

    A subclass builds itself in `_build`, and calls `budget.check()` as it goes, since CP-SAT's
    own time limit leaves out the building.
    """

    problem: P
    _parameters: ClassVar[Mapping[str, Any]] = {}  # CP-SAT's, where the user gives no others
    _proof_parameters: ClassVar[Mapping[str, Any]] = {}  # more, to prove a known solution best
    _as_built: Any = None
    _hinted: Any = None

    def __init__(
        self, problem: P, budget: Budget | None = None, cp: cp_model.CpModel | None = None
    ) -> None:
        super().__init__(problem, budget or Budget(), cp or cp_model.CpModel())
        first = len(self.cp.proto.constraints)
        self._build(self._budget)
        self._rules = range(first, len(self.cp.proto.constraints))
        self._state()
        self._as_built = _meaning(self.cp)

    @abstractmethod
    def _build(self, budget: Budget) -> None:
        """Add the variables, and the rules of the puzzle itself."""

    def _state(self) -> None:
        """Add the problem's constraints and its objective."""
        for constraint in self.problem.constraints:
            if is_posted(constraint):
                constraint.post(self)
        if objective := objective_of(self.problem):
            optimize = self.cp.minimize if objective.sense == "min" else self.cp.maximize
            optimize(expression(self, objective.term))

    @abstractmethod
    def _read(self, value: Value) -> Any:
        """The solution that these values stand for."""

    @abstractmethod
    def _assignment(self, solution: Any) -> Iterable[tuple[cp_model.IntVar, int]]:
        """The value of each variable in a valid solution, but for `_helpers`."""

    @abstractmethod
    def _exclude(self, value: Value) -> None:
        """Rule out all that these values stand for, and nothing else."""

    def _readings(self, value: Value, budget: Budget) -> Iterator[Any]:
        """Every solution that these values stand for. They have one value for each term."""
        yield self._read(value)

    def _passing(self, value: Value, budget: Budget) -> Iterator[Any]:
        """The readings that meet the user's own constraints, which may be posted in part."""
        is_filtered = bool(own_constraints(self.problem))
        for solution in self._readings(value, budget):
            if not is_filtered or check(self.problem, solution):
                yield solution

    def _identity(self, solution: Any) -> Any:
        """What a count counts."""
        return solution

    def _may_repeat(self) -> bool:
        """Whether a listing can meet a solution twice. The user's `post` may leave a choice."""
        return bool(own_constraints(self.problem))

    def _answer(self, run: Run, parameters: Mapping[str, Any]) -> Answer:
        return cpsat.answer(self, run, parameters)

    def _answer_to_own_objective(
        self, run: Run, parameters: Mapping[str, Any]
    ) -> tuple[Answer, Edited]:
        return cpsat.answer_to_own_objective(self, run, parameters)

    def _why_infeasible(self) -> str:
        return "CP-SAT proved that the model has no solution"

    def _post(self, constraint: Stated) -> None:
        constraints.post(self, suited(self.problem, constraint))

    def term(self, term: Term | str) -> cp_model.LinearExpr:
        """A term as a CP-SAT expression. Asking for one does not make the model `edited`."""
        with self._defining():
            return expression(self, self._suited(term))  # type: ignore[no-any-return]

    def _suited(self, term: Term | str) -> Term:
        if not isinstance(term := parse_term(term) if isinstance(term, str) else term, Term):
            raise InputError(f"expected a term such as turns, not {brief(term)}")
        return suited(self.problem, term)

    @contextmanager
    def _defining(self) -> Iterator[None]:
        """What is added meanwhile only names things, so it joins the model as built."""
        proto, built = self.cp.proto, self._as_built
        variables, rules = len(proto.variables), len(proto.constraints)
        yield
        if built is not None:
            built.variables.extend(
                [proto.variables[i] for i in range(variables, len(proto.variables))]
            )
            built.constraints.extend(
                [proto.constraints[i] for i in range(rules, len(proto.constraints))]
            )
        if self._hinted is not None and proto.has_solution_hint():
            self._hint_from(variables)

    def _hint_from(self, first: int) -> None:
        values = {variable.index: int(x) for variable, x in self._assignment(self._hinted)}
        for variable, rule in self._helpers:
            values[variable.index] = int(rule(values))
        hinted = [index for index in values if index >= first]
        self.cp.proto.solution_hint.vars.extend(hinted)
        self.cp.proto.solution_hint.values.extend([values[index] for index in hinted])

    def hint(self, solution: Any) -> None:
        """Start the search from a valid solution. It replaces any earlier hint."""
        if not (verdict := check(self.problem, solution)):
            raise InputError(f"the hint is not a valid solution: {verdict.reason}")
        self.cp.clear_hints()  # type: ignore[no-untyped-call]
        self._hinted = kind_of(self.problem).tidy(self.problem, solution)
        self._hint_from(0)

    def export(self, path: FilePath) -> None:
        """Write the model as a protocol buffer: as text if it ends in `txt` or `textproto`."""
        suffix = require_suffix(path, "a CP-SAT model", (".pb", ".pbtxt", ".textproto", ".txt"))
        if suffix.endswith(("txt", "textproto")):
            write_text(path, str(self.cp.proto))
            return
        with replacing(path) as draft:
            draft.write_bytes(b"")  # says why a path cannot be written, which CP-SAT does not
            if not self.cp.export_to_file(str(draft)):
                raise InputError(f"{path}: cannot be written; choose another place")

    def solve(
        self,
        *,
        seed: int = 0,
        time_limit: float | None = None,
        threads: int = 1,
        trace: bool = False,
        parameters: Mapping[str, Any] | None = None,
    ) -> Result:
        """Solve the model as it stands, and check the solution. `parameters` are CP-SAT's.

        The status and the bound hold for the model, so the result is marked `edited` if you
        changed it. With an objective of your own, a solution is `feasible`, without a bound, and
        the mark has that objective's value and proof.
        """
        edited, replaced = self._edits()
        run = Run(seed, threads, Budget(time_limit), [] if trace else None)
        try:
            if replaced:
                answer, mark = self._answer_to_own_objective(run, parameters or {})
            else:
                answer, mark = self._answer(run, parameters or {}), Edited()
        finally:
            if not edited:  # solving may have excluded what the user's constraints rule out
                self._as_built = _meaning(self.cp)
        return replace(
            conclude(self.problem, answer, "cpsat", run), edited=mark if edited else None
        )

    def _edits(self) -> tuple[bool, bool]:
        """Whether the user has changed the model at all, and whether its objective."""
        now, built = _meaning(self.cp), self._as_built
        replaced = _objective(now) != _objective(built)
        return replaced or _differ(now, built), replaced


def _meaning(cp: cp_model.CpModel) -> Any:
    """A copy of the model, without what only steers the search."""
    proto = type(cp.proto)()
    proto.copy_from(cp.proto)
    proto.clear_name()
    proto.clear_solution_hint()
    proto.search_strategy.clear()
    return proto


def _objective(proto: Any) -> str:
    # Reading an objective that is not there would create it.
    if proto.has_floating_point_objective():
        return f"floating {proto.floating_point_objective}"
    return str(proto.objective) if proto.has_objective() else ""


def _differ(proto: Any, other: Any) -> bool:
    """OR-Tools' protos have no `==`. Most edits add a constraint, which saves printing them."""
    return len(proto.constraints) != len(other.constraints) or str(proto) != str(other)
