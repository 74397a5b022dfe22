"""The unit of time for the queens benchmarks: the textbook counter in `queens.c`."""

import os
import shlex
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

SOURCE = Path(__file__).with_name("queens.c")

# OEIS A000170.
_COUNTS = (
    1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104,
    666090624,
)  # fmt: skip
QUEENS = dict(enumerate(_COUNTS, start=1))


@cache
def textbook_seconds(n: int) -> float:
    """The seconds that the textbook counter takes for n-queens. It runs once in a process."""
    if n not in QUEENS:
        raise ValueError(f"the yardstick checks its count, which it knows up to n = {max(QUEENS)}")
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "queens.exe" if os.name == "nt" else "queens")
        compiler = shlex.split(os.environ.get("CC") or "cc")
        try:
            subprocess.run([*compiler, "-O3", "-o", program, SOURCE], check=True)
        except FileNotFoundError:
            raise SystemExit(
                f"the yardstick needs a C compiler: install {compiler[0]}, or set CC"
            ) from None
        start = time.perf_counter()
        printed = subprocess.run([program, str(n)], check=True, capture_output=True).stdout
        seconds = time.perf_counter() - start
    if int(printed) != QUEENS[n]:
        raise RuntimeError(f"the yardstick counted {int(printed)} for n = {n}, not {QUEENS[n]}")
    return seconds
