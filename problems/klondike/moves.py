"""Moves as text: `draw`, `recycle`, or `TH:3>5`."""

import re
import textwrap
from collections.abc import Sequence
from difflib import get_close_matches

from knightboard.problems.klondike.cards import as_card, words
from knightboard.support.errors import InputError
from knightboard.support.lines import content_lines
from knightboard.support.values import brief

MOVE_FORMS = "write draw, recycle, or a card with where it moves from and to, such as TH:3>5"

_CARD_MOVE = re.compile(r"([^:]{2,4}):([0-9WFwf])>([0-9WFwf])")
_GAPS = re.compile(r"(?:(?<! ) ++)?(:|-?>|→) *")
_NUMBERING = re.compile(r"^\W*[0-9]+[.)]?(?=[\s,;\"'])")


def as_move(word: object) -> str | None:
    """A move in its usual spelling, legal or not; None for what is not a move."""
    if not isinstance(word, str):
        return None
    if word.lower() in ("draw", "recycle"):
        return word.lower()
    match = _CARD_MOVE.fullmatch(word)
    card = match and as_card(match[1])
    return f"{card}:{match[2]}>{match[3]}".upper() if match and card else None


def read_moves(text: str, source: str) -> list[str]:
    """The moves in a file, which may have a title, and may number its lines."""
    moves: list[str] = []
    lines = content_lines(text, source)
    for index, line in enumerate(lines):
        if index < min(len(lines) - 1, 3) and not moves and _is_title(line.text):
            continue
        joined = _GAPS.sub(lambda gap: ":" if gap[1] == ":" else ">", line.text)
        for word in words(_NUMBERING.sub("", joined)):
            if word == "-":
                continue
            if (move := as_move(word)) is None:
                raise line.error(f"{brief(word)} is not a move; {MOVE_FORMS}")
            moves.append(move)
    if not lines:
        raise InputError(f"{source}: holds no moves")
    return moves


def _is_title(text: str) -> bool:
    """Words, among which is no card's move and nothing like a mistyped `draw` or `recycle`."""
    if ">" in text or "→" in text or not re.search(r"[^\W\d_]{3}", text):
        return False
    found = [word.lower() for word in words(text) if not word.rstrip(".)").isdigit()]
    return not all(get_close_matches(word, ("draw", "recycle"), cutoff=0.5) for word in found)


def write_moves(moves: Sequence[str]) -> str:
    """Moves in lines of a readable length; `-` if there are none."""
    return textwrap.fill(" ".join(moves), 80) or "-"
