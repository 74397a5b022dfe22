"""The commands `path` and `longest`."""

from typing import Annotated, Any

import typer

from knightboard.cli.flags import COUNTING, MAP_FILE, RULES, SEARCHING, SOLVING, STATING, with_flags

Map = Annotated[str, typer.Argument(metavar="MAP", help="A map file, or a size such as 8 or 5x6.")]


@with_flags(*RULES, *MAP_FILE, "scenario", *STATING, *SOLVING, *COUNTING, *SEARCHING)
def path(instance: Map, **flags: Any) -> int:
    """Find the cheapest route, or check one (levels 1 to 4).

    The objective is cost, unless --minimize names another, such as moves.

    \b
    Examples:
      knightboard path testcases/map1.txt --plot route.png
      knightboard path 8 --start a1 --end h8 --minimize moves --show
      knightboard path 8 --visit a1 --visit h8 --in-order --avoid "c2 d4"
      knightboard path testcases/map1.txt --where "on('W') <= 2" --minimize "cost + 2 * turns"
      knightboard path 8 --no-revisit --best 5
    """
    from knightboard.cli.answering import answer

    return answer("path", instance, flags)


@with_flags(*RULES, *MAP_FILE, "scenario", *STATING, *SOLVING, *COUNTING)
def longest(instance: Map, **flags: Any) -> int:
    """Find the longest route that repeats no square (level 5).

    Either end may be `any`. On a large map, give a time limit: the answer is then the best
    route so far, with a proved bound. The objective is moves, unless --maximize names another,
    such as cost.

    \b
    Examples:
      knightboard longest testcases/map1.txt --time-limit 10
      knightboard longest 5x6 --start any --end any
      knightboard longest 5 --start any --end any --where "intersections == 0"
    """
    from knightboard.cli.answering import answer

    return answer("longest", instance, flags)
