"""Reaching a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from knightboard.support.errors import InputError
from knightboard.support.values import brief

CONNECT_SECONDS = 10


@contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """A Dask client for a scheduler's address. A client is passed through, and left open."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'a scheduler needs Dask: pip install ".[cluster]" in the checkout'
        ) from None
    if isinstance(scheduler, Client):
        yield scheduler
        return
    if not isinstance(scheduler, str) or not scheduler.strip():
        raise InputError(
            f"the scheduler must be an address or a Dask client, not {brief(scheduler)}"
        )
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(
            f"no Dask scheduler answers at {brief(scheduler)}; start one with `dask scheduler` "
            "and give its address, as tcp://HOST:8786"
        ) from None
    with client:
        yield client
