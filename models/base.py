"""A CP-SAT model that is open to side constraints, hints and export."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Generic, TypeVar

from ortools.sat.python import cp_model

from knightboard.models import cpsat
from knightboard.models.cpsat import Value as Value
from knightboard.problems.base import Problem
from knightboard.problems.budget import Budget, Run
from knightboard.problems.judge import check, conclude
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Result
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, replacing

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
        self._own_objective = self._objective()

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

    def _objective(self) -> str:
        return str(self.cp.proto.objective) if self.cp.proto.has_objective() else ""

    def _objective_changed(self) -> bool:
        return self._objective() != self._own_objective

    def hint(self, solution: Any) -> None:
        """Start the search from a valid solution. It replaces any earlier hint."""
        if not (verdict := check(self.problem, solution)):
            raise InputError(f"the hint is not a valid solution: {verdict.reason}")
        self.cp.clear_hints()  # type: ignore[no-untyped-call]
        for variable, value in self._assignment(kind_of(self.problem).tidy(self.problem, solution)):
            self.cp.add_hint(variable, value)

    def export(self, path: FilePath) -> None:
        """Write the model as a protocol buffer: as text if the name ends in `txt`."""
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

        The status and the bound hold for the model, side constraints included. With an
        objective of your own, a solution is reported as `feasible`, without a bound.
        """
        run = Run(seed, threads, Budget(time_limit), [] if trace else None)
        return conclude(self.problem, cpsat.answer(self, run, parameters or {}), "cpsat", run)
