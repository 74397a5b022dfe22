"""Runs sorted for judging: a cell is one solver on one instance, a group is one kind of job."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

from knightboard.experiments.runs import Runs
from knightboard.problems.base import Problem
from knightboard.problems.judge import beats
from knightboard.problems.kinds import kind_of
from knightboard.workers.task import Row

WRONG = ("invalid", "contradicted")

Job = Literal["solve", "count", "count up to symmetry"]
Basis = Literal["optimum", "bound", "best found"]


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300


def job_of(row: Row) -> Job:
    if "count" not in row:
        return "solve"
    return "count up to symmetry" if row.get("unique") else "count"


def status_of(row: Row) -> str:
    """How a run ended, in one word. A fault takes the place of what the solver claimed."""
    if row["outcome"] != "ok":
        return str(row["outcome"])
    if "count" in row:
        return "complete" if row["complete"] else "incomplete"
    return str(row["status"])


def is_solved(row: Row) -> bool:
    """Whether a run gave a valid solution, a proof that there is none, or a complete count."""
    return status_of(row) in ("optimal", "feasible", "infeasible", "complete")


def seconds_of(row: Row) -> float:
    """A run's time. One that was killed, or whose time is unknown, took its whole limit."""
    seconds, limit = row.get("seconds"), row.get("time_limit") or 0.0
    if seconds is None:
        return float(limit)
    return float(max(seconds, limit) if row["outcome"] == "timeout" else seconds)


@dataclass(slots=True)
class Cell:
    """The runs of one solver on one instance."""

    instance: "Instance" = field(repr=False)
    solver: str
    rows: list[Row] = field(default_factory=list)

    def solved(self) -> list[Row]:
        return [row for row in self.rows if is_solved(row)]

    def objectives(self) -> list[float]:
        return [value for row in self.solved() if (value := row.get("objective")) is not None]


@dataclass(slots=True, eq=False)
class Instance:
    """A problem, its cells, and the most that their sound runs established."""

    name: str
    problem: Problem
    sign: int  # 1 to minimise, -1 to maximise, 0 without an objective
    cells: dict[str, Cell] = field(default_factory=dict)
    champion: Row | None = None  # the run with the best solution: a proved, then a quick one
    best: float | None = None
    bound: float | None = None  # the tightest that no solution refutes

    def settle(self) -> None:
        sound = [row for cell in self.cells.values() for row in cell.rows if row["outcome"] == "ok"]
        self.champion = min(
            (row for row in sound if row.get("status") in ("optimal", "feasible")),
            key=lambda row: (
                self.sign * (row["objective"] or 0),
                row["status"] != "optimal",
                seconds_of(row),
            ),
            default=None,
        )
        if not self.sign:
            return
        self.best = None if self.champion is None else self.champion["objective"]
        claims = (row["objective" if row["status"] == "optimal" else "bound"] for row in sound)
        bounds = [x for x in claims if x is not None]
        if self.best is not None:
            bounds = [x for x in bounds if not self.beats(self.best, x)]
        self.bound = max(bounds, key=lambda x: self.sign * x, default=None)

    def beats(self, a: float, b: float) -> bool:
        return beats("min", self.sign * a, self.sign * b)

    @property
    def basis(self) -> Basis | None:
        """What gaps are measured from. A bound of 0 gives no relative gap, so it is passed over."""
        if self.best is None:
            return None
        if self.bound is not None and not self.beats(self.bound, self.best):
            return "optimum"
        return "bound" if self.bound else "best found"

    def gap(self, row: Row) -> float | None:
        """The distance of a run's objective from the basis, as a share of the basis."""
        value = row.get("objective")
        reference = self.bound if self.basis == "bound" else self.best
        if value is None or reference is None or row["outcome"] != "ok":
            return None
        if not self.beats(reference, value):
            return 0.0
        return float(abs(value - reference) / abs(reference)) if reference else math.inf

    def at_best(self, row: Row) -> bool:
        """Whether a run is solved, and no run has a better objective."""
        if self.best is None or not is_solved(row):
            return is_solved(row)
        return row["objective"] is not None and not self.beats(self.best, row["objective"])


@dataclass
class Group:
    """The instances of one kind, piece and job. Solvers are compared only within a group."""

    kind: str
    job: Job
    piece: str = ""  # named only where one comparison has several for this kind
    instances: list[Instance] = field(default_factory=list)
    solvers: dict[str, list[Cell]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        name = f"{self.kind} ({self.piece})" if self.piece else self.kind
        return name if self.job == "solve" else f"{name}, {self.job}"

    @property
    def has_objective(self) -> bool:
        return any(instance.best is not None for instance in self.instances)

    def cells(self) -> list[Cell]:
        return [cell for instance in self.instances for cell in instance.cells.values()]


def _pieces(runs: Runs) -> dict[str, str]:
    """Each instance's piece, if its kind comes with several: another piece is another puzzle."""
    families = {
        name: (problem.kind, kind_of(problem).variant(problem))
        for name, problem in runs.instances.items()
    }
    pieces = Counter(kind for kind, _ in set(families.values()))
    return {name: piece * (pieces[kind] > 1) for name, (kind, piece) in families.items()}


def groups_of(runs: Runs) -> list[Group]:
    """Every run in its cell. Groups, instances and solvers keep the order of the rows."""
    pieces = _pieces(runs)
    groups: dict[tuple[str, Job, str], Group] = {}
    instances: dict[tuple[str, Job], Instance] = {}
    for row in runs.rows:
        name, solver, job = row["instance"], row["solver"], job_of(row)
        problem = runs.instances[name]
        key = problem.kind, job, pieces[name]
        group = groups.get(key) or groups.setdefault(key, Group(*key))
        if (name, job) not in instances:
            sense = kind_of(problem).sense if job == "solve" else None
            instances[name, job] = Instance(name, problem, {"min": 1, "max": -1, None: 0}[sense])
            group.instances.append(instances[name, job])
        instance = instances[name, job]
        if solver not in instance.cells:
            instance.cells[solver] = Cell(instance, solver)
            group.solvers.setdefault(solver, []).append(instance.cells[solver])
        instance.cells[solver].rows.append(row)
    for instance in instances.values():
        instance.settle()
    return list(groups.values())
