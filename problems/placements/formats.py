"""Packings and coverings as text: a list of squares, or the map with a mark for each piece."""

from collections.abc import Sequence

from knightboard.problems.board import has_letter
from knightboard.problems.placements.problem import Placement
from knightboard.problems.reading.blocks import Block, without
from knightboard.problems.reading.grids import misfit
from knightboard.problems.reading.pictures import picture_layout, picture_page, pictured
from knightboard.problems.reading.square_lists import Wanted, find_lists, no_list
from knightboard.problems.routes.formats import write_route
from knightboard.problems.squares import Square

BLOCKED = "x"

# R and B are terrain, so a rook and a bishop are printed as any other piece is.
_PRINTED = {"knight": "N", "king": "K", "queen": "Q", "amaze": "A"}
_TYPED = {"knight": "NK♘♞", "king": "K♔♚", "queen": "Q♕♛", "amaze": "AQ♕♛"}
_TYPED |= {"rook": "R♖♜", "bishop": "B♗♝"}
_ANY_PIECE = "*1@"


def piece_mark(problem: Placement) -> str:
    """One that is no letter of this map."""
    marks = _PRINTED.get(problem.piece, "") + _ANY_PIECE
    return next((x for x in marks if not has_letter(problem.board, x)), "o")


def write_pieces(squares: Sequence[Square]) -> str:
    return write_route(squares) or "[]"


def find_pieces(text: str, problem: Placement, source: str) -> list[Block]:
    """The pictures of the board in `text`, and its lists of squares. No pieces at all are `[]`."""
    shape = problem.board.shape
    lines, grids = picture_page(text, source, shape, shape[0] * shape[1])
    marks = piece_mark(problem).upper() + _TYPED.get(problem.piece, "") + _ANY_PIECE
    ground = [list(row) for row in str(problem.board).split("\n")] if grids else []
    for row, column in problem.blocked if grids else ():
        ground[row][column] += BLOCKED.upper()
    blocks = pictured(grids, marks, ground, guess=False)
    layout = picture_layout(shape)
    near = None if grids else misfit(lines, layout)
    rows = [row.cells for row in near[0]] if near else []
    is_drawn = len(rows) > 1 and all(len(x) > 2 and all(map(layout.is_cell, x)) for x in rows)
    if near and is_drawn:  # or a matrix of the wrong size would pass for squares
        raise near[1]
    if blocks := blocks + find_lists(without(lines, grids), Wanted(shape)):
        return blocks
    raise (
        near[1] if near else no_list(lines, source, "placement; write squares such as (0,0) (1,2)")
    )
