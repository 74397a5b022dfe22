"""Routes as text, and their notations."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from knightboard.problems.board import twins
from knightboard.problems.packed import as_sequence
from knightboard.problems.reading.blocks import Block, page, whole_text, without
from knightboard.problems.reading.notations import NO_START, ONE_TELEPORT, Notation, renumbered
from knightboard.problems.routes.walk import Squares, as_squares, walk
from knightboard.problems.squares import Square

_CELL = re.compile(r"[^\w\s]?(?:-?\d+|[^\W\d]?|_+)[^\w\s]{0,2}")
_SPELLED = re.compile(r"[(\[]\s*\d+[\s,]+\d+\s*[)\]]|\b[a-z]\d|\d,\d+ |[xy]\s*=", re.IGNORECASE)


def write_route(route: Iterable[Square]) -> str:
    squares = [f"({row},{column})" for row, column in route]
    return "\n".join(" ".join(squares[at : at + 10]) for at in range(0, len(squares), 10))


def find_routes(text: str, problem: Any, source: str) -> list[Block]:
    """The lists of squares in `text`. Boards that are drawn beside them are passed over."""
    from knightboard.problems.reading.square_lists import Wanted, find_lists, no_list, plain_squares

    if (squares := plain_squares(text)) is not None:
        return [whole_text(source, as_sequence(squares))]
    shape = problem.board.shape
    # A route may return to its squares, so one that begins soon may be of any length.
    most = len(text) if re.search(r"\d", text[:10_000]) else shape[0] * shape[1]
    lines = page(text, source, shape, most)
    if min(shape) > 2 and len(lines) > shape[0]:
        is_spelled = _SPELLED.search(text)  # otherwise a grid of numbers may be the route itself
        from knightboard.problems.reading.grids import Layout, find_grids

        drawn = [
            grid
            for grid in find_grids(lines, Layout(shape, _CELL.fullmatch))
            if is_spelled or sum(not x.isdigit() for row in grid.rows for x in row.cells) > shape[0]
        ]
        lines = without(lines, drawn)
    if blocks := find_lists(lines, Wanted(shape, None, problem.start, problem.end)):
        return blocks
    raise no_list(lines, source, "squares; write a route such as (0,0) (1,2)")


def renotated(problem: Any, solution: Any, notation: Notation) -> Any:
    """A route or a tour that is written in `notation`, as we write it."""
    if isinstance(solution, list) and not solution and NO_START in notation:
        squares: Squares | str = np.zeros((0, 2), np.int64)
    else:
        squares = as_squares(solution)
    if isinstance(squares, str):
        return solution
    squares = renumbered(squares, notation)
    if NO_START in notation and isinstance(problem.start, tuple):
        squares = np.concatenate([[problem.start], squares])
    if ONE_TELEPORT in notation and problem.board.teleports:
        squares = np.array(_with_twins(problem, list(as_sequence(squares))))
    return as_sequence(squares)


def _with_twins(problem: Any, route: list[Square]) -> list[Square]:
    """The route with a teleport's twin before or after it, wherever only that makes it legal."""
    twin = twins(problem.board)

    @cache
    def is_legal(*squares: Square) -> bool:
        return walk(problem, np.array(squares)).fault is None

    full: list[Square] = []
    for at, square in enumerate(route):
        ways = [[square]]
        if square in twin:
            ways += [[square, twin[square]], [twin[square], square]]
            ways = [x for x in ways if is_legal(*full[-2:], *x, *route[at + 1 : at + 2])] or ways
            if at == 0:
                ways.sort(key=lambda way: way[0] != problem.start)
            if at == len(route) - 1:
                ways.sort(key=lambda way: way[-1] != problem.end)
        full += ways[0]
    return full
