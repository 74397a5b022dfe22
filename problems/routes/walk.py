"""The rules of moving, applied to a given list of squares.

This is the checker's own statement of the rules. No solver or graph builder uses it.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.problems.board import has_letter, letter_at, letter_codes, twins
from knightboard.problems.packed import Packed
from knightboard.problems.routes.moves import is_move, why_not
from knightboard.problems.rules import OnBoard, periods
from knightboard.problems.squares import Square, as_pair
from knightboard.problems.terms.trail import Trail
from knightboard.problems.terrain import BARRIER, NAMES, ROCK, TELEPORT
from knightboard.support.values import brief

Squares = NDArray[np.integer[Any]]  # shape (n, 2)

_CHUNK = 2**15  # squares at a time, so that a huge tour needs little memory and stays in cache


class Fault(NamedTuple):
    at: int  # the position, in the route, of the square that cannot be reached
    reason: str


class Walk(NamedTuple):
    """A route, as far as it is legal."""

    cells: NDArray[np.int32]  # row * columns + column, for the squares before the fault
    crossings: list[int]  # positions reached by crossing between the teleports
    fault: Fault | None

    @property
    def moves(self) -> int:
        return len(self.cells) - 1 - len(self.crossings)


def as_squares(solution: Any) -> Squares | str:
    """A solution as an array of squares, or the reason why it is not a list of squares."""
    if isinstance(solution, np.ndarray | Packed):
        solution = np.asarray(solution)
        if solution.dtype.kind == "i" and solution.shape[1:] == (2,) and len(solution):
            return solution
        solution = solution.tolist()
    if not isinstance(solution, Sequence) or isinstance(solution, str | bytes):
        return f"a route is a list of squares, not {brief(solution)}"
    if not solution:
        return "the route is empty; it needs at least its start"
    if set(map(type, solution)) <= {tuple, list} and set(map(len, solution)) == {2}:
        numbers = list(chain.from_iterable(solution))
        if set(map(type, numbers)) == {int} and max(map(abs, numbers)) < 2**62:
            return np.array(numbers, np.int64).reshape(-1, 2)
    pairs = [as_pair(item) for item in solution]
    for at, pair in enumerate(pairs):
        if pair is None or max(map(abs, pair)) >= 2**62:
            return f"entry {at + 1}, {brief(solution[at])}, is not a square of two whole numbers"
    return np.array(pairs, np.int64)


def walk(rules: OnBoard, squares: Squares, *, repeats: bool = True) -> Walk:
    """Follow `squares` to the first broken rule. Unless `repeats`, a second visit is one."""
    cells, misplaced = _standing(rules, squares)
    landings, crossings = _teleporting(rules, cells)
    faults = [
        _first_bad_step(rules, squares[: len(cells)], crossings),
        _first_missed_crossing(rules, squares, landings, crossings),
        None if repeats else _first_repeat(rules, cells),
        misplaced,
    ]
    fault = min(filter(None, faults), key=lambda found: found.at, default=None)
    if fault is None:
        return Walk(cells, crossings, None)
    at, there = fault.at, square_at(squares, fault.at)
    before = [crossing for crossing in crossings if crossing < at]
    if at == 0:
        place = f"the first square, {there},"
    else:
        step = "the crossing" if at in crossings else f"move {at - len(before)}"
        place = f"{step}, from {square_at(squares, at - 1)} to {there},"
    return Walk(cells[:at], before, Fault(at, f"{place} {fault.reason}"))


def trail_of(rules: OnBoard, solution: Any, closed: bool = False) -> Trail:
    """What there is to measure on a legal route; if `closed`, with the step back to its start."""
    squares = np.asarray(solution, np.int64)
    stops = np.concatenate([squares, squares[:1]]) if closed else squares
    _, crossings = _teleporting(rules, _standing(rules, stops)[0])
    steps = np.stack([stops[:-1], stops[1:]], axis=1)
    moves = np.delete(steps, [at - 1 for at in crossings], axis=0)
    return Trail(rules.board, squares, moves, closed, periods=periods(rules))


def square_at(squares: Squares, at: int) -> Square:
    return int(squares[at, 0]), int(squares[at, 1])


def _standing(rules: OnBoard, squares: Squares) -> tuple[NDArray[np.int32], Fault | None]:
    """The cells up to the first square that no piece can stand on."""
    board = rules.board
    height, width = board.shape
    cells = np.empty(len(squares), np.int32)
    fault = None
    for at in range(0, len(squares), _CHUNK):
        rows, columns = squares[at : at + _CHUNK].T.astype(np.int64)
        cells[at : at + _CHUNK] = rows * width + columns
        outside = (rows < 0) | (rows >= height) | (columns < 0) | (columns >= width)
        if outside.any():
            fault = Fault(at + int(outside.argmax()), f"is off the {height}x{width} board")
            cells = cells[: fault.at]
            break
    if has_letter(board, ROCK) or has_letter(board, BARRIER):
        letters = letter_codes(board).ravel()[cells]
        closed = (letters == ord(ROCK)) | (letters == ord(BARRIER))
        if closed.any():
            at = int(closed.argmax())
            terrain = NAMES[letter_at(board, square_at(squares, at))]
            return cells[:at], Fault(at, f"{'lands' if at else 'is'} on {terrain}")
    return cells, fault


def _teleporting(rules: OnBoard, cells: NDArray[np.int32]) -> tuple[list[int], list[int]]:
    """The positions where a move lands on a teleport, and those that a crossing reaches."""
    landings: list[int] = []
    crossings: list[int] = []
    if rules.board.teleports:
        on_teleport = letter_codes(rules.board).ravel()[cells] == ord(TELEPORT)
        twin, width = twins(rules.board), rules.board.shape[1]
        for at in np.flatnonzero(on_teleport[1:]).tolist():
            from_twin = twin[divmod(int(cells[at + 1]), width)] == divmod(int(cells[at]), width)
            just_crossed = crossings[-1:] == [at]
            (crossings if from_twin and not just_crossed else landings).append(at + 1)
    return landings, crossings


def _first_missed_crossing(
    rules: OnBoard, squares: Squares, landings: list[int], crossings: list[int]
) -> Fault | None:
    crossed = set(crossings)
    for at in landings if rules.teleport == "forced" else ():
        if at + 1 < len(squares) and at + 1 not in crossed:
            twin = twins(rules.board)[square_at(squares, at)]
            return Fault(at + 1, f"leaves a teleport, but the piece must first cross to {twin}")
    return None


def _first_bad_step(rules: OnBoard, squares: Squares, crossings: list[int]) -> Fault | None:
    is_crossing = np.zeros(len(squares), bool)
    is_crossing[crossings] = True
    for at in range(0, len(squares) - 1, _CHUNK):
        rows, columns = squares[at : at + _CHUNK + 1].T.astype(np.int32, order="C")
        legal = is_move(rules, (rows[:-1], columns[:-1]), (rows[1:], columns[1:]))
        legal |= is_crossing[at + 1 : at + _CHUNK + 1]
        if not legal.all():
            step = int(legal.argmin())
            source, target = ((rows[[x]], columns[[x]]) for x in (step, step + 1))
            return Fault(at + step + 1, why_not(rules, source, target))
    return None


def _first_repeat(rules: OnBoard, cells: NDArray[np.int32]) -> Fault | None:
    seen = np.zeros(rules.board.shape[0] * rules.board.shape[1], bool)
    for at in range(0, len(cells), _CHUNK):
        seen[cells[at : at + _CHUNK]] = True
    if np.count_nonzero(seen) == len(cells):
        return None
    is_first = np.zeros(len(cells), bool)
    is_first[np.unique(cells, return_index=True)[1]] = True
    return Fault(int(is_first.argmin()), "visits a square for the second time")
