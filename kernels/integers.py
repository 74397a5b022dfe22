"""Operations on machine words. In a compiled kernel each is one instruction, or none."""

from typing import Any


def uint64(number: Any) -> int:
    """The low 64 bits. As an index, it also spares numba's test for a negative one."""
    return int(number) & 0xFFFF_FFFF_FFFF_FFFF


def int64(number: Any) -> int:
    """A number that fits in 64 signed bits, at that width. Helpers compile once for each width."""
    return int(number)


def int32(number: Any) -> int:
    """A number that fits in 32 signed bits, at that width: twice as many fill a vector."""
    return int(number)


def popcount(word: int) -> int:
    """The number of set bits in a word of 64."""
    return uint64(word).bit_count()


def trailing_zeros(word: int) -> int:
    """The place of the lowest set bit. There must be one."""
    return int(word & -word).bit_length() - 1
