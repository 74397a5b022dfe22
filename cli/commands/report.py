"""The command `report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from knightboard.cli import exits
from knightboard.support.errors import InputError
from knightboard.support.files import require_writable
from knightboard.support.values import choice, printable


def report(
    folders: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Folders that `compare` wrote.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write report.html and runs.csv into this folder."),
    ] = None,
    form: Annotated[
        str,
        typer.Option("--format", metavar="text|markdown|latex", help="How to print the tables."),
    ] = "text",
) -> int:
    """Print the tables of stored comparisons, and redraw their report.

    The page of one folder is redrawn in place, unless the tables are being exported. Several
    folders are merged, and their page needs --out.

    \b
    Examples:
      knightboard report results
      knightboard report monday tuesday --out both
      knightboard report results --format latex > tables.tex
    """
    form = choice(form, "format", ("text", "markdown", "latex"))

    from knightboard.experiments.analysis.cells import WRONG
    from knightboard.experiments.storage.store import read_runs
    from knightboard.reports.comparison import tables

    runs = read_runs(*folders)
    if out is not None:
        _make_room(out, folders)
    write = {"markdown": tables.markdown_tables, "latex": tables.latex_tables}
    print(write.get(form, tables.terminal_table)(runs).rstrip("\n"), flush=True)
    target = out or (folders[0] if len(folders) == 1 and form == "text" else None)
    if target is not None:
        from knightboard.experiments.storage.csv_export import write_csv
        from knightboard.reports.comparison.page import write_report

        write_csv(runs, target / "runs.csv")
        write_report(runs, target / "report.html")
        print(f"Report: {printable(target / 'report.html')}", file=sys.stderr)
    elif form == "text":
        print("Add --out DIR to write the merged report.", file=sys.stderr)
    return exits.DEFINITE_NO if any(x["outcome"] in WRONG for x in runs.rows) else exits.ANSWER


def _make_room(out: Path, folders: list[Path]) -> None:
    """Create the folder. One that holds a comparison must keep the report of its own runs."""
    try:
        if (out / "runs.jsonl").exists() and not all(out.samefile(x) for x in folders):
            raise InputError(f"{out}: holds a comparison with its own report; choose a new folder")
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{out}: cannot be made ({error.strerror}); choose another place"
        ) from None
    require_writable(out / "report.html")
