"""The kind `tour`."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from knightboard.problems.board import open_count
from knightboard.problems.packed import as_sequence
from knightboard.problems.reading.blocks import Block
from knightboard.problems.reading.notations import (
    FROM_1,
    NO_START,
    ONE_TELEPORT,
    XY,
    Notation,
    only_fits_from_1,
)
from knightboard.problems.routes.formats import renotated
from knightboard.problems.routes.kind import MAP_SETTINGS, load_board
from knightboard.problems.routes.moves import has_one_way_move
from knightboard.problems.routes.walk import as_squares
from knightboard.problems.rules import board_traits, changed_rules
from knightboard.problems.squares import Relocate
from knightboard.problems.terms.conditions import Condition, Setting
from knightboard.problems.terms.kind import SETTINGS, ModelledKind
from knightboard.problems.tours import conditions
from knightboard.problems.tours.checker import as_grid, check_tour, is_dead_end, tour_squares
from knightboard.problems.tours.formats import find_tours, unclosed
from knightboard.problems.tours.generator import awkward_tour, simpler_tours
from knightboard.problems.tours.grids import numbered, write_grid
from knightboard.problems.tours.problem import Tour
from knightboard.problems.verdict import Verdict


class TourKind(ModelledKind[Tour]):
    problem = Tour
    settings = (
        "start",
        "end",
        "closed",
        "clues",
        "barrier",
        "teleport",
        "piece",
        "costs",
        "wrap",
        "pairs",
        *MAP_SETTINGS,
        *SETTINGS,
    )
    noun = "tour"
    notations = (FROM_1, XY, NO_START, ONE_TELEPORT)
    largest = 6
    size_unit = "open squares"
    takes_map = True

    def check_puzzle(self, problem: Tour, solution: Any) -> Verdict:
        return check_tour(problem, solution)

    def tidy(self, problem: Tour, solution: Any) -> Any:
        return as_sequence(tour_squares(problem.board, solution)[0])

    def spellings(self, problem: Tour, solution: Any) -> Iterator[Any]:
        """A cycle may begin anywhere, and go either way round unless some move is one-way."""
        yield solution
        if problem.closed:
            ways = [list(solution)] + [list(solution)[::-1]] * (not has_one_way_move(problem))
            every = (way[at:] + way[:at] for way in ways for at in range(len(way)))
            yield from islice(every, 1, None)

    def describe_puzzle(self, problem: Tour) -> str:
        words = ["closed tour" if problem.closed else "tour"]
        words += [f"from {problem.start}"] if problem.start else []
        words += [f"to {problem.end}"] if problem.end else []
        words += ["on {}x{}".format(*problem.board.shape)]
        if count := len(problem.clues):
            words.append(f"with {count:,} clue{'s' * (count > 1)}")
        return ", ".join([" ".join(words), *changed_rules(problem)])

    def puzzle_conditions(self, problem: Tour) -> list[Setting]:
        return conditions.tour_conditions(problem)

    def puzzle_fields(self, problem: Tour, kept: Sequence[Setting]) -> dict[str, Any]:
        return conditions.tour_fields(problem, kept)

    def supports(self, problem: Tour, condition: Condition) -> list[Setting]:
        return conditions.supports(problem, condition)

    def size(self, problem: Tour) -> int:
        return open_count(problem.board)

    def load_puzzle(self, instance: str, **settings: Any) -> Tour:
        return Tour(load_board(instance, settings), **_with_clues(settings))

    def find_solutions(self, problem: Tour, text: str, source: str) -> list[Block]:
        return find_tours(text, problem, source)

    def renotated(self, problem: Tour, solution: Any, notation: Notation) -> Any:
        is_grid = as_grid(problem.board, solution) is not None
        return solution if is_grid else unclosed(problem, renotated(problem, solution, notation))

    def counts_from_1(self, problem: Tour, solution: Any) -> bool:
        squares = as_squares(solution)
        return not isinstance(squares, str) and only_fits_from_1(squares, problem.board.shape)

    def identity(self, problem: Tour, solution: Any) -> Any:
        return tour_squares(problem.board, solution)[0].tolist()

    def traits(self, problem: Tour) -> set[str]:
        return board_traits(problem.board)

    def is_attempt(self, problem: Tour, solution: Any) -> bool:
        return is_dead_end(problem, solution)

    def write_solution(self, problem: Tour, solution: Any) -> str:
        return write_grid(problem.board, numbered(problem.board, solution))

    def write_puzzle(self, problem: Tour) -> tuple[str, str] | None:
        """None where the letters do not tell how the teleports pair."""
        return None if len(problem.board.pairs) > 1 else (".txt", f"{problem.board}\n")

    def placeholders(self, problem: Tour) -> dict[str, str]:
        ends = {"start": problem.start, "end": problem.end}
        rows, columns = problem.board.shape
        side = {"n": str(rows)} if rows == columns else {}
        return {name: f"{x[0]},{x[1]}" if x else "any" for name, x in ends.items()} | side

    def generate_puzzle(self, random: Random, size: int, **settings: Any) -> Tour:
        return awkward_tour(random, size, _with_clues(settings))

    def shrink_puzzle(self, problem: Tour) -> Iterator[tuple[Tour, Relocate]]:
        return simpler_tours(problem)


def _with_clues(settings: dict[str, Any]) -> dict[str, Any]:
    """As text, `clues` names a file, or is "none", which keeps them out of generated problems."""
    clues = settings.get("clues")
    if isinstance(clues, str):
        return settings | {"clues": () if clues == "none" else Path(clues)}
    return settings


TOUR = TourKind()
