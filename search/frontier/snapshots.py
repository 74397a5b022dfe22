"""What a count keeps in its checkpoint: its finished networks, and a table of the one under way.

The parts of this count follow one another, so the work done is a table, not a sum. That lies in a
file beside the checkpoint, which names it by its checksum. One that is lost or altered is ignored.
"""

import json
import os
import time
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from knightboard.problems.tours.problem import Tour
from knightboard.search.checkpoint import Checkpoint, Subject
from knightboard.search.frontier.network import Integers
from knightboard.search.frontier.tables import Table, size_of
from knightboard.support.files import FilePath, replacing

SCHEME = 1
"""Raise this whenever the networks, their vertices, the slots or the patterns change meaning."""

_SECONDS = 60.0  # between two snapshots, at least
_WRITING_SHARE = 0.1  # of the time, at most


class Snapshot(NamedTuple):
    vertices: Integers  # the order, which the table belongs to
    step: int
    table: Table


class Snapshots:
    """Its parts are `(network,)`, with the cycles, and `(network, step, checksum)`."""

    def __init__(self, path: FilePath, problem: Tour) -> None:
        text = json.dumps(problem.to_dict())
        subject = Subject("frontier", SCHEME, json.loads(text), zlib.crc32(text.encode()))
        self._checkpoint = Checkpoint(path, subject)
        self._path, self._tag = os.path.expanduser(path), subject.tag
        self._kept = [part for part in self._checkpoint.weights if len(part) == 3]
        self._due = time.monotonic() + _SECONDS

    def cycles(self, network: int) -> int | None:
        return self._checkpoint.weights.get((network,))

    def latest(self, network: int) -> Snapshot | None:
        for part in sorted(self._kept, reverse=True):
            with suppress(OSError, ValueError, EOFError, NotImplementedError, zipfile.BadZipFile):
                if part[0] == network:
                    with open(self._file(part), "rb") as file, np.load(file) as arrays:
                        vertices, *table = arrays.values()
                    if self._part(network, found := Snapshot(vertices, part[1], table)) == part:
                        return found
        return None

    def keep(self, network: int, vertices: Integers, step: int, table: Table, now: bool) -> None:
        """Store the table, if told to do so `now` or if it is time."""
        began = time.monotonic()
        if not step or not (now or began >= self._due):
            return
        part = self._part(network, Snapshot(vertices, step, table))
        with replacing(self._file(part)) as draft:
            np.savez(draft, vertices, *table)
        self._checkpoint.add(part, size_of(table))
        self._drop(network, unless=part)
        self._kept.append(part)
        self._due = began + max(_SECONDS, (time.monotonic() - began) / _WRITING_SHARE)

    def finish(self, network: int, cycles: int) -> None:
        self._checkpoint.add((network,), cycles)
        self._drop(network)

    def close(self) -> None:
        self._checkpoint.close()

    def _drop(self, network: int, unless: tuple[int, ...] = ()) -> None:
        for part in self._kept:
            if part[0] == network and part != unless:
                with suppress(OSError):
                    self._file(part).unlink()

    def _file(self, part: tuple[int, ...]) -> Path:
        return Path(f"{self._path}.{part[2]:08x}.npz")

    def _part(self, network: int, snapshot: Snapshot) -> tuple[int, int, int]:
        arrays = [snapshot.vertices, *snapshot.table]
        shapes = [(array.dtype.str, array.shape) for array in arrays]
        checksum = zlib.crc32(json.dumps([network, snapshot.step, shapes]).encode(), self._tag)
        for array in arrays:
            checksum = zlib.crc32(array.ravel().data, checksum)
        return network, snapshot.step, checksum
