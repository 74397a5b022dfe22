"""The disk cache of compiled kernels, with each file named after what it was compiled from.

numba's own cache has two faults that could change an answer. It keeps stale code when a kernel
in another file changes. And two processes that compile different signatures at once can leave
its index pointing at the wrong code.
"""

import contextlib
import hashlib
import os
import pickle
import sys
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.dispatcher import Dispatcher
from numba.core.serialize import dumps

_COMPILED = (
    "knightboard.kernels.",
    "knightboard.graphs.",
    "knightboard.heuristics.",
    "knightboard.search.",
)


class KernelCache(FunctionCache):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        chosen = numba.config.CACHE_DIR
        folder = Path(chosen, "knightboard") if chosen else Path(self.cache_path)
        self._cache_file = _Files(folder, function)


class _Files:
    """Stands in for numba's index and data files."""

    def __init__(self, folder: Path, function: Any) -> None:
        self.folder, self.function = folder, function

    def _path(self, key: Any) -> Path:
        module, code = self.function.__module__, self.function.__code__
        settings = (numba.config.BOUNDSCHECK, numba.config.OPT, numba.config.DEBUGINFO_DEFAULT)
        compiler = (numba.__version__, sys.version, settings)
        origin = (key, code.co_firstlineno, _fingerprint(module), compiler)
        digest = hashlib.sha256(repr(origin).encode()).hexdigest()[:32]
        return self.folder / f"{module}.{code.co_name.strip('<>')}.{digest}.nbc"

    def load(self, key: Any) -> Any:
        try:
            return pickle.loads(self._path(key).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None

    def save(self, key: Any, data: Any) -> None:
        path = self._path(key)
        draft = path.with_suffix(f".{os.getpid()}.tmp")
        with contextlib.suppress(OSError):  # a full disk costs a recompilation, not the run
            self.folder.mkdir(exist_ok=True)
            try:
                draft.write_bytes(dumps(data))
                os.replace(draft, path)
            finally:
                draft.unlink(missing_ok=True)

    def flush(self) -> None:
        """numba calls this before it recompiles. A file's name already says if it is current."""


@cache
def _fingerprint(name: str) -> str:
    """A hash of a module's source and constants, and of every module that it takes code from."""
    digest, pending, seen = hashlib.sha256(), [name], {name}
    while pending:
        module = sys.modules[pending.pop()]
        digest.update(Path(str(module.__file__)).read_bytes())
        for key, value in sorted(vars(module).items()):
            if key.isupper() and isinstance(value, int | float):
                digest.update(f"{key}={value}".encode())
            origin = _origin(value)
            if origin.startswith(_COMPILED) and origin not in seen:
                seen.add(origin)
                pending.append(origin)
    return digest.hexdigest()


def _origin(value: object) -> str:
    """The module of something that compiled code can hold: a function, a tuple, a module."""
    if isinstance(value, Dispatcher):
        return str(value.py_func.__module__)
    if isinstance(value, FunctionType) or (isinstance(value, type) and issubclass(value, tuple)):
        return value.__module__
    return value.__name__ if isinstance(value, ModuleType) else ""
