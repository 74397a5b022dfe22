"""Small positions for cross-checks: made at random, and made smaller."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from knightboard.problems.klondike.cards import (
    DECK,
    PILES,
    RANKS,
    SUITS,
    builds_on,
    face_down,
    face_up,
    is_face_down,
    is_red,
    rank,
    up_to,
)
from knightboard.problems.klondike.problem import Klondike
from knightboard.support.errors import InputError


def endgame(random: Random, left: int, draw: int) -> Klondike:
    """A position with `left` cards to play.

    Evenly shuffled endgames are nearly all easy wins. These have lopsided foundations, deep piles
    or no space, twins and parents buried together, runs to split, and a stock drawn part way.
    """
    heights = _heights(random, left)
    cards = [card for card in DECK if rank(card) > heights[card[1]]]
    random.shuffle(cards)
    if random.random() < 0.5:
        _gather_relatives(random, cards)
    talon = [cards.pop() for _ in range(round(left * random.choice((0, 0, 0.2, 0.35, 0.5, 0.8))))]
    runs = [_run(random, cards) for _ in range(random.choice((1, 2, 3, 5, PILES, PILES, PILES)))]
    runs = [run for run in runs if run]
    deep = random.sample(runs, random.randint(1, len(runs))) if runs else []
    for index, card in enumerate(cards):
        deep[index * len(deep) // len(cards)].insert(0, face_down(card))
    piles = runs + [[] for _ in range(PILES - len(runs))]
    random.shuffle(piles)
    turned = random.choice((0, random.randint(0, len(talon))))
    tops = [RANKS[height - 1] + suit for suit, height in heights.items() if height]
    return Klondike(piles, talon[turned:], waste=talon[:turned], foundations=tops, draw=draw)


def _heights(random: Random, left: int) -> dict[str, int]:
    heights = dict.fromkeys(SUITS, len(RANKS))
    pull = {suit: random.choice((1, 3, 3, 8)) for suit in SUITS}
    for _ in range(left):
        suits = [suit for suit in SUITS if heights[suit]]
        heights[random.choices(suits, [pull[suit] for suit in suits])[0]] -= 1
    return heights


def _gather_relatives(random: Random, cards: list[str]) -> None:
    """Put after one card its twin, its parents and the next lower of its suit, which it blocks."""
    card = random.choice(cards)

    def is_relative(other: str) -> bool:
        is_twin = other[0] == card[0] and is_red(other) == is_red(card)
        return is_twin or builds_on(card, other) or [other] == up_to(card)[-2:-1]

    cards.sort(key=lambda other: (other != card, not is_relative(other) or random.random() < 0.2))


def _run(random: Random, cards: list[str]) -> list[str]:
    """Take the face-up part of a pile out of `cards`."""
    run = cards[-1:]
    del cards[-1:]
    while run and random.random() < 0.5:
        fitting = [card for card in cards if builds_on(card, run[-1])]
        if not fitting:
            break
        run.append(random.choice(fitting))
        cards.remove(run[-1])
    return run


def simpler_positions(problem: Klondike) -> Iterator[Klondike]:
    """Positions with fewer cards to play, or else fewer face down, or else fewer in the waste."""
    for changes in _changes(problem):
        with suppress(InputError):  # taking a card from the middle of a run breaks it
            yield replace(problem, **changes)


def _changes(problem: Klondike) -> Iterator[dict[str, Any]]:
    home = {card for top in problem.foundations for card in up_to(top)}
    left = [card for card in DECK if card not in home]
    for highest in sorted({rank(card) for card in left}, reverse=True)[1:]:
        yield _sent_home(problem, home | {card for card in left if rank(card) <= highest})
    for card in sorted(left, key=rank, reverse=True):
        yield _sent_home(problem, home | set(up_to(card)))
    for card in (face_up(card) for pile in problem.piles for card in pile if is_face_down(card)):
        yield {"piles": _piles_without(problem, {card}), "stock": [*problem.stock, card]}
    if problem.waste:
        yield {"stock": problem.waste + problem.stock, "waste": ()}


def _sent_home(problem: Klondike, home: set[str]) -> dict[str, Any]:
    return {
        "piles": _piles_without(problem, home),
        "stock": [card for card in problem.stock if card not in home],
        "waste": [card for card in problem.waste if card not in home],
        "foundations": list({card[1]: card for card in DECK if card in home}.values()),
    }


def _piles_without(problem: Klondike, gone: set[str]) -> list[list[str]]:
    piles = [[card for card in pile if face_up(card) not in gone] for pile in problem.piles]
    return [[*pile[:-1], *map(face_up, pile[-1:])] for pile in piles]
