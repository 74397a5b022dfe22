"""The tables of a comparison."""

import math
from collections import Counter

from knightboard.experiments.analysis.cells import WRONG, Cell, Group, groups_of
from knightboard.experiments.analysis.measures import (
    WORK,
    Score,
    mean,
    score,
    search_cost,
    standings,
)
from knightboard.experiments.analysis.paired import LEVEL, Duel
from knightboard.experiments.runs import Runs
from knightboard.experiments.storage.store import refusals
from knightboard.reports.comparison import rounding as figures
from knightboard.reports.comparison.rounding import NONE, percent, plural
from knightboard.reports.tabular import Table, as_text
from knightboard.support.values import grouped, printable
from knightboard.workers.task import OUTCOMES, Row

MANY_SEEDS = 10  # from here on, shares and search costs say more than single runs
TERMINAL_ROWS = 200
FAULTS = tuple(outcome for outcome in OUTCOMES if outcome != "ok")
_ENDINGS = ("optimal", "feasible", "infeasible", "complete", "incomplete", "unknown", *FAULTS)
_BASES = {"optimum": "proved optimum", "bound": "best bound", "best found": "best found"}
NO_RUNS = "There are no runs."

_GAP_MARKS = {"optimum": "", "bound": " (b)", "best found": " (f)", None: ""}
_GAP_NOTE = "The bound is the best that any run proved. The gap is to the proved optimum."
_GAP_NOTES = {
    "bound": "(b): to the best bound, since no optimum was proved.",
    "best found": "(f): to the best solution found, since there is no useful bound.",
}


def terminal_table(runs: Runs) -> str:
    """The results as ASCII text of at most 120 columns. A row with a fault starts with "!"."""
    tables = map(as_text, brief_tables(groups_of(runs), TERMINAL_ROWS))
    return "\n\n".join([*tables, *caveats(runs)]) or NO_RUNS


def caveats(runs: Runs) -> list[str]:
    """What a reader of any of the tables must know."""
    missing, notes = runs.about.get("missing"), list(map(printable, refusals(runs.about)))
    if isinstance(missing, int):
        notes.append(f"The comparison is unfinished: it lacks {plural(missing, 'planned run')}.")
    return notes


