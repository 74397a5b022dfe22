"""The command `report`."""

import os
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
    figures: Annotated[
        str | None,
        typer.Option(metavar="pdf|svg|png", help="Write each picture into the folder figures."),
    ] = None,
) -> int:
    """Print the tables of stored comparisons, and redraw their report.

    The page of one folder is redrawn in place, unless the tables are being exported. Several
    folders are merged, and their page needs --out.

    \b
    Examples:
      knightboard report results
      knightboard report monday tuesday --out both
      knightboard report results --format latex > tables.tex
      knightboard report results --figures pdf
    """
    form = choice(form, "format", ("text", "markdown", "latex"))
    if figures is not None:
        figures = choice(figures, "format for figures", ("pdf", "svg", "png"))
        if out is None and len(folders) > 1:
            raise InputError("the figures of several folders need a place; add --out DIR")

    from knightboard.experiments.analysis.cells import WRONG
    from knightboard.experiments.storage.store import read_runs
    from knightboard.reports.comparison import exports, tables

    runs = read_runs(*folders)
    if out is not None:
        _make_room(out, folders)
    write = {"markdown": exports.markdown_tables, "latex": exports.latex_tables}
    print(write.get(form, tables.terminal_table)(runs).rstrip("\n"), flush=True)
    home = folders[0] if folders[0].is_dir() else folders[0].parent  # it may name runs.jsonl
    target = out or (home if len(folders) == 1 and form == "text" else None)
    if target is not None:
        from knightboard.experiments.storage.csv_export import write_csv
        from knightboard.reports.comparison.page import write_report

        write_csv(runs, target / "runs.csv")
        write_report(runs, target / "report.html")
        print(f"Report: {printable(target / 'report.html')}", file=sys.stderr)
    elif form == "text":
        print("Add --out DIR to write the merged report.", file=sys.stderr)
    if figures is not None:
        from knightboard.reports.comparison.figure_files import write_figures

        _make_folder(place := (out or home) / "figures")
        count = write_figures(runs, place, figures)
        print(f"Figures: {count:,} in {printable(place)}, with captions.txt", file=sys.stderr)
    return exits.DEFINITE_NO if any(x["outcome"] in WRONG for x in runs.rows) else exits.ANSWER


def _make_room(out: Path, folders: list[Path]) -> None:
    """Create the folder. One that holds a comparison must keep the report of its own runs."""
    if os.path.exists(out / "runs.jsonl") and not all(out.samefile(x) for x in folders):
        raise InputError(f"{out}: holds a comparison with its own report; choose a new folder")
    _make_folder(out)
    require_writable(out / "report.html")


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{folder}: cannot be made ({error.strerror}); choose another place"
        ) from None
