"""A progress bar on standard error, shown only on a terminal and only for long work."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_DELAY_SECONDS = 0.5


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float, float], None]]:
    """Yield a function to call with (done, total)."""
    started = time.monotonic()
    bars: list[Any] = []

    def update(done: float, total: float) -> None:
        if not bars and time.monotonic() - started > _DELAY_SECONDS and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress

            bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            bars.append((stack.enter_context(bar), bar.add_task(title)))
        for bar, task in bars:
            bar.update(task, completed=done, total=total)

    with ExitStack() as stack:
        yield update
