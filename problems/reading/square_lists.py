"""Finding lists of squares among other lines.

Lines of squares, and lines that repeat a label (`Move 3: b3`), are the body of a list. A lone line
with words and a square or two (`Start: a1`) is a part of it only where the body lacks that end. A
line that may be a damaged square is never passed over, or the rest might be valid by luck.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.problems.reading.blocks import Block
from knightboard.problems.reading.notations import EVERY, FROM_1, NO_START, PLAIN, XY
from knightboard.problems.reading.phrases import (
    COLUMN_NAMES,
    ROW_NAMES,
    Phrase,
    chained,
    read_phrase,
)
from knightboard.problems.squares import Shape, Square
from knightboard.support.lines import Line
from knightboard.support.values import brief

_PLAIN = re.compile(
    r"(?:\s*+\(\d{1,9}, ?\d{1,9}\))++\s*+|(?:\s*+\d{1,9}[ ,;\t] *+\d{1,9} *+(?:\n|\Z))++\s*+",
    re.ASCII,
)
_FIGURE = re.compile(r"\W*(?:\d+\s*[x×]\s*\d+|\d+\.\d+\s*s?|[^\W\dxy]\s*[=:].*|[\d:/ -]{8,})\W*")
_COUNT = re.compile(r"[\s,;\"']*+(\d{1,18})[\s,;\"']*+")  # of the moves, or the cost
_BROKEN_CHESS = re.compile(
    r"[\s*>-]*+(?:\d++[.:)]\s*+)?(?!ok)(?:N?[a-z][^\s\d]?|[A-H][A-Z]|[a-z]{2}\d{1,2})\s*+"
)
_STEP = re.compile(r"[^\d(\[]*+(\d{1,9})[:.)]\s")
_BROKEN_CELL = re.compile(r"\W*(?:[^\W\d]+\W*[,;\t]\W*\d+|\d+\W*[,;\t]\W*[^\W\d]+)\W*")


class Wanted(NamedTuple):
    """What the problem says of its list."""

    shape: Shape
    size: int | None = None
    start: Any = None
    end: Any = None

    def has_end(self, squares: list[Square], side: int) -> bool:
        """Whether nothing can be missing before (0) or after (-1) these, in any notation."""
        if self.size is not None:
            return len(squares) >= self.size
        row, column = squares[side]
        spellings = [(row, column), (column, row), (row - 1, column - 1), (column - 1, row - 1)]
        return (self.start, self.end)[side] in spellings


def plain_squares(text: str) -> NDArray[np.int64] | None:
    """The squares of a long text that holds nothing else, read in bulk."""
    if len(text) < 10_000 or not _PLAIN.fullmatch(text):
        return None
    numbers = text.translate(str.maketrans("(),", "   "))
    return np.fromstring(numbers, np.int64, sep=" ").reshape(-1, 2)


def find_lists(lines: list[Line], wanted: Wanted, least: int = 1) -> list[Block]:
    """Each list of at least `least` squares. A damaged one is refused."""
    phrases = list(_phrases(lines, wanted.shape[0]))
    held = [at for at, x in enumerate(phrases) if x.squares]
    held = held[_is_heading(phrases, held, wanted) :]
    body = _body(phrases, held, wanted)
    if not body:
        return []
    groups = [x for x in _groups(phrases, body, wanted) if _size(phrases, x) >= least]
    for side, around in ((0, held[: held.index(body[0])]), (-1, held[held.index(body[-1]) + 1 :])):
        if groups and around:
            parts = _missing(phrases, around, groups[side], wanted, side)
            groups[side] = sorted(groups[side] + parts)
    for group in groups:
        _require_intact(phrases, group, wanted)
    return [_block([phrases[at] for at in group]) for group in groups]


def no_list(lines: list[Line], source: str, what: str) -> Exception:
    """The refusal of a text in which nothing was found."""
    for line in lines[:1000]:
        if (phrase := read_phrase(line, 1)).flaw and _is_damaged(phrase):
            return _refusal(phrase)
    first = next((line for line in lines if line.text), None)
    return (
        first.refusal(f"holds no {what}")
        if first
        else Line(source, 1, "").error(f"holds no {what}")
    )


def _phrases(lines: list[Line], rows: int) -> Iterator[Phrase]:
    """Below a header such as `x,y` or `step,row,col`, the named columns hold the squares."""
    header: tuple[int, int, int] | None = None
    is_first, index = False, 0
    for line in lines:
        if not line.text:
            yield Phrase(line, [])
            continue
        if named := _header(line):
            header, is_first, index = named, True, 0
            yield Phrase(line, [], "header")
            continue
        phrase = read_phrase(line, rows)
        cells = _cells(line) if header and phrase.is_bare else []
        is_indexed = bool(header and len(cells) == header[0] + 1 and cells[0] == str(index))
        cells, index = cells[is_indexed:], index + is_indexed  # pandas numbers its rows
        if header and len(cells) == header[0] and (is_indexed or header[0] > 2):
            cut = read_phrase(line._replace(text=f"{cells[header[1]]} {cells[header[2]]}"), rows)
            phrase = cut._replace(line=line, takes=EVERY - {XY})
        elif header and phrase.takes == EVERY and header[0] == 2:
            squares = [(x[header[1]], x[header[2]]) for x in phrase.squares]
            phrase = phrase._replace(squares=squares, takes=EVERY - {XY})
        if is_first and not phrase.squares:
            raise _refusal(phrase)
        is_first = False
        yield phrase


def _cells(line: Line) -> list[str]:
    return line._replace(text=line.text.strip(" ").strip("|").replace("|", ",")).cells()


def _header(line: Line) -> tuple[int, int, int] | None:
    """How many cells a header has, and which of them name the row and the column."""
    if len(line.text) > 200 or re.search(r"[\d=:]", line.text):
        return None
    cells = _cells(line._replace(text=re.sub(r"[()\[\]]", "", line.text.lower())))
    row, column = ([at for at, x in enumerate(cells) if x in n] for n in (ROW_NAMES, COLUMN_NAMES))
    is_prose = len(cells) > 3 and not re.search(r"[,;|\t]", line.text)
    return (len(cells), *row, *column) if len(row) == len(column) == 1 and not is_prose else None  # type: ignore[return-value]


def _is_heading(phrases: list[Phrase], held: list[int], wanted: Wanted) -> bool:
    """Whether a whole list follows two bare numbers, such as the board's size."""
    if len(held) < 2 or not (first := phrases[held[0]]).is_bare or len(first.squares) > 1:
        return False
    if (first.squares[0] != wanted.shape and phrases[held[1]].is_bare) or first.label:
        return False
    rest = [x for at in held[1:] for x in phrases[at].squares]
    return wanted.has_end(rest, 0) and first.squares[0] != wanted.start


