"""The kind `klondike`."""

import re
from collections.abc import Iterator
from random import Random
from typing import Any

from knightboard.problems.kind import Kind
from knightboard.problems.klondike.cards import DECK, PILES, is_face_down
from knightboard.problems.klondike.checker import check_game
from knightboard.problems.klondike.endgames import endgame, simpler_positions
from knightboard.problems.klondike.moves import as_move, read_moves, write_moves
from knightboard.problems.klondike.problem import Klondike, cards_left
from knightboard.problems.reading.blocks import Block, whole_text
from knightboard.problems.verdict import Verdict

CARDS_PER_SIZE = 3


class KlondikeKind(Kind[Klondike]):
    problem = Klondike
    settings = ("draw",)
    baseline = "astar"
    largest = 8
    size_unit = "cards to play"

    def check(self, problem: Klondike, solution: Any) -> Verdict:
        return check_game(problem, solution)

    def tidy(self, problem: Klondike, solution: Any) -> Any:
        return [as_move(move) for move in solution]

    def describe(self, problem: Klondike) -> str:
        hidden = [sum(map(is_face_down, pile)) for pile in problem.piles]
        if hidden == list(range(PILES)) and len(problem.stock) == 24:
            return f"Klondike deal, draw {problem.draw}"
        left = cards_left(problem)
        return f"Klondike with {left} card{'s' * (left != 1)} to play, draw {problem.draw}"

    def size(self, problem: Klondike) -> int:
        return cards_left(problem)

    def load(self, instance: str, **settings: Any) -> Klondike:
        if re.fullmatch(r"-?[0-9]{1,100}", instance):
            return Klondike.from_number(int(instance), **settings)
        return Klondike.load(instance, **settings)

    def find_solutions(self, problem: Klondike, text: str, source: str) -> list[Block]:
        return [whole_text(source, read_moves(text, source))]

    def write_solution(self, problem: Klondike, solution: Any) -> str:
        return write_moves(solution)

    def write_instance(self, problem: Klondike) -> tuple[str, str]:
        return ".txt", f"{problem}\n"

    def generate(self, random: Random, size: int, **settings: Any) -> Klondike:
        left = min(CARDS_PER_SIZE * size - random.randrange(CARDS_PER_SIZE), len(DECK))
        return endgame(random, left, settings.get("draw", 3))

    def shrink(self, problem: Klondike) -> Iterator[Klondike]:
        return simpler_positions(problem)


KLONDIKE = KlondikeKind()
