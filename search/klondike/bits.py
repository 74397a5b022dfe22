"""Klondike's rules on sets of cards, each set one integer.

A card is the bit `16 * suit + rank`, with the ace at rank 0 and the suits in the order clubs,
diamonds, spades, hearts. Its *twin*, of the same rank and colour, is 32 bits away, so folding a
set in half gives a set of *types*: a rank and a colour, all that the piles care about.

A position is four sets:

- `locked`: the face-down cards and the `anchors`;
- `anchors`: in each pile, the first face-up card, unless it is a king with nothing beneath;
- `talon`: the stock and the waste;
- `home`: the foundations.

Every other card is *built*: it lies on a *parent* (one rank up, the other colour), or it is a king
at the bottom of a pile. Which of its two parents a built card lies on is left out, because no
move depends on it: when one parent is bare, the card can step across.

These functions run both as plain Python and compiled, so no value may need more than 63 bits.
"""

from typing import Any

from knightboard.kernels.integers import popcount

Array = Any  # a numpy array when compiled, a memoryview of it otherwise

SUIT = 0x1FFF
ACES = 0x0001_0001_0001_0001
KINGS = ACES << 12
DECK = ACES * SUIT
TYPES = DECK & 0xFFFF_FFFF
PILES = 7

# Powers of two differ modulo 67, so `card % SLOTS` indexes a table by card.
SLOTS = 67
# Rows of the table that describes a deal. Four give, by card: the card beneath it, how many lie
# beneath it, the talon cards before it, and the lower cards of its suit. `ORDER` lists the talon
# as it is drawn, then 0.
BENEATH, DEPTH, EARLIER, LOWER, ORDER, SETS = range(6)
ROWS = 6
# The row `SETS`: the cards dealt above their twin, above a lower card of their suit, to the talon.
OVER_TWIN, OVER_LOWER, DEALT_TALON = range(3)


def either(cards: int) -> int:
    """The types with at least one card in the set."""
    return (cards | cards >> 32) & TYPES


def both(cards: int) -> int:
    """The types with both twins in the set."""
    return cards & cards >> 32


def cards_of(types: int) -> int:
    """Both cards of each type."""
    return types | types << 32


def twins(cards: int) -> int:
    """The twin of each card."""
    return cards >> 32 | (cards & TYPES) << 32


def parents(types: int) -> int:
    """The types that these can lie on."""
    return (types >> 15 | types << 17) & TYPES


def children(types: int) -> int:
    """The types that can lie on these."""
    return (types >> 17 | types << 15) & TYPES


def due(home: int) -> int:
    """The next card of each unfinished foundation."""
    return (home << 1 | ACES) & DECK & ~home


def tops(home: int) -> int:
    """The top card of each foundation."""
    return home & ~(home >> 1)


def bare_types(shown: int, built: int) -> int:
    """The types with more face-up cards than there are built cards to lie on them."""
    return either(shown) & ~parents(either(built)) | both(shown) & ~parents(both(built))


def has_space(anchors: int, built: int) -> bool:
    """Whether a pile is empty."""
    return popcount(anchors | built & KINGS) < PILES


def placeable(anchors: int, built: int) -> int:
    """The cards for which the piles have a place."""
    cards = cards_of(children(bare_types(anchors | built, built)))
    return cards | KINGS if has_space(anchors, built) else cards


def liftable(anchors: int, built: int) -> int:
    """The face-up cards that are bare, or will be once their load steps across to their twin."""
    shown = anchors | built
    return shown & cards_of(bare_types(shown, built))


def safe_cards(home: int) -> int:
    """The cards, home or due, that no pile will ever need.

    Whatever could lie on such a card, directly or not, is itself home or due, and can go home
    instead. That is Blake and Gent's rule: within two ranks of both foundations of the other
    colour, and within three of the other foundation of its own.
    """
    near = home | due(home)
    aces = ACES & TYPES
    children_near = parents(both(near)) | aces
    return near & cards_of(children_near & (parents(children_near) | aces))


