"""Hashes of a user's code, so that a stored run is reused only while that code is unchanged.

A hash that differs without need costs a repeated run. One that stays the same after an edit
would report stale results, so every doubt is settled the first way.
"""

import ast
import hashlib
import io
import os
import pickle
import re
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

_CODE_SUFFIXES = (".py", ".sh", ".jar", ".java", ".js", ".rb", ".pl", ".jl", ".R", ".lua", ".exe")
_SCRIPT_BYTES = 2**14


@cache
def _library_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    folders += [*site.getsitepackages(), site.getusersitepackages(), str(Path(__file__).parents[2])]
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


def files_hash(files: Iterable[str | Path], folder: str | None = None) -> str:
    """A hash of these files, and of the code that they import or start from `folder`."""
    pending = [Path(file) for file in files]
    roots = {path.parent for path in pending} | ({Path(folder)} if folder else set())
    hashes: dict[Path, str] = {}
    while pending:
        if (path := Path(os.path.normpath(pending.pop()))) not in hashes:
            hashes[path] = file_hash(path)
            for name in _imports(path) if path.suffix == ".py" else ():
                pending += (x for root in roots | {path.parent} for x in _module_files(root, name))
            for root in {Path(folder), path.parent} if folder else ():
                pending += named_code(_script_text(path), root)
    return hashlib.sha256("".join(sorted(hashes.values())).encode()).hexdigest()


def _imports(path: Path) -> set[str]:
    """Read from the text, since an import inside a function has not happened yet."""
    try:
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
    except (OSError, SyntaxError, ValueError):
        return set()
    names = {x.name for n in nodes if isinstance(n, ast.Import | ast.ImportFrom) for x in n.names}
    return names | {n.module for n in nodes if isinstance(n, ast.ImportFrom) and n.module}


def _module_files(root: Path, name: str) -> Iterator[Path]:
    top = name.partition(".")[0]
    if top.isidentifier():
        if os.path.isfile(root / f"{top}.py"):
            yield root / f"{top}.py"
        elif os.path.isdir(root / top) and not os.path.exists(root / top / "pyvenv.cfg"):
            yield from (root / top).rglob("*.py")


def named_code(command: str, folder: Path) -> Iterator[Path]:
    """The code that the words of a command or a script name: files, modules and Java classes."""
    words = {word.lstrip("/") for word in re.findall(r"[\w./\\+-]{1,200}", command)}
    words |= set(re.findall(r"(?<![\w.)}])/[\w./+-]{1,200}", command))
    for word in words:
        path = folder / word
        if os.path.isfile(path) and (path.suffix in _CODE_SUFFIXES or os.access(path, os.X_OK)):
            yield path
    for name in re.findall(r"(?<!\S)-m\s*([\w.]+)", command):
        yield from _module_files(folder, name)
    names = [word.replace(".", "/") for word in words if re.fullmatch(r"\w+(\.\w+)*", word)]
    for root in {folder, *(folder / word for word in words if os.path.isdir(folder / word))}:
        for name in names:
            if os.path.isfile(main := root / f"{name}.class"):
                yield from main.parent.rglob("*.class")


def _script_text(path: Path) -> str:
    """The text of a file that may be a wrapper around the real solver; "" for any other."""
    try:
        with open(path, "rb") as file:
            head = file.read(_SCRIPT_BYTES)
    except OSError:
        return ""
    is_script = head.startswith(b"#!") or path.suffix in (".sh", ".bat", ".cmd", ".ps1")
    return os.fsdecode(head) if is_script and path.suffix != ".py" else ""


def object_hash(value: Any) -> str:
    """A hash of an object by what it does: code, constants, and the globals that it reads."""
    try:
        return _Outline([]).digest(value)
    except Exception:  # it holds something that cannot be pickled
        return os.urandom(32).hex()


class _Outline(pickle.Pickler):
    """A pickle without what changes between processes: line numbers, cell names, set order."""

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
