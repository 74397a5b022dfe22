"""A failure for a terminal: the board, the solver's answer, and a right one."""

import json
import textwrap
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_of
from knightboard.reports.views.choice import view_of
from knightboard.support.stored import plain
from knightboard.support.values import printable
from knightboard.verification.expectation import Expected
from knightboard.workers.task import Row

_MAX_RAW = 400  # characters of a solution that is not valid
_MAX_LINES = 40


def problem_text(problem: Problem) -> str:
    return _headed(kind_of(problem).describe(problem), view_of(problem).text(problem, None))


def answer_text(problem: Problem, row: Row, name: str) -> str:
    words: list[str] = [row["status"] if row["outcome"] == "ok" else row["outcome"]]
    words += [f"objective {row['objective']:,}"] if row["objective"] is not None else []
    words += [f"bound {row['bound']:,}"] if row["bound"] not in (None, row["objective"]) else []
    return _headed(f"{name}: {', '.join(words)}", solution_text(problem, row["solution"]))


def expected_text(problem: Problem, expected: Expected) -> str:
    return _headed(f"expected: {expected}", solution_text(problem, expected.solution))


def solution_text(problem: Problem, solution: Any) -> str:
    if solution is None:
        return ""
    kind = kind_of(problem)
    if kind.check(problem, solution):
        return excerpt(kind.write_solution(problem, kind.tidy(problem, solution)), _MAX_LINES)
    if isinstance(stored := plain(solution), str) and not isinstance(solution, str):
        return ""  # only the reader has a form for it, such as a numbered board with gaps
    text = json.dumps(stored)
    return text if len(text) <= _MAX_RAW else text[:_MAX_RAW] + "..."


def excerpt(text: str, most: int) -> str:
    """The first and last lines of a text that others wrote, with no control characters."""
    lines = text.strip("\n").split("\n")
    if len(lines) > most:
        gap = f"... {len(lines) - most:,} more lines ..."
        lines = [*lines[: most // 2], gap, *lines[most // 2 - most :]]
    shortened = (x if len(x) <= _MAX_RAW else x[:_MAX_RAW] + "..." for x in lines)
    return "\n".join(printable(x.expandtabs()) for x in shortened)


def _headed(heading: str, body: str | None) -> str:
    return f"{heading}\n{textwrap.indent(body, '  ')}" if body else heading
