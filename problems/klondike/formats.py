"""Deal files. The readers find the cards; the problem judges whether they make a position."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from knightboard.problems.klondike.cards import (
    DECK,
    PILES,
    RANKS,
    SUITS,
    as_card,
    face_down,
    face_up,
    rank,
    require_card,
    up_to,
    words,
)
from knightboard.support.errors import InputError
from knightboard.support.lines import Line, content_lines, without_title
from knightboard.support.stored import parse_json, require_format
from knightboard.support.values import brief, table, whole

MAX_DEAL_NUMBER = 10**20 - 1
MAX_DEAL_CHARACTERS = 10**6

_LABEL = re.compile(r"[\s\"',;]*(talon|stock|waste|foundations?)[\s\"']*:(.*)", re.IGNORECASE)
_PARTS = {"talon": "stock", "foundation": "foundations"}


class Deal(NamedTuple):
    """The problem's arguments, and what to add to the message if they are refused."""

    parts: dict[str, Any]
    hint: str = ""


def read_deal(text: str, source: str) -> Deal:
    """The deal in `text`, whose format is told from its content."""
    if len(text) > MAX_DEAL_CHARACTERS:
        raise InputError(f"{source}: far too long for a deal of 52 cards")
    lines = content_lines(text, source)
    if not lines:
        raise InputError(f"{source}: holds no cards; expected a deal of 52")
    body = without_title(lines, _is_title)
    if body[0].text.lstrip().startswith("{"):
        skipped = body[0].number - 1
        text = "\n" * skipped + text.split("\n", skipped)[-1]
        return _from_json(parse_json(text, source), source)
    if any(_LABEL.match(line.text) for line in lines):
        parts = _from_pysol(body)
    else:
        is_digits = all(word.isdecimal() for word in words(body[0].text))
        parts = _from_digits(body) if is_digits else _from_deck(body)
    titles = lines[: -len(body)]
    return Deal(parts, f" (line {titles[-1].number} was read as a title)" if titles else "")


def _is_title(text: str) -> bool:
    """A title has a word of three letters and is not mostly cards.

    A line of cards that is dropped by mistake cannot pass unseen, since they would be missing.
    """
    if _LABEL.match(text) or text.lstrip().startswith("{"):
        return False
    cards = [word for word in words(text) if as_card(face_up(word))]
    return bool(re.search(r"[^\W\d_]{3}", text)) and 2 * len(cards) <= len(words(text))


def _line_cards(line: Line, found: Sequence[str], *, may_hide: bool = False) -> list[str]:
    place = f"{line.source}, line {line.number}"
    return [require_card(word, place, may_hide=may_hide) for word in found]


