"""A game as the solvers play it: real piles and single moves, with cards as in `bits`."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from knightboard.kernels.integers import popcount
from knightboard.problems.klondike.problem import Klondike
from knightboard.search.klondike import bits
from knightboard.search.klondike.bits import DECK, KINGS, SLOTS, SUIT

NAMES = {
    1 << 16 * lane + height: rank + suit
    for lane, suit in enumerate("CDSH")
    for height, rank in enumerate("A23456789TJQK")
}
CARDS = {name: card for card, name in NAMES.items()}
# A place is the index of a pile, or one of these.
WASTE, FOUNDATION = 7, 8
PLACES = "1234567WF"
NO_WIN = "every line of play ends in a position that cannot be won"


class Table(NamedTuple):
    """Where every card is. The first `turned` cards of the talon are the waste."""

    piles: tuple[tuple[int, ...], ...]
    locked: int
    anchors: int
    talon: int
    turned: int
    home: int

    @property
    def built(self) -> int:
        return DECK & ~(self.locked | self.talon | self.home)

    def place_of(self, card: int) -> int:
        if card & (self.talon | self.home):
            return WASTE if card & self.talon else FOUNDATION
        return next(place for place, pile in enumerate(self.piles) if card in pile)

    def places_for(self, card: int) -> list[int]:
        """The piles that `card` can be put on. The first space stands for all spaces."""
        if card & KINGS:
            return [self.piles.index(())] if () in self.piles else []
        parents = bits.cards_of(bits.parents(bits.either(card)))
        return [place for place, pile in enumerate(self.piles) if pile and pile[-1] & parents]


def each(cards: int) -> Iterator[int]:
    """The cards of a set."""
    while cards:
        yield cards & -cards
        cards &= cards - 1


def lower(card: int) -> int:
    """The lower cards of a card's suit."""
    return card - 1 & SUIT << (card.bit_length() - 1) // 16 * 16


def _cards(names: Iterable[str]) -> tuple[int, ...]:
    return tuple(CARDS[name.strip("<>")] for name in names)


class Game:
    """One problem: its `start`, the table `deal` that the kernels read, and what each move does."""

    def __init__(self, problem: Klondike) -> None:
        self.draw = problem.draw
        self.order = _cards(problem.waste + problem.stock)
        self.deal = np.zeros((bits.ROWS, SLOTS), np.int64).data
        locked = anchors = 0
        for pile in problem.piles:
            fixed = _cards(pile[: sum(name.startswith("<") for name in pile) + 1])
            if len(fixed) > 1 or sum(fixed) & ~KINGS:
                locked, anchors = locked | sum(fixed), anchors | fixed[-1]
                self._describe_pile(fixed)
        self._describe_talon()
        home = sum(top | lower(top) for top in _cards(problem.foundations))
        piles = tuple(map(_cards, problem.piles))
        self.start = Table(piles, locked, anchors, sum(self.order), len(problem.waste), home)

    def _describe_pile(self, cards: tuple[int, ...]) -> None:
        for depth, card in enumerate(cards[1:], 1):
            self.deal[bits.BENEATH, card % SLOTS] = cards[depth - 1]
            self.deal[bits.DEPTH, card % SLOTS] = depth
            if bits.twins(card) in cards[:depth]:
                self.deal[bits.SETS, bits.OVER_TWIN] |= card
            if lower(card) & sum(cards[:depth]):
                self.deal[bits.SETS, bits.OVER_LOWER] |= card

    def _describe_talon(self) -> None:
        for index, card in enumerate(self.order):
            self.deal[bits.ORDER, index] = card
            self.deal[bits.EARLIER, card % SLOTS] = self.deal[bits.SETS, bits.DEALT_TALON]
            self.deal[bits.LOWER, card % SLOTS] = lower(card)
            self.deal[bits.SETS, bits.DEALT_TALON] |= card

    def talon(self, table: Table) -> list[int]:
        """The waste from its bottom, then the stock."""
        return [card for card in self.order if card & table.talon]

    def top_of_waste(self, table: Table) -> int:
        """That card, or 0."""
        return self.talon(table)[table.turned - 1] if table.turned else 0

    def turn(self, table: Table) -> tuple[str, Table]:
        """A draw. A recycle is free and serves only the next draw, so the two are one step."""
        cards = popcount(table.talon)
        if table.turned == cards:
            return "recycle draw", table._replace(turned=min(self.draw, cards))
        return "draw", table._replace(turned=min(table.turned + self.draw, cards))

    def move(self, table: Table, card: int, source: int, target: int) -> tuple[str, Table]:
        """A legal move of `card`, with all that lies on it."""
        _, locked, anchors, talon, turned, home = table
        piles = list(table.piles)
        run: tuple[int, ...] = (card,)
        if source == WASTE:
            talon, turned = talon ^ card, turned - 1
        elif source == FOUNDATION:
            home ^= card
        else:
            at = piles[source].index(card)
            piles[source], run = piles[source][:at], piles[source][at:]
            if card & anchors:
                locked, anchors = bits.unlock(self.deal, locked, anchors, card)
        if target == FOUNDATION:
            home |= card
        else:
            piles[target] += run
        name = f"{NAMES[card]}:{PLACES[source]}>{PLACES[target]}"
        return name, Table(tuple(piles), locked, anchors, talon, turned, home)
