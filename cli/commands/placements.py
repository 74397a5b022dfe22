"""The commands `pack` and `cover`."""

from typing import Annotated, Any

from knightboard.cli.commands.tour import Where
from knightboard.cli.flags import COUNTING, MAP_FILE, SOLVING, STATING, option, with_flags

_PIECES = "king, rook, bishop, amaze, camel, zebra, giraffe, wazir, pawn, or leaps as 0,3+2,2."
_STATING = [name for name in STATING if name not in ("in_order", "no_revisit")]
_FLAGS = ("placed", "blocked", "barrier", "costs", "wrap", "pairs", *_STATING, *SOLVING, *COUNTING)

Packed = Annotated[str | None, option("--piece", "PIECE", f"knight (default), queen, {_PIECES}")]
Covers = Annotated[str | None, option("--piece", "PIECE", f"queen (default), knight, {_PIECES}")]


@with_flags(*MAP_FILE, *_FLAGS, "unique")
def pack(instance: Where, piece: Packed = None, **flags: Any) -> int:
    """Place the most pieces of which none attacks another.

    \b
    Examples:
      knightboard pack 8 --piece bishop --plot bishops.png
      knightboard pack testcases/map1.txt --piece rook
      knightboard pack 6 --piece king --count --unique
      knightboard pack 8 --piece queen --wrap both --place a1
    """
    from knightboard.cli.answering import answer

    return answer("pack", instance, flags | {"piece": piece})


@with_flags("independent", *MAP_FILE, *_FLAGS, "unique")
def cover(instance: Where, piece: Covers = None, **flags: Any) -> int:
    """Place the fewest pieces that hold or attack every square.

    \b
    Examples:
      knightboard cover 8 --independent --plot queens.png
      knightboard cover 20 --piece knight --time-limit 10
      knightboard cover 6 --count --unique
      knightboard cover 8 --where "pieces <= 4"
    """
    from knightboard.cli.answering import answer

    return answer("cover", instance, flags | {"piece": piece})
