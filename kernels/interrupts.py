"""Holding Ctrl-C back from code that would lose it."""

import signal
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any


class HeldInterrupt:
    """Notes a Ctrl-C inside its `with` blocks, which nest, and passes it on later.

    A compiler spends much of its time in destructors and in callbacks from C, where Python
    drops a `KeyboardInterrupt` and carries on. Only the main thread receives signals, so
    calls from other threads do nothing.
    """

    def __init__(self) -> None:
        self._depth = 0
        self._handler: Callable[[int, FrameType | None], Any] | None = None
        self._pending = False

    def __enter__(self) -> None:
        if not _is_main_thread():
            return
        if self._depth == 0 and callable(handler := signal.getsignal(signal.SIGINT)):
            signal.signal(signal.SIGINT, self._note)
            self._handler = handler
        self._depth += 1

    def __exit__(self, *_: object) -> None:
        if not _is_main_thread():
            return
        self._depth -= 1
        if self._depth == 0 and (handler := self._handler):
            self._handler = None
            signal.signal(signal.SIGINT, handler)
            self._pass_to(handler)

    def deliver(self) -> None:
        """Pass a held Ctrl-C on now, from a place where an exception is safe."""
        if self._handler and _is_main_thread():
            self._pass_to(self._handler)

    def _note(self, number: int, frame: FrameType | None) -> None:
        self._pending = True

    def _pass_to(self, handler: Callable[[int, FrameType | None], Any]) -> None:
        if self._pending:
            self._pending = False
            handler(signal.SIGINT, None)


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
