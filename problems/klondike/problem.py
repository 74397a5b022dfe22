"""A Klondike position: a fresh deal, or any moment of a game."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any, ClassVar

from knightboard.problems.base import Problem
from knightboard.problems.klondike.cards import (
    DECK,
    PILES,
    SUITS,
    builds_on,
    face_up,
    is_face_down,
    rank,
    require_card,
    up_to,
    words,
)
from knightboard.problems.klondike.formats import numbered_deal, read_deal
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, read_text, source_name, tidy
from knightboard.support.values import as_integer, brief

Cards = str | Iterable[str]


@dataclass(frozen=True, init=False)
class Klondike(Problem):
    """Klondike with every card known. The objective is the number of moves, without recycles.

    Cards are given as lists, or as one string with spaces. Each of up to seven `piles` starts with
    its buried card, and `<7H>` is face down. The first card of `stock` is drawn first, the last of
    `waste` is on top, and `foundations` names the top card of each suit that has one.

    >>> print(Klondike(["<QH> KH", "KS"], stock="KC", foundations="QC KD JH QS", draw=1).piles[0])
    ('<QH>', 'KH')
    """

    kind: ClassVar[str] = "klondike"

    piles: tuple[tuple[str, ...], ...]
    stock: tuple[str, ...]
    waste: tuple[str, ...]
    foundations: tuple[str, ...]
    draw: int

    def __init__(
        self,
        piles: Iterable[Cards],
        stock: Cards = (),
        *,
        waste: Cards = (),
        foundations: Cards = (),
        draw: int = 3,
    ) -> None:
        rows = _items(piles, "the piles", PILES)
        rows += [()] * (PILES - len(rows))
        self._set(
            piles=tuple(_cards(x, f"pile {n}", may_hide=True) for n, x in enumerate(rows, 1)),
            stock=_cards(stock, "the stock"),
            waste=_cards(waste, "the waste"),
            foundations=_foundations(foundations),
            draw=_draw(draw),
        )
        _require_whole_deck(self)
        for number, pile in enumerate(self.piles, 1):
            _require_run(pile, f"pile {number}")

    @classmethod
    def load(cls, path: FilePath, *, draw: int | None = None) -> Klondike:
        """The deal in a file: Solvitaire JSON, a deck list, PySol text or a stored problem.

        `draw` is 3 unless it is given here or stored in the file.
        """
        if isinstance(path, int):
            raise InputError(f"load reads a file; use Klondike.from_number({path}) for that deal")
        return cls._read(read_text(path), source_name(path), draw)

    @classmethod
    def parse(cls, text: str, *, draw: int | None = None) -> Klondike:
        """The deal in `text`, which is in any form that `load` reads."""
        if not isinstance(text, str):
            raise InputError(f"expected a deal as text, not {brief(text)}")
        return cls._read(tidy(text), "the deal", draw)

    @classmethod
    def from_number(cls, number: int, *, draw: int = 3) -> Klondike:
        """The deal that PySolFC gives this number, from 1."""
        return cls.parse(numbered_deal(number), draw=draw)

    @classmethod
    def _read(cls, text: str, source: str, draw: int | None) -> Klondike:
        settings: dict[str, Any] = {} if draw is None else {"draw": _draw(draw)}
        parts, hint = read_deal(text, source)
        try:
            return cls(**parts | settings)
        except InputError as error:
            raise InputError(f"{source}: {error}{hint}") from None

    def __str__(self) -> str:
        """The position as PySol text, which `parse` reads."""
        lines = [["Talon:", *self.stock]]
        if self.waste:
            lines.append(["Waste:", *self.waste])
        if self.foundations:
            lines.append(["Foundations:", *(f"{top[1]}-{top[0]}" for top in self.foundations)])
        return "\n".join(" ".join(line) or "-" for line in [*lines, *self.piles])


def cards_left(problem: Klondike) -> int:
    """How many cards are not on the foundations."""
    return len(DECK) - sum(map(rank, problem.foundations))


def _items(value: object, name: str, most: int) -> list[Any]:
    if not isinstance(value, Iterable) or isinstance(value, str | bytes | Mapping | Set):
        raise InputError(f"{name} must be a list, not {brief(value)}")
    items = list(islice(value, most + 1))
    if len(items) > most:
        raise InputError(f"{name}: there can be at most {most}")
    return items


def _cards(value: object, place: str, *, may_hide: bool = False) -> tuple[str, ...]:
    listed = words(value) if isinstance(value, str) else value
    items = _items(listed, f"the cards of {place}", len(DECK))
    return tuple(require_card(word, place, may_hide=may_hide) for word in items)


def _foundations(value: object) -> tuple[str, ...]:
    tops: dict[str, str] = {}
    for card in _cards(value, "the foundations"):
        if card[1] in tops:
            raise InputError(
                f"the foundations have both {tops[card[1]]} and {card}; "
                "give only the top card of each suit"
            )
        tops[card[1]] = card
    return tuple(tops[suit] for suit in SUITS if suit in tops)


def _draw(value: object) -> int:
    number = as_integer(value)
    if number is None or number not in (1, 3):
        raise InputError(f"draw must be 1 or 3, not {brief(value)}")
    return number


def _require_whole_deck(problem: Klondike) -> None:
    groups = {f"pile {number}": pile for number, pile in enumerate(problem.piles, 1)}
    groups |= {"the stock": problem.stock, "the waste": problem.waste}
    groups["the foundations"] = tuple(card for top in problem.foundations for card in up_to(top))
    places: dict[str, list[str]] = {card: [] for card in DECK}
    for place, cards in groups.items():
        for card in cards:
            places[face_up(card)].append(place)
    repeated = [(card, found) for card, found in places.items() if len(found) > 1]
    faults = [f"{card} is repeated ({' and '.join(found[:3])})" for card, found in repeated[:4]]
    if missing := [card for card, found in places.items() if not found]:
        named = ", ".join(missing[:8]) + (f" and {len(missing) - 8} more" if missing[8:] else "")
        faults.append(f"{named} {'are' if missing[1:] else 'is'} missing")
    if faults:
        raise InputError(f"{'; '.join(faults)}; each of the 52 cards must appear once")


def _require_run(pile: tuple[str, ...], place: str) -> None:
    if pile and is_face_down(pile[-1]):
        raise InputError(f"{place} ends with {face_up(pile[-1])} face down; turn that card up")
    for below, card in pairwise(pile):
        if not is_face_down(below) and (is_face_down(card) or not builds_on(card, below)):
            raise InputError(
                f"{place} has {card} on the face-up {below}; face-up cards build down in "
                f"alternating colours, so mark {below} as face down or move it"
            )