def _from_deck(lines: list[Line]) -> dict[str, Any]:
    """52 cards, dealt pile by pile; the 29th is drawn first."""
    cards = []
    for line in lines:
        if "<" in line.text:
            raise line.error("a deck list marks no card as face down; PySol text needs `Talon:`")
        cards += _line_cards(line, words(line.text))
    if len(cards) > 2 * len(DECK) - 28:
        raise InputError(f"{lines[0].source}: holds {len(cards):,} cards; give one deal of 52")
    rows = [cards[n * (n + 1) // 2 :][: n + 1] for n in range(PILES)]
    return {"piles": [[*map(face_down, x[:-1]), *x[-1:]] for x in rows], "stock": cards[28:]}


def _from_digits(lines: list[Line]) -> dict[str, Any]:
    """Two digits of rank and one of suit to a card, dealt across the piles row by row."""
    cards: list[str] = []
    for line in lines:
        if len(cards) == len(DECK):
            raise line.error("a second deal starts here; give one deal to a file")
        for code in re.findall(".{1,3}", "".join(words(line.text))):
            if not re.fullmatch("(0[1-9]|1[0-3])[1-4]", code):
                fix = "a deal in digits has 52 times a rank, 01 to 13, and a suit, 1 to 4"
                raise line.error(f"card {len(cards) + 1}, {brief(code)}, is unknown; {fix}")
            cards.append(RANKS[int(code[:2]) - 1] + SUITS[int(code[2]) - 1])
    if len(cards) != len(DECK):
        raise lines[-1].error(f"the deal has {3 * len(cards):,} digits, not 156")
    piles: list[list[str]] = [[] for _ in range(PILES)]
    places = ((row, pile) for row in range(PILES) for pile in range(row, PILES))
    for (row, pile), card in zip(places, cards, strict=False):
        piles[pile].append(card if row == pile else face_down(card))
    return {"piles": piles, "stock": cards[28:]}


def _from_pysol(lines: list[Line]) -> dict[str, Any]:
    """A `Talon:` line and seven piles. A game in progress adds `Waste:` and `Foundations:`."""
    parts: dict[str, Any] = {"piles": []}
    for line in lines:
        match = _LABEL.match(line.text)
        found = [x for x in words(match[2] if match else line.text) if x not in ("-", ":")]
        if match is None:
            if len(parts["piles"]) == PILES:
                raise line.error("an eighth pile; Klondike has seven")
            parts["piles"].append(_line_cards(line, found, may_hide=True))
            continue
        part = _PARTS.get(match[1].lower(), match[1].lower())
        if part in parts:
            raise line.error(f"a second `{match[1]}:` line; give one deal to a file")
        if part == "foundations":  # PySol writes the suit first, and 0 for an empty one: H-5 C-0
            found = [re.sub(r"^(.)-(.+)", r"\2\1", x) for x in found if x[1:] != "-0"]
        parts[part] = _line_cards(line, found)
    return parts


def _from_json(data: Mapping[str, Any], source: str) -> Deal:
    if "format" in data:
        data = require_format(data, source).get("problem", data)
    if isinstance(data, Mapping) and "kind" in data:
        if data["kind"] != "klondike":
            raise InputError(f"{source}: holds a problem of kind {brief(data['kind'])}, not a deal")
        optional = ("stock", "waste", "foundations", "draw")
        table(data, source, ["kind", "piles"], ["format", *optional])
        return Deal({key: data[key] for key in ("piles", *optional) if key in data})
    if isinstance(data, Mapping) and "foundations" not in data:
        data = {"foundations" if key == "foundation" else key: x for key, x in data.items()}
    data = table(data, source, ["tableau piles"], ["stock", "waste", "foundations"])
    piles = enumerate(_array(data["tableau piles"], f"{source}, tableau piles"), 1)
    parts = {
        "piles": [_solvitaire_pile(pile, f"{source}, pile {number}") for number, pile in piles],
        "stock": _array(data.get("stock", []), f"{source}, stock")[::-1],
        "waste": _array(data.get("waste", []), f"{source}, waste"),
        "foundations": _solvitaire_tops(data.get("foundations", []), f"{source}, foundations"),
    }
    return Deal(parts, " (in Solvitaire's JSON a lower-case suit means face down)")


def _array(value: object, place: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{place}: expected a list, not {brief(value)}")
    return value


def _solvitaire_pile(pile: object, place: str) -> list[str]:
    cards = []
    for word in _array(pile, place):
        card = require_card(word, place, may_hide=True)
        cards.append(face_down(card) if word.strip()[-1].islower() else card)
    return cards


def _solvitaire_tops(value: object, place: str) -> list[str]:
    """The top cards, from a list of those alone or of every card on the foundations."""
    groups = [x if isinstance(x, list) else [x] for x in _array(value, place)]
    cards = sorted((require_card(word, place) for group in groups for word in group), key=rank)
    tops = {card[1]: card for card in cards}
    for suit, top in tops.items():
        if [card for card in cards if card[1] == suit] not in ([top], up_to(top)):
            raise InputError(f"{place}: give {top} alone, or each card up to it once")
    return list(tops.values())


def numbered_deal(number: object) -> str:
    """PySolFC's deal of this number, as PySol text."""
    number = whole(number, "the deal's number", 1, MAX_DEAL_NUMBER)
    from pysol_cards.cards import CardRenderer, createCards
    from pysol_cards.deal_game import Game
    from pysol_cards.random import MTRandom
    from pysol_cards.random_base import RandomBase

    game = Game("klondike", number, RandomBase.DEALS_PYSOLFC)
    if number < 32_000:
        game.deal()
    else:  # PySolFC changes its generator at this number, and pysol_cards only after it
        game.new_cards(MTRandom(number).shuffle(createCards(1))[::-1])
    game.klondike()
    return str(game.board.calc_string(CardRenderer(print_ts=True)))
