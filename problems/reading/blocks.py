"""Blocks: the stretches of a text that have the shape of an answer."""

import math
import re
from collections.abc import Callable, Set
from typing import Any, NamedTuple

from knightboard.problems.reading.notations import EVERY, PLAIN, Notation
from knightboard.problems.squares import Shape
from knightboard.support.lines import Line, content_lines

_BOXES: dict[str, str | None] = {chr(x): "+" for x in range(0x2500, 0x2580)}
_BOXES |= dict.fromkeys("│┃║┆┊¦", "|") | dict.fromkeys("─━═", "=") | {"−": "-", "\ufe0f": None}
_DRAWN = str.maketrans(_BOXES)
_EMPTY = re.compile(r"[\s\[\](){},;\"']*+")
_RULE = re.compile(r"(?=.*(?:--|==|__|\+-))[\s+|:=_-]*+")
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
    room = (most * (2 * rows + 6), 100 * most + 10 * rows * columns * (most + 1))
    lines = content_lines(text, source, *room)
    # A rule is an empty row if it is as long as one, and other rows are drawn with its sign.
    rows_drawn = {x.text.strip() for x in lines if len(x.text.strip()) == columns}
    kept = {x * columns for x in "-_" if any(0 < row.count(x) < columns for row in rows_drawn)}
    return [
        line
        for line in lines
        if not (_EMPTY.fullmatch(line.text) or _RULE.fullmatch(line.text))
        or line.text.strip() in kept
    ]


def without(lines: list[Line], blocks: list[Any]) -> list[Line]:
    """The lines with those of the blocks emptied, so that they still part what is around them."""
    taken = {number for x in blocks for number in range(x.line.number, x.last + 1)}
    return [x._replace(text="") if x.number in taken else x for x in lines] if taken else lines


def finished(blocks: list[Block], marks: Callable[[Any], Set[Any]]) -> list[Block]:
    """Without boards that only lead up to the fullest one, such as the empty board or the clues."""
    if len(blocks) < 2:
        return blocks
    found = [marks(block.solution) for block in blocks]
    fullest = max(found, key=len)
    return [block for block, own in zip(blocks, found, strict=True) if not own < fullest]
