"""The rules of moving, applied to a given list of squares.

This is the checker's own statement of the rules. No solver or graph builder uses it.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.problems.board import has_letter, letter_at, letter_codes
from knightboard.problems.packed import Packed
from knightboard.problems.pieces import directions, leaps
from knightboard.problems.rules import OnBoard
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
    return Trail(rules.board, squares, moves, closed)


def has_one_way_move(rules: OnBoard) -> bool:
    """Whether some move cannot be taken back. A step between the teleports is no move."""
    board = rules.board
    if rules.barrier != "long-first" or not has_letter(board, BARRIER):
        return False
    squares = np.argwhere(board.costs > 0).astype(np.int32)
    for leap in directions(rules.piece):
        pairs = np.stack([squares, squares + leap], axis=1)
        pairs = pairs[((pairs[:, 1] >= 0) & (pairs[:, 1] < board.shape)).all(axis=1)]
        cells = tuple(pairs.T)
        is_crossing = (letter_codes(board)[cells] == ord(TELEPORT)).all(axis=0)
        pairs = pairs[(board.costs[cells][1] > 0) & ~is_crossing]
        steps = np.arange(0, 2 * len(pairs), 2)
        there, back = (
            _passes(rules, x[..., 0].ravel(), x[..., 1].ravel(), steps)
            for x in (pairs, pairs[:, ::-1])
        )
        if (there != back).any():
            return True
    return False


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
        for at in np.flatnonzero(on_teleport[1:]).tolist():
            from_twin = on_teleport[at] and cells[at] != cells[at + 1]
            just_crossed = crossings[-1:] == [at]
            (crossings if from_twin and not just_crossed else landings).append(at + 1)
    return landings, crossings


def _first_missed_crossing(
    rules: OnBoard, squares: Squares, landings: list[int], crossings: list[int]
) -> Fault | None:
    crossed = set(crossings)
    for at in landings if rules.teleport == "forced" else ():
        if at + 1 < len(squares) and at + 1 not in crossed:
            (twin,) = set(rules.board.teleports) - {square_at(squares, at)}
            return Fault(at + 1, f"leaves a teleport, but the piece must first cross to {twin}")
    return None


def _first_bad_step(rules: OnBoard, squares: Squares, crossings: list[int]) -> Fault | None:
    is_crossing = np.zeros(len(squares), bool)
    is_crossing[crossings] = True
    for at in range(0, len(squares) - 1, _CHUNK):
        rows, columns = squares[at : at + _CHUNK + 1].T.astype(np.int32, order="C")
        down, across = np.abs(rows[1:] - rows[:-1]), np.abs(columns[1:] - columns[:-1])
        short, long = np.minimum(down, across), np.maximum(down, across)
        is_leap = np.zeros(len(down), bool)
        for legs in leaps(rules.piece):
            is_leap |= (short == legs[0]) & (long == legs[1])
        legal = is_leap.copy()
        if has_letter(rules.board, BARRIER):
            legal[is_leap] = _passes(rules, rows, columns, np.flatnonzero(is_leap))
        legal |= is_crossing[at + 1 : at + _CHUNK + 1]
        if not legal.all():
            step = int(legal.argmin())
            return Fault(at + step + 1, _why_not(rules, bool(is_leap[step])))
    return None


def _passes(
    rules: OnBoard, rows: NDArray[np.int32], columns: NDArray[np.int32], steps: NDArray[np.intp]
) -> NDArray[np.bool_]:
    """For each of these steps, whether the barrier rule lets it through."""
    letters = letter_codes(rules.board)
    r0, c0, r1, c1 = rows[steps], columns[steps], rows[steps + 1], columns[steps + 1]
    down, across = np.abs(r1 - r0), np.abs(c1 - c0)
    vertical_first, horizontal_first = np.ones((2, len(steps)), bool)
    for distance in range(1, int(max(down.max(initial=0), across.max(initial=0))) + 1):
        r = r0 + np.sign(r1 - r0) * np.minimum(distance, down)
        c = c0 + np.sign(c1 - c0) * np.minimum(distance, across)
        vertical_first &= (letters[r, c0] != ord(BARRIER)) & (letters[r1, c] != ord(BARRIER))
        horizontal_first &= (letters[r0, c] != ord(BARRIER)) & (letters[r, c1] != ord(BARRIER))
    if rules.barrier == "both":
        return np.asarray(vertical_first & horizontal_first)
    if rules.barrier == "long-first":
        vertical_first &= down >= across
        horizontal_first &= across >= down
    return np.asarray(vertical_first | horizontal_first)


def _why_not(rules: OnBoard, is_leap: bool) -> str:
    if not is_leap:
        return f"is not a move of the {'' if rules.piece.isalpha() else 'piece '}{rules.piece}"
    return {
        "either": "jumps a barrier, whichever leg goes first",
        "long-first": "jumps a barrier with the long leg first",
        "both": "has a barrier on one of its two ways, and both must be free",
    }[rules.barrier]


def _first_repeat(rules: OnBoard, cells: NDArray[np.int32]) -> Fault | None:
    seen = np.zeros(rules.board.shape[0] * rules.board.shape[1], bool)
    for at in range(0, len(cells), _CHUNK):
        seen[cells[at : at + _CHUNK]] = True
    if np.count_nonzero(seen) == len(cells):
        return None
    is_first = np.zeros(len(cells), bool)
    is_first[np.unique(cells, return_index=True)[1]] = True
    return Fault(int(is_first.argmin()), "visits a square for the second time")
