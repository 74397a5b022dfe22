"""From what a user's solver printed or returned to its claim."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_of
from knightboard.problems.reading.blocks import whole_text
from knightboard.problems.reading.notations import (
    EVERY,
    Notation,
    NotationLike,
    as_notation,
)
from knightboard.problems.results import Answer, ReadAnswer
from knightboard.problems.solution_files import (
    advice,
    find_blocks,
    foreign_solution,
    in_notation,
    is_object,
    settle,
)
from knightboard.solvers.external.base import OwnSolver
from knightboard.support.errors import InputError
from knightboard.support.stored import parse_json
from knightboard.support.values import table

_SOURCE = "its output"
_ANSWER_KEYS = ("solution", "status", "bound", "reason", "stats")
_RESULT_KEYS = ("format", "problem", "solver", "seed", "objective", "seconds", "trace")  # ignored


def read_output(problem: Problem, text: str, notation: Notation | None) -> Answer:
    """The claim in a program's output, with its solution as we write it."""
    content, claims = text.strip(), dict[str, Any]()
    if not content:
        raise InputError("it printed nothing; print a solution, -1 for none, or {} to give up")
    if content == "-1":
        return Answer(status="infeasible")
    if content == "null":
        return Answer()
    data = parse_json(text, _SOURCE) if is_object(content) else None
    if data is not None and foreign_solution(data) is None:
        table({k: v for k, v in data.items() if k not in _RESULT_KEYS}, _SOURCE, (), _ANSWER_KEYS)
        claims = {key: data[key] for key in _ANSWER_KEYS if key in data}
        if (solution := claims.pop("solution", None)) is None:
            return Answer(**claims)
        blocks = [whole_text(_SOURCE, solution)]
    else:
        blocks = find_blocks(problem, text, _SOURCE)
    reading = settle(problem, blocks, notation)
    is_valid = kind_of(problem).check(problem, reading.solution)
    return ReadAnswer(
        reading.solution, advice="" if is_valid else advice(problem, reading), **claims
    )


def renotated(problem: Problem, answer: Answer, notation: Notation) -> Answer:
    """A function's answer, with its solution as we write it."""
    if (solution := answer.solution) is None:
        return answer
    block = whole_text("", list(solution) if isinstance(solution, Iterator) else solution)
    return replace(answer, solution=in_notation(problem, block, notation))


def set_notation(solvers: Iterable[Any], value: NotationLike, known: Any = EVERY) -> None:
    """Give the user's own among these solvers a notation, if one is named."""
    if (notation := as_notation(value, known)) is not None:
        own = [solver for solver in solvers if isinstance(solver, OwnSolver)]
        if not own:
            raise InputError("a notation is for a solver of your own, and none is named")
        for solver in own:
            solver.notation = notation
