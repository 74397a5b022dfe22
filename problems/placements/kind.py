"""The kinds `pack` and `cover`."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np

from knightboard.problems.board import letter_codes, open_count
from knightboard.problems.packed import as_sequence
from knightboard.problems.placements.checker import as_cells, check_pieces
from knightboard.problems.placements.formats import find_pieces, write_pieces
from knightboard.problems.placements.instances import P, awkward_layout, simpler_placements
from knightboard.problems.placements.problem import Covering, Packing, is_independent, plural
from knightboard.problems.reading.blocks import Block
from knightboard.problems.reading.notations import (
    FROM_1,
    XY,
    Notation,
    only_fits_from_1,
    renumbered,
)
from knightboard.problems.routes.kind import MAP_SETTINGS, load_board
from knightboard.problems.routes.walk import as_squares
from knightboard.problems.rules import board_traits
from knightboard.problems.squares import Relocate, named_squares
from knightboard.problems.terms.conditions import Setting, square_conditions, square_fields
from knightboard.problems.terms.kind import SETTINGS, ModelledKind
from knightboard.problems.terms.linear import Term
from knightboard.problems.terrain import BARRIER
from knightboard.problems.verdict import Verdict

_SETTINGS = (
    "piece",
    "placed",
    "blocked",
    "barrier",
    "costs",
    "wrap",
    "pairs",
    *MAP_SETTINGS,
    *SETTINGS,
)


class PlacementKind(ModelledKind[P]):
    noun = "placement"
    largest = 7
    size_unit = "open squares"
    notations = (FROM_1, XY)
    has_classes = classes_by_images = takes_map = True

    def check_puzzle(self, problem: P, solution: Any) -> Verdict:
        return check_pieces(problem, solution)

    def tidy(self, problem: P, solution: Any) -> Any:
        cells = as_cells(problem, solution)
        assert not isinstance(cells, str)
        return as_sequence(np.stack(np.divmod(cells, problem.board.shape[1]), axis=1))

    def images(self, problem: P, solution: Any) -> Iterator[Any]:
        """Under those rotations and reflections that keep the terrain and the edges that join."""
        board = problem.board
        terrain = np.where(letter_codes(board) == ord(BARRIER), -1, board.costs)
        holds = np.zeros(board.shape, bool)
        holds[tuple(problem._trail(solution).squares.T)] = True
        for axes in [(0, 1), (1, 0)] if problem.wrap in ("none", "both") else [(0, 1)]:
            for flipped in ((), (0,), (1,), (0, 1)):
                ground, pieces = (np.flip(x.transpose(axes), flipped) for x in (terrain, holds))
                if np.array_equal(ground, terrain):
                    yield [(row, column) for row, column in np.argwhere(pieces).tolist()]

    def describe_puzzle(self, problem: P) -> str:
        pieces = plural(problem) + f" {problem.piece}" * (not problem.piece.isalpha())
        is_counted = Term not in (type(problem.minimize), type(problem.maximize))
        board = "{}x{}".format(*problem.board.shape)
        if isinstance(problem, Covering):
            pieces = "independent " * problem.independent + pieces
            words = ["fewest " * is_counted + f"{pieces} that cover {board}"]
        else:
            words = ["most " * is_counted + f"{pieces} that fit on {board}"]
        words += [f"{len(x):,} {k}" for k in ("placed", "blocked") if (x := getattr(problem, k))]
        words += [f"barrier {problem.barrier}"] * (problem.barrier != "either")
        return ", ".join(words + [f"wrap {problem.wrap}"] * (problem.wrap != "none"))

    def variant(self, problem: P) -> tuple[str, ...]:
        piece, *rest = super().variant(problem)
        is_both = isinstance(problem, Covering) and is_independent(problem)
        return "independent " * is_both + piece, *rest

    def puzzle_conditions(self, problem: P) -> list[Setting]:
        return square_conditions(problem)

    def puzzle_fields(self, problem: P, kept: Sequence[Setting]) -> dict[str, Any]:
        return square_fields(kept)

    def size(self, problem: P) -> int:
        return open_count(problem.board)

    def load_puzzle(self, instance: str, **settings: Any) -> P:
        board = load_board(instance, settings)
        return self.problem(**settings | named_squares(settings) | {"board": board})

    def find_solutions(self, problem: P, text: str, source: str) -> list[Block]:
        return find_pieces(text, problem, source)

    def renotated(self, problem: P, solution: Any, notation: Notation) -> Any:
        squares = as_squares(solution)
        return solution if isinstance(squares, str) else as_sequence(renumbered(squares, notation))

    def counts_from_1(self, problem: P, solution: Any) -> bool:
        squares = as_squares(solution)
        return not isinstance(squares, str) and only_fits_from_1(squares, problem.board.shape)

    def identity(self, problem: P, solution: Any) -> Any:
        return sorted(solution)

    def traits(self, problem: P) -> set[str]:
        return board_traits(problem.board)

    def write_solution(self, problem: P, solution: Any) -> str:
        return write_pieces(solution)

    def write_puzzle(self, problem: P) -> tuple[str, str] | None:
        """A map cannot say which squares are placed or blocked."""
        return None if problem.placed or problem.blocked else (".txt", f"{problem.board}\n")

    def placeholders(self, problem: P) -> dict[str, str]:
        rows, columns = problem.board.shape
        return {"n": str(rows)} if rows == columns else {}

    def generate_puzzle(self, random: Random, size: int, **settings: Any) -> P:
        return self.problem(**awkward_layout(random, size, settings | named_squares(settings)))

    def shrink_puzzle(self, problem: P) -> Iterator[tuple[P, Relocate]]:
        return simpler_placements(problem)


class PackKind(PlacementKind[Packing]):
    problem = Packing
    settings = _SETTINGS


class CoverKind(PlacementKind[Covering]):
    problem = Covering
    settings = ("independent", *_SETTINGS)


PACK = PackKind()
COVER = CoverKind()
