"""A CP-SAT model that is open to side constraints, hints and export."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar, Generic, TypeVar

from ortools.sat.python import cp_model

from knightboard.models import cpsat
from knightboard.models.cpsat import Value as Value
from knightboard.problems.base import Problem
from knightboard.problems.budget import Budget, Run
from knightboard.problems.judge import check, conclude
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Edited, Result
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, replacing, require_suffix, write_text

P = TypeVar("P", bound=Problem)

# For models whose linear relaxation is the proof. By default CP-SAT adds the relaxation piecemeal,
# and starts to branch long before it is solved.
RELAXATION_FIRST: Mapping[str, Any] = {
    "add_lp_constraints_lazily": False,
    "root_lp_iterations": 100_000,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
}


class Model(ABC, Generic[P]):
    """The model of one problem. `cp` is the `CpModel`; the variables are attributes.

    A subclass builds itself in `_build`, and calls `budget.check()` as it goes, since CP-SAT's
    own time limit leaves out the building.
    """

    _parameters: ClassVar[Mapping[str, Any]] = {}  # CP-SAT's, where the user gives no others

    def __init__(self, problem: P, budget: Budget | None = None) -> None:
        self.problem = problem
        self.cp = cp_model.CpModel()
        self._build(budget or Budget())
        self._as_built = _meaning(self.cp)

    @abstractmethod
    def _build(self, budget: Budget) -> None:
        """Add the variables, the constraints and the objective."""

    @abstractmethod
    def _read(self, value: Value) -> Any:
        """The solution that these values stand for."""

    @abstractmethod
    def _assignment(self, solution: Any) -> Iterable[tuple[cp_model.IntVar, int]]:
        """The value of each variable in a valid solution."""

    def _why_infeasible(self) -> str:
        return "CP-SAT proved that the model has no solution"

    def hint(self, solution: Any) -> None:
        """Start the search from a valid solution. It replaces any earlier hint."""
        if not (verdict := check(self.problem, solution)):
            raise InputError(f"the hint is not a valid solution: {verdict.reason}")
        self.cp.clear_hints()  # type: ignore[no-untyped-call]
        for variable, value in self._assignment(kind_of(self.problem).tidy(self.problem, solution)):
            self.cp.add_hint(variable, value)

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
        now, built = _meaning(self.cp), self._as_built
        replaced = _objective(now) != _objective(built)
        edited = replaced or _differ(now, built)
        run = Run(seed, threads, Budget(time_limit), [] if trace else None)
        if replaced:
            answer, mark = cpsat.answer_to_own_objective(self, run, parameters or {})
        else:
            answer, mark = cpsat.answer(self, run, parameters or {}), Edited()
        return replace(
            conclude(self.problem, answer, "cpsat", run), edited=mark if edited else None
        )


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
