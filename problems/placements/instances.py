"""Small packings and coverings for cross-checks: making awkward ones, and making them simpler."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import Any, TypeVar

from knightboard.problems.board import Board, open_count
from knightboard.problems.maps.small_boards import (
    awkward_board,
    fewer,
    open_squares,
    simpler_boards,
    stay,
)
from knightboard.problems.placements.problem import Placement
from knightboard.problems.squares import Relocate, as_square_set, least_board
from knightboard.problems.terrain import PLAIN

P = TypeVar("P", bound=Placement)

_SQUARES = ("placed", "blocked")


def awkward_layout(random: Random, size: int, settings: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of a problem whose board's longer side is `size`.

    What `settings` names is kept, on a board that is as much larger as its squares need.
    """
    given = dict(settings)
    costs = given.pop("costs", None)
    given.pop("pairs", None)
    board = awkward_board(random, size, costs)
    if named := [square for name in _SQUARES for square in given.get(name, ())]:
        side = max(size, *map(least_board, named))
        rows = [row.ljust(side, PLAIN) for row in str(board).split("\n")]
        grid = [list(row) for row in rows + [PLAIN * side] * (side - len(rows))]
        for row, column in as_square_set(named, "placed", "the square", (side, side)):
            grid[row][column] = grid[row][column] if board.is_open((row, column)) else PLAIN
        board = Board.parse("\n".join(map("".join, grid)), costs=costs)
    squares = open_squares(board)
    for name, counts in (("placed", (1, 1, 2)), ("blocked", (1, 2, len(squares) // 3))):
        count = random.choice(counts) if random.random() < 0.25 else 0
        given.setdefault(name, random.sample(squares, min(count, len(squares))))
    return given | {"board": board}


def simpler_placements(problem: P) -> Iterator[tuple[P, Relocate]]:
    """Variants with fewer placed and blocked squares, then on simpler boards."""
    for name in _SQUARES:
        for rest in fewer(getattr(problem, name)):
            yield replace(problem, **{name: rest}), stay
    for board, relocate in simpler_boards(problem.board):
        if open_count(board):
            moved = {name: map(relocate, getattr(problem, name)) for name in _SQUARES}
            kept = {name: [x for x in to if x and board.is_open(x)] for name, to in moved.items()}
            yield replace(problem, **{"board": board, **kept}), relocate
