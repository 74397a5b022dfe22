"""What a comparison records about the software and the hardware that it ran on."""

import contextlib
import hashlib
import platform
import re
from functools import cache
from importlib import metadata, resources
from pathlib import Path
from typing import Any

import psutil

from knightboard.problems.budget import available_cores
from knightboard.support.version import VERSION

_LIBRARIES = ("ortools", "numba", "numpy", "scipy", "networkx")
_SOLVING_FOLDERS = (
    "support",
    "kernels",
    "problems",
    "graphs",
    "search",
    "heuristics",
    "models",
    "solvers",
)


@cache
def versions() -> dict[str, str]:
    found = {"knightboard": VERSION}
    found["python"] = platform.python_version()
    for name in _LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


def hardware() -> dict[str, Any]:
    return {
        "processor": _processor(),
        "cores": available_cores(),
        "memory": f"{psutil.virtual_memory().total / 2**30:.0f} GB",
        "system": f"{platform.system()} {platform.machine()}",
    }


def _processor() -> str:
    with contextlib.suppress(OSError):
        if match := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return match[1].strip()
    return platform.processor() or platform.machine()


@cache
def solver_code_hash() -> str:
    """Changes with the built-in solvers, the checkers, and the libraries beneath them."""
    digest = hashlib.sha256(repr(versions()).encode())
    for folder in _SOLVING_FOLDERS:
        for file in sorted(Path(str(resources.files(f"knightboard.{folder}"))).rglob("*.py")):
            digest.update(file.read_bytes())
    return digest.hexdigest()
