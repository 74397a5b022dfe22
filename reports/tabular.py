"""A table of text, written for a terminal, as Markdown or as LaTeX. Names stay text in each."""

import random
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

from knightboard.support.values import printable

# Importing rich draws a number from the global generator, which the user may have seeded.
_seeded = random.getstate()
try:
    from rich.console import Console, JustifyMethod
    from rich.rule import Rule
    from rich.table import Column
    from rich.table import Table as Grid
    from rich.text import Text
finally:
    random.setstate(_seeded)

WIDTH = 120


@dataclass
class Table:
    title: str
    header: list[str]
    words: int  # the number of leading columns that hold words; the others hold figures
    rows: list[list[str]] = field(default_factory=list)
    flagged: set[int] = field(default_factory=set)  # the rows that have a fault
    notes: list[str] = field(default_factory=list)
    solver: int = 0  # the column that stays in view when a page scrolls the table

    def add(self, row: list[str], *, flagged: bool = False) -> None:
        if flagged:
            self.flagged.add(len(self.rows))
        self.rows.append(row)

    def shown(self) -> list[list[str]]:
        """The rows for a reader: the first column is blank where it repeats the row above."""
        return [
            ["" if at and row[0] == self.rows[at - 1][0] else row[0], *row[1:]]
            for at, row in enumerate(self.rows)
        ]


def ascii_text(text: str) -> str:
    return printable(text).encode("ascii", "backslashreplace").decode()


def aligned(rows: Sequence[Sequence[str | Rule]], words: int, width: int) -> list[str]:
    """Columns of words, then of figures. Long entries wrap, so that no name is cut short."""
    sides: list[JustifyMethod] = ["left" if at < words else "right" for at in range(len(rows[0]))]
    grid = Grid.grid(*(Column(justify=side, overflow="fold") for side in sides), padding=(0, 2))
    for row in rows:
        grid.add_row(*(Text(x) if isinstance(x, str) else x for x in row))
    lines = Console(width=width, height=1, legacy_windows=False).render_lines(grid, pad=False)
    return ["".join(piece.text for piece in line).rstrip() for line in lines]


def as_text(table: Table) -> str:
    """Aligned ASCII within `WIDTH` columns."""
    rows: list[Sequence[str | Rule]] = [["", *table.header]]
    rows.append(["", *[Rule(characters="-")] * len(table.header)])
    for at, row in enumerate(table.shown()):
        rows.append(["!" if at in table.flagged else " ", *map(ascii_text, row)])
    lines = aligned(rows, table.words + 1, WIDTH + 1)
    lines = wrapped(table.title) + [x[:1] + x[2:] for x in lines]  # one space after the flag
    return "\n".join(lines + [line for note in table.notes for line in wrapped(note, "  ")])


def wrapped(text: str, indent: str = "") -> list[str]:
    return textwrap.wrap(ascii_text(text), WIDTH, initial_indent=indent, subsequent_indent=indent)


# Also what starts mathematics, a mention, an emoji or a bare link in the common dialects.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#@^{}]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def _markdown(text: str) -> str:
    # A notebook reads \[ as mathematics, so brackets are written as entities.
    entities = {"[": "&#91;", "]": "&#93;", "<": "&lt;", ">": "&gt;", "&": "&amp;"}
    return _MARKDOWN.sub(lambda x: entities.get(x[0], "\\" + x[0]), printable(text))


def as_markdown(table: Table) -> str:
    rule = [":--" if column < table.words else "--:" for column in range(len(table.header))]
    rows = [[_markdown(x) for x in row] for row in (table.header, *table.rows)]
    lines = ["| " + " | ".join(row) + " |" for row in (rows[0], rule, *rows[1:])]
    notes = [_markdown(" ".join(table.notes))] if table.notes else []
    return "\n\n".join([f"### {_markdown(table.title)}", "\n".join(lines), *notes])


_LATEX = str.maketrans(
    {x: "\\" + x for x in "&%$#_{}"}
    | {x: "{" + x + "}" for x in "[]*"}  # after a line's end these would be its arguments
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
    }
)
_LONGEST_FLOAT, _LONGEST_LINE = 40, 60


def _latex(text: str) -> str:
    return re.sub(r"([-,'])(?=\1)", r"\1{}", printable(text).translate(_LATEX))  # no ligatures


def as_latex(table: Table) -> str:
    """A booktabs table, shrunk if it is too wide; a `longtable` if it would not fit on a page."""
    longest = [max(map(len, column)) for column in zip(table.header, *table.rows, strict=True)]
    columns = "".join(
        "r" if column >= table.words else "l" if length <= _LONGEST_LINE else r"p{0.3\linewidth}"
        for column, length in enumerate(longest)
    )
    head, *body = (" & ".join(map(_latex, x)) + r" \\" for x in (table.header, *table.shown()))
    caption = rf"\caption{{{_latex(' '.join([table.title + '.', *table.notes]))}}}"
    top = [r"\toprule", head, r"\midrule"]
    if len(body) > _LONGEST_FLOAT:
        opening = [
            r"{\scriptsize\setlength{\tabcolsep}{3pt}",
            rf"\begin{{longtable}}{{{columns}}}",
            caption + r" \\",
        ]
        opening += [*top, r"\endfirsthead", *top, r"\endhead"]
        closing = [r"\end{longtable}}"]
    else:
        opening = [r"\begin{table}[htbp]", r"\centering\footnotesize", caption, r"\smallskip"]
        opening += [r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"]
        opening += [rf"\begin{{tabular}}{{{columns}}}", *top]
        closing = [r"\end{tabular}}", r"\end{table}"]
    return "\n".join([*opening, *body, r"\bottomrule", *closing])
