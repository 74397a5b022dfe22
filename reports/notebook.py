"""Boards, results and comparisons as Jupyter shows them."""

from typing import Any

from knightboard.experiments.runs import Runs
from knightboard.problems.board import Board
from knightboard.problems.explanation import Explanation, facts
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Result
from knightboard.reports.markup import render
from knightboard.reports.summary import result_facts
from knightboard.reports.thumbnails import small_picture
from knightboard.support.values import printable

_MOST_ROWS = 60


def _show(**parts: Any) -> str:
    return render(
        "report.notebook.html", **{"lines": (), "facts": (), "tables": (), "image": ""} | parts
    )


def html(item: Any) -> str:
    """A board, a result or an explanation."""
    if isinstance(item, Explanation):
        lines = [(name, printable(text)) for name, text in facts(item).items()]
        about = kind_of(item.asked).describe(item.asked)
        return _show(facts=lines, image=small_picture(item), about=about)
    return _board_html(item) if isinstance(item, Board) else _result_html(item)


def _board_html(board: Board) -> str:
    rows, columns = board.shape
    return _show(image=small_picture(board), about=f"a board of {rows}x{columns}")


def _result_html(result: Result) -> str:
    lines = [(name, str(x)) for name, x in result_facts(result).items() if x is not None]
    about = kind_of(result.problem).describe(result.problem)
    return _show(facts=lines, image=small_picture(result), about=about)


def comparison_html(runs: Runs) -> str:
    # Imported here, so that showing a board does not wait for scipy.
    from knightboard.experiments.analysis.cells import groups_of
    from knightboard.reports.comparison.findings import overview
    from knightboard.reports.comparison.tables import brief_tables

    groups, failures = groups_of(runs), [printable(x) for x in runs.regressions]
    return _show(lines=overview(runs) + failures, tables=brief_tables(groups, _MOST_ROWS))
