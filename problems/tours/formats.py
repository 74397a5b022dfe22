"""Finding a tour that is written as a grid of move numbers, or as a list of squares."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from knightboard.problems.board import Board, open_count
from knightboard.problems.packed import Packed, as_sequence
from knightboard.problems.reading.blocks import Block, finished, page, whole_text, without
from knightboard.problems.reading.grids import Grid, Row, find_grids, misfit
from knightboard.problems.reading.notations import PLAIN
from knightboard.problems.reading.square_lists import Wanted, find_lists, no_list, plain_squares
from knightboard.problems.routes.walk import as_squares, walk
from knightboard.problems.tours.grids import (
    Numbers,
    grid_numbers,
    number_grids,
    number_layout,
    plain_grid,
)
from knightboard.support.errors import InputError
from knightboard.support.lines import Line

_HASHED_ROW = re.compile(r"^(?=.*#)(?=.*\d)[\d# \t|,;]++$", re.MULTILINE)
_FIX = "write the row and column of each square visited, or one move number for each square"


@dataclass(frozen=True, eq=False)
class Numbering:
    """A grid offered as a tour. The checker, not the reader, objects to what its numbers say."""

    numbers: Numbers  # below 0 where a cell has no number

    def tolist(self) -> list[list[int]]:
        """How it is stored and shown."""
        return self.numbers.tolist()  # type: ignore[no-any-return]


def first_number(board: Board, numbers: Numbers) -> int:
    """0 if one open square holds it and none the last number from 1; otherwise 1."""
    if numbers.max() >= open_count(board):
        return 1
    return int(np.count_nonzero((numbers == 0) & (board.costs > 0)) != 1)


def find_tours(text: str, problem: Any, source: str) -> list[Block]:
    """The grids of the board's shape in `text`, and the lists that are about as long as a tour."""
    blocks = _blocks(text, problem, source)
    for at, block in enumerate(blocks):
        if not isinstance(block.solution, Numbering):
            blocks[at] = block._replace(solution=unclosed(problem, block.solution))
        elif first_number(problem.board, block.solution.numbers) == 0:
            blocks[at] = block._replace(note="The grid counts its moves from 0.")
    return blocks


def unclosed(problem: Any, squares: Any) -> Any:
    """A list that ends by going back to its first square, without that last entry."""
    size = open_count(problem.board)
    if not isinstance(squares, list | Packed) or not 3 < len(squares) == size + 1:
        return squares
    step = as_squares(squares[-2:])
    is_back = squares[0] == squares[-1] and not isinstance(step, str)
    return squares[:-1] if is_back and not walk(problem, np.asarray(step)).fault else squares


def _blocks(text: str, problem: Any, source: str) -> list[Block]:
    board, size = problem.board, open_count(problem.board)
    if (numbers := plain_grid(text, board)) is not None:
        return [whole_text(source, Numbering(numbers), PLAIN)]
    if (squares := plain_squares(text)) is not None and len(squares) <= 2 * size:
        return [whole_text(source, as_sequence(squares))]
    lines = page(text, source, board.shape, size)
    if not (grids := _grids(lines, board)) and "#" in text:  # which may be a hole, and no comment
        holed = _HASHED_ROW.sub(lambda x: x[0].replace("#", "X"), text)
        if grids := _grids(others := page(holed, source, board.shape, size), board):
            lines = others
    wanted = Wanted(board.shape, size)
    grids = sorted(grids + _flat_grids(without(lines, grids), problem), key=lambda x: x.line.number)
    if not grids:
        return _lists(lines, board, wanted, source)
    blocks = [Block(x.line, x.last, Numbering(grid_numbers(x, board, -1)), PLAIN) for x in grids]
    lists = find_lists(without(lines, grids), wanted, max(size // 2 + 1, 3))
    return finished(blocks, _numbered_squares) + lists


def _grids(lines: list[Line], board: Board) -> list[Grid]:
    """Squares, several to a line, may be as wide as the board, but their numbers stay small."""
    return [x for x in number_grids(lines, board) if x.is_exact or _beyond(x.rows, board)]


def _flat_grids(lines: list[Line], problem: Any) -> list[Grid]:
    """The lines that hold a whole grid, with its rows end to end."""
    board, (height, width) = problem.board, problem.board.shape
    grids = []
    for grid in find_grids(lines, number_layout(board)._replace(shape=(1, height * width))):
        line, cells = grid.rows[0]
        if grid.is_exact and _beyond(grid.rows, board) > 1:
            rows = [Row(line, cells[at : at + width]) for at in range(0, len(cells), width)]
            grids.append(grid._replace(rows=rows))
            if _are_indices(problem, grid_numbers(grids[-1], board, -1).ravel()):
                raise line.refusal(f"these seem to be numbers of squares, not of moves; {_FIX}")
    return grids


def _are_indices(problem: Any, numbers: Numbers) -> bool:
    """Whether these are a route as numbers of squares, and none as numbers of moves."""

    def is_route(cells: Any) -> bool:
        return not walk(problem, np.stack(np.divmod(cells, problem.board.shape[1]), axis=1)).fault

    return is_route(numbers - numbers.min()) and not is_route(np.argsort(numbers))


def _beyond(rows: list[Row], board: Board) -> int:
    """How many cells hold a number that can be no row or column."""
    most = max(board.shape)
    return sum(x[:1].isdigit() and _value(x) > most for row in rows for x in row.cells)


def _value(cell: str) -> float:
    with suppress(ValueError):
        return float(cell)
    return 0


def _numbered_squares(grid: Numbering) -> set[Any]:
    return {(at, x) for at, x in enumerate(grid.numbers.ravel().tolist()) if x > 0}


def _lists(lines: list[Line], board: Board, wanted: Wanted, source: str) -> list[Block]:
    """The lists, unless what stands there is rather a damaged grid."""
    try:
        blocks = find_lists(lines, wanted)
        most = max((len(x.solution) for x in blocks), default=0)
        blocks = [x for x in blocks if len(x.solution) > 2 or len(x.solution) == most]
        fault = None if blocks else no_list(lines, source, "tour; write move numbers, or squares")
    except InputError as error:
        blocks, fault = [], error
    squares = [square for block in blocks for square in block.solution]
    if fault or 4 * sum(max(x) > max(board.shape) for x in squares) > len(squares):
        near = misfit(lines, number_layout(board))
        if near and _beyond(near[0], board) > 1 and (len(near[0]) > 1 or board.shape[0] == 1):
            raise near[1]
        numbers = {x for square in squares for x in square}  # squares repeat theirs
        if len(numbers) > max(1.5 * len(squares), max(board.shape) + 2, open_count(board) / 2):
            raise blocks[0].line.refusal(f"these numbers are no rows and columns; {_FIX}")
    if fault:
        raise fault
    return blocks