def brief_tables(groups: list[Group], most: int) -> list[Table]:
    """What a terminal or a notebook shows: at most `most` rows for each group."""
    tables = []
    for group in groups:
        tables += [result_table(group, most), cost_table(group, most)]
        if len(group.cells()) > most or len(group.instances) + group.set_apart >= MANY_SEEDS:
            tables.append(solver_table(group, standings(group)))
    return [table for table in [*tables, fault_table(groups, most // 5)] if table.rows]


def has_many_seeds(group: Group) -> bool:
    return any(len(cell.rows) >= MANY_SEEDS for cell in group.cells())


def scope(group: Group) -> list[str]:
    """What a group's shares leave out, and what they count without knowing it to be solvable."""
    if group.infeasible:
        return ["These instances have no solution, so only a proof of that is a success."]
    notes, apart = [], group.set_apart
    if apart:
        notes.append(
            f"{apart:,} of the {apart + len(group.instances):,} instances "
            f"{'are' if apart > 1 else 'is'} proved infeasible and shown apart; "
            f"the figures here are of the other {len(group.instances):,}."
        )
    if undecided := sum(x.job == "solve" and not x.champion for x in group.instances):
        notes.append(
            f"On {plural(undecided, 'instance')} no run found a solution or proved that there is "
            "none; those runs count as failures."
        )
    return notes


def _first_cells(group: Group, most: int | None, table: Table) -> list[Cell]:
    cells = group.cells()
    if most is not None and len(cells) > most:
        table.notes.append(
            f"The first {most:,} of {len(cells):,} pairings of instance and solver are shown; "
            "the Markdown and LaTeX exports have them all."
        )
    return cells[:most]


def _endings(endings: Counter[str]) -> str:
    words = {(x.upper() if x in FAULTS else x): count for x in _ENDINGS if (count := endings[x])}
    return ", ".join(f"{count:,} " * (len(words) > 1) + word for word, count in words.items())


def result_table(group: Group, most: int | None = None) -> Table:
    """A row for each instance and solver."""
    many, has_objective = has_many_seeds(group), group.has_objective
    repeated = any(len(cell.rows) > 1 for cell in group.cells())
    header = ["instance", "solver", "status", *["runs"] * repeated]
    header += [group.success, "95% interval"] * many + ["objective", "bound", "gap"] * has_objective
    header += ["count"] * (group.job != "solve") + ["time"] + ["work"] * (not many)
    table = Table(f"{group.name}: results", header, 3, notes=scope(group), solver=1)
    cells = _first_cells(group, most, table)
    for cell in cells:
        own = score([cell])
        row = [cell.instance.name, cell.solver, _endings(own.endings)]
        row += [f"{own.runs:,}"] * repeated
        if many:
            row += [percent(own.solved), figures.interval(own.interval) if own.runs > 1 else NONE]
        if has_objective:
            values, mark = cell.objectives(), _GAP_MARKS[cell.instance.basis]
            row.append(figures.number(mean(values)) if values else NONE)
            row.append(NONE if (bound := cell.instance.bound) is None else figures.number(bound))
            row.append(percent(own.gap) + mark if values else NONE)
        if group.job != "solve":
            row.append(_count(cell))
        row.append(figures.time(own.median_seconds))
        if not many:
            costs = search_cost(cell.rows).items()
            row.append(next((f"{cost.mean:,.0f} {key}" for key, cost in costs), NONE))
        table.add(row, flagged=own.faults > 0)
    if repeated:
        table.notes.append(
            "Time is the median of all runs, failed ones too."
            + " Objective and gap are means of the runs with a solution." * has_objective
            + " Work is the mean of the runs that report it." * (not many)
        )
    if has_objective:
        bases = {cell.instance.basis for cell in cells}
        notes = [note for basis, note in _GAP_NOTES.items() if basis in bases]
        table.notes.append(" ".join([_GAP_NOTE, *notes]))
    return table


def _count(cell: Cell) -> str:
    if complete := cell.solved():
        return grouped(complete[0]["count"])
    partial = [row["count"] for row in cell.rows if row["outcome"] == "ok"]
    return f">= {grouped(max(partial))}" if partial else NONE


def cost_table(group: Group, most: int | None = None) -> Table:
    """Mean work of the successes and of the failures. It has rows only if there are many seeds."""
    table = Table(f"{group.name}: search cost", ["instance", "solver", "ended", "runs", "share"], 3)
    table.solver = 1
    parts = []
    for cell in _first_cells(group, most, table) if has_many_seeds(group) else ():
        endings = {group.success: cell.solved(), "failed": cell.failed()}
        parts += [(cell, x, len(rows), search_cost(rows)) for x, rows in endings.items() if rows]
    keys = [key for key in WORK if any(key in costs for *_, costs in parts)]
    table.header += keys
    for cell, ending, count, costs in parts if keys else ():
        row = [cell.instance.name, cell.solver, ending, f"{count:,}"]
        row.append(percent(count / len(cell.rows)))
        for cost in map(costs.get, keys):
            missing = f" ({count - cost.missing:,} runs)" if cost and cost.missing else ""
            row.append(figures.average(cost.mean) + missing if cost else NONE)
        table.add(row)
    table.notes.append("The mean work of one run.")
    if any(cost.missing for *_, costs in parts for cost in costs.values()):
        table.notes[-1] += " Where only some runs reported a figure, their number follows it."
    return table


def solver_table(group: Group, scores: list[Score]) -> Table:
    """A row for each solver, over all instances."""
    has_objective = group.has_objective
    header = [
        "solver",
        *["type"] * bool(group.sorts),
        "instances",
        "runs",
        group.success,
        "95% interval",
    ]
    header += ["at best", "proved", "mean gap"] * has_objective + ["median time", "PAR-2"]
    header += ["PAR-2 to best"] * has_objective
    table = Table(f"{group.name}: solvers", header, 1 + bool(group.sorts), notes=scope(group))
    for x in scores:
        row = [x.solver, *[group.sorts.get(x.solver, NONE)] * bool(group.sorts)]
        row += [f"{x.instances:,}", f"{x.runs:,}"]
        row += [percent(x.solved), figures.interval(x.interval) if x.runs > 1 else NONE]
        row += [percent(x.at_best), percent(x.proved), percent(x.gap)] * has_objective
        row += [figures.time(x.median_seconds), figures.time(x.par2)]
        table.add(row + [figures.time(x.par2_best)] * has_objective, flagged=x.faults > 0)
    best = "; PAR-2 to best also charges each run that missed the best objective found"
    table.notes.append(
        f"Time limit: {time_limits(group)}. "
        "Each instance weighs the same; of several, each is one observation for the interval. The "
        "median is of all runs. PAR-2 is the mean time with each unsolved run charged twice its "
        f"time limit{best * has_objective}."
    )
    if any(x.par2_best is None for x in scores):
        table.notes.append("Without a time limit, a solver with such runs has no PAR-2.")
    if has_objective:
        bases = Counter(instance.basis for instance in group.instances if instance.basis)
        places = [f"the {_BASES[x]} on {plural(count, 'instance')}" for x, count in bases.items()]
        table.notes.append(f"The gap is of the runs with a solution, to {' and '.join(places)}.")
    if any(x.instances < len(group.instances) for x in scores):
        table.notes.append(
            "Solvers that met different instances cannot be compared by these means."
        )
    return table


def time_limits(group: Group) -> str:
    """The limits of a group's runs. Where they differ, with the instances that had each."""
    names: dict[float | None, set[str]] = {}
    for cell in group.cells():
        for row in cell.rows:
            names.setdefault(row.get("time_limit"), set()).add(cell.instance.name)
    words = []
    for limit in sorted(names, key=lambda x: x or math.inf):
        where = f" on {plural(len(names[limit]), 'instance')}" * (len(names) > 1)
        words.append(("none" if limit is None else f"{limit:g} s") + where)
    steps = sorted({row.get("max_steps", 0) for x in group.cells() for row in x.rows} - {0})
    most = f" (at most {' or '.join(f'{x:,}' for x in steps)} steps)" * bool(steps)
    return ", ".join(words) + most


def basis_names(group: Group) -> str:
    """What the gaps of a group are measured from."""
    used = {instance.basis for instance in group.instances}
    return "the " + " or ".join(name for basis, name in _BASES.items() if basis in used)


def duel_table(group: Group, tests: list[Duel], most: int | None = None) -> Table:
    header = ["ahead", "behind", "in", "pairs", "won", "lost", "p", "Holm's p", "significant"]
    table = Table(f"{group.name}: paired tests", header, 3)
    names = {"solved": group.success, "time": "time" + " to best" * group.has_objective}
    for x in tests[:most]:
        row = [x.winner, x.loser, names.get(x.measure, x.measure), f"{x.pairs:,} {x.unit}"]
        row += [f"{x.wins:,}", f"{x.losses:,}", figures.chance(x.p), figures.chance(x.adjusted)]
        table.add([*row, "yes" if x.significant else "no"])
    table.notes.append(
        f"Exact two-sided sign tests, with Holm's correction over {plural(len(tests), 'test')}, "
        f"at the {LEVEL:.0%} level. A failed run loses to any that passed. "
        "Pairs of runs speak only of these instances."
    )
    if len(tests) > len(table.rows):
        table.notes.append(f"The {most:,} clearest are shown.")
    return table


def fault_table(groups: list[Group], most: int | None = None) -> Table:
    """A row for each instance, solver and fault; wrong answers first."""
    faults: dict[tuple[str, str, str], list[Row]] = {}
    for row in (row for group in groups for cell in group.cells() for row in cell.rows):
        if row["outcome"] != "ok":
            faults.setdefault((row["instance"], row["solver"], row["outcome"]), []).append(row)
    table = Table("Faults", ["instance", "solver", "outcome", "message", "first seed", "runs"], 4)
    table.solver = 1
    for key in sorted(faults, key=lambda key: key[2] not in WRONG)[:most]:
        rows = faults[key]
        message = figures.shortened(rows[0].get("message") or NONE, 300)
        table.add([*key, message, str(rows[0]["seed"]), f"{len(rows):,}"], flagged=True)
    if len(faults) > len(table.rows):
        table.notes.append(f"{len(faults) - len(table.rows):,} more are in the runs themselves.")
    return table
