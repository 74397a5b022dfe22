"""Constraints, and the checker's test of each. Comparisons of terms are in `linear`."""

from __future__ import annotations

import pickle
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from knightboard.problems.board import Board
from knightboard.problems.rules import open_square
from knightboard.problems.terms.measures import On
from knightboard.problems.terms.regions import Grid, Region, as_region, is_square, loose_square
from knightboard.problems.terms.trail import Trail
from knightboard.support.errors import InputError
from knightboard.support.values import choice, flag

SYMMETRIES = ("half-turn", "quarter-turn", "left-right", "top-bottom", "diagonal")


class Constraint:
    """A condition on a solution. For one of your own, subclass this and write `holds`.

    With `post` too, CP-SAT solves it. Without, solvers list solutions until one passes.
    """

    def holds(self, problem: Any, solution: Any) -> bool:
        """Whether a solution that keeps the puzzle's own rules meets this condition."""
        raise NotImplementedError

    def post(self, model: Any) -> None:
        """Add the condition to `model.cp`, where `model` is what `knightboard.model` returns."""
        raise NotImplementedError

    def __bool__(self) -> NoReturn:
        raise InputError(
            f"{self} is a constraint, and has no truth value; give each part to `where` on its "
            "own, as where(1 <= moves, moves <= 3)"
        )

    def __and__(self, other: object) -> Any:
        raise InputError("constraints do not join by &; list them, as where(a, b)")

    def __or__(self, other: object) -> Any:
        raise InputError(
            "constraints do not join by |; solve each case, or write a Constraint of your own"
        )

    def __eq__(self, other: object) -> bool:
        """Equal if made alike, so that a problem equals its pickled copy."""
        if self is other or type(self) is not type(other):
            return self is other
        try:
            return vars(self) == vars(other)
        except ValueError:  # it holds an array
            return pickle.dumps(vars(self)) == pickle.dumps(vars(other))

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Stated(Constraint, ABC):
    """A constraint of the built-in language. It has a text form, and the checker can explain it."""

    @abstractmethod
    def _fault(self, trail: Trail) -> str | None:
        """What the solution does that breaks it, as "has 3"; None if it holds."""

    @abstractmethod
    def _text(self, whole: bool) -> str:
        """Its Python spelling. Unless `whole`, an array is only named."""

    def _on_board(self, board: Board) -> Stated:
        """This constraint, once it is known to suit the board."""
        return self

    def holds(self, problem: Any, solution: Any) -> bool:
        return self._on_board(problem._ground)._fault(problem._trail(solution)) is None

    def post(self, model: Any) -> None:
        model._post(self._on_board(model.problem._ground))

    def __repr__(self) -> str:
        return self._text(False)


def is_posted(constraint: Constraint) -> bool:
    """Whether a constraint of the user's own says how to add it to a model."""
    return type(constraint).post is not Constraint.post


@dataclass(frozen=True, init=False, repr=False)
class Visit(Stated):
    """The solution takes each of these squares; if `ordered`, in this order, with any between."""

    squares: tuple[Any, ...]
    ordered: bool

    def __init__(self, *squares: Any, ordered: bool = False) -> None:
        if len(squares) == 1 and not is_square(squares[0]) and not isinstance(squares[0], str):
            squares = tuple(squares[0]) if np.iterable(squares[0]) else squares
        vars(self).update(
            squares=tuple(map(loose_square, squares)), ordered=flag(ordered, "ordered")
        )

    def _fault(self, trail: Trail) -> str | None:
        taken = list(zip(*trail.squares.T.tolist(), strict=True))
        anywhere, rest = set(taken), iter(taken)
        for square in self.squares:
            if square not in anywhere:
                return f"misses {square}"
        for at, square in enumerate(self.squares if self.ordered else ()):
            if square not in rest:
                return f"does not come to {square} after {self.squares[at - 1]}"
        return None

    def _on_board(self, board: Board) -> Visit:
        squares = [open_square(board, square, "the square") for square in self.squares]
        return Visit(*squares, ordered=self.ordered)

    def _text(self, whole: bool) -> str:
        return f"Visit({', '.join([*map(repr, self.squares), *['ordered=True'] * self.ordered])})"


@dataclass(frozen=True, init=False, repr=False)
class Avoid(Stated):
    """The solution takes no square of a region: a square, a list, terrain letters or a mask."""

    region: Region

    def __init__(self, region: Any) -> None:
        vars(self)["region"] = region = as_region(region)
        if isinstance(region, Grid) and not np.isin(region.array, (0, 1)).all():
            raise InputError(
                "Avoid takes a mask of True and False; limit weights with on(...) <= n"
            )

    def _fault(self, trail: Trail) -> str | None:
        taken = On(self.region).of(trail)
        return f"has {taken:,} there" if taken else None

    def _on_board(self, board: Board) -> Avoid:
        return Avoid(self.region._on_board(board))

    def _text(self, whole: bool) -> str:
        return f"Avoid({self.region._text(whole)})"


@dataclass(frozen=True, repr=False)
class NoRevisit(Stated):
    """No square occurs twice."""

    def _fault(self, trail: Trail) -> str | None:
        seen = set()
        for square in zip(*trail.squares.T.tolist(), strict=True):
            if square in seen:
                return f"returns to {square}"
            seen.add(square)
        return None

    def _text(self, whole: bool) -> str:
        return "NoRevisit()"


@dataclass(frozen=True, repr=False)
class Symmetric(Stated):
    """The pieces, or the moves without their direction, map to themselves.

    The name is "half-turn", "quarter-turn", "left-right", "top-bottom" or "diagonal", which
    swaps rows and columns.
    """

    name: str

    def __post_init__(self) -> None:
        vars(self)["name"] = choice(self.name, "symmetry", SYMMETRIES)

    def _fault(self, trail: Trail) -> str | None:
        items = trail.squares[:, None] if trail.is_placement else trail.moves
        r, c = items[..., 0], items[..., 1]
        up, left = trail.board.shape[0] - 1 - r, trail.board.shape[1] - 1 - c
        images = ((up, left), (c, up), (r, left), (up, c), (c, r))
        mapped = np.stack(images[SYMMETRIES.index(self.name)], axis=-1)
        height, width = trail.board.shape
        size = height * width
        own, others = (np.sort(x @ (width, 1), axis=1) for x in (items, mapped))
        is_lost = ~np.isin(others[:, 0] * size + others[:, -1], own[:, 0] * size + own[:, -1])
        if not is_lost.any():
            return None
        pair = (
            [divmod(cell, width) for cell in x[is_lost.argmax()].tolist()] for x in (own, others)
        )
        return "has {} but not {}".format(*("-".join(map(str, x)) for x in pair))

    def _on_board(self, board: Board) -> Symmetric:
        if self.name in ("quarter-turn", "diagonal") and board.shape[0] != board.shape[1]:
            raise InputError(
                "it needs a square board, not {}x{}; try 'half-turn'".format(*board.shape)
            )
        return self

    def _text(self, whole: bool) -> str:
        return f"Symmetric({self.name!r})"
