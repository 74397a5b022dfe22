"""The A* kernel: the fewest moves that win.

A state is exact up to the order of the piles. To the sets of `bits` it adds the size of the waste
and, for each type, whether its built cards lie *crossed*: on the parent from the other half of the
set. A step is one card's move with what it needs first: the draws that bring it to the top of the
waste, or its load stepping across to its twin.

Invariant: no open state is filed below `counters[BOUND]`, and no win is shorter than that. A state
reached more cheaply is stored and opened again, so the estimate need only be admissible.
"""

from knightboard.kernels.integers import popcount
from knightboard.kernels.jit import kernel
from knightboard.search.klondike.bits import (
    DEALT_TALON,
    DECK,
    EARLIER,
    KINGS,
    LOWER,
    ORDER,
    OVER_LOWER,
    SETS,
    SLOTS,
    TYPES,
    Array,
    cards_of,
    children,
    draws_needed,
    due,
    either,
    is_dead_end,
    liftable,
    parents,
    placeable,
    safe_cards,
    tops,
    twins,
    unlock,
    worth_moving,
)

Store = tuple[Array, Array, Array, Array, Array]  # states, links, heads, opens, counters
State = tuple[int, int, int, int]  # a row of `states`

PAUSED, AT_LIMIT, WON, LOST, FULL = range(5)
# Columns of `states`. The first three are the key; `LAYOUT` is the waste's size and the crossings.
BURIED, HOME, LAYOUT, ANCHORS = range(4)
# Columns of `links`. Row 0 is unused, so that 0 ends a list.
COST, PARENT, MOVE, NEXT_OPEN, NEXT_ALIKE = range(5)
# The counters that last from one slice to the next.
STORED, INDEXED, EXPANDED, BOUND, GOAL, CUT, DRAW, STRONG = range(8)
COUNTERS = 8
SUPERSEDED = -1  # the cost of a row whose state was later reached more cheaply
MOST_CHILDREN = 22  # two cards onto each of seven piles, four kings to a space, four cards home


def estimate(deal: Array, buried: int, home: int, turned: int, draw: int) -> int:
    """A lower bound on the moves left, as a sum over moves of different sorts.

    Each card goes home. The stock is drawn to its end. A locked card above a lower card of its suit
    moves to another pile first. A waste card above a lower card of its suit goes to a pile first,
    or is drawn again.
    """
    place = index = passed = late = 0
    while deal[ORDER, index]:
        card = deal[ORDER, index]
        index += 1
        if card & buried:
            place += 1
            if place <= turned:
                late += 1 if passed & deal[LOWER, card % SLOTS] else 0
                passed |= card
    draws = (place - turned + draw - 1) // draw + (late + draw - 1) // draw
    return popcount(DECK & ~home) + draws + popcount(buried & deal[SETS, OVER_LOWER])


def crossing(card: int, parent: int) -> int:
    """The type of `card` if it lies crossed on this parent, or else 0."""
    return either(card) if (card > TYPES) != (parent > TYPES) else 0


def covered_cards(built: int, crossed: int) -> int:
    """The cards that a built card lies on."""
    straightened = built & ~cards_of(crossed) | twins(built & cards_of(crossed))
    return parents(straightened & TYPES) | parents(straightened >> 32) << 32


def chain_of(heads: Array, buried: int, home: int, layout: int) -> int:
    """Which list holds a state. The number of lists is prime, so every bit counts."""
    return (buried + 2 * home + 1_000_003 * layout) % len(heads)


def offer(deal: Array, store: Store, parent: int, move: int, cost: int, state: State) -> None:
    """Open `state`, unless it is already known at this cost or less."""
    states, links, heads, opens, counters = store
    buried, home, layout, anchors = state
    chain = chain_of(heads, buried, home, layout)
    row = heads[chain]
    while row:
        same_cards = states[row, BURIED] == buried and states[row, HOME] == home
        if same_cards and states[row, LAYOUT] == layout and links[row, COST] != SUPERSEDED:
            if links[row, COST] <= cost:
                return
            links[row, COST] = SUPERSEDED
            break
        row = links[row, NEXT_ALIKE]
    if counters[STRONG]:
        total = cost + estimate(deal, buried, home, layout >> 32, counters[DRAW])
    else:
        total = cost + popcount(DECK & ~home)
    if total >= len(opens):
        counters[CUT] = 1
        return
    total = max(total, counters[BOUND])
    row = counters[STORED]
    counters[STORED] = counters[INDEXED] = row + 1
    states[row, BURIED], states[row, HOME] = buried, home
    states[row, LAYOUT], states[row, ANCHORS] = layout, anchors
    links[row, COST], links[row, PARENT], links[row, MOVE] = cost, parent, move
    links[row, NEXT_OPEN], opens[total] = opens[total], row
    links[row, NEXT_ALIKE], heads[chain] = heads[chain], row


