"""The disk cache of compiled kernels, with each file named after what it was compiled from.

numba's own cache has three faults that could change an answer. It keeps stale code when a helper
in another file changes. Two processes that compile different signatures at once can leave its
index pointing at the wrong code. And it runs whatever machine code it finds, however damaged.
"""

import contextlib
import hashlib
from pathlib import Path

from knightboard.support.errors import InputError
from knightboard.support.files import replacing

_SEAL = hashlib.sha256().digest_size


def entry(folder: Path, name: str, origin: object) -> Path:
    """The file for code compiled from `origin`, whose `repr` says all that the code depends on."""
    return folder / f"{name}.{hashlib.sha256(repr(origin).encode()).hexdigest()[:32]}.nbc"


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
