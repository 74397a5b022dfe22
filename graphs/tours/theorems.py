"""Reasons why no tour exists that need no graph: from clashes, sizes and colours.

Each function returns its reason in plain words, or None if it has nothing to say.
"""

from itertools import pairwise

import numpy as np

from knightboard.problems.board import letter_codes, open_count
from knightboard.problems.pieces import leaps, lines, reach
from knightboard.problems.rules import geometry_of, periods
from knightboard.problems.squares import Square
from knightboard.problems.terrain import BARRIER, ROCK
from knightboard.problems.tours.problem import Tour


def pins(problem: Tour) -> list[tuple[int, Square]]:
    """The (number, square) pairs that the ends and clues fix, in order."""
    ends = {(1, problem.start), (open_count(problem.board), problem.end)}
    given = {(number, square) for number, square in ends if square is not None}
    return sorted(given | {(number, square) for square, number in problem.clues})


def is_plain(problem: Tour) -> bool:
    """True for a knight on a flat rectangle without holes or teleports."""
    rows, columns = problem.board.shape
    is_whole = open_count(problem.board) == rows * columns and problem.wrap == "none"
    return problem.piece == "knight" and is_whole and not problem.board.teleports


def by_theorem(problem: Tour) -> str | None:
    """The first reason that applies."""
    if reason := _clash(problem):
        return reason
    if is_plain(problem) and (reason := _by_size(problem) or _by_four_rows(problem)):
        return reason
    return None if problem.board.teleports else _by_colour(problem) or _by_closing_move(problem)


def _clash(problem: Tour) -> str | None:
    if problem.closed and open_count(problem.board) < 3:
        return "a closed tour takes at least three squares"
    if problem.start and problem.start == problem.end and open_count(problem.board) > 1:
        return (
            f"{problem.start} is both the start and the end, but a tour visits it once; "
            "for a tour that returns there, ask for a closed one and leave out the end"
        )
    numbers: dict[Square, int] = {}
    for number, square in pins(problem):
        if numbers.setdefault(square, number) != number:
            return f"{square} would have to be both number {numbers[square]} and number {number}"
    for (number, square), (following, other) in pairwise(pins(problem)):
        if number == following:
            return f"both {square} and {other} would have to be number {number}"
    return None


def _by_size(problem: Tour) -> str | None:
    """Schwenk's theorem for closed tours, and its counterpart for open ones."""
    short, long = sorted(problem.board.shape)
    size = "{}x{}".format(*problem.board.shape)
    if short == 1 and long > 1:
        return "a knight has no move on a board that is one square wide"
    if short == 2:
        return "on a board that is two squares wide, a knight reaches only every other line"
    if (short, long) == (3, 3):
        return "no move reaches the centre of 3x3"
    if not problem.closed:
        if (short, long) in ((3, 5), (3, 6), (4, 4)):
            return f"{size} is one of the small boards known to have no knight's tour"
        return None
    if short % 2 and long % 2:
        return (
            "both sides are odd, so the number of squares is odd; but every move changes colour, "
            "so a closed tour has an even number"
        )
    if short == 4 or (short, long) == (3, 4):
        return "a board that is four squares wide has no closed knight's tour (Schwenk's theorem)"
    if (short, long) in ((3, 6), (3, 8)):
        return f"{size} is one of the small boards with no closed knight's tour (Schwenk's theorem)"
    return None


def _by_four_rows(problem: Tour) -> str | None:
    """Outer squares are half of all and never follow each other (Posa's argument).

    A tour with an inner end would alternate between inner and outer squares throughout, and so
    meet outer squares of one colour only.
    """
    ends = [x for number, x in pins(problem) if number in (1, open_count(problem.board))]
    for axis, name in enumerate(("rows", "columns")):
        for square in ends if problem.board.shape[axis] == 4 else ():
            if square[axis] in (1, 2):
                return f"with four {name}, a tour starts and ends in the outer two, not on {square}"
    return None


def _by_colour(problem: Tour) -> str | None:
    if any(period % 2 for period in periods(problem)):
        return None  # like colours meet across that edge
    changes = {(short + long) % 2 for short, long in leaps(problem.piece) + lines(problem.piece)}
    if lines(problem.piece) and not reach(problem.piece):
        changes.add(0)  # a ride of two steps
    shares = _colour_shares(problem)
    if changes == {0} and min(shares):
        return "this piece never changes colour, and there are open squares of both colours"
    if changes != {1}:
        return None
    fact = "every move changes colour"
    if abs(shares[0] - shares[1]) > (0 if problem.closed else 1):
        return f"{fact}, but one colour has {max(shares):,} open squares, the other {min(shares):,}"
    fixed = pins(problem)
    for number, square in fixed if shares[0] != shares[1] else ():
        if (shares[sum(square) % 2] == max(shares)) != (number % 2 == 1):
            return (
                f"{fact}, so the odd numbers fall on the colour with more squares; "
                f"{square} has the wrong colour for number {number:,}"
            )
    for (number, square), (later, other) in pairwise(fixed):
        if (sum(square) + sum(other) + later - number) % 2:
            return f"{fact}, so {square} and {other} cannot be numbers {number:,} and {later:,}"
    return None


def _colour_shares(problem: Tour) -> tuple[int, int]:
    """The open squares of the top left corner's colour, and those of the other."""
    letters, size = letter_codes(problem.board), open_count(problem.board)
    if size == letters.size:
        return (size + 1) // 2, size // 2
    parts = (letters[0::2, 0::2], letters[1::2, 1::2])
    same = sum(int(np.count_nonzero((x != ord(ROCK)) & (x != ord(BARRIER)))) for x in parts)
    return same, size - same


def _by_closing_move(problem: Tour) -> str | None:
    if problem.closed and problem.start and problem.end and not geometry_of(problem):
        legs = sorted(abs(a - b) for a, b in zip(problem.start, problem.end, strict=True))
        if tuple(legs) not in leaps(problem.piece):
            return f"no move leads from the end {problem.end} back to the start {problem.start}"
    return None
