"""The commands `path` and `longest`."""

from typing import Annotated, Any

import typer

from knightboard.cli.flags import RULES, SEARCHING, SOLVING, with_flags

Map = Annotated[str, typer.Argument(metavar="MAP", help="A map file, or a size such as 8 or 5x6.")]


@with_flags(*RULES, "minimize", *SOLVING, *SEARCHING)
def path(instance: Map, **flags: Any) -> int:
    """Find the cheapest route, or check one (levels 1 to 4).

    \b
    Examples:
      knightboard path testcases/map1.txt --plot route.png
      knightboard path 8 --start a1 --end h8 --minimize moves --show
    """
    from knightboard.cli.answering import answer

    return answer("path", instance, flags)


@with_flags(*RULES, "maximize", *SOLVING)
def longest(instance: Map, **flags: Any) -> int:
    """Find the longest route that repeats no square (level 5).

    Either end may be `any`. On a large map, give a time limit: the answer is then the best
    route so far, with a proved bound.

    \b
    Examples:
      knightboard longest testcases/map1.txt --time-limit 10
      knightboard longest 5x6 --start any --end any
    """
    from knightboard.cli.answering import answer

    return answer("longest", instance, flags)
