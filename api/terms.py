"""Terms: integers measured on a solution, from which constraints and objectives are made.

They add, subtract and multiply by integers. Comparing one makes a constraint.

>>> cost + 2 * turns, on("W") <= 2
(cost + 2 * turns, on('W') <= 2)
"""

from typing import Any as _Any

from knightboard.problems.squares import SquareLike as _SquareLike
from knightboard.problems.terms import measures as _measures
from knightboard.problems.terms.linear import Term as _Term
from knightboard.problems.terms.linear import term_of as _term_of

__all__ = ["cost", "intersections", "moves", "on", "pieces", "position", "turns"]

cost = _term_of(_measures.Cost())
"""The cost of the squares that moves land on, or that pieces stand on."""

moves = _term_of(_measures.Moves())
"""The number of moves. A crossing between teleports is not one."""

pieces = _term_of(_measures.Pieces())
"""The number of pieces in a packing or a covering."""

turns = _term_of(_measures.Turns())
"""The moves that differ, as a vector, from the move before."""

intersections = _term_of(_measures.Intersections())
"""The pairs of moves whose lines share a point other than a square at which both end."""


def on(region: _Any) -> _Term:
    """The solution's squares in a region, or with an array of integers the sum of their weights.

    A region is a square, a list of squares, terrain letters, or an array of the board's shape.
    """
    return _term_of(_measures.On(region))


def position(square: _SquareLike) -> _Term:
    """The square's place in the solution, from 1, or 0 if it is not there."""
    return _term_of(_measures.Position(square))
