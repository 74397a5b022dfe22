"""What a comparison records about the software and the hardware that it ran on."""

import contextlib
import hashlib
import platform
import re
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import psutil

from knightboard.problems.budget import available_cores
from knightboard.support.version import VERSION

_LIBRARIES = ("ortools", "numba", "numpy", "scipy", "networkx")
_PACKAGE, _SOURCES = Path(__file__).parents[1], "*/**/*.py"


@cache
def versions() -> dict[str, str]:
    found = {"knightboard": VERSION, "python": platform.python_version()}
    for name in _LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


def usable_memory(root: Path = Path("/")) -> int:
    """Bytes: the machine's memory, or the least limit of this process's control groups."""
    limits = [int(psutil.virtual_memory().total)]
    with contextlib.suppress(OSError):
        groups = (root / "proc/self/cgroup").read_text(errors="replace")
        for controller, group in re.findall(r"(?m)^\d+:(memory|):/(.*)", groups):
            name = "memory.limit_in_bytes" if controller else "memory.max"  # version 1, or 2
            for folder in (Path(group), *Path(group).parents):
                file = root / "sys/fs/cgroup" / controller / folder / name
                with contextlib.suppress(OSError, ValueError):  # no such group here, or "max"
                    limits.append(int(file.read_text()))
    return min(limits)


def hardware() -> dict[str, Any]:
    gigabytes = usable_memory() / 2**30
    return {
        "processor": _processor(),
        "cores": available_cores(),
        "memory": f"{round(gigabytes) or round(gigabytes, 2)} GB",
        "system": f"{platform.system()} {platform.machine()}",
    }


def _processor() -> str:
    with contextlib.suppress(OSError):
        if match := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return match[1].strip()
    return platform.processor() or platform.machine()


@cache
def solver_code_hash() -> str:
    """Changes with the code in any folder of the package, and with the libraries beneath it."""
    digest = hashlib.sha256(repr(versions()).encode())
    for file in sorted(_PACKAGE.glob(_SOURCES)):
        digest.update(file.read_bytes())
    return digest.hexdigest()
