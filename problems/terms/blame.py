"""Errors that say which term or constraint is at fault, in the words that the user gave."""

from collections.abc import Iterator
from contextlib import contextmanager

from knightboard.support.errors import InputError
from knightboard.support.values import brief

_BEFORE = 25  # characters shown before the place of a mistake in a long text


class Flagged(str):
    """The text form of what a flag was given. Errors quote the flag and `typed`."""

    flag: str
    typed: str


def flagged(flag: str, typed: str, text: str | None = None) -> Flagged:
    made = Flagged(typed if text is None else text)
    made.flag, made.typed = flag, typed
    return made


class Misstated(InputError):
    cause: str
    column: int | None


def misstated(item: object, cause: str, column: int | None = None) -> Misstated:
    """`item` is a text, in which `column` counts from 1, or what was made of one."""
    shown = item.typed if isinstance(item, Flagged) else item
    if isinstance(shown, str):
        column = column if shown == item else None
        skipped = column - _BEFORE if column and column > 2 * _BEFORE else 0
        name = brief("..." * bool(skipped) + shown[skipped:])
    else:
        name = shortened(item)
    flag = f"{item.flag} " if isinstance(item, Flagged) else ""
    error = Misstated(f"{flag}{name}{f', column {column:,}' if column else ''}: {cause}")
    error.cause, error.column = cause, column
    return error


@contextmanager
def blaming(item: object) -> Iterator[None]:
    """An error in here is put down to `item`, in place of any part that it named."""
    try:
        yield
    except Misstated as error:
        raise misstated(item, error.cause, error.column) from None
    except InputError as error:
        raise misstated(item, str(error)) from None


def shortened(item: object) -> str:
    """A term or a constraint as a message quotes it."""
    text = str(item)
    return text if len(text) <= 100 else text[:97] + "..."
