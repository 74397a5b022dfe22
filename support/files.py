"""Reading text as people save it, and writing files so that nothing is lost."""

import os
import re
import stat
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError
from knightboard.support.values import brief

FilePath = str | os.PathLike[str]

MAX_FILE_BYTES = 2**30

# Suffixes that promise a format. `.txt`, `.out`, `.dat` and the like promise none.
_FORMAT_SUFFIX = re.compile(
    r"""\.(html?|xhtml|xml|md|rst|tex|rtf|pdf|e?ps|docx?|odt|pptx?|ipynb  # documents
    | svgz?|png|jpe?g|gif|bmp|tiff?|webp|mp4|webm  # pictures
    | csv|tsv|xlsx?|ods|parquet|feather|sqlite3?|db|h5|hdf5|mat|np[yz]|pkl|pickle  # tables
    | jsonl?|ndjson|toml|ya?ml|graphml|gexf|gml|dot|gv|pgn|fen  # data
    | lp|mps|nl|w?cnf|dimacs|opb|wbo|smt2?|[mfd]zn|xcsp3?|pb|pbtxt|textproto  # models
    | zip|t?gz|bz2|xz|zst|tar|7z)""",
    re.VERBOSE,
)


def source_name(path: FilePath) -> str:
    """What messages call a file."""
    return "standard input" if os.fspath(path) == "-" else os.fspath(path)


def read_text(path: FilePath) -> str:
    """A file's text, tidied as by `decode`. The path "-" is standard input."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the name of a file, not {brief(path)}")
    name = source_name(path)
    try:
        if os.fspath(path) == "-":
            return decode(_read_bounded(sys.stdin.buffer, name), name)
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_FILE_BYTES:
                raise _too_large(name)
            return decode(_read_bounded(file, name), name)
    except FileNotFoundError:
        raise InputError(f"{name}: no such file; check the name and the folder") from None
    except OSError as error:
        raise InputError(f"{name}: cannot be read ({error.strerror})") from None


def _read_bounded(file: BinaryIO, name: str) -> bytes:
    chunks, size = [], 0
    while chunk := file.read(2**20):
        chunks.append(chunk)
        size += len(chunk)
        if size > MAX_FILE_BYTES:
            raise _too_large(name)
    return b"".join(chunks)


def _too_large(name: str) -> InputError:
    return InputError(f"{name}: larger than the limit of {MAX_FILE_BYTES // 2**20:,} MiB")


def decode(data: bytes, source: str) -> str:
    """Text from UTF-8, Windows-1252, or marked UTF-16 or UTF-32, tidied as by `tidy`."""
    with off_clock():
        from charset_normalizer import from_bytes

    # An empty sample leaves the choice to the first encoding that is valid. Given one, the
    # library finds a board's symbols too unlike prose, and reads UTF-8's "a1 → b3" as Windows-1252.
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252"]
    best = from_bytes(data, steps=1, chunk_size=0, cp_isolation=encodings, threshold=1.0).best()
    if best is None or "\0" in str(best):
        raise InputError(f"{source}: not a text file; save it as plain text in UTF-8")
    return tidy(str(best))


def tidy(text: str) -> str:
    """Text with "\\n" line ends, ordinary spaces, and no marks that are no part of it."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii():
        text = text.replace("\ufeff", "").replace("\u200b", "").replace("\xa0", " ")
    if "```" in text:  # the fence around what was copied from Markdown
        text = re.sub(r"(?m)^[ \t]*+```\w*[ \t]*$", "", text)
    if text[:4] == "sep=" and text[5:6] == "\n":  # Excel's note of its separator
        text = text[5:]
    return text.removesuffix("\x1a")


def require_suffix(
    path: FilePath, what: str, suffixes: Collection[str], *, strict: bool = False
) -> str:
    """The suffix in lower case, unless it names a format that `what` is not written in.

    A writer that needs the suffix to choose its format is `strict`, and takes only `suffixes`.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the name of a file, not {brief(path)}")
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes and (strict or _FORMAT_SUFFIX.fullmatch(suffix)):
        cause = f"{what} cannot be written as {suffix}" if suffix else f"{what} needs a suffix"
        raise InputError(f"{path}: {cause}; the name must end in {' or '.join(suffixes)}")
    return suffix


def require_writable(path: FilePath) -> None:
    """Refuse a path that cannot be written, so that no work is done for nothing."""
    target = Path(path)
    try:
        if target.is_dir():
            raise InputError(f"{path}: is a folder; give the name of a file")
        if _is_stream(target):
            return
        if not target.parent.is_dir():
            raise InputError(f"{path}: the folder {target.parent} does not exist; create it first")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"{path}: cannot be written (read-only); choose another name")
        draft = _draft(target.resolve())
        draft.touch()
        draft.unlink()
    except OSError as error:
        raise _unwritable(path, error) from None


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a path to write to. It replaces `path` only if the block ends without an error."""
    try:
        if _is_stream(Path(path)):
            yield Path(path)
            return
        target = Path(path).resolve()
        draft = _draft(target)
        try:
            yield draft
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _unwritable(path, error) from None


def write_text(path: FilePath, text: str) -> None:
    """Write a whole file in UTF-8, or leave the old one as it was."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")


def _is_stream(path: Path) -> bool:
    """Pipes and devices are written in place: renaming a file over one would destroy it."""
    return path.exists() and not path.is_file() and not path.is_dir()


def _draft(target: Path) -> Path:
    """A hidden sibling with the same suffix, since some writers choose their format by it."""
    return target.with_name(f".{target.stem[:100]}.{os.urandom(4).hex()}{target.suffix}")


def _unwritable(path: FilePath, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be written ({error.strerror}); choose another place")
