"""CSV files that a spreadsheet opens without running anything in them."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from knightboard.experiments.analysis.records import run_records
from knightboard.experiments.runs import Runs
from knightboard.support.files import FilePath, write_text
from knightboard.support.values import digits, printable

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def safe_cell(value: Any) -> Any:
    """A value for a CSV cell: text stays on one line and is never taken for a formula."""
    if not isinstance(value, str):
        return digits(value) if type(value) is int and value >> 64 > 0 else value
    value = printable(value)
    return "'" + value if value.lstrip().startswith(_FORMULA_STARTS) else value


def as_csv(header: list[str], rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(safe_cell, x) for x in (header, *rows))
    return text.getvalue()


def write_csv(runs: Runs, path: FilePath) -> None:
    """Write a line for each run, without its solution and trace."""
    columns, records = run_records(runs)
    write_text(path, as_csv(columns, (map(record.get, columns) for record in records)))
