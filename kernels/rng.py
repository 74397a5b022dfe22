"""Random numbers for kernels: SplitMix64 (Steele, Lea and Flood), with its state passed in."""

import numpy as np
from numpy.typing import NDArray

from knightboard.kernels.jit import kernel

State = NDArray[np.uint64]


def state(seed: int) -> State:
    """A fresh generator. Neighbouring seeds give unrelated streams."""
    mixed = (seed + 1) * 0xD1342543DE82EF95 % 2**64
    return np.array([mixed ^ mixed >> 29], np.uint64)


@kernel
def bits(state: State) -> np.uint64:
    """64 random bits."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    z = state[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.uint64(z ^ (z >> np.uint64(31)))


@kernel
def below(state: State, n: int) -> int:
    """A whole number from 0 to n - 1, for n below 2**32. Multiplying avoids a division."""
    return np.int64(((bits(state) >> np.uint64(32)) * np.uint64(n)) >> np.uint64(32))  # type: ignore[return-value]


@kernel
def uniform(state: State) -> float:
    """A number from 0 up to, but not including, 1."""
    return float(bits(state) >> np.uint64(11)) * 2.0**-53
