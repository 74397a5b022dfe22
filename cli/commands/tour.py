"""The command `tour`."""

import os
import sys
from typing import Annotated, Any

import typer

from knightboard.cli.flags import COUNTING, MAP_FILE, RULES, SOLVING, STATING, with_flags
from knightboard.support.errors import InputError

Where = Annotated[
    str, typer.Argument(metavar="SIZE|MAP", help="A size such as 8 or 5x6, or a map file.")
]


@with_flags(*RULES, *MAP_FILE, "closed", "clues", *STATING, *SOLVING, *COUNTING)
def tour(instance: Where, **flags: Any) -> int:
    """Find, count or check tours, which visit every open square once.

    Without --start, the start is read from START_X (the row) and START_Y (the column) if they
    are set. Otherwise it is the map's S, or free.

    \b
    Examples:
      knightboard tour 8 --start b1 --closed --plot tour.png
      knightboard tour 10 --piece pawn --show
      knightboard tour 5x6 --closed --count
      knightboard tour 6 --closed --symmetric quarter-turn --minimize intersections
    """
    from knightboard.cli.answering import answer

    if flags["start"] is None and (square := _start_from_environment()):
        note = f"The start is {square}, from START_X (the row) and START_Y (the column)."
        print(note, file=sys.stderr)
        flags["start"] = square
    return answer("tour", instance, flags)


def _start_from_environment() -> tuple[int, int] | None:
    values = {name: os.environ.get(name, "").strip() for name in ("START_X", "START_Y")}
    if not any(values.values()):
        return None
    for name, value in values.items():
        if not (value.isascii() and value.isdecimal() and len(value) < 20):
            found = f"is {value[:30]!r}" if value else "is not set"
            raise InputError(
                f"{name} {found}; set START_X (the row) and START_Y (the column) to whole numbers "
                "from 0, or unset both, or give --start"
            )
    return int(values["START_X"]), int(values["START_Y"])
