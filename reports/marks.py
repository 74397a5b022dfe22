"""The marks of a class: for a terminal, for a spreadsheet, and as a page."""

import io
import sys
import textwrap
from collections.abc import Sequence
from typing import Any

from knightboard.experiments.storage.csv_export import as_csv
from knightboard.problems.kinds import kind_of
from knightboard.problems.reading.notations import MEANINGS, notation_text
from knightboard.reports.comparison.rounding import plural
from knightboard.reports.exhibits import (
    answer_text,
    excerpt,
    expected_text,
    problem_text,
    solution_text,
)
from knightboard.reports.markup import data_address, render
from knightboard.reports.plots import own_style, plot
from knightboard.reports.tabular import aligned
from knightboard.reports.thumbnails import compact
from knightboard.support.values import printable
from knightboard.verification.marks import Mark, Mistake
from knightboard.verification.replies import UNREADABLE
from knightboard.verification.traits import CORNERS

_MOST_IN_TEXT = 3  # faults of one program
_MOST_DRAWN = 8
_OUTPUT_LINES = 12
_COLUMNS = ("passed", "total", "rate", "corner_passed", "corner_total", "unsolved")
_TITLES = {
    "invalid": "The answer breaks a rule",
    "worse": "The solution is legal, but not the best",
    "false-infeasible": "It misses a solution",
    "false-optimal": "It calls a worse solution optimal",
    "false-bound": "It states a false bound",
    "gave-up": "It gives up",
    "undecided": "It gives up",
    "crashed": "It crashes",
    "timeout": "It runs out of time",
    "memory": "It runs out of memory",
    UNREADABLE: "The output cannot be read",
}


def marks_csv(marks: Sequence[Mark]) -> str:
    def row(mark: Mark) -> list[Any]:
        figures = [round(getattr(mark, column), 4) for column in _COLUMNS]
        faults = " ".join(dict.fromkeys(x.fault for x in mark.faults))
        return [mark.name, *figures, _notation(mark), mark._if, faults, mark.error or ""]

    return as_csv(["name", *_COLUMNS, "notation", "reading", "faults", "error"], map(row, marks))


def _notation(mark: Mark) -> str:
    return notation_text(mark.notation) if mark.notation else ""


def _share(part: int, whole: int) -> str:
    return f"{part:,}/{whole:,}" if whole else "-"


def _rate(mark: Mark) -> str:
    """Rounded down, so that only full marks are 100%."""
    return f"{100 * mark.passed // mark.total}%" if mark.total else "-"


def _table(marks: Sequence[Mark]) -> list[list[str]]:
    """A header, and a row for each program."""
    columns = {
        "program": [printable(x.name) for x in marks],
        "passed": [_share(x.passed, x.total) for x in marks],
        "rate": [_rate(x) for x in marks],
    }
    if any(x.corner_total for x in marks):
        columns["corner cases"] = [_share(x.corner_passed, x.corner_total) for x in marks]
    if any(x.unsolved for x in marks):
        columns["not solved"] = [f"{x.unsolved:,}" if x.total else "-" for x in marks]
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def _remark(mark: Mark) -> str:
    if mark.error:
        return "could not be run"
    left = sum(not x.explained for x in mark.faults)
    faults = plural(left, "other fault" if mark._if else "fault") if left else ""
    notation = f"read as {_notation(mark)}" if mark.notation else ""
    return "; ".join(filter(None, [mark._if, faults, notation]))


def _sentences(mark: Mark) -> list[str]:
    """All that is said of a program besides its faults."""
    said = [f"It could not be run: {mark.error.removesuffix('.')}."] if mark.error else []
    if mark._if:
        said.append(f"It is {mark._if}. The mark follows the rules that were set.")
    if meanings := [words for name, words in MEANINGS.items() if name in mark.notation]:
        said.append(f"Its answers are read so that {' and '.join(meanings)}. That costs no marks.")
    if mark.unsolved:
        said.append(f"It did not solve {mark.unsolved:,} of {mark.total:,}, which is no fault.")
    return said + mark.notes


