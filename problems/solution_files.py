"""Reading a solution from a file, from a stored result, or from all that a program printed.

The problem's kind finds the blocks of the text that have the shape of its answer. Here they are
given a notation, and held against each other.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_of
from knightboard.problems.reading.blocks import Block, whole_text
from knightboard.problems.reading.notations import (
    FROM_1,
    MEANINGS,
    NO_START,
    ONE_TELEPORT,
    PLAIN,
    Notation,
    NotationLike,
    as_notation,
    every_notation,
    notation_text,
)
from knightboard.problems.squares import as_pair
from knightboard.problems.verdict import Verdict
from knightboard.support.errors import InputError
from knightboard.support.files import tidy
from knightboard.support.lines import passed_over, text_from
from knightboard.support.stored import parse_json, require_format
from knightboard.support.values import brief

# Commands print this line above the solution, so that their whole output can be checked.
HEADING = "Solution:"

_HEADING = re.compile(rf"^{HEADING}[ \t]*$", re.MULTILINE | re.IGNORECASE)
_COLOUR = re.compile(r"\x1b\[[0-9;]*+[A-Za-z]")
_NOTHING = re.compile(
    r"(?:[^\W\d][\w ]*[:=])?\s*(?:none|null|nil|false|inf(?:inity)?|-1|\[\s*\]|\(\s*\))[.;]?",
    re.IGNORECASE,
)
_DENIAL = re.compile(
    r"\b(?:no|not|cannot|unable|impossible|infeasible|unsat\w*|un(?:reach|solv)able)\b|n['’]t\b"
    r'|"(?:path|route|tour|solution)":\s*(?:null|\[\s*\])',
    re.IGNORECASE,
)
_FAILURE = re.compile(
    r"\b(?:usage|traceback|timeout|timed out|gave up|implemented|todo|fault|killed|aborted)\b"
    r"|error|exception|out of memory",
    re.IGNORECASE,
)
# A line of words may deny in any language, but not as a prompt, a file's name or good news.
_NO_DENIAL = re.compile(
    r"[\d/\\]|[:?]\s*$|\b(?:found|exists?|yes|true|ok|possible|reachable|solved|success\w*)\b",
    re.IGNORECASE,
)

Judge = Callable[[Any], Verdict]


class Reading(NamedTuple):
    solution: Any  # as we write it, unjudged
    notation: Notation  # the one that it was read in
    block: Block


def read_solution(problem: Problem, text: str, *, notation: NotationLike = None) -> Any:
    """The solution in a text, such as all that a program printed, for `check` to judge.

    `notation` is any of "from-1", "xy", "no-start" and "one-teleport", joined by commas or in a
    collection. Without it, squares count from 0 unless the text settles otherwise. A text with no
    solution in it, or with two that differ, raises `InputError`.
    """
    if not isinstance(text, str):
        raise InputError(f"expected the text of a solution, not {brief(text)}")
    blocks = find_blocks(problem, tidy(text), "the text")
    return settle(problem, blocks, as_notation(notation, kind_of(problem).notations)).solution


def find_blocks(problem: Problem, text: str, source: str) -> list[Block]:
    """All that has the shape of an answer: at least one block, or else an `InputError`."""
    kind = kind_of(problem)
    text = _COLOUR.sub("", text) if "\x1b" in text else text
    if match := _HEADING.search(text):
        text = text_from(text, match.end())
    opening = text.lstrip()[:100]
    if is_object(opening) or (opening[:1] == "{" and not kind.notations):
        stored = parse_json(text, source)
        if (own := foreign_solution(stored)) is not None:
            return find_blocks(problem, json.dumps(own), source)
        return [_from_result(stored, source)]
    data = _as_json(text, source) if opening[:1] == "[" else None
    if data is None or _is_flat_board(problem, data):
        return kind.find_solutions(problem, text, source)
    if NO_START in kind.notations and as_pair(data):  # a route of one square
        return [whole_text(source, [data])]
    if kind.notations and _is_drawn(data):
        with suppress(InputError):  # the checker then says what is wrong with it
            return kind.find_solutions(problem, text, source)
    return [whole_text(source, data)]


def is_object(text: str) -> bool:
    """Whether a text opens as a JSON object, and not as a set such as {2, 0, 3, 1}."""
    return bool(re.match(r'\s*+\{\s*+(?:"[^\W\d]\w|\}|$)', text))


def foreign_solution(data: dict[str, Any]) -> list[Any] | None:
    """In an object with none of our keys, the one list that is more than a square, as "path"."""
    if data.keys() & {"solution", "status", "bound", "reason", "stats", "format", "kind"}:
        return None
    lists = [x for x in data.values() if isinstance(x, list) and x and not as_pair(x)]
    return lists[0] if len(lists) == 1 else None


def _as_json(text: str, source: str) -> Any:
    try:
        return parse_json(text, source)
    except InputError:
        if "[" * 50 in text:
            raise
        return None  # brackets also open forms that are not JSON, such as [(0, 0), (1, 2)]


def _is_drawn(data: list[Any]) -> bool:
    """Whether a JSON list holds strings, objects, or even rows that are not just squares."""
    if not data or not isinstance(first := data[0], list):
        return bool(data) and all(isinstance(item, str | dict) for item in data)
    if not first or (len(first) == 2 and not isinstance(first[0], str | list)):
        return False
    return all(isinstance(item, list) and len(item) == len(first) for item in data)


def _is_flat_board(problem: Problem, data: list[Any]) -> bool:
    """Whether a JSON list has a number for each square."""
    board = getattr(problem, "board", None)
    return board is not None and len(data) == board.costs.size and type(data[0]) is int


def _from_result(data: dict[str, Any], source: str) -> Block:
    if "format" in data:
        require_format(data, source)
    if data.get("solution") is None:
        raise InputError(f"{source}: holds no solution to check")
    block = whole_text(source, data["solution"])
    return block._replace(takes=PLAIN) if "format" in data else block  # ours count from 0


def settle(
    problem: Problem, blocks: list[Block], notation: Notation | None, judge: Judge | None = None
) -> Reading:
    """The one solution that the blocks state in `notation`, or if None, in the text's own.

    `judge` stands in for the kind's checker.
    """
    kind = kind_of(problem)
    first, *others = (_settled(problem, x, notation, _judge(problem, judge)) for x in blocks)

    def identity(reading: Reading) -> Any:
        is_from_1 = notation is None and FROM_1 in _suggested(problem, reading.block)
        solution = in_notation(problem, reading.block, {FROM_1}) if is_from_1 else reading.solution
        return kind.identity(problem, solution)

    for other in others:
        if other.solution is not first.solution and identity(other) != identity(first):
            line = first.block.line
            raise other.block.line.refusal(
                f"a second solution, unlike that on line {line.number}, "
                f"{brief(line.text.strip())}; keep one of the two"
            )
    return first


def in_notation(problem: Problem, block: Block, notation: Any) -> Any:
    """The block's solution as we write it. Names that mean nothing for it are ignored."""
    kind = kind_of(problem)
    names = block.takes.intersection(notation, kind.notations)
    return kind.renotated(problem, block.solution, names) if names else block.solution


