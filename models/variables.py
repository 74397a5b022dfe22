"""A model's variables, looked up as people write squares, with errors that say what is missing."""

from collections.abc import Collection
from typing import Any

from ortools.sat.python import cp_model

from knightboard.problems.board import Board
from knightboard.problems.squares import Square, as_square
from knightboard.support.errors import InputError
from knightboard.support.values import brief


class NoVariable(InputError, KeyError, IndexError, TypeError):
    """Also what a plain dict or list would raise, for programs that catch that."""

    __str__ = Exception.__str__  # KeyError's would put it in quotes


class BySquare(dict[Any, cp_model.IntVar]):
    """A dict whose keys are squares, in any notation."""

    def __init__(self, name: str, board: Board) -> None:
        self._name, self._board = name, board

    def __getitem__(self, key: Any) -> cp_model.IntVar:
        try:
            return super().__getitem__(key)
        except (KeyError, TypeError):
            pass
        try:
            return super().__getitem__(self._usual(key))
        except InputError as error:
            raise NoVariable(f"{self._name}: {error}") from None

    def get(self, key: Any, default: Any = None) -> Any:
        try:
            return self[key]
        except NoVariable:
            return default

    def __contains__(self, key: object) -> bool:
        return self.get(key) is not None

    def _open_square(self, key: object) -> Square:
        square = as_square(key, "the key", self._board.shape)
        if not self._board.costs[square]:
            raise InputError(f"{square} is not an open square, so no piece stands on it")
        return square

    def _usual(self, key: Any) -> Any:
        """The key as it is stored, or an `InputError` that says why there is none."""
        if (square := self._open_square(key)) not in self.keys():
            some = ", ".join(map(str, list(self)[:4])) + ", ..." * (len(self) > 4)
            raise InputError(f"that end of the route cannot be {square}; it can be {some}")
        return square


class ByEdge(BySquare):
    """A dict whose keys are pairs of squares."""

    def _usual(self, key: Any) -> Any:
        if isinstance(key, str) or not isinstance(key, Collection) or len(key) != 2:
            raise InputError(f'give two squares, as ["a1", "b3"], not {brief(key)}')
        source, target = map(self._open_square, key)
        if (source, target) not in self.keys():
            raise InputError(f"the model's graph has no edge from {source} to {target}")
        return source, target


class ByRow(list[cp_model.IntVar]):
    """A list with a variable for each row."""

    def __getitem__(self, key: Any) -> Any:
        try:
            return super().__getitem__(key)
        except (IndexError, TypeError):
            raise NoVariable(
                f"columns takes a row from 0 to {len(self) - 1}, not {brief(key)}; "
                "a piece on a square is columns[row] == column"
            ) from None
