"""The judge of tours."""

from typing import Any

import numpy as np

from knightboard.problems.board import Board, open_count
from knightboard.problems.packed import Packed
from knightboard.problems.routes.walk import Squares, as_squares, square_at, walk
from knightboard.problems.tours.formats import Numbering, first_number
from knightboard.problems.tours.grids import Numbers
from knightboard.problems.tours.problem import Tour
from knightboard.problems.verdict import Verdict, invalid


def check_tour(problem: Tour, solution: Any) -> Verdict:
    squares, flaw = tour_squares(problem.board, solution)
    if len(squares) > 1 and walk(problem, squares[:2]).fault:
        # A 0 that does not lead to the 1 is rather a square that was never reached.
        squares, flaw = tour_squares(problem.board, solution, 1)
    if len(squares):
        flaw = _first_bad_square(problem, squares) or flaw or _unfinished(problem, squares)
    return invalid(flaw) if flaw else Verdict(True)


def is_dead_end(problem: Tour, solution: Any) -> bool:
    """Whether a tour is legal as far as it goes."""
    numbers = as_grid(problem.board, solution)
    for first in (None, 1):
        squares, _ = tour_squares(problem.board, solution, first)
        has_gap = numbers is not None and numbers.max() > len(squares)
        if len(squares) and not has_gap and not _first_bad_square(problem, squares):
            return True
    return False


def tour_squares(
    board: Board, solution: Any, first: int | None = None
) -> tuple[Squares, str | None]:
    """The squares of a list or a grid, as far as they can be told, and why they stop there."""
    if (numbers := as_grid(board, solution)) is not None:
        first = first_number(board, numbers) if first is None else first
        if first == 0:  # a 0 on a hole is still no number
            numbers = np.where((numbers == 0) & (board.costs == 0), -1, numbers.astype(np.int64))
        return _in_order(numbers, open_count(board), first)
    squares = as_squares(solution)
    return (np.zeros((0, 2), int), squares) if isinstance(squares, str) else (squares, None)


def as_grid(board: Board, solution: Any) -> Numbers | None:
    """The solution as a grid, if it is one. Rows of two numbers are always squares."""
    if isinstance(solution, Numbering):
        return solution.numbers
    rows, columns = board.shape
    if isinstance(solution, np.ndarray) and solution.dtype.kind in "iu":
        return solution if solution.shape == board.shape and columns != 2 else None
    if isinstance(solution, Packed) or not isinstance(solution, list | tuple) or columns == 2:
        return None
    is_grid = len(solution) == rows and all(
        isinstance(row, list | tuple)
        and len(row) == columns
        and all(type(number) is int and abs(number) < 2**62 for number in row)
        for row in solution
    )
    return np.array(solution) if is_grid else None


def _in_order(numbers: Numbers, size: int, first: int) -> tuple[Squares, str | None]:
    def holders(mask: Any) -> list[tuple[int, int]]:
        return [divmod(at, numbers.shape[1]) for at in np.flatnonzero(mask)[:2].tolist()]

    flat = numbers.ravel()
    slots = np.clip(flat.astype(np.int64) + (1 - first), 0, size + 1)  # 0: none; size + 1: too high
    cells = np.zeros(size + 2, np.int32)
    cells[slots] = np.arange(len(flat), dtype=np.int32)
    uses = np.bincount(slots, minlength=size + 2)
    wrong = np.flatnonzero(uses[1:-1] != 1)
    number = int(wrong[0]) + 1 if len(wrong) else size + 1
    flaw, shown, last = None, number - 1 + first, size - 1 + first
    if number <= size and uses[number]:
        flaw = "the number {} is on both {} and {}".format(shown, *holders(flat == shown))
    elif number <= size:
        flaw = f"no square has the number {shown}; this tour's numbers run from {first} to {last}"
    elif uses[number]:
        flaw = f"{holders(flat > size)[0]} has a number above {size}, the count of open squares"
    return np.stack(np.divmod(cells[1:number], numbers.shape[1]), axis=1), flaw


def _first_bad_square(problem: Tour, squares: Squares) -> str | None:
    route = walk(problem, squares, repeats=False)
    first = square_at(squares, 0)
    if len(route.cells) and problem.start not in (None, first):
        return f"the tour starts on {first}, not on the start {problem.start}"
    for square, number in problem.clues:
        if number <= len(route.cells) and (there := square_at(squares, number - 1)) != square:
            return f"the number {number} is on {there}, but the clue puts it on {square}"
    return route.fault and route.fault.reason


def _unfinished(problem: Tour, squares: Squares) -> str | None:
    """What a legal route that repeats no square still lacks."""
    board, size = problem.board, open_count(problem.board)
    first, last = square_at(squares, 0), square_at(squares, -1)
    if len(squares) < size:
        missed = board.costs > 0
        missed[squares[:, 0], squares[:, 1]] = False
        square = divmod(int(missed.argmax()), board.shape[1])
        return f"the tour visits {len(squares)} of {size} open squares; it misses {square}"
    if problem.end not in (None, last):
        return f"the tour ends on {last}, not on the end {problem.end}"
    if problem.closed and size < 3:
        return "a closed tour takes at least three squares"
    # A teleport that ends a full tour was crossed to, or its twin is the first square. Either
    # way no crossing is owed, so the way back can be judged as a route of its own.
    if problem.closed and walk(problem, squares[[-1, 0]]).fault:
        return f"the tour does not close: no move leads from {last} back to {first}"
    return None
