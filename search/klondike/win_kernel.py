"""The depth-first kernel: can this position be won?

Moving a built card home, or back, can be undone. So positions that differ only by such moves
stand or fall together, and one node of the search is a whole *plateau* of them. An edge is a move
that cannot be undone: a card leaves the talon, or an anchor leaves its pile. The graph therefore
has no cycles and is at most 52 edges deep.

Invariant: the table holds only proved losses. Forgetting an entry, or starting again from the
root in another order, can cost time but never an answer.
"""

from knightboard.kernels.integers import popcount
from knightboard.kernels.jit import kernel
from knightboard.search.klondike.bits import (
    DECK,
    DEPTH,
    EARLIER,
    SLOTS,
    SUIT,
    Array,
    cards_of,
    children,
    draws_needed,
    due,
    either,
    is_dead_end,
    liftable,
    placeable,
    safe_cards,
    tops,
    unlock,
    within_reach,
    worth_fetching,
    worth_moving,
)

PAUSED, AT_LIMIT, WON, LOST, STACK_FULL = range(5)
# Columns of the stack. `REACH` holds the talon cards still to be tried as the next to be played,
# `CARD` the card whose move led here, and `OPENED` whether the node's children lie above it.
LOCKED, ANCHORS, TALON, TURNED, HOME, REACH, CARD, SCORE, OPENED = range(9)
COLUMNS = 9
# The counters that last from one slice to the next.
HEIGHT, EXPANDED, VISITED, DEAD_ENDS, DRAW, SALT, NOISE = range(7)
COUNTERS = 7
# Rows of the work area for one plateau. `PLACE` maps foundation heights to a column of the others.
MEMBER, TO_HOME, TO_PILE, PLACE = range(4)
PLATEAU = 14**4
WAYS = 4  # entries of two words to a bucket, which fills one cache line


def bucket_of(table: Array, buried: int, home: int) -> int:
    """Where a position belongs. The number of buckets is prime, so every card counts."""
    return (buried + 3 * home) % len(table)


def refuted(table: Array, buried: int, home: int) -> int:
    """The talon cards with which no win from here begins, or -1 if the position is not stored.

    An entry is the whole position, not a digest: the buried cards (locked or in the talon), then
    the cards at home. The refuted cards are buried, so they share the second word unambiguously.
    """
    bucket = bucket_of(table, buried, home)
    for way in range(0, 2 * WAYS, 2):
        if table[bucket, way] == buried and table[bucket, way + 1] & ~buried == home:
            return table[bucket, way + 1] & buried
    return -1


def refute(table: Array, buried: int, home: int, cards: int) -> None:
    """Store a loss. A full bucket forgets the entry nearest the end of the game."""
    bucket = bucket_of(table, buried, home)
    victim, fewest = 0, 53
    for way in range(0, 2 * WAYS, 2):
        if table[bucket, way] == buried and table[bucket, way + 1] & ~buried == home:
            table[bucket, way + 1] |= cards
            return
        left = popcount(table[bucket, way])
        if left < fewest:
            victim, fewest = way, left
    table[bucket, victim] = buried
    table[bucket, victim + 1] = home | cards


def climb(buried: int, anchors: int, home: int) -> int:
    """The foundations after sending built cards home while any can go: a name for the plateau."""
    while True:
        built = DECK & ~(buried | home)
        ready = built & due(home) & liftable(anchors, built)
        if not ready:
            return home
        home |= ready & -ready


def heights(home: int) -> int:
    """The four foundation heights as one number below `PLATEAU`."""
    number = 0
    for shift in range(0, 64, 16):
        number = 14 * number + popcount(home >> shift & SUIT)
    return number


def promise(deal: Array, stack: Array, node: int, card: int, home: int, draw: int) -> int:
    """How good it looks to move `card`, leaving the foundations `home`. This only sets the order.

    Best is to turn a card in a deep pile; then a talon card that goes home, or that an anchor can
    move to. Draws count against a card, which keeps wins short.
    """
    anchors = stack[node, ANCHORS]
    score = 10 * (popcount(home) - popcount(stack[node, HOME]))
    if card & anchors:
        return score + 60 + 5 * deal[DEPTH, card % SLOTS]
    if card & home:
        score += 50
    elif anchors & cards_of(children(either(card))):
        score += 40
    return score - 10 * draws_needed(deal, stack[node, TALON], stack[node, TURNED], card, draw)


def push(deal: Array, stack: Array, counters: Array, node: int, card: int, home: int) -> None:
    """Add the child of `node` in which `card` has moved, keeping the best child on top."""
    locked, anchors, talon = stack[node, LOCKED], stack[node, ANCHORS], stack[node, TALON]
    turned, reach = stack[node, TURNED], stack[node, REACH]
    if card & talon:
        talon ^= card
        turned = popcount(talon & deal[EARLIER, card % SLOTS])
        reach = within_reach(deal, talon, turned, counters[DRAW])
    else:
        locked, anchors = unlock(deal, locked, anchors, card)
    home = climb(locked | talon, anchors, home)
    score = promise(deal, stack, node, card, home, counters[DRAW])
    score += (locked | talon) % 1_000_003 * counters[SALT] % 1_000_033 % counters[NOISE]
    row = counters[HEIGHT]
    counters[HEIGHT] += 1
    while row > node + 1 and stack[row - 1, SCORE] > score:
        for column in range(COLUMNS):
            stack[row, column] = stack[row - 1, column]
        row -= 1
    stack[row, LOCKED], stack[row, ANCHORS], stack[row, TALON] = locked, anchors, talon
    stack[row, HOME], stack[row, REACH], stack[row, CARD] = home, reach, card
    stack[row, TURNED], stack[row, SCORE], stack[row, OPENED] = turned, score, 0


