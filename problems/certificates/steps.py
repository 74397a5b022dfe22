"""Every move of a board, by the checker's own rules."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from knightboard.problems.board import letter_codes
from knightboard.problems.certificates.proof import Ints, Mask
from knightboard.problems.pieces import breadth, leaps, lines, reach
from knightboard.problems.routes.moves import is_move
from knightboard.problems.routes.problem import RouteProblem, measure
from knightboard.problems.rules import OnBoard, periods
from knightboard.problems.squares import Square
from knightboard.problems.terrain import BARRIER
from knightboard.support.errors import InputError

NONE = 2**62  # the least of no values
MOST_LISTED = 2_250_000  # squares, for a knight, whose moves may be listed all at once
_BLOCK = 2**16  # squares in one go

Arcs = tuple[Ints, Ints]  # the squares that they leave, and those that they reach
Filter = Callable[[Ints, Ints], Mask]


def pairs(rules: OnBoard) -> Ints:
    """The teleports, a pair to a row."""
    squares = np.array(rules.board.pairs, np.int64).reshape(-1, 2, 2)
    return np.asarray(squares[..., 0] * rules.board.shape[1] + squares[..., 1])


def earnings(problem: RouteProblem) -> Ints:
    """What landing on each square adds to the puzzle's own objective."""
    costs = problem.board.costs.ravel().astype(np.int64)
    return costs if measure(problem) == "cost" else np.minimum(costs, 1)


def can_list(rules: OnBoard) -> bool:
    board = rules.board
    return board.costs.size * breadth(rules.piece, board.shape, rules.wrap) <= MOST_LISTED


def all_moves(rules: OnBoard, *, between_twins: bool = False) -> Arcs:
    """Each move, perhaps more than once.

    A route has no use for those between twin teleports. Unless such a step is a crossing, it
    follows one, and so returns to a square.
    """
    if not can_list(rules):
        raise InputError("the board has too many moves for a certificate of this type")
    is_open = np.append(rules.board.costs.ravel() > 0, False)
    found = [(np.zeros(0, np.int64), np.zeros(0, np.int64)), *_leaps(rules, None)]
    for ahead, farthest in _rays(rules):
        tails = heads = np.flatnonzero(is_open)
        for _ in range(farthest):
            heads = ahead[heads]
            tails, heads = tails[heads >= 0], heads[heads >= 0]
            found.append((tails[is_open[heads]], heads[is_open[heads]]))
    tails, heads = map(np.concatenate, zip(*found, strict=True))
    twin, both = np.full(len(is_open), -1), pairs(rules)
    twin[both] = both[:, ::-1]
    is_kept = between_twins | (twin[tails] != heads)
    return tails[is_kept], heads[is_kept]


def move_below(rules: OnBoard, value: Ints, limit: Ints) -> int | None:
    """A square with a move to it from one whose `value` is below its own `limit`, if any."""
    for _, heads in _leaps(rules, lambda tails, heads: value[tails] < limit[heads]):
        if len(heads):
            return int(heads[0])
    is_open = rules.board.costs.ravel() > 0
    for behind, farthest in _rays(rules):  # a ride can always be taken back
        least = _least_along(behind, farthest, np.where(is_open, value, NONE))
        if (is_below := is_open & (least < limit)).any():
            return int(is_below.argmax())
    return None


def require_alternating(rules: OnBoard, colour: Mask) -> None:
    for side in (colour, ~colour):
        if (square := move_below(rules, np.where(side, 0, 1), side.astype(np.int64))) is not None:
            there = divmod(square, rules.board.shape[1])
            raise InputError(f"a move to {there} does not change colour")


def neighbour_counts(arcs: Arcs, group: Ints) -> tuple[Ints, Ints, Ints]:
    """Each group with each square next to it, and the number of its members that are.

    `group` is -1 for a square that is in none. Directions do not matter.
    """
    size, ways = len(group), (arcs, arcs[::-1])
    keys = [one[inside := group[one] >= 0] * size + other[inside] for one, other in ways]
    links = np.sort(np.concatenate(keys))
    member, beside = np.divmod(links[np.diff(links, prepend=-1) > 0], size)
    joins, counts = np.unique(group[member] * size + beside, return_counts=True)
    return joins // size, joins % size, counts


def _turned(legs: tuple[Square, ...]) -> list[Square]:
    both = [*legs, *(pair[::-1] for pair in legs)]
    return sorted({(x, y) for a, b in both for x in (a, -a) for y in (b, -b)})


def _shifted(rules: OnBoard, rows: Ints, columns: Ints, step: Square) -> tuple[Ints, Ints, Mask]:
    """The squares one `step` away, and which of them are on the board."""
    (height, width), (wraps_rows, wraps_columns) = rules.board.shape, periods(rules)
    rows = (rows + step[0]) % height if wraps_rows else rows + step[0]
    columns = (columns + step[1]) % width if wraps_columns else columns + step[1]
    return rows, columns, (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)


def _leaps(rules: OnBoard, among: Filter | None) -> Iterator[Arcs]:
    """The leaps, in batches. Only pairs that pass `among` are put to the rules."""
    is_open, width = rules.board.costs.ravel() > 0, rules.board.shape[1]
    for begin in range(0, len(is_open), _BLOCK):
        tails = begin + np.flatnonzero(is_open[begin : begin + _BLOCK])
        r0, c0 = np.divmod(tails, width)
        for step in _turned(leaps(rules.piece)):
            r1, c1, inside = _shifted(rules, r0, c0, step)
            heads = (r1 * width + c1) * inside
            at = np.flatnonzero(inside & is_open[heads] & (not among or among(tails, heads)))
            at = at[is_move(rules, (r0[at], c0[at]), (r1[at], c1[at]))]
            yield tails[at], heads[at]


def _rays(rules: OnBoard) -> Iterator[tuple[Ints, int]]:
    """For each direction of a line: the next square, -1 at an edge or a barrier, and the most
    steps of a move, which never comes round to where it began."""
    shape, repeats = rules.board.shape, periods(rules)
    for step in _turned(lines(rules.piece)):
        rows, columns = np.indices(shape).reshape(2, -1)
        rows, columns, inside = _shifted(rules, rows, columns, step)
        ahead = (rows * shape[1] + columns) * inside
        inside &= letter_codes(rules.board).ravel()[ahead] != ord(BARRIER)
        sides = [axis for axis in (0, 1) if step[axis]]
        ends = [shape[axis] for axis in sides if not repeats[axis]]
        farthest = (min(ends) if ends else math.lcm(*(shape[axis] for axis in sides))) - 1
        yield np.where(inside, ahead, -1), min(farthest, reach(rules.piece) or farthest)


def _least_along(ahead: Ints, steps: int, value: Ints) -> Ints:
    """The least value on the next `steps` squares of each line, by repeated doubling."""
    jump, value = np.append(ahead, -1), np.append(value, NONE)
    stretch, least = value[jump], np.full(len(jump), NONE)
    while steps:
        if steps & 1:
            least = np.minimum(stretch, least[jump])
        stretch, jump, steps = np.minimum(stretch, stretch[jump]), jump[jump], steps >> 1
    return least[:-1]
