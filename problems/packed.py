"""Huge solutions, held as one array in place of millions of Python objects."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

LONGEST_LIST = 100_000


def _items(array: NDArray[Any]) -> list[Any]:
    return array.tolist() if array.ndim == 1 else list(zip(*array.T.tolist(), strict=True))


class Packed(Sequence[Any]):
    """A read-only list of numbers, or of squares. `numpy.asarray` takes it at once."""

    def __init__(self, array: NDArray[Any]) -> None:
        self._array = array.view()
        self._array.flags.writeable = False

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return as_sequence(self._array[index])
        return _items(self._array[index][None])[0]

    def __iter__(self) -> Iterator[Any]:
        for at in range(0, len(self), LONGEST_LIST):
            yield from _items(self._array[at : at + LONGEST_LIST])

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        wide = np.promote_types(self._array.dtype, np.int32)  # or row * columns would overflow
        return self._array.astype(dtype or wide, copy=bool(copy))

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Packed):
            return np.array_equal(self._array, other._array)
        return isinstance(other, list) and len(other) == len(self) and list(self) == other

    def __repr__(self) -> str:
        return f"[{self[0]}, {self[1]}, ... {len(self):,} in all]"

    def tolist(self) -> list[Any]:
        """The items in JSON's types."""
        items: list[Any] = self._array.tolist()
        return items

    def to_json(self) -> str:
        """Made piece by piece: as Python lists, millions of squares would take gigabytes."""
        parts = (self._array[at : at + 10_000].tolist() for at in range(0, len(self), 10_000))
        return f"[{', '.join(json.dumps(part)[1:-1] for part in parts)}]"


def as_sequence(array: NDArray[Any]) -> Sequence[Any]:
    """A plain list of an integer array's numbers, or of its rows as tuples; packed if huge."""
    return _items(array) if len(array) <= LONGEST_LIST else Packed(array)
