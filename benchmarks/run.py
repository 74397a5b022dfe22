"""Run the benchmarks one after another, each in a fresh process: all, or those that are named."""

import os
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

NAMES = (
    "routes",
    "constrained_routes",
    "longest",
    "tours",
    "frontier",
    "intersections",
    "simple_paths",
    "explaining",
    "queens",
    "diagonals",
    "weighted_queens",
    "placements",
    "counting",
    "klondike",
    "portfolio",
    "engine",
    "certificates",
    "comparing",
    "startup",
    "scaling",
)


def main(names: list[str]) -> int:
    if unknown := set(names) - set(NAMES):
        print(f"no benchmark {', '.join(unknown)}; choose from {', '.join(NAMES)}", file=sys.stderr)
        return 2
    packages = ", ".join(
        f"{name} {version(name)}" for name in ("numpy", "numba", "ortools", "scipy")
    )
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(packages)
    failed = []
    for name in names or NAMES:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")]).returncode:
            failed.append(name)
    print(f"\nMissed or failed: {', '.join(failed)}" if failed else "\nEvery target was reached.")
    return int(bool(failed))


if __name__ == "__main__":
    raise SystemExit(main(sys.argv[1:]))
