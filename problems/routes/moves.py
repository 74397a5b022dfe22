"""The checker's statement of what one move may be. No solver or graph builder uses it."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightboard.problems.board import has_letter, letter_codes
from knightboard.problems.pieces import leaps, lines, reach
from knightboard.problems.rules import OnBoard, periods
from knightboard.problems.terrain import BARRIER

Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Ends = tuple[Ints, Ints]  # rows and columns

_BLOCK = 2**18  # squares of lines looked at in one go


def is_move(rules: OnBoard, source: Ends, target: Ends, *, barriers: bool = True) -> Mask:
    """For pairs of squares on the board, whether a move leads from one to the other."""
    barriers = barriers and has_letter(rules.board, BARRIER)
    legal = _leaping(rules, source, target, barriers)
    if lines(rules.piece):
        rest = np.flatnonzero(~legal)
        legal[rest] = _riding(rules, _some(source, rest), _some(target, rest), barriers)
    if rules.wrap != "none":
        legal &= (source[0] != target[0]) | (source[1] != target[1])
    return legal


def why_not(rules: OnBoard, source: Ends, target: Ends) -> str:
    """For one pair that `is_move` has turned down."""
    if not is_move(rules, source, target, barriers=False)[0]:
        return f"is not a move of the {'' if rules.piece.isalpha() else 'piece '}{rules.piece}"
    if not _leaping(rules, source, target, False)[0]:
        return "passes over a barrier"
    return {
        "either": "jumps a barrier, whichever leg goes first",
        "long-first": "jumps a barrier with the long leg first",
        "both": "has a barrier on one of its two ways, and both must be free",
    }[rules.barrier]


def has_one_way_move(rules: OnBoard) -> bool:
    """Whether some move cannot be taken back. A step between twin teleports is no move."""
    board = rules.board
    if rules.barrier != "long-first" or not has_letter(board, BARRIER):
        return False
    rows, columns = board.costs.nonzero()
    here, twin = (rows, columns), np.full((*board.shape, 2), -1)
    for one, other in board.pairs:
        twin[one], twin[other] = other, one
    for down, across in _both_ways(leaps(rules.piece)):
        # Where the board does not wrap, this makes a pair that is no move either way.
        there = ((here[0] + down) % board.shape[0], (here[1] + across) % board.shape[1])
        counts = (board.costs[there] > 0) & (twin[here] != np.stack(there, axis=1)).any(axis=1)
        if (counts & (is_move(rules, here, there) != is_move(rules, there, here))).any():
            return True
    return False


def _some(ends: Ends, which: Any) -> Ends:
    return ends[0][which], ends[1][which]


def _both_ways(legs: tuple[tuple[int, int], ...]) -> set[tuple[int, int]]:
    turned = [*legs, *(pair[::-1] for pair in legs)]
    return {(x, y) for a, b in turned for x in (a, -a) for y in (b, -b)}


def _leaping(rules: OnBoard, source: Ends, target: Ends, barriers: bool) -> Mask:
    down, across = target[0] - source[0], target[1] - source[1]
    legal = np.zeros(len(down), bool)
    if rules.wrap == "none":
        short, long = np.minimum(abs(down), abs(across)), np.maximum(abs(down), abs(across))
        for legs in leaps(rules.piece):
            legal |= (short == legs[0]) & (long == legs[1])
        if barriers:
            legal[legal] = _passes(rules, _some(source, legal), down[legal], across[legal])
        return legal
    # Several leaps may join the same two squares. One that passes is enough.
    height, width = periods(rules)
    for rows, columns in _both_ways(leaps(rules.piece)):
        fits = (down - rows) % height == 0 if height else down == rows
        fits &= (across - columns) % width == 0 if width else across == columns
        if barriers:
            leap = np.full(fits.sum(), rows), np.full(fits.sum(), columns)
            fits[fits] = _passes(rules, _some(source, fits), *leap)
        legal |= fits
    return legal


def _passes(rules: OnBoard, source: Ends, down: Ints, across: Ints) -> Mask:
    """For each leap, whether the barrier rule lets it through."""
    letters, (height, width), (r0, c0) = letter_codes(rules.board), rules.board.shape, source
    r1, c1 = (r0 + down) % height, (c0 + across) % width
    rows, columns = np.abs(down), np.abs(across)
    vertical_first, horizontal_first = np.ones((2, len(down)), bool)
    for distance in range(1, int(max(rows.max(initial=0), columns.max(initial=0))) + 1):
        r = (r0 + np.sign(down) * np.minimum(distance, rows)) % height
        c = (c0 + np.sign(across) * np.minimum(distance, columns)) % width
        vertical_first &= (letters[r, c0] != ord(BARRIER)) & (letters[r1, c] != ord(BARRIER))
        horizontal_first &= (letters[r0, c] != ord(BARRIER)) & (letters[r, c1] != ord(BARRIER))
    if rules.barrier == "both":
        return np.asarray(vertical_first & horizontal_first)
    if rules.barrier == "long-first":
        vertical_first &= rows >= columns
        horizontal_first &= columns >= rows
    return np.asarray(vertical_first | horizontal_first)


def _riding(rules: OnBoard, source: Ends, target: Ends, barriers: bool) -> Mask:
    """Follow every line from each source, in stretches that double, until one meets its target."""
    letters, (height, width) = letter_codes(rules.board), rules.board.shape
    wraps_rows, wraps_columns = periods(rules)
    steps = np.array(sorted(_both_ways(lines(rules.piece))))
    pair = np.repeat(np.arange(len(source[0])), len(steps))
    step = np.tile(steps, (len(source[0]), 1))
    farthest = reach(rules.piece) or math.lcm(height, width)
    legal, gone = np.zeros(len(source[0]), bool), 0
    while len(pair) and gone < farthest:
        stretch = max(min(gone, _BLOCK // len(pair), farthest - gone), 1)
        distance = np.arange(gone + 1, gone + stretch + 1)
        r = source[0][pair, None] + step[:, :1] * distance
        c = source[1][pair, None] + step[:, 1:] * distance
        is_free = (bool(wraps_rows) | (r // height == 0)) & (
            bool(wraps_columns) | (c // width == 0)
        )
        r, c = r % height, c % width
        is_free &= (r != source[0][pair, None]) | (c != source[1][pair, None])
        if barriers:
            is_free &= letters[r, c] != ord(BARRIER)
        is_free = np.logical_and.accumulate(is_free, axis=1)
        meets = is_free & (r == target[0][pair, None]) & (c == target[1][pair, None])
        legal[pair[meets.any(axis=1)]] = True
        goes_on = is_free[:, -1] & ~legal[pair]
        pair, step, gone = pair[goes_on], step[goes_on], gone + stretch
    return legal
