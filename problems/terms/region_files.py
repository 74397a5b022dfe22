"""A region as a file: a grid of whole numbers, in which 0 and 1 make a mask."""

import re
from pathlib import Path

import numpy as np

from knightboard.problems.terms.regions import Region, as_region
from knightboard.support.errors import InputError
from knightboard.support.files import read_text
from knightboard.support.lines import Line, content_lines, without_title
from knightboard.support.values import brief

_WORDS = {"true": 1, "false": 0}


def is_file_name(region: object) -> bool:
    """Terrain letters have no folder, and no suffix in lower case."""
    return isinstance(region, str) and bool(re.search(r"\w[/\\]\w|\w\.([a-z]+|TXT|CSV)$", region))


def read_region(name: str, folder: Path | None) -> Region:
    if folder is None:
        raise InputError(f"{brief(name)} names a file, and none is read here; give its array")
    lines = content_lines(read_text(folder / name), name)
    if not lines:
        raise InputError(f"{name}: is empty; write a row of numbers for each row of the board")
    if not set(lines[0].text.lower().replace(",", " ").split()) & set(_WORDS):
        lines = without_title(lines)
    rows = [_row(line) for line in lines]
    for line, row in zip(lines, rows, strict=True):
        if len(row) != len(rows[0]):
            raise line.error(f"has {len(row)} numbers, but the first row has {len(rows[0])}")
    grid = np.array(rows)
    return as_region(grid != 0 if np.isin(grid, (0, 1)).all() else grid)


def _row(line: Line) -> list[int]:
    cells = line.cells()
    if len(cells) == 1 and re.fullmatch("[01]{2,}", cells[0]):
        cells = list(cells[0])
    return [_WORDS[x.lower()] if x.lower() in _WORDS else line.integer(x) for x in cells]
