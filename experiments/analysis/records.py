"""Runs and their summary as flat records, for CSV files and data frames."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

from knightboard.experiments.analysis.cells import (
    groups_of,
    instances_of,
    is_solved,
    job_of,
    sorts_of,
)
from knightboard.experiments.runs import Runs
from knightboard.problems.kinds import kind_of
from knightboard.workers.task import Row

Record = dict[str, Any]

_COLUMNS = (
    *("instance", "kind", "size", "solver", "seed", "outcome", "solved", "status"),
    *("objective", "bound", "gap", "gap_to", "seconds", "time_limit"),
)
_COUNT_COLUMNS = ("count", "complete", "unique")
_LAST_COLUMNS = ("reason", "message", "proved_infeasible")


def run_records(runs: Runs) -> tuple[list[str], list[Record]]:
    """The columns, and a record for each run.

    Each plain value in `stats` is a column, and so is each parameter.
    """
    instances = {(x.name, x.job): x for x in instances_of(runs)}
    sizes = {name: kind_of(problem).size(problem) for name, problem in runs.instances.items()}
    counts = any(job != "solve" for _, job in instances)
    steps = ("max_steps",) * any("max_steps" in row for row in runs.rows)
    fixed = (*_COLUMNS, *steps, *(_COUNT_COLUMNS if counts else ()), *_LAST_COLUMNS)
    stats: dict[str, str] = {}
    records = []
    for row in runs.rows:
        instance = instances[row["instance"], job_of(row)]
        record = {key: row.get(key) for key in fixed}
        gap = instance.gap(row)
        record.update(kind=instance.problem.kind, size=sizes[instance.name], solved=is_solved(row))
        record.update(gap=gap, gap_to=None if gap is None else instance.basis)
        record.update(proved_infeasible=instance.infeasible)
        for key, value in (row.get("stats") or {}).items():
            if isinstance(value, int | float | str):
                if key not in stats:
                    stats[key] = _free_name(key, {*fixed, *_COUNT_COLUMNS, *stats.values()})
                record[stats[key]] = value
        records.append(record)
    columns = [*fixed[: -len(_LAST_COLUMNS)], *stats.values(), *_LAST_COLUMNS]
    return columns + _add_parameters(runs, records, runs.rows, set(columns)), records


def _free_name(name: str, taken: set[str], prefix: str = "stats") -> str:
    return _free_name(f"{prefix}_{name}", taken, prefix) if name in taken else name


def _add_parameters(
    runs: Runs, records: list[Record], rows: list[Row], taken: set[str]
) -> list[str]:
    """Give each record the parameters of its row's instance and solver. Returns the columns."""
    of_instance = {name: runs.parameters(name) for name in runs.instances}
    methods = [runs.method(row) for row in rows]
    parts: list[tuple[str, Iterable[Mapping[str, Any]]]] = [
        ("problem", (of_instance[row["instance"]] for row in rows)),
        ("solver", ({"solver_name": x.name, "exact": x.exact} if x else {} for x in methods)),
        ("solver", (x.options if x else {} for x in methods)),
    ]
    columns: list[str] = []
    for prefix, parameters in parts:
        names: dict[str, str] = {}
        for record, values in zip(records, parameters, strict=True):
            for key, value in values.items():
                if key not in names:
                    names[key] = _free_name(key, {*taken, *columns}, prefix)
                    columns.append(names[key])
                record[names[key]] = value
    return columns


def cell_records(runs: Runs) -> list[Record]:
    """A record for each instance and solver."""
    # Imported here, so that writing the runs does not wait for scipy.
    from knightboard.experiments.analysis.measures import mean, score, search_cost

    records, firsts = [], []
    for instance in chain(*sorts_of(runs).values()):
        for cell in instance.cells.values():
            figures, objectives = score([cell]), cell.objectives()
            record = {
                "instance": instance.name,
                "solver": cell.solver,
                "kind": instance.problem.kind,
                "size": kind_of(instance.problem).size(instance.problem),
                "runs": figures.runs,
                "faults": figures.faults,
                "solved": figures.solved,
                "solved_low": figures.interval[0],
                "solved_high": figures.interval[1],
                "at_best": figures.at_best,
                "proved": figures.proved,
                "objective": mean(objectives) if objectives else None,
                "gap": figures.gap,
                "gap_to": instance.basis,
                "median_seconds": figures.median_seconds,
                "par2": figures.par2,
                "par2_best": figures.par2_best,
            }
            if instance.job != "solve":
                record["count"] = next((row["count"] for row in cell.solved()), None)
            for ending, rows in (("solved", cell.solved()), ("failed", cell.failed())):
                record |= {f"{key}_{ending}": x.mean for key, x in search_cost(rows).items()}
            records.append(record | {"proved_infeasible": instance.infeasible})
            records[-1]["best_bound"] = instance.bound
            firsts.append(cell.rows[0])
    _add_parameters(runs, records, firsts, {key for record in records for key in record})
    return records


def duel_records(runs: Runs) -> tuple[list[str], list[list[Any]]]:
    """The columns, and a row for each paired test."""
    from knightboard.experiments.analysis.paired import duels

    keys = ["measure", "winner", "loser", "unit", "pairs", "wins", "losses", "p"]
    rows = [
        [group.name, *(getattr(test, key) for key in keys), test.adjusted, test.significant]
        for group in groups_of(runs)
        for test in duels(group)
    ]
    return ["group", *keys, "p_holm", "significant"], rows
