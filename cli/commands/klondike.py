"""The command `klondike`."""

from typing import Annotated, Any

import typer

from knightboard.cli.flags import SEARCHING, SOLVING, with_flags

Deal = Annotated[
    str,
    typer.Argument(
        metavar="FILE|NUMBER",
        help="Solvitaire JSON, a deck list, PySol text, or the number of a PySolFC deal.",
    ),
]


@with_flags("draw", *SOLVING, *SEARCHING)
def klondike(instance: Deal, **flags: Any) -> int:
    """Win a Klondike deal with all cards known, or prove it lost.

    `auto` finds some win quickly; `astar` finds the one of fewest moves.

    \b
    Examples:
      knightboard klondike 1 --draw 1 --plot deal.png
      knightboard klondike testcases/deals/endgame.txt --solver astar --show
    """
    from knightboard.cli.answering import answer

    return answer("klondike", instance, flags)
