"""A cross-check for a terminal. A failure shows the board, both answers, and what is wrong."""

import json
import textwrap
from pathlib import Path

from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_of
from knightboard.reports.comparison.rounding import plural
from knightboard.reports.views.choice import view_of
from knightboard.support.values import printable
from knightboard.verification.crosschecking import CrossChecker, Trial
from knightboard.workers.task import Row

_MAX_RAW = 400  # characters of a solution that is not valid


def passed_text(checker: CrossChecker, kind: str, asked: int) -> str:
    passed = checker.passed
    lines = [f"{printable(checker.label)} passed {plural(passed, f'{kind} instance')}."]
    if passed < asked:
        lines.append("The generator found no more that differ; a larger --max-size gives more.")
    if refused := list(checker.refused.values()):
        lines.append(f"It refused {len(refused):,} others. The last: {printable(refused[-1])}.")
    if checker.gave_up and not checker.exact:
        lines.append(f"It gave up on {checker.gave_up:,} of them, which only --exact fails.")
    if checker.undecided:
        lines.append(f"The baseline left {checker.undecided:,} undecided, so those prove less.")
    return "\n".join(lines)


def failure_text(checker: CrossChecker, first: Trial, failure: Trial, path: Path | None) -> str:
    assert failure.fault is not None
    problem, kind, label = failure.problem, checker.kind, printable(checker.label)
    heading = f"{label} failed on instance {checker.passed + 1:,}"
    if failure is not first:
        heading += (
            f" ({kind.describe(first.problem)}).\nThe smallest instance found with that fault"
        )
    parts = [f"{heading}:", kind.describe(problem)]
    if board := view_of(problem).text(problem, None):
        parts[-1] += "\n" + textwrap.indent(board, "  ")
    parts.append(_answer(problem, failure.row, label))
    parts.append(_answer(problem, failure.baseline, f"{failure.baseline['solver']} (the baseline)"))
    closing = [f"Fault: {printable(failure.fault.reason).removesuffix('.')}."]
    if failure.fault.name == "timeout":
        closing.append("If it is only slow, raise --time-limit or lower --max-size.")
    closing += [f"Saved: {printable(path)}"] if path else []
    return "\n\n".join([*parts, "\n".join(closing)])


def _answer(problem: Problem, row: Row, name: str) -> str:
    words: list[str] = [row["status"] if row["outcome"] == "ok" else row["outcome"]]
    words += [f"objective {row['objective']:,}"] if row["objective"] is not None else []
    words += [f"bound {row['bound']:,}"] if row["bound"] not in (None, row["objective"]) else []
    lines = [f"{name}: {', '.join(words)}"]
    if row["solution"] is not None:
        kind = kind_of(problem)
        if kind.check(problem, row["solution"]):
            text = kind.write_solution(problem, kind.tidy(problem, row["solution"]))
        else:
            text = json.dumps(row["solution"])
            text = text if len(text) <= _MAX_RAW else text[:_MAX_RAW] + "..."
        lines.append(textwrap.indent(text, "  "))
    return "\n".join(lines)
