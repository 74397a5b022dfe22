"""Reading and judging the file of --check."""

import sys
from collections.abc import Callable, Mapping
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_of
from knightboard.problems.reading.notations import PLAIN, as_notation
from knightboard.problems.solution_files import (
    advice,
    find_blocks,
    is_object,
    notes,
    settle,
)
from knightboard.problems.verdict import Verdict, invalid
from knightboard.support.files import read_text, source_name


def checked_file(
    problem: Problem,
    settings: Mapping[str, Any] | None,
    flags: Mapping[str, Any],
    inward: Callable[[Any], Any] = lambda solution: solution,
) -> tuple[Problem, Any, Verdict]:
    """The problem that the solution is held to, the solution, and the verdict. It prints notes.

    With `settings`, what they leave open is taken from the solution. `inward` is --one-based.
    """
    kind = kind_of(problem)
    notation = as_notation(flags["notation"], kind.notations)

    def fitted(solution: Any) -> Problem:
        return problem if settings is None else kind.fit(problem, solution, settings)

    def judge(solution: Any) -> Verdict:
        return kind.check(fitted(solution), solution)

    text = read_text(flags["check"])
    blocks = written = find_blocks(problem, text, source_name(flags["check"]))
    if not is_object(text):
        blocks = [
            x
            if (moved := inward(x.solution)) is x.solution
            else x._replace(solution=moved, takes=PLAIN)
            for x in written
        ]
    reading = settle(problem, blocks, notation, judge)
    for note in notes(text, blocks, reading, notation):
        print(note, file=sys.stderr if flags["json"] else sys.stdout)
    if not (verdict := judge(reading.solution)):
        verdict = invalid(f"{verdict.reason}{advice(problem, reading, judge)}")
        if blocks[0] is not written[0] and judge(written[0].solution):
            print("It is valid without --one-based.", file=sys.stderr)
    return fitted(reading.solution), reading.solution, verdict
