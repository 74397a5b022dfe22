"""Forms of `kernel` that compile faster, for code that passes many arrays and makes none."""

from collections.abc import Callable
from typing import Any, TypeVar

from knightboard.kernels.jit import kernel

F = TypeVar("F", bound=Callable[..., Any])


def lean(function: F) -> F:
    """A kernel that keeps no reference counts, and so cannot allocate an array."""
    return kernel(function, _nrt=False, no_cfunc_wrapper=True)


def inner(function: F) -> F:
    """A lean kernel that only other kernels may call: it has no entry from Python."""
    return kernel(function, _nrt=False, no_cfunc_wrapper=True, no_cpython_wrapper=True)
