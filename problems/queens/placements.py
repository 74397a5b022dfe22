"""Placements as text: each row's column, a list of squares, or a picture of the board."""

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile, groupby, pairwise
from typing import Any, NamedTuple

import numpy as np

from knightboard.problems.packed import Packed, as_sequence
from knightboard.problems.queens.pictures import PIECES
from knightboard.problems.queens.problem import LETTERS, Queens
from knightboard.problems.reading.blocks import Block, whole_text, without
from knightboard.problems.reading.grids import BRACKETED, misfit
from knightboard.problems.reading.notations import EVERY, FROM_1, XY, Notation, renumbered
from knightboard.problems.reading.pictures import picture_layout, picture_page, pictured
from knightboard.problems.reading.square_lists import Wanted, find_lists, no_list, plain_squares
from knightboard.problems.routes.walk import as_squares
from knightboard.problems.squares import Square
from knightboard.support.errors import InputError
from knightboard.support.lines import EXPONENT, Line

_CHUNK = 100_000
_PLAIN = re.compile(r"\s*+(?:[0-9]{1,18}+(?:,?\s++|,|$))++", re.ASCII)
_BRACKETS = str.maketrans("()[]{}<>|", " " * 9)
_LABEL = re.compile(
    r"""\W*+(?:\d+[ -])?([^\W\d_]+)(?:\[\d+\])?[^:=(\[{]{0,80}+(?:[:=]|(?=[(\[{]))  # Solution 1:
      | \W*+([^\W\d_]{2,}+)\D*+(?:\d++[a-z >-]{3,}+(?=\d+\W*$))?  # Queen 1 is in column
      | \s*+\d+[:)](?=\W*+\d)""",
    re.VERBOSE,
)
_REMARK = re.compile(r"(?<=[\d)\]}])[\s,;.]++[(\[]?[^\W\d_]{2}.*")
_SQUARE = re.compile(rf"{BRACKETED}|\b[a-z]{{1,2}}\d+\b", re.IGNORECASE)
_NAMED = re.compile(
    r"\b(?:row\W*\d.*\bcol|col\w*\W*\d.*\brow\b)|\b[xy]\s*[=:]\s*\d+\W+[xy]\b", re.I
)
_NUMBER = re.compile(rf"{EXPONENT}|[+-]?[0-9]{{1,18}}(\.0*)?")
_RUN = re.compile(r"\b\d++(?:[\s,]++\d++){2,}+")
_ASSIGNED = re.compile(rf"(?:[=:]|\.\.\d++,)\s*+\[\s*+({_RUN.pattern})\s*+\](?![\s,;]*+[\d\[(])")
_BY_COLUMN = re.compile(r"\bcol(?:umn)?\W*+\d|\brow\W*+$", re.IGNORECASE)
_KEYED = re.compile(r"(?:[\s,;{}\"']*+\d++[\s\"']*+:\s*+\d++)++[\s,;{}]*+")


class _Numbers(NamedTuple):
    line: Line
    label: str
    values: Any  # a list, or an array if there are many
    head: str = ""  # the whole label, which may number the row: `x[3] =`


def write_placement(columns: Sequence[int]) -> str:
    """The columns on one line."""
    parts = (columns[at : at + _CHUNK] for at in range(0, len(columns), _CHUNK))
    return " ".join(" ".join(map(str, part)) for part in parts)


def draw(problem: Queens, pieces: Iterable[Square]) -> str:
    grid = [["."] * problem.n for _ in range(problem.n)]
    for squares, letter in ((problem.blocked, "x"), (pieces, LETTERS[problem.piece])):
        for row, column in squares:
            grid[row][column] = letter
    return "\n".join(" ".join(row) for row in grid)


def shifted(placement: Any, by: int) -> Any:
    """A list of columns with `by` added to each. Squares and anything else stay as they are."""
    if isinstance(placement, Packed | np.ndarray):
        return Packed(np.asarray(placement) + by) if np.ndim(placement) == 1 else placement
    if isinstance(placement, list) and any(type(item) in (int, float) for item in placement):
        return [item + by if type(item) in (int, float) else item for item in placement]
    return placement


