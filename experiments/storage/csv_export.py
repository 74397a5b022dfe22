"""CSV files that a spreadsheet opens without running anything in them."""

import csv
import io
from typing import Any

from knightboard.experiments.analysis.records import run_records
from knightboard.experiments.runs import Runs
from knightboard.support.files import FilePath, write_text
from knightboard.support.values import printable

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def safe_cell(value: Any) -> Any:
    """A value for a CSV cell: text stays on one line and is never taken for a formula."""
    if not isinstance(value, str):
        return value
    value = printable(value)
    return "'" + value if value.lstrip().startswith(_FORMULA_STARTS) else value


def write_csv(runs: Runs, path: FilePath) -> None:
    """Write a line for each run, without its solution and trace."""
    columns, records = run_records(runs)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(safe_cell, columns))
    writer.writerows(map(safe_cell, map(record.get, columns)) for record in records)
    write_text(path, text.getvalue())
