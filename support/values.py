"""Validation of the plain values that problems and settings are made of."""

import math
import numbers
import reprlib
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import Any

from knightboard.support.errors import InputError


def brief(value: object) -> str:
    """A value as an error message quotes it: never long, and free of control characters."""
    if isinstance(value, numbers.Integral) and not isinstance(value, bool):
        return str(int(value)) if abs(int(value)) < 10**30 else "a number of over 30 digits"
    if isinstance(value, str):
        return repr(value if len(value) <= 60 else value[:57] + "...")
    return reprlib.repr(value)


def digits(number: int) -> str:
    """A whole number of any length. `str` refuses over 4,300 digits, which a count may have."""
    return str(Decimal(number))


def grouped(count: int) -> str:
    """A count with commas, for a message or a table. A very long one loses its middle."""
    text = f"{Decimal(count):,}"
    return text if len(text) < 64 else f"{text[:19]}...{text[-19:]} ({len(digits(count)):,} digits)"


def printable(value: object) -> str:
    """Text that others chose, with control characters made visible and harmless."""
    text = str(value)
    if text.isprintable():
        return text
    return "".join(x if x.isprintable() else ascii(x)[1:-1] for x in text)


def as_integer(value: object) -> int | None:
    """`value` as an int if it is a whole number (3, 3.0, a numpy integer), otherwise None."""
    if isinstance(value, bool):
        return None
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real) and float(value).is_integer():
        return int(float(value))
    return None


def whole(value: object, name: str, least: int | None = 0, most: int | None = None) -> int:
    """`value` as an int within the given range."""
    number = as_integer(value)
    if number is None:
        raise InputError(f"{name} must be a whole number, not {brief(value)}")
    if least is not None and number < least:
        raise InputError(f"{name} must be at least {least:,}, not {brief(number)}")
    if most is not None and number > most:
        raise InputError(f"{name} must be at most {most:,}, not {brief(number)}")
    return number


def seconds(value: object, name: str = "the time limit") -> float | None:
    """A positive number of seconds, or None for no limit."""
    if value is None or value == math.inf:
        return None
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not float(value) > 0:
        raise InputError(f"{name} must be a positive number of seconds, not {brief(value)}")
    return float(value)


def flag(value: object, name: str) -> bool:
    """`value` as a bool; text such as "false" is refused, since it would count as true."""
    if isinstance(value, str) or (not isinstance(value, int) and type(value).__name__ != "bool"):
        raise InputError(f"{name} must be true or false, not {brief(value)}")
    return bool(value)


def choice(value: object, name: str, choices: Collection[str]) -> str:
    """`value` as one of `choices`, whatever its case."""
    if isinstance(value, str) and value.strip().lower() in choices:
        return value.strip().lower()
    raise InputError(f"unknown {name} {brief(value)}; choose from {', '.join(choices)}")


def table(
    value: object, name: str, required: Collection[str], optional: Collection[str] = ()
) -> Mapping[str, Any]:
    """`value` as a mapping that has every required key and no unknown one."""
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must be a table of keys and values, not {brief(value)}")
    for key in value:
        if key not in required and key not in optional:
            known = ", ".join(dict.fromkeys([*required, *optional]))
            raise InputError(f"{name} has the unknown key {brief(key)}; its keys are {known}")
    for key in required:
        if key not in value:
            raise InputError(f"{name} lacks the key {key!r}")
    return value