def _heading(mistake: Mistake) -> str:
    where = f" where {CORNERS[mistake.corner]}" if mistake.corner else ""
    cause = ", because of its reading of the rules" * mistake.explained
    return f"{_TITLES[mistake.fault]}{where}{cause}"


def _shows_output(mistake: Mistake) -> bool:
    return bool(mistake.output.strip())


def marks_text(marks: Sequence[Mark]) -> str:
    """What is wrong with each program, and then the table."""
    parts = []
    for mark in marks:
        if mark.error or mark.faults or mark.notes:
            sentences = map(printable, _sentences(mark))
            parts.append("\n".join([f"== {printable(mark.name)}", *sentences]))
            parts += map(_mistake_text, mark.faults[:_MOST_IN_TEXT], [mark.name] * _MOST_IN_TEXT)
            parts += [
                f"{_heading(x)} ({plural(x.count, 'case')})." for x in mark.faults[_MOST_IN_TEXT:]
            ]
    lines = aligned(_table(marks), 1, sys.maxsize)
    remarks = ["", *map(_remark, marks)]
    table = (f"{line}  {remark}".rstrip() for line, remark in zip(lines, remarks, strict=True))
    return "\n\n".join([*parts, "\n".join(table)])


def _mistake_text(mistake: Mistake, name: str) -> str:
    trial, problem = mistake._trial, mistake.problem
    assert trial.truth is not None
    lines = [f"{printable(mistake.reason).removesuffix('.')}.", problem_text(problem)]
    if solution_text(problem, mistake.solution):
        lines.append(answer_text(problem, trial.row, printable(name)))
    elif _shows_output(mistake):
        lines += ["its output:", textwrap.indent(excerpt(mistake.output, _OUTPUT_LINES), "  ")]
    lines.append(expected_text(problem, trial.truth))
    body = textwrap.indent("\n".join(lines), "  ")
    return f"{_heading(mistake)} ({plural(mistake.count, 'case')}):\n{body}"


def marks_page(marks: Sequence[Mark], about: str) -> str:
    header, *rows = _table(marks)
    students = [
        {
            "mark": mark,
            "row": row,
            "remark": _remark(mark),
            "sentences": _sentences(mark),
            "faults": [_shown(x, at < _MOST_DRAWN) for at, x in enumerate(mark.faults)],
        }
        for mark, row in zip(marks, rows, strict=True)
    ]
    return render("marks.html", about=about, header=header, students=students)


def _shown(mistake: Mistake, is_drawn: bool) -> dict[str, Any]:
    problem, kind, trial = mistake.problem, kind_of(mistake.problem), mistake._trial
    assert trial.truth is not None
    own, right = (
        title if objective is None else f"{title}, objective {objective:,}"
        for title, objective in (
            ("Its answer", trial.row["objective"]),
            ("A right answer", trial.truth.objective),
        )
    )
    sides = [(own, mistake.solution), (right, mistake.expected)]
    sides = [x for x in sides if x[1] is not None] or [("The problem", None)]
    given = kind.write_instance(problem)
    return {
        "heading": _heading(mistake),
        "cases": plural(mistake.count, "case"),
        "corner": bool(mistake.corner),
        "reason": mistake.reason.removesuffix("."),
        "problem": kind.describe(problem),
        "sides": [
            {
                "title": title,
                "picture": _picture(mistake, solution) if is_drawn else None,
                "lines": solution_text(problem, solution).splitlines(),
            }
            for title, solution in sides
        ],
        "input": excerpt(given[1] if given else problem.to_json(), 60).splitlines(),
        "output": excerpt(mistake.output, _OUTPUT_LINES).splitlines() * _shows_output(mistake),
    }


def _picture(mistake: Mistake, solution: Any) -> str:
    from matplotlib.figure import Figure

    def file(form: str) -> bytes:
        with own_style():
            figure, data = Figure(figsize=(4.6, 4.0)), io.BytesIO()
            plot(mistake.problem, axes := figure.add_subplot(), solution=solution)
            axes.set_title("", loc="left")
            figure.savefig(data, format=form, dpi=90, bbox_inches="tight")
        return data.getvalue()

    return data_address(compact(file, solution if isinstance(solution, list) else None))
