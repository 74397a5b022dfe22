"""How Jupyter shows an object. The pictures are drawn higher up, so `api` sets this hook."""

from collections.abc import Callable
from typing import Any

html: Callable[[Any], str | None] = lambda item: None  # noqa: E731
