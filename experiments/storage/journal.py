"""Writing a comparison's folder, so that a kill at any moment loses no finished run.

`runs.jsonl` holds the runs of the latest comparison. Those that it did not ask for move to
`earlier.jsonl`, where a later comparison can still find them.
"""

import contextlib
import errno
import json
import os
import time
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, Self

import filelock

from knightboard.experiments.storage.parameters import PARAMETERS
from knightboard.experiments.storage.store import (
    MANIFEST,
    RUNS,
    merged_about,
    read_manifest,
    read_rows,
)
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, replacing, require_writable, write_text
from knightboard.support.stored import as_json
from knightboard.support.values import brief
from knightboard.workers.task import Row

EARLIER, LOCK, CSV, REPORT = "earlier.jsonl", ".lock", "runs.csv", "report.html"

_SYNC_SECONDS = 1.0
_NO_LOCKS = (errno.ENOLCK, errno.ENOTSUP)  # some network file systems have none at all
_encode = json.JSONEncoder(check_circular=False).encode

RunKey = tuple[str, int]  # the row's `key`, which covers all but the seed, and the seed


class Journal:
    """Sole use of a folder, from `with` to its end."""

    def __init__(self, folder: FilePath) -> None:
        if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
            raise InputError(f"`out` names a folder, not {brief(folder)}")
        self.folder = Path(folder)
        self._files = contextlib.ExitStack()

    def __enter__(self) -> Self:
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder}: is a file; --out names a folder")
        with contextlib.ExitStack() as files:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                # The system lifts it when this process ends, however it ends.
                files.enter_context(filelock.FileLock(self.folder / LOCK, timeout=0))
            except filelock.Timeout:
                raise InputError(
                    f"{self.folder}: another comparison is writing here; "
                    "wait for it, or choose another --out"
                ) from None
            except OSError as error:
                if error.errno not in _NO_LOCKS:
                    raise InputError(
                        f"{self.folder}: cannot be written ({error.strerror}); choose another --out"
                    ) from None
            for name in (MANIFEST, PARAMETERS, RUNS, CSV, REPORT):
                require_writable(self.folder / name)
            for name in (MANIFEST, PARAMETERS, RUNS, EARLIER, CSV, REPORT):
                stem, suffix = os.path.splitext(name)
                for draft in self.folder.glob(f".{stem}.{'[0-9a-f]' * 8}{suffix}"):
                    draft.unlink()  # a kill left it
            self._files = files.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._files.close()

    def begin(self, manifest: dict[str, Any], wanted: Collection[RunKey], fresh: bool) -> list[Row]:
        """Make the folder this comparison's, and return the stored runs that it can reuse.

        After each step below, every run is in one file at least, and the manifest knows all
        that `runs.jsonl` holds.
        """
        before = read_manifest(self.folder) if (self.folder / MANIFEST).exists() else None
        current, earlier = (_keyed(read_rows(self.folder / name)) for name in (RUNS, EARLIER))
        kept = {key: row for key, row in current.items() if key in wanted and not fresh}
        aside = {key: row for key, row in (earlier | current).items() if key not in kept}
        if fresh:
            aside = {key: row for key, row in aside.items() if key not in wanted}
        recalled = [row for key, row in aside.items() if key in wanted]
        if aside.keys() != earlier.keys():
            _write_rows(self.folder / EARLIER, aside.values())
        _write_rows(self.folder / RUNS, kept.values())
        if before and (kept or recalled):
            before["about"].pop("refused", None)  # of another suite, perhaps
            manifest["about"] = merged_about(manifest["about"], before["about"])
        (self.folder / PARAMETERS).unlink(missing_ok=True)  # it is of the manifest before
        write_text(self.folder / MANIFEST, _encode(manifest) + "\n")
        for name in (CSV, REPORT) if before else ():  # they show the comparison before this one
            (self.folder / name).unlink(missing_ok=True)
        self._file = self._files.enter_context(open(self.folder / RUNS, "ab", buffering=0))  # noqa: SIM115
        self._size, self._synced = self._file.tell(), time.monotonic()
        for row in recalled:
            self.add(row)
        return [*kept.values(), *recalled]

    def add(self, row: Row) -> None:
        line = rest = (_line(row) + "\n").encode()
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
            if time.monotonic() - self._synced > _SYNC_SECONDS:
                os.fsync(self._file.fileno())  # bounds what a power cut can take
                self._synced = time.monotonic()
        except OSError as error:
            with contextlib.suppress(OSError):
                self._file.truncate(self._size)
            raise InputError(
                f"{self.folder / RUNS}: cannot be written ({error.strerror}); the runs so far are "
                "kept, so make room and repeat the command"
            ) from None
        self._size += len(line)

    def finish(self, rows: Iterable[Row]) -> None:
        """Store the runs again, in the suite's order and with contradictions marked."""
        self._file.close()
        _write_rows(self.folder / RUNS, rows)


def _keyed(rows: Iterable[Row]) -> dict[RunKey, Row]:
    return {(row["key"], row["seed"]): row for row in rows}


def _write_rows(path: Path, rows: Iterable[Row]) -> None:
    with replacing(path) as draft, open(draft, "w", encoding="ascii", newline="\n") as file:
        file.writelines(_line(row) + "\n" for row in rows)
        file.flush()
        os.fsync(file.fileno())


def _line(row: Row) -> str:
    return as_json(row) if "count" in row else _encode(row)
