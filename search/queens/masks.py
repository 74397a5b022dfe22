"""A board as one integer per row, whose set bits are the columns still allowed there."""

from collections.abc import Iterable

from knightboard.problems.queens.problem import Queens, leaps
from knightboard.problems.squares import Square


def of(problem: Queens) -> list[int]:
    return board(problem.n, leaps(problem), problem.placed, problem.blocked, problem.wrap)


def board(
    n: int,
    leaps: bool,
    placed: Iterable[Square] = (),
    blocked: Iterable[Square] = (),
    wrap: str = "none",
) -> list[int]:
    """The masks of a board. A row with a placed piece allows only that piece's column.

    Placed pieces take their squares from the other rows only. If they attack each other, the search
    finds that out.
    """
    allowed = [(1 << n) - 1] * n
    for row, column in blocked:
        allowed[row] &= ~(1 << column)
    free = set(range(n))
    columns = diagonals = antidiagonals = 0
    leapt = [0] * n
    for row, column in placed:
        piece = 1 << column
        allowed[row] &= piece
        free.discard(row)
        columns |= piece
        diagonals |= piece << n - row
        antidiagonals |= piece << row
        for other in [x % n for x in range(row - 2, row + 3)] if leaps else ():
            leapt[other] |= attacked(piece, abs(other - row), leaps, n, wrap)
    if wrap != "none":  # diagonals that lie n apart are one
        diagonals, antidiagonals = (x | x << n | x >> n for x in (diagonals, antidiagonals))
    for row in free:
        allowed[row] &= ~(columns | diagonals >> n - row | antidiagonals >> row | leapt[row])
    return allowed


def attacked(piece: int, distance: int, leaps: bool, n: int, wrap: str) -> int:
    """The columns that a piece, given as a mask, attacks in a row `distance` rows away."""
    mask = piece | piece << distance | piece >> distance
    if leaps and distance <= 2:
        mask |= piece << 3 - distance | piece >> 3 - distance
    if wrap == "none":
        return mask
    # On a square board, joining either pair of edges joins the same diagonals.
    mask |= piece << n - distance | piece >> n - distance
    for down in (distance, distance if wrap == "columns" else n - distance) if leaps else ():
        for across in (3 - down, 3 - down if wrap == "rows" else n - 3 + down):
            mask |= piece << across | piece >> across if 1 <= down <= 2 and across > 0 else 0
    return mask


def split(allowed: list[int]) -> list[list[int]]:
    """Boards that share out the solutions: one for each column of the first row with a choice."""
    for row, mask in enumerate(allowed):
        if mask.bit_count() > 1:
            pieces = [1 << column for column in range(len(allowed)) if mask >> column & 1]
            return [[*allowed[:row], piece, *allowed[row + 1 :]] for piece in pieces]
    return [allowed]