def _judge(problem: Problem, judge: Judge | None) -> Judge:
    return judge or (lambda solution: kind_of(problem).check(problem, solution))


def _suggested(problem: Problem, block: Block) -> Notation:
    kind = kind_of(problem)
    is_open = FROM_1 in block.takes and not _has_zero(block.solution)
    is_from_1 = is_open and kind.counts_from_1(problem, block.solution)
    return (block.implied | ({FROM_1} if is_from_1 else PLAIN)).intersection(kind.notations)


def _has_zero(solution: Any) -> bool:
    """A quick look, which spares most long solutions their conversion."""
    if isinstance(solution, np.ndarray):
        return not solution.all()
    items = solution if isinstance(solution, list) else ()
    return any(0 in x if type(x) in (list, tuple) else type(x) is int and not x for x in items)


def _settled(problem: Problem, block: Block, notation: Notation | None, judge: Judge) -> Reading:
    """What the text suggests is taken only if it is valid so, and not as it stands."""
    given = notation or PLAIN
    reading = Reading(in_notation(problem, block, given), given, block)
    own = given | (_suggested(problem, block) if notation is None else block.implied)
    if own == given or judge(reading.solution):
        return reading
    solution = in_notation(problem, block, own)
    return Reading(solution, own, block) if judge(solution) else reading


def advice(problem: Problem, reading: Reading, judge: Judge | None = None) -> str:
    """What to add to the reason why a reading is invalid: how another notation would fare."""
    block, judge = reading.block, _judge(problem, judge)
    names = block.takes.intersection(kind_of(problem).notations)
    for other in every_notation(names):
        if other != reading.notation & names and judge(in_notation(problem, block, other)):
            return f"; it is valid with --notation {notation_text(other)}{_meaning(problem, other)}"
    if (own := _suggested(problem, block)) - reading.notation:
        reason = judge(in_notation(problem, block, own)).reason
        return f"; with --notation {notation_text(own)}, {reason}"
    return ""


def _meaning(problem: Problem, notation: Notation) -> str:
    words = [meaning for name, meaning in MEANINGS.items() if name in notation]
    if ONE_TELEPORT in notation and len(pairs := problem.board.pairs) == 1:  # type: ignore[attr-defined]
        words[-1] += ", {} and {}".format(*pairs[0])
    return f", where {' and '.join(words)}" if words else ""


def notes(
    text: str, blocks: list[Block], reading: Reading, given: Notation | None
) -> Iterator[str]:
    """What the reader decided by itself."""
    if own := reading.notation - (given or PLAIN):
        meaning = " and ".join(words for name, words in MEANINGS.items() if name in own)
        yield f"It is read as --notation {notation_text(own)}: {meaning}."
    if reading.block.note:
        yield reading.block.note
    spans = [(block.line.number, block.last) for block in blocks]
    if not _HEADING.search(text) and (note := passed_over(text, spans)):
        yield note


def says_none(text: str) -> bool:
    """Whether a program's output is a usual way to say that there is no solution.

    Those are `None`, `null`, `False`, `-1` or an empty list, perhaps after a label; a line of
    words; and a denial such as "No route from a1 to b2", among other lines. Silence, an error
    message and a claim of success are not. Ask this only of a text that holds no valid solution.
    """
    lines = [line.strip() for line in _COLOUR.sub("", text).split("\n", 1000) if line.strip()]
    if not lines or _FAILURE.search(text):
        return False
    is_words = len(lines) == 1 and re.search(r"[^\W\d_]{2}", text) and not _NO_DENIAL.search(text)
    return bool(is_words or any(_NOTHING.fullmatch(x[:200]) or _DENIAL.search(x) for x in lines))