def _body(phrases: list[Phrase], held: list[int], wanted: Wanted) -> list[int]:
    """The lines from the first to the last that surely belong to a list."""
    labels = [None, *(phrases[at].label for at in held), None]
    firm = [
        place
        for place, at in enumerate(held)
        if not _is_damaged(x := phrases[at]) or len(x.squares) > 1 or not x.is_bare
        if not x.label or len(x.squares) > 2 or x.label in (labels[place], labels[place + 2])
        if not x.label or x.is_list or not x.is_bare or "," in x.line.text
    ]
    if firm:
        inner = held[firm[0] : firm[-1] + 1]
        return [at for at in inner if not phrases[at].label or not _is_figures(phrases[at], wanted)]
    listed = [at for at in held if phrases[at].is_list and not _is_figures(phrases[at], wanted)]
    pairs = [at for at in listed if len(phrases[at].squares) == 2]
    return pairs[-1:] or [at for at in listed if re.search("[:=]", phrases[at].line.text)]


def _is_figures(phrase: Phrase, wanted: Wanted) -> bool:
    """Whether what looks like a square among words is a count or a size: `Nodes: 1,234`."""
    text, (row, column) = phrase.line.text, phrase.squares[0]
    is_grouped = re.search(r"\d,\d{3}\b", text) and column > wanted.shape[1]
    is_size = (row, column) == wanted.shape and wanted.shape != wanted.end and "(" not in text
    is_alone = len(phrase.squares) == 1 and phrase.is_bare and not re.search(r"\d\s*[:.]", text)
    return is_alone and bool(is_grouped or is_size or (not phrase.is_list and "," not in text))


def _groups(phrases: list[Phrase], body: list[int], wanted: Wanted) -> list[list[int]]:
    """The body, cut where another list begins."""
    total, count = _size(phrases, body), wanted.size
    groups, size = [[body[0]]], len(phrases[body[0]].squares)
    for before, at in pairwise(body):
        last, this = phrases[before], phrases[at]
        is_parted = any(not _is_damaged(x) for x in phrases[before + 1 : at])
        if count is None:
            is_again = this.squares[0] == phrases[groups[-1][0]].squares[0] and size > 1
            is_done = wanted.has_end(last.squares, -1) and wanted.start != wanted.end
            is_new = is_again and (is_done or (bool(this.label) and len(this.squares) > 2))
        else:
            is_long = len(last.squares) == count or len(this.squares) == count
            is_new = is_long and min(size, len(this.squares)) * 2 > count
            is_new = is_new or (size == count and total % count == 0)
        if is_new or (is_parted and not this.label):
            groups.append([])
            size = 0
        groups[-1].append(at)
        size += len(this.squares)
    return groups


