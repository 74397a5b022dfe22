"""The attacking pairs of a placement: the cost that local searches for queens lower."""

from collections import Counter
from collections.abc import Iterator, Mapping, Set
from itertools import combinations
from typing import Any

import numpy as np

from knightboard.problems.queens.problem import Queens
from knightboard.problems.squares import Square, as_pair
from knightboard.support.errors import InputError
from knightboard.support.values import as_integer, brief


def conflicts(problem: Queens, placement: Any) -> int:
    """The number of pairs of pieces that attack each other, even with a piece between them.

    `placement` is each row's column, with None for an empty row, or else the pieces' squares.
    Only attacks count; `check` also judges placed pieces, blocked squares and constraints.
    """
    if not isinstance(problem, Queens):
        raise InputError(f"conflicts takes a Queens problem, not {brief(problem)}; use `check`")
    squares = squares_of(problem, placement)
    lines = [_lines(problem, square) for square in squares]
    pairs = sum(_pairs(Counter(family)) for family in zip(*lines, strict=True))
    if problem.wrap != "none":  # two pieces may share both their diagonals
        pairs -= _pairs(Counter(each[2:] for each in lines))
    return pairs + len(_leaps(problem, squares))


def attacking_pairs(problem: Queens, squares: list[Square]) -> Iterator[tuple[Square, Square]]:
    """The pairs that `conflicts` counts."""
    holders: dict[tuple[int, int], list[Square]] = {}
    for square in squares:
        for line in enumerate(_lines(problem, square)):
            holders.setdefault(line, []).append(square)
    for (family, _), pieces in holders.items():
        for one, other in combinations(pieces, 2):
            if family < 3 or _lines(problem, one)[2] != _lines(problem, other)[2]:
                yield one, other
    yield from sorted(_leaps(problem, squares))


def squares_of(problem: Queens, placement: Any) -> list[Square]:
    n = problem.n
    if isinstance(placement, str | bytes | Mapping) or not np.iterable(placement):
        raise InputError(f"give each row's column, as [1, 3, 0, 2], not {brief(placement)}")
    items, squares = list(placement), []
    are_squares = not items or any(np.iterable(item) for item in items[:1])
    if not are_squares and (len(items) != n or isinstance(placement, Set)):
        raise InputError(f"give a list of {n:,} columns, with None for a row without a piece")
    for row, item in enumerate(items):
        if item is None and not are_squares:
            continue
        square: Any = as_pair(item) if are_squares else (row, as_integer(item))
        if not square or square[1] is None or not (0 <= square[0] < n and 0 <= square[1] < n):
            what = "a square" if are_squares else "a column"
            raise InputError(f"{brief(item)} is not {what} of the board, which runs 0 to {n - 1}")
        squares.append(square)
    if len(set(squares)) < len(squares):
        raise InputError(f"{Counter(squares).most_common(1)[0][0]} is listed twice")
    return squares


def _pairs(held: Counter[Any]) -> int:
    return sum(count * (count - 1) for count in held.values()) // 2


def _lines(problem: Queens, square: Square) -> tuple[int, int, int, int]:
    row, column = square
    period = 2 * problem.n if problem.wrap == "none" else problem.n
    return row, column, (column - row) % period, (column + row) % period


def _leaps(problem: Queens, squares: list[Square]) -> set[tuple[Square, Square]]:
    """The pairs a knight's move apart that share no line."""
    if problem.piece != "amaze":
        return set()
    n, held, found = problem.n, set(squares), set()
    for one in squares:
        for down, across in ((1, 2), (1, -2), (2, 1), (2, -1)):
            row, column = one[0] + down, one[1] + across
            row = row % n if problem.wrap in ("rows", "both") else row
            column = column % n if problem.wrap in ("columns", "both") else column
            if (other := (row, column)) in held:
                lines = zip(_lines(problem, one), _lines(problem, other), strict=True)
                if all(mine != theirs for mine, theirs in lines):
                    found.add((min(one, other), max(one, other)))
    return found
