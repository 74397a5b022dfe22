"""The two kernels, compiled. Importing this module loads numba."""

from collections.abc import Callable
from inspect import getmembers, isfunction

from numba.extending import register_jitable

from knightboard.kernels.jit import kernel
from knightboard.search.klondike import bits, shortest_kernel, win_kernel
from knightboard.search.klondike.bits import Array

# The helpers stay plain functions, so the same source also runs without the compiler. They
# allocate nothing, and without `_nrt=False` every call would count references to its arrays.
for _module in (bits, win_kernel, shortest_kernel):
    for _, _helper in getmembers(_module, isfunction):
        if _helper.__module__ == _module.__name__:
            register_jitable(_nrt=False)(_helper)


# The entry points are defined here so that their cache watches all three modules.
@kernel
def _win(arrays: tuple[Array, ...], nodes: int, work: int) -> int:
    deal, stack, table, plateau, counters = arrays
    return win_kernel.advance(deal, stack, table, plateau, counters, nodes, work)


@kernel
def _shortest(arrays: tuple[Array, ...], nodes: int, work: int) -> int:
    deal, states, links, heads, opens, counters = arrays
    return shortest_kernel.advance(deal, states, links, heads, opens, counters, nodes, work)


KERNELS: dict[Callable[..., int], Callable[..., int]] = {
    win_kernel.advance: _win,
    shortest_kernel.advance: _shortest,
}
