"""A pattern says what the edges chosen so far have made of each vertex on the frontier.

Each such vertex has a slot, which holds its *mate*, as in Knuth's SIMPATH: the slot itself if the
vertex is unused, the far end of its path if it is a loose end, and all ones if it is full. A mate
is stored XOR its slot, so the empty pattern is 0.

A pattern is one word with slots of four bits, or two words with slots of five. The helpers here
take it as `low` and `high`, with a `layout`: each word of the pattern whose slots are all full.
The layout's length is part of its type, so each width compiles to code of its own.
"""

from collections.abc import Iterable

from knightboard.kernels.jit import inlined

Layout = tuple[int, ...]

NARROW_SLOTS, MOST_SLOTS = 15, 24
_PER_WORD = 12  # of a wide pattern
NARROW = (sum((15 ^ slot) << 4 * slot for slot in range(NARROW_SLOTS)),)
WIDE = tuple(
    sum((31 ^ first + at) << 5 * at for at in range(_PER_WORD)) for first in (0, _PER_WORD)
)
_NARROW_TOPS = sum(8 << 4 * at for at in range(NARROW_SLOTS))
_WIDE_TOPS = sum(16 << 5 * at for at in range(_PER_WORD))
_ALL = (1 << 60) - 1


def fields(slots: Iterable[int], layout: Layout) -> tuple[int, int]:
    """The two words in which all the bits of these slots are set."""
    if len(layout) == 1:
        return sum(15 << 4 * slot for slot in slots), 0
    high, low = divmod(sum(31 << 5 * slot for slot in slots), 1 << 60)
    return low, high


@inlined
def full(layout: Layout) -> int:
    """The mate of a full vertex."""
    return 15 if len(layout) == 1 else 31


@inlined
def mate(low: int, high: int, slot: int, layout: Layout) -> int:
    if len(layout) == 1:
        return (low >> (4 * slot & 63) & 15) ^ slot
    word, at = (low, slot) if slot < _PER_WORD else (high, slot - _PER_WORD)
    return (word >> (5 * at & 63) & 31) ^ slot


@inlined
def mated(low: int, high: int, slot: int, other: int, layout: Layout) -> tuple[int, int]:
    """The pattern in which `slot` has the mate `other`."""
    if len(layout) == 1:
        shift = 4 * slot & 63
        return low & ~(15 << shift) | (other ^ slot) << shift, 0
    shift = 5 * (slot if slot < _PER_WORD else slot - _PER_WORD) & 63
    kept, written = ~(31 << shift), (other ^ slot) << shift
    return (low & kept | written, high) if slot < _PER_WORD else (low, high & kept | written)


@inlined
def used(word: int, layout: Layout) -> int:
    """The top bit of each slot of a word that is not unused."""
    tops = _NARROW_TOPS if len(layout) == 1 else _WIDE_TOPS
    rest = _ALL ^ tops
    return ((word & rest) + rest | word) & tops


@inlined
def filled(word: int, which: int, layout: Layout) -> int:
    """The top bit of each full slot of a word. `which` is 0 for the low word, -1 for the high."""
    tops = _NARROW_TOPS if len(layout) == 1 else _WIDE_TOPS
    return used(word ^ layout[which], layout) ^ tops


@inlined
def degrees(word: int, which: int, layout: Layout) -> int:
    """A word without its mates: equal for words whose slots are alike unused, loose or full."""
    return used(word, layout) | filled(word, which, layout) >> 1
