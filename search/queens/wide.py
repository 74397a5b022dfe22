"""Backtracking with forward checking in plain Python, on integers of any width.

The kernel in `forward` holds a row in 64 bits, so wider boards need this twin. It also serves
small boards, being four times as quick as that kernel interpreted.
"""

from collections.abc import Sequence

from knightboard.search.queens.masks import attacked

_SLICE = 20_000

# The open rows with their masks, the open columns, the row being filled and its untried columns.
_Level = tuple[dict[int, int], int, int, int]


class WideForward:
    """The same search as `forward.Forward`, behind the same interface."""

    def __init__(
        self,
        allowed: Sequence[int],
        leaps: bool,
        *,
        ordered: bool = False,
        batch: int = 0,
        wrap: str = "none",
    ) -> None:
        self.found = self.expanded = 0
        self.latest: list[list[int]] = []
        self._leaps, self._ordered, self._batch = leaps, ordered, batch
        self._wrap = wrap
        self._columns = [0] * len(allowed)
        self._rows, self._depth = [0] * len(allowed), 0  # the rows with a piece, in order
        self._stack: list[_Level] = []
        self._push(dict(enumerate(allowed)), (1 << len(allowed)) - 1)

    def advance(self, nodes: int = _SLICE) -> bool:
        """Work for some milliseconds, or place so many pieces. True once the search is complete."""
        self.latest = []
        stack, leaps, work = self._stack, self._leaps, 0
        n, wrap, end = len(self._columns), self._wrap, self.expanded + nodes
        while stack and work < _SLICE and self.expanded < end:
            masks, open_columns, row, untried = stack.pop()
            piece = untried & -untried
            if untried != piece:
                stack.append((masks, open_columns, row, untried ^ piece))
            self._columns[row] = piece.bit_length() - 1
            self._rows[n - len(masks)], self._depth = row, n - len(masks) + 1
            self.expanded += 1
            work += len(masks) + 2
            if len(masks) > 1:
                remaining = {
                    other: mask & ~attacked(piece, abs(other - row), leaps, n, wrap)
                    for other, mask in masks.items()
                    if other != row
                }
                self._push(remaining, open_columns ^ piece)
                continue
            self.found += 1
            if self._batch:
                self.latest.append(self._columns.copy())
                if len(self.latest) == self._batch:
                    break
        return not stack

    def stack(self) -> list[tuple[int, int]]:
        return [(row, self._columns[row]) for row in self._rows[: self._depth]]

    def _push(self, masks: dict[int, int], open_columns: int) -> None:
        """Choose the row to fill next, unless a row or a column has no square left."""
        once = twice = 0
        row, fewest = 0, len(self._columns) + 1
        for other, mask in masks.items():
            twice |= once & mask
            once |= mask
            if mask.bit_count() < fewest:
                row, fewest = other, mask.bit_count()
        if fewest == 0 or once != open_columns:
            return
        untried, lonely = masks[row], once & ~twice
        if fewest > 1 and lonely:
            untried = lonely & -lonely
            row = next(other for other, mask in masks.items() if mask & untried)
        elif fewest > 1 and self._ordered:
            row, untried = next(iter(masks.items()))
        self._stack.append((masks, open_columns, row, untried))
