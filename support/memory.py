"""The least address space that our libraries load in, as docs/limits.md measures it.

Below it their native code aborts or hangs, which Python cannot catch, so we look beforehand.
"""

import mmap
import sys

LEAST_MIB, LEAST_PICTURE_MIB, LEAST_COMPILED_MIB = 165, 300, 600


def require_memory(least: int) -> None:
    """Raise `MemoryError` if the address space is capped below `least` MiB."""
    if sys.platform != "win32":
        import resource

        cap = resource.getrlimit(resource.RLIMIT_AS)[0]
        if cap != resource.RLIM_INFINITY and cap < least * 2**20:
            raise MemoryError(f"`ulimit -v` allows {cap // 2**20} MiB, and this needs {least}")


def is_memory_short() -> bool:
    """True if there is no room for one more library, whose failure to load takes many forms."""
    try:
        mmap.mmap(-1, 200 * 2**20).close()
    except (OSError, MemoryError):
        return True
    return False
