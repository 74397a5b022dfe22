"""Runs sorted for judging: a cell is one solver on one instance, a group is one kind of job."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Literal, cast

from knightboard.experiments.runs import Runs
from knightboard.problems.base import Problem
from knightboard.problems.judge import beats
from knightboard.problems.kinds import kind_of
from knightboard.problems.terms.problem import Modelled, bare, is_varied
from knightboard.workers.task import Row

WRONG = ("invalid", "contradicted")
PROVED = ("optimal", "infeasible", "complete")
SOLVED = (*PROVED, "feasible")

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
    return status_of(row) in SOLVED


def denies(row: Row) -> bool:
    """Whether a run claims that there is no solution."""
    return row.get("status") == "infeasible" or bool(row.get("complete") and not row["count"])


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

    def failed(self) -> list[Row]:
        return [row for row in self.rows if not is_solved(row)]

    def objectives(self) -> list[float]:
        return [value for row in self.solved() if (value := row.get("objective")) is not None]


@dataclass(slots=True, eq=False)
class Instance:
    """A problem, its cells, and the most that their sound runs established."""

    name: str
    problem: Problem
    job: Job
    sign: int  # 1 to minimise, -1 to maximise, 0 without an objective
    original: str  # from `Runs.originals`: copies of a problem are one observation
    infeasible: bool  # by a claim that no run refutes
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
        """What gaps are measured from.

        A bound of 0 gives no relative gap. A term's bound is often near 0, or across it, and would
        swamp the differences between solvers, so it counts only within 100% of the best.
        """
        if self.best is None:
            return None
        if self.bound is not None and not self.beats(self.bound, self.best):
            return "optimum"
        if self.bound and is_varied(self.problem) and abs(self.best - self.bound) > abs(self.bound):
            return "best found"
        return "bound" if self.bound else "best found"

    def gap(self, row: Row) -> float | None:
        """The distance of a run's objective from the basis, as a share of the basis.

        A basis of 0 counts as 1, as in CP-SAT, so that one such instance leaves a mean finite.
        """
        value = row.get("objective")
        reference = self.bound if self.basis == "bound" else self.best
        if value is None or reference is None or row["outcome"] != "ok":
            return None
        if not self.beats(reference, value):
            return 0.0
        return float(abs(value - reference) / (abs(reference) or 1))

    def at_best(self, row: Row) -> bool:
        """Whether a run is solved, and no run has a better objective."""
        if not (solved := is_solved(row)) or self.best is None:
            return solved
        return row["objective"] is not None and not self.beats(self.best, row["objective"])


def instances_of(runs: Runs) -> list[Instance]:
    """Every run in its cell. Instances and solvers keep the order of the rows."""
    originals = runs.originals()
    infeasible = {originals[x["instance"]] for x in runs.rows if x["outcome"] == "ok" and denies(x)}
    instances: dict[tuple[str, Job], Instance] = {}
    for row in runs.rows:
        name, solver, job = row["instance"], row["solver"], job_of(row)
        if (name, job) not in instances:
            problem, origin = runs.instances[name], originals[name]
            sense = kind_of(problem).sense(problem) if job == "solve" else None
            sign = {"min": 1, "max": -1, None: 0}[sense]
            instances[name, job] = Instance(name, problem, job, sign, origin, origin in infeasible)
        instance = instances[name, job]
        if solver not in instance.cells:
            instance.cells[solver] = Cell(instance, solver)
        instance.cells[solver].rows.append(row)
    for instance in instances.values():
        instance.settle()
    return list(instances.values())


class Group:
    """Instances of one kind, variant and job. Solvers are compared only within a group.

    Instances that are proved infeasible are a group apart. A heuristic can neither solve one nor
    show that nobody can, so a share of both sorts would measure the mix and not the solver.
    """

    def __init__(
        self, name: str, instances: list[Instance], sorts: dict[str, str], set_apart: int = 0
    ) -> None:
        self.instances, self.job = instances, instances[0].job
        self.set_apart = set_apart  # how many more of its sort are infeasible
        self.whole = self  # with those too
        self.sorts = sorts  # "exact", "heuristic" or "own" by solver, where that is known
        self.infeasible = self.job == "solve" and all(x.infeasible for x in instances)
        self.name = name + ", infeasible" * self.infeasible
        self.success = "proved" if self.infeasible else "solved"
        self.has_objective = any(instance.best is not None for instance in instances)
        self.solvers: dict[str, list[Cell]] = {}
        for cell in self.cells():
            self.solvers.setdefault(cell.solver, []).append(cell)

    def cells(self) -> list[Cell]:
        return [cell for instance in self.instances for cell in instance.cells.values()]


def sorts_of(runs: Runs) -> dict[str, list[Instance]]:
    """The instances by kind, variant and job."""
    names, sorts = _sort_names(runs), dict[str, list[Instance]]()
    for x in instances_of(runs):
        sorts.setdefault(names[x.name] + f", {x.job}" * (x.job != "solve"), []).append(x)
    return sorts


def _sort_names(runs: Runs) -> dict[str, str]:
    """Each instance's kind, with what sets it apart from others of it, or from the bare puzzle."""
    variants = {name: kind_of(x).variant(x) for name, x in runs.instances.items()}
    seen = defaultdict(set)
    for name, problem in runs.instances.items():
        puzzle = bare(cast(Modelled, problem)) if is_varied(problem) else problem
        for at, word in chain(*map(enumerate, (variants[name], kind_of(puzzle).variant(puzzle)))):
            seen[problem.kind, at].add(word)
    names = {}
    for name, problem in runs.instances.items():
        told = [x for at, x in enumerate(variants[name]) if x and len(seen[problem.kind, at]) > 1]
        names[name] = problem.kind + f" ({', '.join(told)})" * bool(told)
    return names


def groups_of(runs: Runs) -> list[Group]:
    groups = []
    for name, instances in sorts_of(runs).items():
        apart = [x for x in instances if x.infeasible and x.job == "solve"]
        rest = [x for x in instances if not (x.infeasible and x.job == "solve")]
        sorts = _solver_sorts(runs, instances)
        groups += [Group(name, rest, sorts, len(apart))] if rest else []
        groups += [Group(name, apart, sorts)] if apart else []
        if rest and apart:
            groups[-2].whole = groups[-1].whole = Group(f"{name}, all", instances, sorts)
    return groups


def _solver_sorts(runs: Runs, instances: list[Instance]) -> dict[str, str]:
    seen = defaultdict(set)
    for cell in (cell for instance in instances for cell in instance.cells.values()):
        if method := runs.method(cell.rows[0]):
            seen[cell.solver].add(method.sort)
    return {solver: min(sorts) for solver, sorts in seen.items() if len(sorts) == 1}
