"""The judge of Klondike games: it lays the cards out and plays each move by the rules."""

from collections.abc import Iterable, Mapping, Set
from typing import Any

from knightboard.problems.klondike.cards import (
    SUITS,
    builds_on,
    face_up,
    is_face_down,
    rank,
    up_to,
)
from knightboard.problems.klondike.moves import MOVE_FORMS, as_move
from knightboard.problems.klondike.problem import Klondike
from knightboard.problems.verdict import Verdict, invalid
from knightboard.support.values import brief


class Table:
    """The cards during a game. The next card of the stock is its first; all else ends on top."""

    def __init__(self, problem: Klondike) -> None:
        self.draw = problem.draw
        self.piles = {str(number): list(pile) for number, pile in enumerate(problem.piles, 1)}
        self.stock = list(problem.stock)
        self.waste = list(problem.waste)
        self.foundations: dict[str, list[str]] = {suit: [] for suit in SUITS}
        self.foundations |= {top[1]: up_to(top) for top in problem.foundations}

    def play(self, move: str) -> str | None:
        """Make a well-spelt move. If it is not legal, change nothing and say why."""
        if move == "draw":
            if not self.stock:
                return "the stock is empty"
            self.waste += self.stock[: self.draw]
            del self.stock[: self.draw]
        elif move == "recycle":
            if self.stock or not self.waste:
                return "the stock is not empty" if self.stock else "the waste is empty"
            self.stock, self.waste = self.waste, []
        else:
            card, source, target = move[:2], move[3], move[5]
            if fault := self._cannot_take(card, source) or self._cannot_put(card, source, target):
                return fault
            origin = self._cards(source, card)
            at = origin.index(card)
            self._cards(target, card).extend(origin[at:])
            del origin[at:]
            if origin:
                origin[-1] = face_up(origin[-1])
        return None

    def _cards(self, place: str, card: str) -> list[str]:
        if place == "F":
            return self.foundations[card[1]]
        return self.waste if place == "W" else self.piles[place]

    def _cannot_take(self, card: str, source: str) -> str | None:
        if source in "WF":
            name = "the waste" if source == "W" else "its foundation"
            is_on_top = self._cards(source, card)[-1:] == [card]
            return None if is_on_top else f"{card} is not on top of {name}"
        if source not in self.piles:
            return f"there is no pile {source}"
        if card in self.piles[source]:
            return None
        if card in map(face_up, filter(is_face_down, self.piles[source])):
            return f"{card} is face down"
        return f"{card} is not in pile {source}"

    def _cannot_put(self, card: str, source: str, target: str) -> str | None:
        if target == source:
            return f"{card} is there already"
        if target == "W":
            return "no card can be moved to the waste"
        if target == "F":
            if (top := self._cards(source, card)[-1]) != card:
                return f"{card} lies under {top}"
            is_next = len(self.foundations[card[1]]) + 1 == rank(card)
            return None if is_next else f"{card} is not next on its foundation"
        if target not in self.piles:
            return f"there is no pile {target}"
        if not self.piles[target]:
            return None if rank(card) == 13 else "only a king fills a space"
        top = self.piles[target][-1]
        return None if builds_on(card, top) else f"{card} cannot lie on {top}"


def check_game(problem: Klondike, solution: Any) -> Verdict:
    """Valid if every move is legal and all 52 cards end on the foundations."""
    is_ordered = isinstance(solution, Iterable) and not isinstance(solution, Mapping | Set)
    if not is_ordered or isinstance(solution, str | bytes) or getattr(solution, "ndim", 1) != 1:
        return invalid(f"a solution is a list of moves, not {brief(solution)}")
    table, moves = Table(problem), 0
    for number, word in enumerate(solution, 1):
        move = as_move(word)
        if move is None:
            return invalid(f"step {number}, {brief(word)}, is not a move; {MOVE_FORMS}")
        if fault := table.play(move):
            return invalid(f"step {number}, {move}: {fault}")
        moves += move != "recycle"
    if left := 52 - sum(map(len, table.foundations.values())):
        return invalid(f"the game ends with {left} card{'s' * (left > 1)} not on the foundations")
    return Verdict(True, moves)