def _size(phrases: list[Phrase], group: list[int]) -> int:
    return sum(len(phrases[at].squares) for at in group)


def _missing(
    phrases: list[Phrase], around: list[int], group: list[int], wanted: Wanted, side: int
) -> list[int]:
    """The lone lines before (0) or after (-1) a list that are a part of it."""
    squares = [x for at in group for x in phrases[at].squares]
    if wanted.has_end(squares, side) or any(squares[side] in phrases[at].squares for at in around):
        return []
    parts = []
    for at in around:
        x = phrases[at]
        is_next = abs(at - group[side]) == 1 and x.is_list and not phrases[group[side]].label
        is_other_end = len(around) > 1 and x.squares == [squares[-1 - side]]
        is_word = x.label and x.takes != phrases[group[side]].takes and ":" not in x.line.text
        is_part = (len(x.squares) == 1 or is_next) and not is_other_end and not is_word
        parts += [at] * (is_part and not _is_figures(x, wanted))
    return parts


def _is_damaged(phrase: Phrase) -> bool:
    """Whether a line that is not all squares may have been meant as squares."""
    text = phrase.line.text
    if phrase.label:
        return bool(phrase.flaw and phrase.squares) or bool(_BROKEN_CELL.fullmatch(text[:200]))
    is_data = phrase.squares or re.search(r"\d|^\W*(nan|none|null)\b", text, re.IGNORECASE)
    return bool(phrase.flaw and is_data and (phrase.squares or not _FIGURE.fullmatch(text[:200])))


def _require_intact(phrases: list[Phrase], group: list[int], wanted: Wanted) -> None:
    squares = [x for at in group for x in phrases[at].squares]
    for at in range(max(group[0] - 1, 0), min(group[-1] + 2, len(phrases))):
        x, side = phrases[at], 0 if at < group[0] else -1
        edge = phrases[group[side]]
        if not group[0] <= at <= group[-1] and (count := _COUNT.fullmatch(x.line.text)):
            is_safe = wanted.has_end(squares, side) or not edge.is_bare or edge.label
            if is_safe or len(squares) - int(count[1]) in (0, 1):
                continue
        is_step = len(group) > 1 and not x.squares and _is_worded_alike(x.line.text, edge.line.text)
        if at < group[0] and x.label and not x.squares and not wanted.has_end(squares, 0):
            rest = x.line.text.partition(":")[2]  # `Route: 0 O` has lost its first square
            own = read_phrase(x.line._replace(text=rest), 1)
            is_step |= not own.label and _is_damaged(own) and not _COUNT.fullmatch(rest)
            is_step |= FROM_1 not in edge.takes and bool(_BROKEN_CHESS.fullmatch(rest))
        is_step |= FROM_1 not in edge.takes and bool(_BROKEN_CHESS.fullmatch(x.line.text))
        if is_step or _is_damaged(x):
            raise _refusal(x)


def _is_worded_alike(text: str, step: str) -> bool:
    """Whether a line has numbers and the words of a step, with at most a slip of the pen more."""
    own, usual = (set(re.findall(r"\b[^\W\d]{2,}\b", x[:1000].lower())) for x in (text, step))
    slips = own - usual - {"none", "null"}
    is_alike = usual and usual <= own and all(len(x) < 4 for x in slips)
    return bool(is_alike and re.search(r"\d", text))


def _refusal(phrase: Phrase) -> Exception:
    if phrase.flaw:
        return phrase.line.refusal(*phrase.flaw)
    word = re.search(r"[^\W\d]+|$", phrase.line.text)
    assert word
    cause = f"{brief(word[0])} is not a square" if word.start() < 2 else "holds no square"
    return phrase.line.refusal(f"{cause}; write (1, 2), 1 2 or b3", word.start() + 1)


def _in_order(phrases: list[Phrase]) -> list[Phrase]:
    """Numbered steps may be listed in any order. A countdown stays as it is."""
    steps = []
    for phrase in phrases:
        if not (step := _STEP.match(phrase.line.text)):
            return phrases
        steps.append(int(step[1]))
    rising = list(range(min(steps), min(steps) + len(steps)))
    if sorted(steps) != rising or steps[::-1] == rising:
        return phrases
    return [phrases[at] for at in sorted(range(len(steps)), key=steps.__getitem__)]


def _block(phrases: list[Phrase]) -> Block:
    legs = [phrase.squares for phrase in _in_order(phrases)]
    squares = (len(legs) > 1 and chained(legs)) or list(chain.from_iterable(legs))
    takes = EVERY.intersection(*{phrase.takes for phrase in phrases})
    implied = frozenset({NO_START}) if phrases[0].is_moves else PLAIN
    return Block(phrases[0].line, phrases[-1].line.number, squares, takes, implied)
