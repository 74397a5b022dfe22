"""The disk cache of compiled kernels, with each file named after what it was compiled from.

numba's own cache has three faults that could change an answer. It keeps stale code when a helper
in another file changes. Two processes that compile different signatures at once can leave its
index pointing at the wrong code. And it runs whatever machine code it finds, however damaged.
"""

import contextlib
import hashlib
import os
from pathlib import Path
from types import FunctionType

from knightboard.support.errors import InputError
from knightboard.support.files import replacing

SUBFOLDER = "knightboard"  # of NUMBA_CACHE_DIR
_SEAL = hashlib.sha256().digest_size


def entry(folder: Path, function: FunctionType, origin: object) -> Path:
    """The file for code compiled from `origin`, whose `repr` says all that the code depends on."""
    return folder / _name(function, hashlib.sha256(repr(origin).encode()).hexdigest()[:32])


def may_hold(function: FunctionType) -> bool:
    """Whether some version of a function lies where numba would look. A guess, without numba."""
    name, home = _name(function, "*"), Path(function.__code__.co_filename).parent
    users = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    places = [(home / "__pycache__", name), (Path(users, "numba"), f"{home.name}_*/{name}")]
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        places = [(Path(chosen, SUBFOLDER), name)]
    try:
        return any(any(folder.glob(pattern)) for folder, pattern in places)
    except OSError:
        return False


def _name(function: FunctionType, version: str) -> str:
    return f"{function.__module__}.{function.__name__}.{version}.nbc"


def read(path: Path) -> bytes | None:
    """Exactly what was written under this name, or else None."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    return stored[_SEAL:] if stored[:_SEAL] == _seal(path, stored[_SEAL:]) else None


def write(path: Path, code: bytes) -> None:
    with contextlib.suppress(OSError, InputError):  # a full disk costs a recompilation, not the run
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(_seal(path, code) + code)


def _seal(path: Path, code: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + code).digest()
