"""Compiled kernels: cached on disk, free of the GIL, and compiled off the solver's clock."""

import contextlib
import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, overload

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher

from knightboard.problems.clock import thread_clock

F = TypeVar("F", bound=Callable[..., Any])


@overload
def kernel(function: F, /, **options: Any) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """`numba.njit` as this package uses it. The options are numba's, as `inline="always"`."""
    if function is None:
        return lambda function: kernel(function, **options)
    compiled = numba.njit(**{"nogil": True, "error_model": "numpy", **options})(function)
    if isinstance(compiled, Dispatcher):  # not so under NUMBA_DISABLE_JIT
        # With no writable folder numba raises, and every process then compiles for itself.
        with contextlib.suppress(RuntimeError, OSError):
            compiled._cache = _Cache(function)
    return compiled


class _Cache(FunctionCache):
    """numba watches only a kernel's own file. This also watches the files that it draws on."""

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        return super()._index_key(sig, codegen), _fingerprint(self._py_func.__module__)

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(OSError):  # a full disk costs a recompilation, not the run
            super().save_overload(sig, data)


@cache
def _fingerprint(name: str) -> str:
    """A hash of a module's source, its constants, and likewise of modules it takes code from."""
    digest, pending, seen = hashlib.sha256(), [name], {name, __name__}
    while pending:
        module = sys.modules[pending.pop()]
        if module.__file__:
            digest.update(Path(module.__file__).read_bytes())
        for key, value in sorted(vars(module).items()):
            if key.isupper() and isinstance(value, int | float):
                digest.update(f"{key}={value}".encode())
            origin = value.py_func.__module__ if isinstance(value, Dispatcher) else None
            origin = value.__name__ if isinstance(value, type(sys)) else origin
            if origin and origin.startswith("knightboard.") and origin not in seen:
                seen.add(origin)
                pending.append(origin)
    return digest.hexdigest()


class _StopTheClock(event.Listener):
    """numba holds its compiler lock while it compiles, and while it loads from its cache."""

    def on_start(self, event: Any) -> None:
        thread_clock().pause()

    def on_end(self, event: Any) -> None:
        thread_clock().resume()


class _Announce(event.Listener):
    said = False

    def on_start(self, event: Any) -> None:
        dispatcher = event.data["dispatcher"]
        if not self.said and dispatcher.py_func.__module__.startswith("knightboard."):
            self.said = True
            kept = isinstance(dispatcher._cache, _Cache)
            how = (
                "only this once" if kept else "set NUMBA_CACHE_DIR to a writable folder to keep it"
            )
            print(f"knightboard: compiling, off the time limit ({how})", file=sys.stderr)

    def on_end(self, event: Any) -> None:
        """Nothing to add once it is done."""


event.register("numba:compiler_lock", _StopTheClock())
event.register("numba:compile", _Announce())
