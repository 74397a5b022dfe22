"""A binary heap for kernels. Its rows are (key, tie, item), and the least (key, tie) is first."""

from knightboard.graphs.shortest.slices import Ints
from knightboard.kernels.integers import int64

KEY, TIE, ITEM = range(3)


def push(heap: Ints, size: int, key: int, tie: int, item: int) -> None:
    """Add a row to a heap of `size` rows."""
    while size:
        parent = (size - 1) >> 1
        if not _precedes(key, tie, heap, parent):
            break
        _put(heap, size, heap[parent, KEY], heap[parent, TIE], heap[parent, ITEM])
        size = parent
    _put(heap, size, key, tie, item)


def pop(heap: Ints, size: int) -> None:
    """Drop the first of `size` rows: sink the hole to a leaf, and let the last row rise from it."""
    last, hole = size - 1, int64(0)
    while 2 * hole + 1 < last:
        child = 2 * hole + 1
        if child + 1 < last and _precedes(heap[child + 1, KEY], heap[child + 1, TIE], heap, child):
            child += 1
        _put(heap, hole, heap[child, KEY], heap[child, TIE], heap[child, ITEM])
        hole = child
    push(heap, hole, heap[last, KEY], heap[last, TIE], heap[last, ITEM])


def _precedes(key: int, tie: int, heap: Ints, row: int) -> bool:
    return bool(key < heap[row, KEY] or (key == heap[row, KEY] and tie < heap[row, TIE]))


def _put(heap: Ints, row: int, key: int, tie: int, item: int) -> None:
    heap[row, KEY], heap[row, TIE], heap[row, ITEM] = key, tie, item
