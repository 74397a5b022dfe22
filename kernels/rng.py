"""Random numbers for kernels: SplitMix64 (Steele, Lea and Flood), with its state passed in."""

import numpy as np
from numpy.typing import NDArray

from knightboard.kernels.integers import int64, uint64

State = NDArray[np.uint64]


def state(seed: int) -> State:
    """A fresh generator. Neighbouring seeds give unrelated streams."""
    mixed = (seed + 1) * 0xD1342543DE82EF95 % 2**64
    return np.array([mixed ^ mixed >> 29], np.uint64)


def bits(state: State) -> int:
    """64 random bits."""
    state[0] = z = uint64(uint64(state[0]) + uint64(0x9E3779B97F4A7C15))
    z = uint64((z ^ z >> 30) * uint64(0xBF58476D1CE4E5B9))
    z = uint64((z ^ z >> 27) * uint64(0x94D049BB133111EB))
    return z ^ z >> 31


def below(state: State, n: int) -> int:
    """A whole number from 0 to n - 1, for n below 2**32. Multiplying avoids a division."""
    return int64((bits(state) >> 32) * uint64(n) >> 32)


def uniform(state: State) -> float:
    """A number from 0 up to, but not including, 1."""
    return float(bits(state) >> 11) * 2.0**-53
