"""`report.html`: one file, which needs no network and runs no script."""

from collections.abc import Iterator, Mapping
from typing import Any

from knightboard.experiments.analysis.cells import Group, Instance, groups_of
from knightboard.experiments.analysis.measures import standings
from knightboard.experiments.analysis.paired import duels
from knightboard.experiments.runs import Runs
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Result
from knightboard.reports.comparison import rounding as figures
from knightboard.reports.comparison import tables
from knightboard.reports.comparison.canvas import MOST_SOLVERS, Picture
from knightboard.reports.comparison.charts import charts
from knightboard.reports.comparison.findings import findings, overview
from knightboard.reports.markup import render
from knightboard.reports.plots import own_style
from knightboard.reports.tabular import ascii_text
from knightboard.reports.thumbnails import small_picture
from knightboard.support.files import FilePath, require_suffix, require_writable, write_text

_MOST_ROWS, _MOST_TESTS, _MOST_BOARDS = 200, 60, 3


def write_report(runs: Runs, path: FilePath) -> None:
    """Write the whole page, or leave the old one as it was."""
    require_suffix(path, "the report", (".html", ".htm"))
    require_writable(path)
    groups = groups_of(runs)
    page = render(
        "report.html",
        title=runs.about.get("title") or "Solver comparison",
        overview=overview(runs),
        regressions=runs.regressions,
        remarks=runs.remarks,
        faults=tables.fault_table(groups, _MOST_ROWS),
        sections=[_section(group) for group in groups],
        setting=dict(_setting(runs)),
    )
    write_text(path, page)


@own_style()
def _section(group: Group) -> dict[str, Any]:
    scores, tests = standings(group), duels(group)
    solved = [x for x in group.instances if x.champion and x.champion.get("solution") is not None]
    # The first, the last and those evenly between, since suites tend to go from small to large.
    places = {round(at * (len(solved) - 1) / (_MOST_BOARDS - 1)) for at in range(_MOST_BOARDS)}
    return {
        "name": group.name[:1].upper() + group.name[1:],
        "instances": figures.plural(len(group.instances), "instance"),
        "findings": findings(group, scores, tests),
        "solvers": tables.solver_table(group, scores),
        "results": tables.result_table(group, _MOST_ROWS),
        "costs": tables.cost_table(group, _MOST_ROWS // 2),
        "tests": tables.duel_table(group, tests, _MOST_TESTS),
        "charts": list(charts(group, scores)),
        "drawn": MOST_SOLVERS if len(scores) > MOST_SOLVERS else None,
        "boards": [_board(solved[at]) for at in sorted(places) if solved],
        "with_solution": len(solved),
    }


def _board(instance: Instance) -> Picture:
    """The best solution, checked again: a stored file may have been edited."""
    row, problem, kind = instance.champion, instance.problem, kind_of(instance.problem)
    assert row is not None
    verdict = kind.check(problem, row["solution"])
    if not verdict:
        why = f"Not drawn. As stored, it fails the checker: {verdict.reason}."
        return Picture(instance.name, why, "")
    result = Result(
        problem=problem,
        solver=figures.shortened(ascii_text(row["solver"]), 40),
        solution=kind.tidy(problem, row["solution"]),
        objective=verdict.objective,
        stats={},
        seed=row["seed"],
        status=row["status"],
        bound=row["bound"],
        reason=row["reason"],
        seconds=row["seconds"],
    )
    quality = {None: "A solution", "optimum": "A proved optimum"}
    caption = f"{quality.get(instance.basis, 'The best found')}, by {row['solver']}."
    return Picture(instance.name, caption, small_picture(result))


def _setting(runs: Runs) -> Iterator[tuple[str, str]]:
    """What a reader needs in order to repeat the comparison."""
    limits = {row.get("time_limit") for row in runs.rows}
    if limits:
        words = [f"{limit:g} s" for limit in sorted(x for x in limits if x is not None)]
        yield "Time limit", ", ".join(words + ["none"] * (None in limits))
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