def play(deal: Array, store: Store, row: int, card: int, onto: int, steps: int) -> None:
    """Offer the state after `card` goes home (`onto` is 0), to a space (itself) or to a parent."""
    states, links = store[0], store[1]
    buried, home, anchors = states[row, BURIED], states[row, HOME], states[row, ANCHORS]
    crossed, turned = states[row, LAYOUT] & TYPES, states[row, LAYOUT] >> 32
    if not onto and card & covered_cards(DECK & ~(buried | home), crossed):
        crossed ^= children(either(card))
        steps += 1
    if card & anchors:
        buried, anchors = unlock(deal, buried, anchors, card)
    elif card & buried:
        buried ^= card
        turned = popcount(buried & deal[EARLIER, card % SLOTS])
    home = home & ~card if onto else home | card
    if onto:
        crossed |= crossing(card, onto)
    crossed &= either(DECK & ~(buried | home))
    move = card % SLOTS * SLOTS + onto % SLOTS
    state = (buried, home, turned << 32 | crossed, anchors)
    offer(deal, store, row, move, links[row, COST] + steps, state)


def expand(deal: Array, store: Store, row: int, draw: int) -> None:
    """Offer every step from the state in `row` that some shortest win may need."""
    states = store[0]
    buried, home, anchors = states[row, BURIED], states[row, HOME], states[row, ANCHORS]
    talon, turned = buried & deal[SETS, DEALT_TALON], states[row, LAYOUT] >> 32
    built = DECK & ~(buried | home)
    bare = (anchors | built) & ~covered_cards(built, states[row, LAYOUT] & TYPES)
    safe = safe_cards(home)
    forced = safe & bare
    if forced:
        play(deal, store, row, forced & -forced, 0, 1)
        return
    falling = tops(home) & ~safe
    to_home = due(home) & (talon | liftable(anchors, built))
    to_pile = talon | falling | worth_moving(deal, anchors, built, talon | falling)
    to_pile &= placeable(anchors, built) & ~(safe & talon)
    movers = to_home | to_pile
    while movers:
        card = movers & -movers
        movers ^= card
        steps = 1
        if card & talon:
            steps += draws_needed(deal, talon, turned, card, draw)
            if not steps:
                continue
        if card & to_pile:
            places = card if card & KINGS else bare & cards_of(parents(either(card)))
            while places:
                play(deal, store, row, card, places & -places, steps)
                places &= places - 1
        if card & to_home:
            play(deal, store, row, card, 0, steps)


@kernel
def advance(
    deal: Array,
    states: Array,
    links: Array,
    heads: Array,
    opens: Array,
    counters: Array,
    nodes: int,
    work: int,
) -> int:
    """Search until `nodes` states are expanded in all, or for `work` more steps."""
    store = (states, links, heads, opens, counters)
    for _ in range(work):
        if counters[INDEXED] < counters[STORED]:  # the arrays have grown, and the lists are new
            row = counters[INDEXED]
            chain = chain_of(heads, states[row, BURIED], states[row, HOME], states[row, LAYOUT])
            links[row, NEXT_ALIKE], heads[chain] = heads[chain], row
            counters[INDEXED] += 1
            continue
        while not opens[counters[BOUND]]:
            counters[BOUND] += 1
            if counters[BOUND] == len(opens):
                return LOST
        row = opens[counters[BOUND]]
        buried, home = states[row, BURIED], states[row, HOME]
        if home == DECK and links[row, COST] != SUPERSEDED:
            counters[GOAL] = row
            return WON
        talon = buried & deal[SETS, DEALT_TALON]
        if links[row, COST] == SUPERSEDED or is_dead_end(
            deal, buried ^ talon, states[row, ANCHORS], talon, home
        ):
            opens[counters[BOUND]] = links[row, NEXT_OPEN]
            continue
        if counters[EXPANDED] >= nodes:
            return AT_LIMIT
        if counters[STORED] + MOST_CHILDREN > len(states):
            return FULL
        opens[counters[BOUND]] = links[row, NEXT_OPEN]
        counters[EXPANDED] += 1
        expand(deal, store, row, counters[DRAW])
    return PAUSED
