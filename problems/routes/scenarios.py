"""Moving AI scenarios: a file of starts and ends on the maps that it names."""

import os
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from knightboard.problems.board import Board
from knightboard.problems.squares import Shape, Square
from knightboard.support.errors import InputError
from knightboard.support.files import read_text
from knightboard.support.lines import Line, each_line
from knightboard.support.values import whole

_GAP = r"[\s,;\"']++"
_NUMBER = rf"(\d{{1,9}})(?:\.0*)?{_GAP}"
_ENTRY = re.compile(
    rf"[\s,;\"']*+\d+(?:\.0*)?{_GAP}(.{{1,500}}?){_GAP}{_NUMBER * 6}[\d.,]+[\s,;\"']*+"
)
_VERSION = re.compile(r"\W*version\b", re.IGNORECASE)


class Scenario(NamedTuple):
    line: Line
    map: str
    shape: Shape
    start: Square
    end: Square


def is_scenario_file(path: str) -> bool:
    return path.lower().endswith(".scen")


def scenarios(path: str) -> tuple[Scenario, ...]:
    return _scenarios(path, _stamp(path))


def load_scenario(path: str, settings: dict[str, Any]) -> dict[str, Any]:
    """The board, start and end of the scenario that the settings choose. It takes those out."""
    found, number = scenarios(path), settings.pop("scenario", None)
    if number is None:
        raise InputError(
            f"{path}: is a Moving AI scenario file with routes 1 to {len(found):,}; choose with "
            "--scenario N (the setting `scenario`), or run them all with `knightboard compare path`"
        )
    if given := [name for name in ("start", "end", "shape", "open_squares") if name in settings]:
        raise InputError(f"{path}: a scenario has its own map and ends; leave out {given[0]}")
    chosen = found[whole(number, "the scenario", 1, len(found)) - 1]
    file = _find_map(chosen, os.path.dirname(path))
    costs, pairs = settings.pop("costs", None), settings.pop("pairs", None)
    if pairs is None and isinstance(costs, Mapping | None):
        board = _board(file, _stamp(file), tuple((costs or {}).items()))
    else:
        board = Board.load(file, costs=costs, teleports=pairs)
    if board.shape != chosen.shape:
        sizes = ["{1} wide and {0} high".format(*x) for x in (chosen.shape, board.shape)]
        raise chosen.line.error(f"says that the map is {sizes[0]}, but {file} is {sizes[1]}")
    for row, column in (chosen.start, chosen.end):
        if not board.is_open((row, column)):
            raise chosen.line.error(f"x={column},y={row} is no open square of {file}")
    return {"board": board, "start": chosen.start, "end": chosen.end}


def _stamp(path: str) -> object:
    """What changes when the file does. A missing file is for its reader to refuse."""
    if not os.path.isfile(path):
        return object()
    facts = os.stat(path)
    return facts.st_ino, facts.st_size, facts.st_mtime_ns


@lru_cache(1)  # a file has thousands of scenarios, which share one board
def _board(file: str, stamp: object, costs: tuple[tuple[str, int], ...]) -> Board:
    return Board.load(file, costs=dict(costs))


@lru_cache(1)
def _scenarios(path: str, stamp: object) -> tuple[Scenario, ...]:
    lines = list(each_line(read_text(path), path))
    first = next((at + 1 for at, x in enumerate(lines[:5]) if _VERSION.match(x.text)), 0)
    found = []
    for line in lines[first:]:
        if not (entry := _ENTRY.fullmatch(line.text[:1000])):
            raise line.refusal(
                "a scenario has a bucket, a map, its width and height, the start's x and y, "
                "the end's x and y, and a distance"
            )
        width, height, x0, y0, x1, y1 = map(int, entry.groups()[1:])
        found.append(Scenario(line, entry[1], (height, width), (y0, x0), (y1, x1)))
    if not found:
        raise InputError(f"{path}: holds no scenario; write one to a line, below `version 1`")
    return tuple(found)


def _find_map(scenario: Scenario, folder: str) -> str:
    name = scenario.map.replace("\\", "/")
    for file in (os.path.join(folder, name), name, os.path.join(folder, os.path.basename(name))):
        if os.path.isfile(file):
            return file
    raise scenario.line.error(f"the map {name} was not found; put it beside this file")
