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
_LABEL = re.compile(r"^\s*+[^\W\d_]{4}[\w ]{0,40}:(?=\s|$)")
_ARROW = re.compile(r"\w ?(?:-?>|→) ?\w|^\W*+\w{2,3}:\w")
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
    """The moves from the first line that has any to the last. Lines may be numbered."""
    moves: list[str] = []
    lines = content_lines(text, source)
    held = [at for at, line in enumerate(lines) if _has_moves(_LABEL.sub("", line.text))]
    for line in lines[held[0] : held[-1] + 1] if held else lines:
        joined = _GAPS.sub(lambda gap: ":" if gap[1] == ":" else ">", _LABEL.sub("", line.text))
        for word in words(_NUMBERING.sub("", joined)):
            if word == "-":
                continue
            if (move := as_move(word)) is None:
                raise line.refusal(f"{brief(word)} is not a move; {MOVE_FORMS}")
            moves.append(move)
    if not lines:
        raise InputError(f"{source}: holds no moves")
    return moves


def _has_moves(text: str) -> bool:
    """A card's move, or nothing but `draw` and `recycle`, even if they are mistyped."""
    found = [word.lower() for word in words(text) if not word.rstrip(".)").isdigit()]
    is_like = (get_close_matches(word, ("draw", "recycle"), cutoff=0.7) for word in found)
    return bool(_ARROW.search(text)) or (bool(found) and all(is_like))


def write_moves(moves: Sequence[str]) -> str:
    """Moves in lines of a readable length; `-` if there are none."""
    return textwrap.fill(" ".join(moves), 80) or "-"