def written_squares(placement: Any, first: int = 0) -> Any:
    """An array of the squares, or None. A list of columns has its rows numbered from `first`."""
    is_columns = isinstance(placement, np.ndarray | Packed) and np.ndim(placement) == 1
    if not is_columns and not isinstance(squares := as_squares(placement), str):
        return squares
    try:
        columns = np.asarray(placement)
    except (ValueError, TypeError):
        return None
    if columns.ndim != 1 or columns.dtype.kind not in "iu" or not len(columns):
        return None
    return np.stack([np.arange(len(columns)) + first, columns.astype(np.int64)], axis=1)


def renotated(placement: Any, notation: Notation) -> Any:
    """With `xy`, a list of numbers gives each column's row."""
    if (squares := written_squares(placement, FROM_1 in notation)) is None:
        return placement
    is_columns = np.ndim(placement[0]) == 0 and XY not in notation
    return as_sequence(renumbered(squares, notation)[:, 1 if is_columns else slice(None)])


def find_placements(text: str, problem: Queens, source: str) -> list[Block]:
    """The pictures of the board in `text`, and its lists of about n columns or n squares."""
    n, shape = problem.n, (problem.n, problem.n)
    if n > 1000 and _PLAIN.fullmatch(text):
        columns = np.fromstring(text.replace(",", " "), np.int64, sep=" ")
        if len(columns) == n:
            return [whole_text(source, columns)]
    if (squares := plain_squares(text)) is not None and len(squares) == n:
        return [whole_text(source, as_sequence(squares))]
    lines, grids = picture_page(text, source, shape, n)
    ground = draw(problem, ()).upper().replace(" ", "").split() if grids and problem.blocked else ()
    blocks = pictured(grids, PIECES, ground)
    lines = [_unkeyed(line) for line in without(lines, grids)]
    lists, wanted = _columns(lines, n), Wanted(shape, n)
    # A count or a title's numbers may stand beside a placement, but not half of another.
    least = min(max(n // 2 + 1, 3), n)
    blocks += [x for x in lists if len(x.solution) >= least]
    if not grids and all(len(x.solution) != n for x in blocks):
        near = misfit(lines, picture_layout(shape))
        if near and _is_picture(near[0], n):
            raise near[1]
    blocks += find_lists(without(lines, blocks), wanted, least)
    if not blocks and 3 < n < 10:  # a digit to a row, as in 15863724
        digits = [
            x._replace(solution=list(map(int, re.findall(r"\d", x.line.text)))) for x in lists
        ]
        blocks = [x for x in digits if x.line.text.strip().isdecimal() and len(x.solution) == n]
    short = blocks or lists + find_lists(without(lines, lists), wanted)
    return blocks or [max(short or _refuse(lines, source), key=lambda x: len(x.solution))]


def _refuse(lines: list[Line], source: str) -> Any:
    for line in lines[:1000]:
        cells = line._replace(text=line.text[:1000].translate(_BRACKETS)).cells()
        if 2 * sum(bool(_NUMBER.fullmatch(x)) for x in cells) > len(cells):
            list(map(line.integer, cells))
    raise no_list(lines, source, "placement; write each row's column, such as 1 3 0 2")


def _is_picture(rows: list[Any], n: int) -> bool:
    cells = [cell for row in rows for cell in row.cells]
    is_wide = len(cells) > 2 * n and 2 * len(rows) < len(cells)  # or 0s would be columns
    return 2 * sum(x in ".-_Qq" or (is_wide and x == "0") for x in cells) > len(cells)


def _unkeyed(line: Line) -> Line:
    """`0: 1, 1: 3` gives each row's column, as squares do."""
    if ":" in line.text and _KEYED.fullmatch(line.text):
        return line._replace(text=re.sub(r"(\d+)[\s\"']*:\s*(\d+)", r"(\1,\2)", line.text))
    return line


def _columns(lines: list[Line], n: int) -> list[Block]:
    """The lists of numbers. Each is one line, or a run of lines that share their label, if any."""
    found = [_numbers(line, n) or _assigned(line, n) for line in lines]
    for at, (one, after) in enumerate(pairwise(found)):
        if one and one.label and after and not after.label and 1 < len(one.values) < n:
            found[at] = one._replace(label="")
    blocks = []
    for label, group in groupby(found, lambda x: x and x.label):
        run = [x for x in group if x]
        sizes = [len(x.values) for x in run]
        is_squares = 2 * sizes.count(2) > len(run) > 1 and n not in (sum(sizes), max(sizes))
        if label is None or is_squares or (n <= 2 and sizes == [2] * n):
            continue
        if n == 1 and label and run[-1].line != lines[-1]:  # a title with a number
            continue
        is_one = sum(sizes) == n or n not in sizes
        for part in [run] if is_one else [[x] for x in run]:
            blocks.append(_block(part, n))
    return blocks


def _block(part: list[_Numbers], n: int) -> Block:
    """Labels that number the rows, or the columns, say where each value belongs."""
    values = np.concatenate([x.values for x in part]).astype(np.int64)
    block = Block(part[0].line, part[-1].line.number, as_sequence(values))
    if not len(part) == len(values) == n > 1 or not part[0].head:
        return block
    keys = [re.findall(r"\d{1,18}", x.head) for x in part]
    if any(len(x) != 1 for x in keys) or len(set(rows := [int(x[0]) for x in keys])) == 1:
        return block
    first, seen = min(min(rows), 1), set()
    for row, entry in zip(rows, part, strict=True):
        if row in seen or row >= first + n:
            cause = f"the labels must number the {n} rows once each, from 0 or from 1"
            raise entry.line.refusal(cause)
        seen.add(row)
    values = values[np.argsort(rows)]
    if not _BY_COLUMN.search(part[0].head):
        return block._replace(solution=as_sequence(values))
    squares = np.stack([values, np.arange(n) + int(values.min() > 0)], axis=1)
    return block._replace(solution=as_sequence(squares), takes=EVERY - {XY})


def _assigned(line: Line, n: int) -> _Numbers | None:
    """The one list among other figures, as in `Generation 9: best = [1, 3, 0, 2] fitness = 6`."""
    if "[" in line.text and len(lists := _ASSIGNED.findall(line.text)) == 1:
        cells = re.findall(r"\d+", lists[0])
        if len(cells) == n and len(_RUN.findall(line.text)) == 1:
            return _Numbers(line, "list", list(map(line.integer, cells)))
    return None


def _numbers(line: Line, n: int) -> _Numbers | None:
    """The numbers on a line that has nothing else but a label and a remark."""
    text = line.text
    if len(text) < 19 and text.isdecimal():
        return _Numbers(line, "", [int(text)])
    if len(text) > 1000 and _PLAIN.fullmatch(text):
        return _Numbers(line, "", np.fromstring(text.replace(",", " "), np.int64, sep=" "))
    if _NAMED.search(text[:1000]):
        return None
    if label := _LABEL.match(re.sub(r"\b[A-Za-z]{1,2}\d+\b[^:=]*$", "", text[:200])):
        text = text[label.end() :]
    if (square := _SQUARE.search(text)) and not (n == 2 and square[0] == text.strip()):
        return None
    if remark := _REMARK.search(text):
        text = text[: remark.start()]
        runs = {tuple(re.findall(r"\d+", x)) for x in _RUN.findall(line.text)}
        if sum(len(x) == n for x in runs) > 1:
            raise line.refusal("two solutions that differ; keep one of the two")
        if n > 2 and re.search(r"\d", remark[0]) and len(re.findall(r"\d+", text)) < 3:
            return None  # `Step 1) at 0 3`
    if len(pairs := re.findall(r"(?<![^\s;])\d+,\d+(?![^\s;])", text)) > 1 and 2 * len(pairs) != n:
        return None
    cells = line._replace(text=text.translate(_BRACKETS).rstrip(". ")).cells()
    cells = list(dropwhile(lambda cell: not cell, cells))  # a spreadsheet's empty first columns
    if not cells or not all(map(_NUMBER.fullmatch, cells)):
        return None
    word = (label[1] or label[2] or "") if label else "" if text == line.text else "remark"
    try:
        return _Numbers(line, word, list(map(line.integer, cells)), label[0] if label else "")
    except InputError:
        return None
