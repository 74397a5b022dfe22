"""Reading a tour that is written either as a grid of move numbers or as a list of squares."""

import re
from dataclasses import dataclass

from knightboard.problems.board import Board, open_count
from knightboard.problems.routes.formats import read_route
from knightboard.problems.squares import Square
from knightboard.problems.tours.grids import Numbers, grid_lines, plain_grid, read_grid
from knightboard.support.errors import InputError

# What only a list of squares holds: (1, 2), x=1, b3, an arrow, or pairs as in "1,2 3,1".
_SQUARES = re.compile(r"[(=>\u2192]|\b[a-z][0-9]+\b|[0-9],[0-9]+ +[0-9]+,[0-9]", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Numbering:
    """A grid offered as a tour. The checker, not the reader, objects to what its numbers say."""

    numbers: Numbers


def read_tour(text: str, board: Board, source: str) -> Numbering | list[Square]:
    """The tour in `text`. What has the board's shape is a grid."""
    if (numbers := plain_grid(text, board)) is not None:
        return Numbering(numbers)
    lines = grid_lines(text, board, source)
    if not lines:
        raise InputError(f"{source}: holds no tour; write a grid of move numbers, or squares")
    rows, columns = board.shape
    widths = [len(line.cells()) for line in lines]
    is_list = sum(bool(_SQUARES.search(line.text)) for line in lines) * 2 > len(lines)
    if not is_list and widths != [columns] * rows:
        in_pairs = widths.count(2) * 2 > len(widths) and (columns != 2 or len(lines) != rows)
        is_list = in_pairs or len(lines) == 1 < rows or sum(widths) == 2 * open_count(board)
        is_list = is_list and not (len(lines) == rows and max(widths) <= columns)
    return read_route(text, rows, source) if is_list else Numbering(read_grid(text, board, source))
