"""The checker's statement of what pieces attack. No solver or graph builder uses it.

Squares are cells here: `row * columns + column`. All of it takes time linear in the board.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from knightboard.problems.board import has_letter, letter_codes
from knightboard.problems.pieces import Leap, leaps, lines, reach
from knightboard.problems.routes.moves import is_move
from knightboard.problems.rules import Rules, periods
from knightboard.problems.terrain import BARRIER

Cells = NDArray[np.int64]

_BLOCK = 2**18  # leaps looked at in one go


def attackers(rules: Rules, pieces: Cells) -> Cells:
    """For each cell, one of these distinct pieces that attacks it, or -1. None attacks its own."""
    attacker = np.full(rules.board.costs.size, -1)
    for sources, targets in jumps(rules, pieces):
        attacker[targets] = sources
    for stretch in stretches(rules) if lines(rules.piece) and not reach(rules.piece) else ():
        first, other = np.full((2, len(stretch) + 1), -1)
        first[stretch[pieces]] = pieces
        rest = pieces[first[stretch[pieces]] != pieces]
        other[stretch[rest]] = rest
        seen = first[stretch]
        seen[pieces] = np.where(seen[pieces] == pieces, other[stretch[pieces]], seen[pieces])
        np.copyto(attacker, seen, where=seen >= 0)
    attacker[rules.board.costs.ravel() == 0] = -1
    return attacker


def jumps(rules: Rules, pieces: Cells) -> Iterator[tuple[Cells, Cells]]:
    """The leaps and the king's steps, as sources and targets."""
    (height, width), (wraps_rows, wraps_columns) = rules.board.shape, periods(rules)
    # The amaze's lines are followed elsewhere, and nothing lies between a king and its target.
    leaper = rules._replace(piece="knight") if rules.piece == "amaze" else rules
    can_be_barred = bool(leaps(rules.piece)) and has_letter(rules.board, BARRIER)
    steps = _every_way(lines(rules.piece) if reach(rules.piece) else leaps(rules.piece))
    chunk = _BLOCK // max(len(steps), 1)
    for at in range(0, len(pieces) if len(steps) else 0, chunk):
        some = pieces[at : at + chunk, None]
        r, c = some // width + steps[:, 0], some % width + steps[:, 1]
        sources, targets = np.broadcast_to(some, r.shape), r % height * width + c % width
        lands = targets != sources
        lands &= bool(wraps_rows) | (r // height == 0)
        lands &= bool(wraps_columns) | (c // width == 0)
        sources, targets = sources[lands], targets[lands]
        if can_be_barred:
            passes = is_move(leaper, np.divmod(sources, width), np.divmod(targets, width))
            sources, targets = sources[passes], targets[passes]
        yield sources, targets


@lru_cache(maxsize=64)
def _every_way(legs: tuple[Leap, ...]) -> Cells:
    turned = [*legs, *(pair[::-1] for pair in legs)]
    return np.array(sorted({(x, y) for a, b in turned for x in (a, -a) for y in (b, -b)}))


@lru_cache(maxsize=1)  # a listing checks many solutions of one problem
def stretches(rules: Rules) -> list[NDArray[np.int32]]:
    """For each of a rider's directions, a number for each cell: equal if no barrier parts them."""
    slopes = {(0, 1): [(0, 1), (1, 0)], (1, 1): [(1, 1), (1, -1)]}
    return [_stretch(rules, *slope) for step in lines(rules.piece) for slope in slopes[step]]


def _stretch(rules: Rules, down: int, across: int) -> NDArray[np.int32]:
    """On a torus every line is a ring. Barriers cut the rings, and so do edges that do not join."""
    (height, width), (wraps_rows, wraps_columns) = rules.board.shape, periods(rules)
    length = math.lcm(height if down else 1, width if across else 1)
    ring, along = (x.astype(np.int32) for x in np.ogrid[: height * width // length, :length])
    r, c = np.broadcast_arrays(
        along % height if down else ring, (along * across + ring * down) % width
    )
    is_cut = letter_codes(rules.board)[r, c] == ord(BARRIER)  # just before this square
    if down and not wraps_rows:
        is_cut |= r == 0
    if across and not wraps_columns:
        is_cut |= c == (0 if across > 0 else width - 1)
    cuts = np.cumsum(is_cut, axis=1, dtype=np.int32)
    # What follows a ring's last cut goes on into what comes before its first.
    numbers = np.empty((height, width), np.int32)
    numbers[r, c] = ring * length + cuts % np.maximum(cuts[:, -1:], 1)
    return numbers.ravel()
