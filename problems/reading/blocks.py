"""Blocks: the stretches of a text that have the shape of an answer."""

import math
import re
from collections.abc import Callable, Set
from typing import Any, NamedTuple

from knightboard.problems.reading.latex import without_latex
from knightboard.problems.reading.notations import EVERY, PLAIN, Notation
from knightboard.problems.squares import Shape
from knightboard.support.lines import BLANKS, Line, content_lines

_BOXES: dict[str, str | None] = {chr(x): "+" for x in range(0x2500, 0x2580)}
_BOXES |= dict.fromkeys("│┃║┆┊¦", "|") | dict.fromkeys("─━═", "=") | {"−": "-", "\ufe0f": None}
_DRAWN = str.maketrans(_BOXES)
_EMPTY = re.compile(r"[\s\[\](){},;\"']*+")
_RULE = re.compile(r"(?=.*(?:--|==|__|\+-))[\s+|:=_-]*+")
_MARKS = re.compile(r"^>(?= )|(?<=[A-Za-z]{2} )#(?=\d)", re.MULTILINE)  # a quotation; Solution #1
_WRAPPED = re.compile(r"\bnp\.\w+\(([-0-9.]+)\)|, dtype=\w+")  # as numpy prints its numbers


class Block(NamedTuple):
    """A solution as it is written, before any notation."""

    line: Line  # its first
    last: float  # the number of its last line
    solution: Any
    takes: Notation = EVERY  # what its spelling leaves open: `b3` and a picture count from nothing
    implied: Notation = PLAIN  # what its spelling suggests: chess moves leave out their start
    note: str = ""


def whole_text(source: str, solution: Any, takes: Notation = EVERY) -> Block:
    return Block(Line(source, 1, ""), math.inf, solution, takes)


def page(text: str, source: str, shape: Shape, most: int) -> list[Line]:
    """The lines that hold more than brackets or a frame. An answer has up to `most` squares.

    There is room for the board to be drawn after each of them.
    """
    rows, columns = shape
    text = text if text.isascii() else text.translate(_DRAWN)
    text = _WRAPPED.sub(r"\1", text) if "np." in text or "dtype" in text else text
    text = _MARKS.sub(" ", text) if "#" in text or "> " in text else text
    room = (most * (2 * rows + 6), 100 * most + 10 * rows * columns * (most + 1))
    lines = content_lines(text, source, *room)
    lines = without_latex(lines) if "&" in text else lines
    rules = {x.text for x in lines if _RULE.fullmatch(x.text)}
    rules -= _empty_rows(rules, lines)
    return [x for x in lines if x.text not in rules and not _EMPTY.fullmatch(x.text)]


def _empty_rows(rules: set[str], lines: list[Line]) -> set[str]:
    """`----` is no rule but a row, if all lines are so, or one as long is drawn with its sign."""
    rows = {x.text.strip(BLANKS) for x in lines if x.text not in rules} if rules else set()
    drawn = {sign * len(row) for row in rows for sign in "-_" if 2 * row.count(sign) >= len(row)}
    return {x for x in rules if x.strip(BLANKS) in drawn} if rows else rules


def without(lines: list[Line], blocks: list[Any]) -> list[Line]:
    """The lines with those of the blocks emptied, so that they still part what is around them."""
    taken = {number for x in blocks for number in range(x.line.number, x.last + 1)}
    return (
        [Line(x.source, x.number, "") if x.number in taken else x for x in lines]
        if taken
        else lines
    )


def finished(blocks: list[Block], marks: Callable[[Any], Set[Any]]) -> list[Block]:
    """Without boards that only lead up to the fullest one, such as the empty board or the clues.

    A lesser board after it counts, unless it is empty: a covering may have been pruned.
    """
    if len(blocks) < 2:
        return blocks
    found = [marks(block.solution) for block in blocks]
    fullest = max(found, key=len)
    last = max(at for at, own in enumerate(found) if own == fullest)
    return [
        block
        for at, (block, own) in enumerate(zip(blocks, found, strict=True))
        if not own < fullest or (own and at > last)
    ]
