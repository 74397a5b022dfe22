"""`report.html`: one file, which needs no network and runs no script."""

from collections.abc import Iterator, Mapping
from typing import Any

from knightboard.experiments.analysis.cells import Group, groups_of
from knightboard.experiments.analysis.paired import duels
from knightboard.experiments.runs import Runs
from knightboard.reports.comparison import rounding as figures
from knightboard.reports.comparison import tables
from knightboard.reports.comparison.boards import Picture, best_solutions, with_solution
from knightboard.reports.comparison.canvas import PAGE, chart_file
from knightboard.reports.comparison.findings import findings, overview
from knightboard.reports.comparison.gallery import report_charts
from knightboard.reports.comparison.subject import MOST_SOLVERS, Subject, palette
from knightboard.reports.markup import data_address, render
from knightboard.support.files import FilePath, require_suffix, require_writable, write_text

_MOST_ROWS, _MOST_TESTS = 200, 60


def write_report(runs: Runs, path: FilePath) -> None:
    """Write the whole page, or leave the old one as it was."""
    require_suffix(path, "the report", (".html", ".htm"))
    require_writable(path)
    groups = groups_of(runs)
    looks = palette(groups)
    page = render(
        "report.html",
        address=data_address,
        title=runs.about.get("title") or "Solver comparison",
        overview=overview(runs),
        regressions=runs.regressions,
        remarks=runs.remarks,
        faults=tables.fault_table(groups, _MOST_ROWS),
        sections=[_section(Subject(runs, group, looks)) for group in groups],
        setting=dict(_setting(runs, groups)),
    )
    write_text(path, page)


def _section(subject: Subject) -> dict[str, Any]:
    group, scores, tests = subject.group, subject.scores, duels(subject.group)
    files = [chart_file(chart, PAGE, "svg") for _, chart in report_charts(subject)]
    return {
        "name": group.name[:1].upper() + group.name[1:],
        "instances": figures.plural(len(group.instances), "instance"),
        "limits": tables.time_limits(group),
        "sorts": set(group.sorts.values()),
        "findings": findings(group, scores, tests),
        "solvers": tables.solver_table(group, scores),
        "results": tables.result_table(group, _MOST_ROWS),
        "costs": tables.cost_table(group, _MOST_ROWS // 2),
        "tests": tables.duel_table(group, tests, _MOST_TESTS),
        "charts": [Picture(drawn.title, drawn.caption, data) for data, drawn in files],
        "drawn": MOST_SOLVERS if len(scores) > MOST_SOLVERS else None,
        "boards": best_solutions(group),
        "with_solution": len(with_solution(group)),
    }


def _setting(runs: Runs, groups: list[Group]) -> Iterator[tuple[str, str]]:
    """What a reader needs in order to repeat the comparison."""
    if runs.rows:
        yield "Time limits", "; ".join(f"{x.name}: {tables.time_limits(x)}" for x in groups)
        if threads := {row.get("threads") or 0 for row in runs.rows} - {0}:
            yield "Threads", ", ".join(map(str, sorted(threads))) + " for each run"
        yield "Seeds", f"{len({row['seed'] for row in runs.rows}):,}"
    for key in ("versions", "hardware"):
        if runs.about.get(key):
            yield key.capitalize(), _words(runs.about[key])


def _words(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_words(item)}" for key, item in value.items())
    return "; ".join(map(_words, value)) if isinstance(value, list) else str(value)
