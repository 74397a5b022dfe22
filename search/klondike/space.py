"""Klondike one move at a time, for the general search engine."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from knightboard.kernels.integers import popcount
from knightboard.problems.klondike.cards import table_text
from knightboard.search.engine.space import Space
from knightboard.search.klondike import bits
from knightboard.search.klondike.bits import DECK, KINGS
from knightboard.search.klondike.game import FOUNDATION, NAMES, NO_WIN, WASTE, Game, Table, each
from knightboard.search.klondike.shortest_kernel import estimate

Successor = tuple[str, Table, int]


def state_space(game: Game, *, pruned: bool) -> Space:
    """The game for the engine. Unless `pruned`, it rests on no argument beyond the rules."""
    return Space(
        start=game.start,
        successors=partial(useful_moves if pruned else every_move, game),
        is_goal=lambda table: table.home == DECK,
        floor=moves_left(game, game.start) if pruned else cards_left(game.start),
        text=partial(text, game),
        spell=lambda steps: " ".join(steps).split(),
        no_goal=NO_WIN,
        capacity=2_000_000,
    )


def text(game: Game, table: Table) -> str:
    hidden = table.locked & ~table.anchors
    piles = [[f"<{NAMES[x]}>" if x & hidden else NAMES[x] for x in pile] for pile in table.piles]
    talon = [NAMES[card] for card in game.talon(table)]
    tops = [NAMES[card] for card in each(bits.tops(table.home))]
    return table_text(piles, talon[table.turned :], talon[: table.turned], tops)


def every_move(game: Game, table: Table) -> Iterator[Successor]:
    """All legal moves, those to the foundations first, apart from a choice between spaces."""
    return _moves(game, table, DECK)


def useful_moves(game: Game, table: Table) -> Iterator[Successor]:
    """Enough of the legal moves to keep a shortest win: the rules that the A* kernel uses."""
    _, locked, anchors, talon, _, home = table
    if bits.is_dead_end(game.deal, locked, anchors, talon, home):
        return
    safe, built = bits.safe_cards(home), table.built
    movers = talon & ~safe | bits.tops(home) & ~safe
    movers |= bits.worth_moving(game.deal, anchors, built, movers)
    for place, pile in enumerate(table.piles):
        if pile and pile[-1] & safe:
            yield *game.move(table, pile[-1], place, FOUNDATION), 1
            return
        movers |= built & sum(card for below, card in pairwise(pile) if below & bits.due(home))
    yield from _moves(game, table, movers)


def _moves(game: Game, table: Table, movers: int) -> Iterator[Successor]:
    """Every move home, the moves of `movers` to a pile, and the draw."""
    ends = [(pile[-1], place) for place, pile in enumerate(table.piles) if pile]
    waste, due = game.top_of_waste(table), bits.due(table.home)
    for card, source in [*ends, (waste, WASTE)]:
        if card & due:
            yield *game.move(table, card, source, FOUNDATION), 1
    movers &= bits.placeable(table.anchors, table.built)
    movable = table.anchors, waste, table.built & ~KINGS
    for card in (card for cards in movable for card in each(cards & movers)):
        for target in table.places_for(card):
            yield *game.move(table, card, table.place_of(card), target), 1
    if table.talon:
        yield *game.turn(table), 1
    for card in each(bits.tops(table.home) & movers):
        for target in table.places_for(card):
            yield *game.move(table, card, FOUNDATION, target), 1


def cards_left(table: Table) -> int:
    """The plain lower bound: each card that is not home needs a move."""
    return popcount(DECK & ~table.home)


def moves_left(game: Game, table: Table) -> int:
    """The strong lower bound."""
    return estimate(game.deal, table.locked | table.talon, table.home, table.turned, game.draw)


def score(
    game: Game, table: Table, *, foundation: float, hidden: float, blocked: float, empty: float
) -> float:
    """How far a table looks from a win. It is no bound."""
    return (
        foundation * cards_left(table)
        + hidden * popcount(table.locked & ~table.anchors)
        + blocked * popcount(table.locked & game.deal[bits.SETS, bits.OVER_LOWER])
        - empty * table.piles.count(())
    )
