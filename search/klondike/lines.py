"""From what the kernels find to plain moves, with every draw and every step across."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from knightboard.search.klondike import bits
from knightboard.search.klondike.bits import DECK
from knightboard.search.klondike.game import FOUNDATION, WASTE, Game, each

# A card, and where it goes: `HOME`, or onto any of a set of cards. A king takes a space.
Step = tuple[int, int]
HOME, ANY_PILE = 0, DECK
Trail = tuple[Step, "Trail"] | None  # the steps so far, the last one first


def plain_moves(game: Game, steps: Iterable[Step]) -> list[str]:
    """The moves that carry out these steps."""
    table, moves = game.start, []
    for card, onto in steps:
        source = table.place_of(card)
        while source == WASTE and game.top_of_waste(table) != card:
            name, table = game.turn(table)
            moves += name.split()
        if onto == HOME and source < WASTE and table.piles[source][-1] != card:
            load = table.piles[source][table.piles[source].index(card) + 1]
            name, table = game.move(table, load, source, table.places_for(load)[0])
            moves.append(name)
        target = FOUNDATION
        if onto != HOME:
            places = table.places_for(card)
            target = next(x for x in places if not table.piles[x] or table.piles[x][-1] & onto)
        name, table = game.move(table, card, source, target)
        moves.append(name)
    return moves


def steps_in_order(game: Game, order: Sequence[int]) -> list[Step]:
    """A win that frees the buried cards in `order`, taking back as few cards from home as it can.

    The depth-first search proves that there is one. This is a breadth-first search with steps of
    length 0 and 1, over pairs of how many cards are freed and what is home.
    """
    start = game.start
    stages = [(start.locked, start.anchors, start.talon)]
    for card in order:
        locked, anchors, talon = stages[-1]
        if card & anchors:
            locked, anchors = bits.unlock(game.deal, locked, anchors, card)
        stages.append((locked, anchors, talon & ~card))
    queue: deque[tuple[int, int, Trail]] = deque([(0, start.home, None)])
    seen = set()
    while queue[0][1] != DECK:
        freed, home, trail = queue.popleft()
        if (freed, home) in seen:
            continue
        seen.add((freed, home))
        wanted = order[freed] if freed < len(order) else 0
        for card, onto in _choices(*stages[freed], home, wanted):
            after = home | card if onto == HOME else home & ~card
            add = queue.append if card & home else queue.appendleft
            add((freed + (card == wanted), after, ((card, onto), trail)))
    steps, trail = [], queue[0][2]
    while trail:
        step, trail = trail
        steps.append(step)
    return steps[::-1]


def _choices(locked: int, anchors: int, talon: int, home: int, wanted: int) -> Iterator[Step]:
    """The steps that move a built card, a card at home or `wanted`. The most promising is last."""
    built = DECK & ~(locked | talon | home)
    rising = bits.due(home) & (bits.liftable(anchors, built) | talon)
    safe = bits.safe_cards(home)
    if forced := rising & built & safe:
        yield min(each(forced), key=lambda card: (card.bit_length() - 1) % 16), HOME
        return
    fits = bits.placeable(anchors, built)
    yield from ((card, ANY_PILE) for card in each(bits.tops(home) & ~safe & fits))
    yield from ((card, HOME) for card in each(rising & built))
    if wanted & fits:
        yield wanted, ANY_PILE
    if wanted & rising:
        yield wanted, HOME
