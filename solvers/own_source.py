"""Hashes of a user's code, so that a stored run is reused only while that code is unchanged.

A hash that differs without need costs a repeated run. One that stays the same after an edit
would report stale results, so every doubt is settled the first way.
"""

import ast
import hashlib
import io
import os
import pickle
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any


@cache
def _library_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [*site.getsitepackages(), site.getusersitepackages(), str(Path(__file__).parents[1])]
    return tuple(os.path.join(folder, "") for folder in folders)


def is_users(file: str) -> bool:
    """False for the files of Python, of installed libraries and of this package."""
    return not file.startswith(("<frozen", *_library_folders()))


def file_hash(path: str | Path) -> str:
    try:
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return os.urandom(32).hex()


def source_hash(files: Iterable[str]) -> str:
    """A hash of these files, of the user's modules loaded here, and of the neighbours they import.

    It is meant for a worker process, which holds the code of one solver only.
    """
    loaded = [vars(m).get("__file__") for m in list(sys.modules.values()) if type(m) is ModuleType]
    return files_hash([*files, *(file for file in loaded if file and is_users(file))])


def files_hash(files: Iterable[str]) -> str:
    """A hash of these files and, for those in Python, of the neighbours they import."""
    pending = [Path(file) for file in files]
    hashes: dict[Path, str] = {}
    while pending:
        if (path := pending.pop()) not in hashes:
            hashes[path] = file_hash(path)
            pending += _imported_neighbours(path)
    return hashlib.sha256("".join(sorted(hashes.values())).encode()).hexdigest()


def _imported_neighbours(path: Path) -> Iterator[Path]:
    """Read from the text, since an import inside a function has not happened yet."""
    try:
        nodes = list(ast.walk(ast.parse(path.read_bytes()))) if path.suffix == ".py" else []
    except (OSError, SyntaxError, ValueError):
        return
    names = {x.name for n in nodes if isinstance(n, ast.Import | ast.ImportFrom) for x in n.names}
    names |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module}
    for name in {name.partition(".")[0] for name in names}:
        if (file := path.parent / f"{name}.py").is_file():
            yield file
        elif (path.parent / name / "__init__.py").is_file():
            yield from (path.parent / name).rglob("*.py")


def object_hash(value: Any) -> str:
    """A hash of an object by what it does: code, constants, and the globals that it reads."""
    try:
        return _Outline([]).digest(value)
    except Exception:  # it holds something that cannot be pickled
        return os.urandom(32).hex()


class _Outline(pickle.Pickler):
    """A pickle without what changes between sessions: line numbers, cell names, set order."""

    def __init__(self, entered: list[Any]) -> None:
        self._bytes, self._entered = io.BytesIO(), entered
        super().__init__(self._bytes)

    def digest(self, value: Any) -> str:
        self.dump(value)
        return hashlib.sha256(self._bytes.getvalue()).hexdigest()

    def persistent_id(self, value: Any) -> str | None:
        if isinstance(value, ModuleType):
            return value.__name__
        if type(value) in (set, frozenset):
            return "".join(sorted(_Outline(self._entered).digest(item) for item in value))
        if any(value is other for other in self._entered):
            return "itself"
        parts = _parts(value)
        return None if parts is None else _Outline([*self._entered, value]).digest(parts)


def _parts(value: Any) -> list[Any] | None:
    """What a piece of the user's code is made of; None for anything else."""
    if isinstance(value, CodeType):
        return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
    if isinstance(value, FunctionType):
        if not is_users(value.__code__.co_filename):
            return [value.__module__, value.__qualname__, getattr(value, "__wrapped__", None)]
        known = value.__globals__
        read = [(name, known[name]) for name in sorted(_names(value.__code__)) if name in known]
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return [value.__code__, value.__defaults__, value.__kwdefaults__, cells, read]
    if isinstance(value, type) and _is_users_class(value):
        members = [
            (name, member)
            for name, member in sorted(vars(value).items())
            if isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))
        ]
        return [value.__name__, value.__bases__, members]
    if isinstance(value, property):
        return [value.fget]
    if not isinstance(value, type) and hasattr(value, "__wrapped__"):  # cached, compiled, static
        return [value.__wrapped__]
    return None


def _names(code: CodeType) -> set[str]:
    inner = (_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def _is_users_class(value: type) -> bool:
    if value.__module__ == "__main__" or value.__module__ not in sys.modules:
        return True
    return is_users(getattr(sys.modules[value.__module__], "__file__", None) or "<frozen")