def forced_card(deal: Array, stack: Array, node: int, draw: int) -> int:
    """A buried card that can go home at no risk, or 0.

    Drawing three, a card taken from the talon shifts those behind it, so only the last is free to
    go, and only when the cards in reach are those of a fresh pass.
    """
    anchors, talon, home = stack[node, ANCHORS], stack[node, TALON], stack[node, HOME]
    safe = safe_cards(home) & ~home
    cards = safe & (anchors | talon if draw == 1 else anchors)
    if cards:
        return cards & -cards
    cards = safe & talon
    while cards:
        card = cards & -cards
        cards ^= card
        is_last = talon & ~deal[EARLIER, card % SLOTS] == card
        if is_last and not stack[node, REACH] & ~within_reach(deal, talon, 0, draw):
            return card
    return 0


def expand(deal: Array, stack: Array, plateau: Array, counters: Array, node: int) -> bool:
    """Walk the plateau of `node` and push the moves that leave it. False if the stack is full.

    The same move made from two neighbouring positions leads to neighbouring positions, and so does
    one card's move home or to a pile. Of such moves only the first is pushed.
    """
    anchors, reach, draw = stack[node, ANCHORS], stack[node, REACH], counters[DRAW]
    buried = stack[node, LOCKED] | stack[node, TALON]
    settled = safe_cards(stack[node, HOME])
    plateau[MEMBER, 0] = stack[node, HOME]
    plateau[PLACE, heights(stack[node, HOME])] = 0
    members, current = 1, 0
    while current < members:
        home = plateau[MEMBER, current]
        built = DECK & ~(buried | home)
        fits = placeable(anchors, built)
        rising = due(home) & (liftable(anchors, built) | reach)
        falling = tops(home) & ~settled
        to_home = rising & buried
        fetched = worth_fetching(anchors, built, reach, home, falling) if draw == 1 else reach
        to_pile = fits & (fetched | worth_moving(deal, anchors, built, fetched | falling))
        plateau[TO_HOME, current], plateau[TO_PILE, current] = to_home, to_pile
        known = 0
        steps = rising & built | falling & fits
        while steps:
            card = steps & -steps
            steps ^= card
            number = heights(home ^ card)
            other = plateau[PLACE, number]
            if other >= members or plateau[MEMBER, other] != home ^ card:
                plateau[PLACE, number], plateau[MEMBER, members] = members, home ^ card
                members += 1
            elif other < current:
                known |= to_home & plateau[TO_HOME, other] | to_pile & plateau[TO_PILE, other]
        fresh = (to_home | to_pile) & ~known
        if counters[HEIGHT] + popcount(fresh) >= len(stack):
            return False
        while fresh:
            card = fresh & -fresh
            fresh ^= card
            push(deal, stack, counters, node, card, home | card & to_home)
        current += 1
    counters[VISITED] += members
    return True


@kernel
def advance(
    deal: Array, stack: Array, table: Array, plateau: Array, counters: Array, nodes: int, work: int
) -> int:
    """Search until `nodes` nodes are expanded in all, or about `work` more positions are visited.

    After `WON`, the opened rows of the stack and its top row are the winning line.
    """
    pause_at = counters[VISITED] + work
    while counters[HEIGHT]:
        node = counters[HEIGHT] - 1
        locked, talon, home = stack[node, LOCKED], stack[node, TALON], stack[node, HOME]
        buried = locked | talon
        if not buried:
            return WON
        if stack[node, OPENED]:
            refute(table, buried, home, stack[node, REACH])
            counters[HEIGHT] = node
            continue
        tried = refuted(table, buried, home)
        if tried >= 0:
            stack[node, REACH] &= ~tried
            if not stack[node, REACH]:
                counters[HEIGHT] = node
                continue
        elif is_dead_end(deal, locked, stack[node, ANCHORS], talon, home):
            counters[DEAD_ENDS] += 1
            counters[HEIGHT] = node
            continue
        if counters[EXPANDED] >= nodes:
            return AT_LIMIT
        if counters[VISITED] >= pause_at:
            return PAUSED
        card = forced_card(deal, stack, node, counters[DRAW])
        if card and node + 2 < len(stack):
            push(deal, stack, counters, node, card, home | card)
            counters[VISITED] += 1
        elif not expand(deal, stack, plateau, counters, node):
            counters[HEIGHT] = node + 1
            return STACK_FULL
        stack[node, OPENED] = 1
        counters[EXPANDED] += 1
    return LOST
