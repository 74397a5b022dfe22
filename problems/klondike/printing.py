"""The table as it is printed."""

from collections.abc import Sequence
from itertools import zip_longest


def table_text(
    piles: Sequence[Sequence[str]], stock: Sequence[str], waste: Sequence[str], tops: Sequence[str]
) -> str:
    """The table in ASCII. Face-down cards are known, and stand in angle brackets."""
    lines = [
        "Foundations: " + (" ".join(sorted(tops, key=lambda card: card[1])) or "--"),
        "Stock:       " + (" ".join(stock) or "--"),
        "Waste:       " + (" ".join(waste) or "--"),
    ]
    for row in ["1234567", *zip_longest(*piles, fillvalue="")]:
        lines.append(" ".join([cell.center(4) for cell in row]).rstrip())
    return "\n".join(lines)