def worth_moving(deal: Array, anchors: int, built: int, waiting: int) -> int:
    """The anchors that it can help to move to another pile.

    An anchor with nothing beneath it only leaves a space. That can be put off until there is no
    other space and a king is ready: an anchor, or one of `waiting`.
    """
    if (anchors | waiting) & KINGS and not has_space(anchors, built):
        return anchors
    useful = 0
    while anchors:
        card = anchors & -anchors
        anchors ^= card
        if deal[BENEATH, card % SLOTS]:
            useful |= card
    return useful


def worth_fetching(anchors: int, built: int, talon: int, home: int, falling: int) -> int:
    """Drawing one, the talon cards that it can help to put on a pile.

    Every talon card is always in reach, so it can wait there until it is needed as a parent: for an
    anchor, for a card `falling` from home, for the load of a twin that is due, or for a talon card
    that is needed in its turn.
    """
    needed = talon & cards_of(parents(either(anchors | falling)))
    needed |= talon & twins((anchors | built) & due(home))
    added = needed
    while added:
        added = talon & cards_of(parents(either(added))) & ~needed
        needed |= added
    return needed


def unlock(deal: Array, locked: int, anchors: int, card: int) -> tuple[int, int]:
    """`locked` and `anchors` after the anchor `card` has left its pile."""
    turned = deal[BENEATH, card % SLOTS]
    if turned & KINGS and not deal[BENEATH, turned % SLOTS]:
        return locked ^ card ^ turned, anchors ^ card
    return locked ^ card, anchors ^ card | turned


def within_reach(deal: Array, talon: int, turned: int, draw: int) -> int:
    """The talon cards that drawing and recycling can bring to the top of the waste."""
    if draw == 1:
        return talon
    reach = last = place = index = 0
    while deal[ORDER, index]:
        card = deal[ORDER, index]
        index += 1
        if card & talon:
            last = card
            place += 1
            if place % 3 == 0 or (place >= turned and (place - turned) % 3 == 0):
                reach |= card
    return reach | last


def draws_needed(deal: Array, talon: int, turned: int, card: int, draw: int) -> int:
    """The draws that bring `card` to the top of a waste that has `turned` cards, or -1."""
    place, cards = popcount(talon & deal[EARLIER, card % SLOTS]) + 1, popcount(talon)
    rest = (cards - turned + draw - 1) // draw
    if place == cards:
        return rest
    if place >= turned and (place - turned) % draw == 0:
        return (place - turned) // draw
    return rest + place // draw if place % draw == 0 else -1


def is_dead_end(deal: Array, locked: int, anchors: int, talon: int, home: int) -> bool:
    """Whether some locked card could never move, even in a far more generous game.

    In that game every talon card is at hand and no move uses anything up. The sets of cards that
    could ever be `shown` on a pile, go `up` or leave their pile only grow, and by induction they
    hold whatever happens in any real play. One real limit is kept: a card that is built now keeps
    a parent covered, or a pile filled, until it can go up. So does a card that lies above its twin,
    by the time the twin is turned.
    """
    built = DECK & ~(locked | talon | home)
    shown_now = anchors | built
    shown, up = shown_now, home
    while locked:
        stuck = built & ~up
        rivals = twins((built | deal[SETS, OVER_TWIN]) & ~up)
        places = cards_of(children(both(shown))) | cards_of(children(either(shown))) & ~rivals
        if has_space(anchors, stuck):
            places |= KINGS
        covered = shown_now & ~cards_of(bare_types(shown, stuck))
        at_hand = up | (shown | talon) & ~covered
        # Adding the aces carries along each suit as far as its first gap.
        rising = at_hand & ~(at_hand + ACES) & ~up
        arriving = (talon | home) & places & ~shown
        up |= rising
        leaving = anchors & (up | places)
        if not rising | arriving | leaving:
            return True
        shown |= arriving
        while leaving:
            card = leaving & -leaving
            leaving ^= card
            shown |= deal[BENEATH, card % SLOTS]
            locked, anchors = unlock(deal, locked, anchors, card)
    return False
