"""The tour search's inner loop, compiled. Importing this module loads numba."""

from numba.extending import register_jitable

from knightboard.kernels.jit import kernel
from knightboard.search.tours import walk

for helper in (walk.enter, walk.retreat, walk.list_options, walk.is_cut, walk.memo_slot):
    # The helpers allocate nothing. Without `_nrt=False`, each call would count a reference to
    # each of the walk's arrays, which costs more than the helper itself.
    register_jitable(_nrt=False, forceinline=True)(helper)

advance = kernel(walk.advance, _nrt=False)
