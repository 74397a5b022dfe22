"""The things that can be measured on a solution, as the checker measures them.

Solvers and models tell them apart by type, and work them out with code of their own.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from knightboard.problems.board import Board
from knightboard.problems.rules import open_square
from knightboard.problems.terms.intersections import count_intersections
from knightboard.problems.terms.regions import Grid, Letters, Region, as_region, loose_square
from knightboard.problems.terms.trail import Trail

# What a solution is: pieces, a route that may return to a square, or one that may not.
Form = Literal["placement", "walk", "path"]


class Measure(ABC):
    name: ClassVar[str]
    forms: ClassVar[tuple[Form, ...]] = ("placement", "walk", "path")

    @abstractmethod
    def of(self, trail: Trail) -> int:
        """Its value on a solution."""

    def largest(self, board: Board) -> int:
        """A limit on its size, for a solution that takes no square twice."""
        return board.costs.size

    def _on_board(self, board: Board) -> Measure:
        """This measure, once it is known to suit the board."""
        return self

    def _text(self, whole: bool) -> str:
        """Its Python spelling. Unless `whole`, an array is only named."""
        return self.name


@dataclass(frozen=True)
class On(Measure):
    name = "on"
    region: Region

    def __post_init__(self) -> None:
        vars(self)["region"] = as_region(self.region)

    def of(self, trail: Trail) -> int:
        rows, columns = trail.squares.T
        if isinstance(self.region, Grid):
            return int(sum(self.region.array[rows, columns].tolist()))
        if isinstance(self.region, Letters):
            return int(np.isin(trail.board.terrain[rows, columns], list(self.region.letters)).sum())
        width = trail.board.shape[1]
        cells = [row * width + column for row, column in self.region.squares]
        return int(np.isin(rows * width + columns, cells).sum())

    def largest(self, board: Board) -> int:
        is_weighted = isinstance(self.region, Grid)
        return board.costs.size * (int(abs(self.region.weights(board)).max()) if is_weighted else 1)

    def _on_board(self, board: Board) -> On:
        return On(self.region._on_board(board))

    def _text(self, whole: bool) -> str:
        return f"on({self.region._text(whole)})"


@dataclass(frozen=True)
class Cost(Measure):
    name = "cost"

    def of(self, trail: Trail) -> int:
        paid = trail.squares if trail.is_placement else trail.moves[:, 1]
        return int(trail.board.costs[paid[:, 0], paid[:, 1]].sum(dtype=np.int64))

    def largest(self, board: Board) -> int:
        return int(board.costs.sum(dtype=np.int64))


@dataclass(frozen=True)
class Moves(Measure):
    name, forms = "moves", ("walk", "path")

    def of(self, trail: Trail) -> int:
        return len(trail.moves)


@dataclass(frozen=True)
class Turns(Measure):
    name, forms = "turns", ("walk", "path")

    def of(self, trail: Trail) -> int:
        vectors = trail.moves[:, 1] - trail.moves[:, 0]
        for axis, period in enumerate(trail.periods):
            vectors[:, axis] = vectors[:, axis] % period if period else vectors[:, axis]
        differs = (vectors != np.roll(vectors, 1, axis=0)).any(axis=1)
        return int(differs.sum() if trail.is_closed else differs[1:].sum())


@dataclass(frozen=True)
class Intersections(Measure):
    name, forms = "intersections", ("path",)

    def of(self, trail: Trail) -> int:
        return count_intersections(trail.moves)

    def largest(self, board: Board) -> int:
        return board.costs.size * min(board.costs.size, 10_000)


@dataclass(frozen=True)
class Position(Measure):
    name, forms = "position", ("path",)
    square: Any

    def __post_init__(self) -> None:
        vars(self)["square"] = loose_square(self.square)

    def of(self, trail: Trail) -> int:
        is_there = (trail.squares == self.square).all(axis=1)
        return int(is_there.argmax()) + 1 if is_there.any() else 0

    def _on_board(self, board: Board) -> Position:
        return Position(open_square(board, self.square, "the square"))

    def _text(self, whole: bool) -> str:
        return f"position({self.square!r})"


@dataclass(frozen=True)
class Pieces(Measure):
    name, forms = "pieces", ()  # only a problem that chooses their number offers it

    def of(self, trail: Trail) -> int:
        return len(trail.squares)


MEASURES: dict[str, type[Measure]] = {kind.name: kind for kind in Measure.__subclasses__()}  # type: ignore[type-abstract]
