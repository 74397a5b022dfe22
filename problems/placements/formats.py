"""Packings and coverings as text: a list of squares."""

from collections.abc import Sequence

from knightboard.problems.board import Board
from knightboard.problems.routes.formats import read_route, write_route
from knightboard.problems.squares import Square


def write_pieces(squares: Sequence[Square]) -> str:
    return write_route(squares) or "[]"


def read_pieces(text: str, board: Board, source: str) -> list[Square]:
    """The squares in `text`, unjudged."""
    return [] if text.strip() == "[]" else read_route(text, board.shape[0], source)
