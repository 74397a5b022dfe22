"""Ending a process together with all that it started."""

import contextlib
import os
import signal
import sys

import psutil


def descendants(pid: int) -> list[psutil.Process]:
    try:
        return list(psutil.Process(pid).children(recursive=True))
    except psutil.Error:
        return []


def end_tree(pid: int) -> None:
    """Kill a process that leads its own group, its descendants, and the orphans in that group."""
    family = descendants(pid)
    with contextlib.suppress(psutil.Error):
        family.append(psutil.Process(pid))
    for process in family:
        with contextlib.suppress(psutil.Error):
            if process.pid != os.getpid():
                process.kill()
    end_group(pid)


def end_group(leader: int) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def kill_group_on_close(reader: int, leader: int) -> None:
    """Have Linux kill a process group as soon as this pipe's writing end closes.

    The kernel closes it however its holder ends, so this works after `kill -9` too, and while
    the group is too busy to run a watching thread. On other systems it does nothing.
    """
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(reader, fcntl.F_SETOWN, -leader)
            fcntl.fcntl(reader, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(reader, fcntl.F_SETFL, fcntl.fcntl(reader, fcntl.F_GETFL) | os.O_ASYNC)


def ending(code: int | None) -> str:
    """How a process ended, worded to follow its name."""
    if code is None or code >= 0:
        return f"ended with exit code {code}"
    try:
        return f"was killed by {signal.Signals(-code).name}"
    except ValueError:
        return f"was killed by signal {-code}"
