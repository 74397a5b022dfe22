"""The tables of a comparison in full, as Markdown or LaTeX."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from knightboard.experiments.analysis.cells import Group, groups_of
from knightboard.experiments.analysis.measures import standings
from knightboard.experiments.analysis.paired import duels
from knightboard.experiments.runs import Runs
from knightboard.reports.comparison import tables
from knightboard.reports.comparison.choosing import choose_group
from knightboard.reports.tabular import Table, as_latex, as_markdown
from knightboard.support.errors import InputError
from knightboard.support.values import brief

_TABLES: dict[str, Callable[[Group], Table]] = {
    "solvers": lambda group: tables.solver_table(group, standings(group)),
    "results": tables.result_table,
    "search cost": tables.cost_table,
    "paired tests": lambda group: tables.duel_table(group, duels(group)),
}
_ON_THE_PAGE = {"results by instance": "results"}


def markdown_tables(runs: Runs, heading: str | None = None) -> str:
    return _export(runs, heading, as_markdown) or tables.NO_RUNS + "\n"


def latex_tables(runs: Runs, heading: str | None = None) -> str:
    return "% Needs \\usepackage{booktabs,graphicx,longtable}\n" + _export(runs, heading, as_latex)


def _export(runs: Runs, heading: str | None, write: Callable[[Table], str]) -> str:
    groups = groups_of(runs)
    chosen = _every(groups) if heading is None else [_headed(groups, heading)]
    for table in chosen:  # each may be copied alone into a paper
        table.notes += tables.caveats(runs)
    return "\n".join(write(table) + "\n" for table in chosen)


def _every(groups: list[Group]) -> list[Table]:
    made = [make(group) for group in groups for make in _TABLES.values()]
    return [table for table in [*made, tables.fault_table(groups)] if table.rows]


def _headed(groups: list[Group], heading: Any) -> Table:
    """The table with this heading, whose front part may be left out if there is one kind."""
    front, _, name = (part.strip() for part in str(heading).rpartition(":"))
    name, table = _ON_THE_PAGE.get(name.lower(), name.lower()), None
    if name == "faults":
        table = tables.fault_table(groups)
    elif name in _TABLES and (front or len({x.whole for x in groups}) == 1):
        with suppress(InputError):
            table = _TABLES[name](choose_group(groups, front or None))
    if table is None or not table.rows:
        headings = ", ".join(repr(x.title) for x in _every(groups)) or "none"
        raise InputError(f"no one table has the heading {brief(heading)}; they are {headings}")
    return table
