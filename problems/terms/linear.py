"""Terms, which are sums of measures, and their comparisons."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NoReturn

from knightboard.problems.board import Board
from knightboard.problems.terms.constraints import Stated
from knightboard.problems.terms.measures import Measure
from knightboard.problems.terms.regions import MAX_SUM
from knightboard.problems.terms.trail import Trail
from knightboard.support.errors import InputError
from knightboard.support.values import as_integer, brief

MAX_PARTS = 500

RELATIONS = {
    "<=": operator.le,
    "<": operator.lt,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


@dataclass(frozen=True, eq=False, repr=False)
class Term:
    """An integer measured on a solution: a constant, and measures with their factors.

    Terms add, subtract and multiply by integers. Comparing one makes a constraint.
    """

    parts: tuple[tuple[Measure, int], ...] = ()
    constant: int = 0

    __array_ufunc__ = None  # so that a numpy integer on the left leaves the arithmetic to us

    @property
    def _key(self) -> tuple[object, ...]:
        """What makes two terms the same, since `==` makes a constraint."""
        return frozenset(self.parts), self.constant

    def _of(self, trail: Trail) -> int:
        """The checker's value."""
        return self.constant + sum(factor * x.of(trail) for x, factor in self.parts)

    def _on_board(self, board: Board) -> Term:
        """This term, once it is known to suit the board."""
        term = _summed([(x._on_board(board), factor) for x, factor in self.parts], self.constant)
        if term._largest(board) > MAX_SUM:
            raise InputError(f"the sum could pass {MAX_SUM:.0e} on this board; scale it down")
        return term

    def _largest(self, board: Board) -> int:
        """A limit on its size, for a solution that takes no square twice."""
        return abs(self.constant) + sum(abs(k) * x.largest(board) for x, k in self.parts)

    def _text(self, whole: bool) -> str:
        words = [(k, "" if abs(k) == 1 else f"{abs(k)} * ", x._text(whole)) for x, k in self.parts]
        if self.constant or not words:
            words.append((self.constant, "", str(abs(self.constant))))
        text = "".join(f" {'-' if k < 0 else '+'} {factor}{name}" for k, factor, name in words)
        return "-" * (text[1] == "-") + text[3:]

    def __repr__(self) -> str:
        return self._text(False)

    def __hash__(self) -> int:
        return hash(self._key)

    def __bool__(self) -> NoReturn:
        raise InputError(f"{self} is a term, and has no truth value; compare it, as {self} >= 1")

    def __add__(self, other: Term | int) -> Term:
        other = as_term(other)
        return _summed(self.parts + other.parts, self.constant + other.constant)

    def __radd__(self, other: int) -> Term:
        return as_term(other) + self

    def __sub__(self, other: Term | int) -> Term:
        return self + -as_term(other)

    def __rsub__(self, other: int) -> Term:
        return as_term(other) + -self

    def __neg__(self) -> Term:
        return self * -1

    def __pos__(self) -> Term:
        return self

    def __mul__(self, other: Term | int) -> Term:
        term, factor = (self, as_term(other)) if self.parts else (as_term(other), self)
        if factor.parts:
            raise InputError(f"{term} times {factor} is not linear; multiply a term by an integer")
        parts = [(x, k * factor.constant) for x, k in term.parts]
        return _summed(parts, term.constant * factor.constant)

    __rmul__ = __mul__

    def __truediv__(self, other: object) -> NoReturn:
        raise InputError("terms are whole numbers, and do not divide; multiply the other side")

    __floordiv__ = __mod__ = __rtruediv__ = __truediv__

    def __abs__(self) -> NoReturn:
        raise InputError("abs is not linear; write abs(x) <= 3 as two limits, -3 <= x and x <= 3")

    def __le__(self, other: Term | int) -> Comparison:
        return Comparison(self, "<=", as_term(other))

    def __lt__(self, other: Term | int) -> Comparison:
        return Comparison(self, "<", as_term(other))

    def __ge__(self, other: Term | int) -> Comparison:
        return Comparison(self, ">=", as_term(other))

    def __gt__(self, other: Term | int) -> Comparison:
        return Comparison(self, ">", as_term(other))

    def __eq__(self, other: object) -> Comparison:  # type: ignore[override]
        is_number = isinstance(other, Term | numbers.Number)
        return Comparison(self, "==", as_term(other)) if is_number else NotImplemented

    def __ne__(self, other: object) -> Comparison:  # type: ignore[override]
        is_number = isinstance(other, Term | numbers.Number)
        return Comparison(self, "!=", as_term(other)) if is_number else NotImplemented


def term_of(measure: Measure) -> Term:
    return Term(((measure, 1),))


def as_term(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    if (number := as_integer(value)) is None:
        advice = "; scale both sides" if isinstance(value, float) else ""
        raise InputError(f"expected a term or a whole number, not {brief(value)}{advice}")
    return _summed((), number)


def _summed(parts: Iterable[tuple[Measure, int]], constant: int) -> Term:
    factors: dict[Measure, int] = {}
    for measure, factor in parts:
        factors[measure] = factors.get(measure, 0) + factor
    if len(factors) > MAX_PARTS:
        raise InputError(f"a term has at most {MAX_PARTS} parts; use one array of weights")
    if max(map(abs, [constant, *factors.values()])) > MAX_SUM:
        raise InputError(f"a number in a term may be at most {MAX_SUM:.0e}; scale it down")
    return Term(tuple(x for x in factors.items() if x[1]), constant)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Stated):
    left: Term
    relation: str
    right: Term

    def _fault(self, trail: Trail) -> str | None:
        left, right = self.left._of(trail), self.right._of(trail)
        if RELATIONS[self.relation](left, right):
            return None
        return f"has {left} against {right}" if self.right.parts else f"has {left}"

    def _on_board(self, board: Board) -> Comparison:
        return Comparison(self.left._on_board(board), self.relation, self.right._on_board(board))

    def _text(self, whole: bool) -> str:
        return f"{self.left._text(whole)} {self.relation} {self.right._text(whole)}"

    def _key(self) -> tuple[object, ...]:
        return self.left._key, self.relation, self.right._key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Comparison) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())
