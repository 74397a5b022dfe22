"""Cards as text: `TH` is the ten of hearts, and `<TH>` is that card face down."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from knightboard.support.errors import InputError
from knightboard.support.values import brief

RANKS = "A23456789TJQK"
SUITS = "CDHS"
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)
PILES = 7

_SYMBOLS = str.maketrans("♣♧♦♢♥♡♠♤", "CCDDHHSS", "\ufe0e\ufe0f")
_NUMBERED = {"1": "A", "10": "T", "11": "J", "12": "Q", "13": "K"}
_WORD = re.compile(r"[^\s,;|\"'\[\]]+")


def words(text: str) -> list[str]:
    """What stands between spaces, commas, semicolons, quotes and square brackets."""
    return _WORD.findall(text)


def as_card(word: object) -> str | None:
    """`TH` for any of `TH`, `10h` and `10♥`, and `AH` for `1H`; None for what is not a card."""
    if not isinstance(word, str) or len(word) > 20:
        return None
    card = word.strip().translate(_SYMBOLS)
    card = _NUMBERED.get(card[:-1], card[:-1]) + card[-1:]
    return card.upper() if card.isascii() and card.upper() in DECK else None


def require_card(word: object, place: str, *, may_hide: bool = False) -> str:
    """A card in its usual spelling. Angle brackets are kept where a card `may_hide`."""
    hidden = isinstance(word, str) and word.startswith("<") and word.endswith(">")
    card = as_card(str(word)[1:-1] if hidden else word)
    if card is None:
        raise InputError(
            f"{place}: unknown card {brief(word)}; write a rank (A, 2-9, T or 10, J, Q, K) "
            "and a suit (C, D, H, S), such as QS"
        )
    return face_down(card) if hidden and may_hide else card


def face_down(card: str) -> str:
    return f"<{card}>"


def is_face_down(card: str) -> bool:
    return card.startswith("<")


def face_up(card: str) -> str:
    return card.strip("<>")


def rank(card: str) -> int:
    """From 1 for an ace to 13 for a king."""
    return RANKS.index(card[0]) + 1


def is_red(card: str) -> bool:
    return card[1] in "DH"


def builds_on(card: str, below: str) -> bool:
    """True if `card` may lie on `below` in a pile."""
    return rank(card) + 1 == rank(below) and is_red(card) != is_red(below)


def up_to(card: str) -> list[str]:
    """The foundation whose top card this is, from its ace."""
    return [lower + card[1] for lower in RANKS[: rank(card)]]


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
