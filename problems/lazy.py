"""Late imports, so that a table can name code without paying for loading it."""

import importlib
from typing import Any

from knightboard.problems.clock import off_clock

_loaded: dict[str, Any] = {}


def load(target: str) -> Any:
    """The object named by "folder.module:name", imported off the solver's clock."""
    if target not in _loaded:
        module, _, name = target.partition(":")
        with off_clock():
            _loaded[target] = getattr(importlib.import_module(f"knightboard.{module}"), name)
    return _loaded[target]
