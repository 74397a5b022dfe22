"""The `knightboard` command. Its modules import heavy code only inside the commands."""

import difflib
import errno
import functools
import os
import re
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, Any, TextIO

import typer

from knightboard.cli import exits
from knightboard.cli.commands.compare import compare
from knightboard.cli.commands.crosscheck import crosscheck
from knightboard.cli.commands.generate import generate
from knightboard.cli.commands.grade import grade
from knightboard.cli.commands.klondike import klondike
from knightboard.cli.commands.levels import levels
from knightboard.cli.commands.placements import cover, pack
from knightboard.cli.commands.queens import amazes, queens
from knightboard.cli.commands.report import report
from knightboard.cli.commands.routes import longest, path
from knightboard.cli.commands.solvers import solvers
from knightboard.cli.commands.tour import tour
from knightboard.cli.commands.verify import verify
from knightboard.problems.terrain import UnknownLetter
from knightboard.support.errors import InputError, SolverError
from knightboard.support.memory import (
    LEAST_COMPILED_MIB,
    LEAST_MIB,
    LEAST_PICTURE_MIB,
    is_memory_short,
    require_memory,
)
from knightboard.support.values import printable
from knightboard.support.version import VERSION

# Each command is a function that returns its exit code.
_COMMANDS = (
    levels,
    path,
    longest,
    tour,
    queens,
    amazes,
    pack,
    cover,
    klondike,
    compare,
    report,
    verify,
    crosscheck,
    generate,
    grade,
    solvers,
)
COMMANDS: dict[str, Callable[..., int]] = {command.__name__: command for command in _COMMANDS}

_HEAVY = (compare, report, verify, crosscheck, generate, grade)  # they load scipy, or run CP-SAT
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
_OUT_OF_MEMORY = (
    f"out of memory: a command needs at least {LEAST_MIB} MiB, {LEAST_PICTURE_MIB} with a picture, "
    f"and {LEAST_COMPILED_MIB} with a compiled solver, CP-SAT, workers or a report; allow more "
    "(ulimit -v), or try a smaller problem or another solver"
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line and return its exit code."""
    if sys.stdout is None:
        return _fail("the output cannot be written (it is closed)", exits.BAD_INPUT)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if arguments is None else arguments)
    try:
        return _guarded(_dispatch)(words)
    except SystemExit as leaving:
        return leaving.code if isinstance(leaving.code, int) else exits.ANSWER


def _dispatch(words: list[str]) -> int:
    if words and words[0] not in COMMANDS and not words[0].startswith("-"):
        _require_map(words[0])
        words = ["levels", *words]
    _refuse_misreadings(words)
    app = typer.Typer(
        rich_markup_mode=None,  # rich would triple the time that --help takes
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    for name in words[:1] if words and words[0] in COMMANDS else COMMANDS:
        app.command(name)(_exiting(COMMANDS[name]))
    app(words or ["--help"], prog_name="knightboard")
    return exits.ANSWER


def _require_map(word: str) -> None:
    """A first word that is no command is a map, unless it is plainly a mistyped command."""
    if word.isalpha() and not os.path.exists(word):
        near = "".join(f"did you mean {x}? " for x in difflib.get_close_matches(word, COMMANDS, 1))
        raise InputError(
            f"{word!r} is no command and no file; {near}choose from {', '.join(COMMANDS)}"
        )


def _refuse_misreadings(words: list[str]) -> None:
    """typer would take a negative size for a flag, and keep only the last of several solvers."""
    if len(words) > 1 and re.fullmatch(r"-[0-9][0-9.x]*", words[1]):
        raise InputError(f"a size or a deal's number must be at least 1, not {words[1]}")
    solvers = [word for word in words if word.partition("=")[0] in ("--solver", "--algorithm")]
    if len(solvers) > 1 and words[0] not in ("compare", "verify", "grade"):
        raise InputError(f"{words[0]} takes one --solver; `knightboard compare` runs several")


def _version(wanted: bool) -> None:
    if wanted:
        print("knightboard", VERSION)
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Chessboard problems, solved exactly and by heuristics, with every answer checked.

    \b
    Examples:
      knightboard testcases/map1.txt     the five levels on one map
      knightboard tour 8 --closed
      knightboard compare

    Exit codes: 0 an answer, 1 a definite no, 2 bad input, 3 gave up, 4 an internal error,
    130 interrupted.
    """


def _exiting(command: Callable[..., int]) -> Callable[..., None]:
    """A command as typer runs it. It is guarded in here, or typer would take some errors first."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        raise typer.Exit(_guarded(command)(**arguments))

    return run


def _guarded(function: Callable[..., int]) -> Callable[..., int]:
    """Turn every way that a command can end into a short message and an exit code."""

    def run(*words: Any, **arguments: Any) -> int:
        try:
            if arguments:  # a command is about to run; --help needs next to nothing
                require_memory(LEAST_COMPILED_MIB if function in _HEAVY else LEAST_MIB)
            code = function(*words, **arguments)
            sys.stdout.flush()
            return code
        except InputError as error:
            flagged = error.flagged if isinstance(error, UnknownLetter) else ""
            return _fail(("costs" in arguments and flagged) or str(error), exits.BAD_INPUT)
        except SolverError as error:
            return _fail(str(error), exits.DEFINITE_NO)
        except KeyboardInterrupt:
            return _fail("interrupted", exits.INTERRUPTED)
        except BrokenPipeError:
            _write_or_drop(sys.stdout)
            return exits.BROKEN_PIPE
        except Exception as error:
            if isinstance(error, OSError) and error.errno in _CANNOT_WRITE:
                place = error.filename or "the output"
                return _fail(f"{place} cannot be written ({error.strerror})", exits.BAD_INPUT)
            if isinstance(error, MemoryError) or is_memory_short():
                return _fail(_OUT_OF_MEMORY, exits.GAVE_UP)
            if os.environ.get("KNIGHTBOARD_DEBUG"):
                raise
            advice = "set KNIGHTBOARD_DEBUG=1 for a traceback"
            return _fail(f"internal error: {error!r}; {advice}", exits.INTERNAL_ERROR)

    return run


def _fail(message: str, code: int) -> int:
    safe = "\n".join(map(printable, message.split("\n")))
    _write_or_drop(sys.stdout)
    _write_or_drop(sys.stderr, f"knightboard: {safe}\n")
    return code


def _write_or_drop(stream: TextIO | None, text: str = "") -> None:
    """A stream that fails is led to nowhere, since Python flushes it once more as it ends."""
    if stream is None:
        return
    try:
        print(text, end="", file=stream, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
