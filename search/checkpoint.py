"""The file in which a count records its finished parts.

It is JSON Lines: a heading that names the format and the problem, then one line for each part. A
line carries a checksum, and one that is cut short or altered is dropped, so its part is counted
again. Nothing but a checkpoint of the same problem is ever overwritten.
"""

import json
import os
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, decode, require_suffix, require_writable, write_text
from knightboard.support.stored import FORMAT, long_integer, parse_json, require_format
from knightboard.support.values import brief, digits

_SYNC_SECONDS = 5.0
_MOST_BYTES = 100 << 20

Part = tuple[int, ...]


class Subject(NamedTuple):
    """What a checkpoint is of."""

    solver: str
    scheme: int  # how that solver cuts a count into parts
    problem: dict[str, Any]
    tag: int  # stands for the problem in each line's checksum
    name: Callable[[dict[str, Any]], str | None] = lambda problem: None  # for any heading's problem


class Checkpoint:
    """An open checkpoint. `weights` holds the parts that it had when it was opened."""

    def __init__(self, path: FilePath, subject: Subject) -> None:
        if not isinstance(path, str | os.PathLike) or os.fspath(path) in ("", "-"):
            raise InputError(f"checkpoint must be the name of a file, not {brief(path)}")
        self._path, self._subject = os.path.expanduser(path), subject
        if not os.path.exists(self._path):  # one that exists goes on under any name
            require_suffix(self._path, "a checkpoint", (".jsonl", ".ndjson", ".json"))
        require_writable(self._path)
        with self._using():
            data = self._read()
        self.weights = self._parse(data)
        sound = self._heading() + "".join(self._line(*item) for item in self.weights.items())
        with self._using():
            # A sound file stays in place, so that another process can go on appending to it.
            if data != sound.encode():
                write_text(self._path, sound)
            self._file = open(self._path, "ab", buffering=0)  # noqa: SIM115
        self._synced = time.monotonic()

    def add(self, part: Part, weight: int) -> None:
        """Record a part. It survives a kill at once, and a power cut after a few seconds."""
        with self._using():
            self._file.write(self._line(part, weight).encode())
            if time.monotonic() - self._synced > _SYNC_SECONDS:
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()

    def close(self) -> None:
        self._file.close()

    def _read(self) -> bytes:
        if not os.path.exists(self._path):
            return b""
        if not os.path.isfile(self._path) or os.path.getsize(self._path) > _MOST_BYTES:
            raise self._foreign()
        return Path(self._path).read_bytes()

    def _foreign(self) -> InputError:
        solver = self._subject.solver
        return InputError(
            f"{self._path}: is not a checkpoint of the solver {solver}; name another file"
        )

    def _heading(self) -> str:
        solver, scheme, problem = self._subject[:3]
        heading = {"format": FORMAT, "solver": solver, "scheme": scheme, "problem": problem}
        return json.dumps(heading) + "\n"

    def _line(self, part: Part, weight: int) -> str:
        scheme, tag = self._subject.scheme, self._subject.tag
        name, number = json.dumps(part), digits(weight)  # `json` stops at 4,300 digits
        checksum = zlib.crc32(f"[{scheme}, {tag}, {name}, {number}]".encode())
        return f'{{"part": {name}, "weight": {number}, "checksum": {checksum}}}\n'

    def _parse(self, data: bytes) -> dict[Part, int]:
        if self._heading().encode().startswith(data.strip()):
            return {}
        # We write ASCII. A power cut can leave any bytes in a line, and the others still count.
        text = decode(data.translate(None, bytes([0, *range(128, 256)])), self._path)
        lines = [line for line in map(str.strip, text.split("\n")) if line[:1] not in ("", "#")]
        self._require_heading(lines[0] if lines else "")
        weights: dict[Part, int] = {}
        for part, weight in filter(None, map(self._record, lines[1:])):
            if weights.setdefault(part, weight) != weight:
                raise InputError(
                    f"{self._path}: gives two different counts for the part {list(part)}, so "
                    "one machine miscounted; delete both lines to count that part again"
                )
        return weights

    def _require_heading(self, line: str) -> None:
        fix = "name another file, or delete this one to start afresh"
        try:
            heading = parse_json(line, self._path)
        except InputError:
            heading = None
        if (
            not isinstance(heading, dict)
            or heading.get("solver") != self._subject.solver
            or "scheme" not in heading
        ):
            raise self._foreign()
        require_format(heading, self._path)
        subject, problem = self._subject, heading.get("problem")
        if problem != subject.problem:
            ours = subject.name(subject.problem)
            theirs = subject.name(problem) if isinstance(problem, dict) else None
            other = theirs if theirs and theirs != ours else "another problem"
            raise InputError(
                f"{self._path}: is a checkpoint of {other}, not {ours or 'this one'}; {fix}"
            )
        if heading["scheme"] != subject.scheme:
            raise InputError(
                f"{self._path}: comes from a version of knightboard that cuts a count into other "
                f"parts; finish it with that version, or {fix}"
            )

    def _record(self, line: str) -> tuple[Part, int] | None:
        """None for a line that is not as it was written."""
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            record = _parsed(line)
            part, weight = tuple(record["part"]), record["weight"]
            whole = all(type(number) is int for number in (*part, weight))
            if whole and record == _parsed(self._line(part, weight)):
                return part, weight
        return None

    @contextmanager
    def _using(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"{self._path}: cannot be used ({error.strerror}); the parts in it are safe, so "
                "put that right or move the file, and run again"
            ) from None


def _parsed(line: str) -> Any:
    return json.loads(line, parse_int=long_integer)
