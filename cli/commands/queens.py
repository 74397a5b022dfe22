"""The commands `queens` and `amazes`."""

import sys
from functools import partial
from typing import Annotated, Any

import typer

from knightboard.cli.flags import COUNTING, SOLVING, STATING, with_flags
from knightboard.support.errors import InputError

Instance = Annotated[
    str,
    typer.Argument(metavar="N|FILE", help="The size, a .param file, or a picture of the board."),
]
OneBased = Annotated[
    bool,
    typer.Option("--one-based", help="Print and check a solution's columns from 1, not from 0."),
]
Piece = Annotated[
    str | None, typer.Option("--piece", metavar="PIECE", help="queen (default) or amaze.")
]

_FLAGS = ("placed", "blocked", "wrap", *STATING, *SOLVING, *COUNTING, "unique", "scheduler")


@with_flags("diagonals", *_FLAGS)
def queens(
    instance: Instance, piece: Piece = None, one_based: OneBased = False, **flags: Any
) -> int:
    """Place n queens so that none attacks another.

    \b
    Examples:
      knightboard queens 8 --place 3,3 --block a1 --plot queens.png
      knightboard queens 8 --solver steepest,sideways=100 --seed 7
      knightboard queens 12 --count --unique
      knightboard queens 8 --maximize "on('weights.csv')" --best 3
    """
    return _answer("queens", instance, one_based, flags | {"piece": piece})


@with_flags("diagonals", *_FLAGS)
def amazes(instance: Instance, one_based: OneBased = False, **flags: Any) -> int:
    """Place n amazes, which attack as queens and as knights.

    \b
    Examples:
      knightboard amazes 20
      knightboard amazes 12 --all --one-based
      knightboard amazes 12 --symmetric half-turn --count
    """
    return _answer("amazes", instance, one_based, flags)


def _answer(kind: str, instance: str, one_based: bool, flags: dict[str, Any]) -> int:
    from knightboard.cli.answering import answer
    from knightboard.problems.queens.placements import shifted

    if not one_based:
        return answer(kind, instance, flags)
    if flags["notation"] is not None:
        raise InputError("give --one-based or --notation, not both")
    if flags["placed"] or flags["blocked"]:
        print("--place and --block count from 0, also with --one-based.", file=sys.stderr)
    if flags["visit"] or flags["avoid"] or flags["where"]:
        print("Squares in constraints count from 0, also with --one-based.", file=sys.stderr)
    if flags["json"] and flags["check"] is None:
        print("JSON always counts columns from 0, also with --one-based.", file=sys.stderr)
    up, down = partial(shifted, by=1), partial(shifted, by=-1)
    return answer(kind, instance, flags, outward=up, inward=down)
