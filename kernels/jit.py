"""`@kernel`: a function that numba compiles at its first call, with all the helpers that it calls.

Helpers are ordinary functions and need no decorator. Nothing imports numba until a kernel is
called, and inside `with interpreted():` not even then. `deferral` lets a small job do the same.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import partial, wraps
from typing import Any, TypeVar, overload

import numpy as np

from knightboard.kernels import cache, deferral
from knightboard.support.clock import off_clock
from knightboard.support.memory import LEAST_COMPILED_MIB, require_memory

F = TypeVar("F", bound=Callable[..., Any])

_SLOWDOWN = 100

_is_interpreted = ContextVar("is_interpreted", default=False)
_compiled: dict[Callable[..., Any], Callable[..., Any]] = {}
_sources: dict[Callable[..., Any], tuple[Any, bool]] = {}  # each function, and its `allocates`


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(*, allocates: bool) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, *, allocates: bool = False) -> Any:
    """Make an entry from Python to compiled code, which is cached on disk and free of the GIL.

    A kernel works in its caller's arrays. Only with `allocates` may it make one, or a helper
    return a slice of one. It then counts references to each array at every call of a helper, which
    can cost more than the helper. Arguments go by position.
    """
    if function is None:
        return partial(kernel, allocates=allocates)

    @wraps(function)
    def call(*arguments: Any) -> Any:
        if _is_interpreted.get():
            return function(*map(_plain, arguments))
        if (job := deferral.current()) and _defers(job, call, arguments):
            with job.counting(call, arguments), interpreted():
                return call(*arguments)
        return (_compiled.get(call) or _load(call))(*arguments)

    _sources[call] = function, allocates
    return call


def _load(entry: Callable[..., Any], example: tuple[Any, ...] | None = None) -> Callable[..., Any]:
    """A kernel's compiled form, ready for arguments like those of the `example`."""
    with off_clock():
        require_memory(LEAST_COMPILED_MIB)
        from knightboard.kernels.compiler import compile_for, compile_kernel

        if entry not in _compiled:
            _compiled[entry] = compile_kernel(*_sources[entry])
        if example is not None:
            compile_for(_compiled[entry], example)
    return _compiled[entry]


def _defers(job: deferral.Deferral, entry: Callable[..., Any], arguments: tuple[Any, ...]) -> bool:
    """Whether to interpret this call. A job's first kernel tells whether it was compiled before.

    So a job that outgrows plain Python also compiles the kernels that it has finished with.
    """
    with off_clock():
        is_warm = not job.calls and (is_loaded(entry) or cache.may_hold(_sources[entry][0]))
    if is_warm or not job.allows(arguments):
        job.is_over = True
        while job.calls:
            _load(*job.calls.popitem())
    return not job.is_over


def inlined(helper: F) -> F:
    """Have LLVM inline a helper that it would judge too large."""
    vars(helper)["is_inlined"] = True
    return helper


def is_loaded(entry: Callable[..., Any]) -> bool:
    """Whether this kernel has run compiled, so that interpreting it would save nothing."""
    return entry in _compiled


def sliced(work: int) -> int:
    """This much compiled work, or what an interpreted kernel does in about the same time."""
    return work // _SLOWDOWN + 1 if _is_interpreted.get() or deferral.current() else work


class interpreted:
    """In this block, if `when`, the thread's kernels run their own source as plain Python.

    That takes the same steps about a hundred times more slowly, but spares a small job the half
    second that loading numba takes. Arrays arrive as memoryviews, whose items are Python's own
    numbers. So such a kernel indexes an array in all its dimensions at once, and casts with
    `integers.uint64` wherever a value must wrap around.
    """

    def __init__(self, when: bool = True) -> None:
        self._when = when

    def __enter__(self) -> None:
        self._before = _is_interpreted.set(self._when)

    def __exit__(self, *_: object) -> None:
        _is_interpreted.reset(self._before)


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.data
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_plain, value))
    return value.item() if isinstance(value, np.generic) else value
