"""Compiled kernels: cached on disk, free of the GIL, and compiled off the solver's clock."""

import contextlib
import sys
from collections.abc import Callable
from typing import Any, TypeVar, overload

import numba
import numpy as np
from numba.core import event
from numba.core.dispatcher import Dispatcher

from knightboard.kernels.cache import KernelCache
from knightboard.kernels.interrupts import HeldInterrupt
from knightboard.support.clock import thread_clock

F = TypeVar("F", bound=Callable[..., Any])


@overload
def kernel(function: F, /, **options: Any) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """`numba.njit` as this package uses it. The options are numba's, as `inline="always"`.

    Force inlining sparingly: numba 0.61 turns a heap of inlined helpers into an endless loop.
    """
    if function is None:
        return lambda function: kernel(function, **options)
    compiled = numba.njit(**{"nogil": True, "error_model": "numpy", **options})(function)
    if isinstance(compiled, Dispatcher):  # not so under NUMBA_DISABLE_JIT
        # With no writable folder numba raises, and every process then compiles for itself.
        with contextlib.suppress(RuntimeError, OSError):
            compiled._cache = KernelCache(function)
    return compiled


_interrupt = HeldInterrupt()


class _Compiling(event.Listener):
    """numba holds its compiler lock while it compiles, and while it loads from its cache."""

    def on_start(self, event: Any) -> None:
        _interrupt.hold()
        thread_clock().pause()

    def on_end(self, event: Any) -> None:
        thread_clock().resume()
        _interrupt.release()


class _BetweenPasses(event.Listener):
    """Where Ctrl-C may end a compilation without being lost or leaving LLVM half done."""

    def on_start(self, event: Any) -> None:
        _interrupt.deliver()

    def on_end(self, event: Any) -> None:
        """The next pass, or the end of the compilation, follows at once."""


class _Announce(event.Listener):
    said = False

    def on_start(self, event: Any) -> None:
        dispatcher = event.data["dispatcher"]
        if not self.said and dispatcher.py_func.__module__.startswith("knightboard."):
            self.said = True
            kept = isinstance(dispatcher._cache, KernelCache)
            how = (
                "only this once" if kept else "set NUMBA_CACHE_DIR to a writable folder to keep it"
            )
            print(f"knightboard: compiling, off the time limit ({how})", file=sys.stderr)

    def on_end(self, event: Any) -> None:
        """Nothing to add once it is done."""


event.register("numba:compiler_lock", _Compiling())
event.register("numba:run_pass", _BetweenPasses())
event.register("numba:compile", _Announce())

# The first array that numba looks at makes it import numpy.ma. That must not be on the clock.
numba.typeof(np.zeros(1))
