"""What the package tells the user unasked, such as that it is compiling."""

import sys
from collections.abc import Callable

listeners: list[Callable[[str], None]] = []  # the last one, if any, stands in for standard error


def notify(text: str) -> None:
    if listeners:
        listeners[-1](text)
    else:
        print(f"knightboard: {text}", file=sys.stderr)
