"""JSON as knightboard stores it: versioned by `format`, and read with care."""

import json
import math
import numbers
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from knightboard.support.errors import InputError
from knightboard.support.values import as_integer, brief, digits

FORMAT = 1
MAX_NESTING = 50
MAX_DIGITS = 100_000  # of a stored count


def parse_json(text: str, source: str) -> Any:
    """The value in `text`. Whole-line `#` comments are allowed, and a repeated key is not."""
    if "#" in text:
        text = "\n".join("" if ln.lstrip().startswith("#") else ln for ln in text.split("\n"))
    integer = long_integer if '"count"' in text else int
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats, parse_int=integer)
    except json.JSONDecodeError as error:
        place = f"{source}, line {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: not valid JSON ({error.msg})") from None
    except RecursionError:
        raise _too_deep(source) from None
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    except ValueError:
        raise InputError(f"{source}: holds a number that is too long to read") from None
    if text.count("[") + text.count("{") > MAX_NESTING:
        _require_shallow(value, source)
    return value


def as_json(stored: Mapping[str, Any], **written: str) -> str:
    """As `json.dumps`, with a `count` of any length, and the text of some values given."""
    if isinstance(stored.get("count"), int):
        written["count"] = digits(stored["count"])
    texts = (f'"{key}": {written.get(key) or json.dumps(x)}' for key, x in stored.items())
    return "{" + ", ".join(texts) + "}"


def long_integer(word: str) -> int:
    """`int` is quicker, but stops at 4,300 digits, and a count may have more."""
    return int(Decimal(word) if len(word) <= MAX_DIGITS else word)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise InputError(f"the key {brief(key)} appears twice; keep one")
        table[key] = value
    return table


def _require_shallow(value: Any, source: str) -> None:
    level: list[Any] = [[value]]
    for _ in range(MAX_NESTING + 1):
        inside = (item.values() if type(item) is dict else item for item in level)
        level = [child for children in inside for child in children if type(child) in (list, dict)]
        if not level:
            return
    raise _too_deep(source)


def _too_deep(source: str) -> InputError:
    return InputError(
        f"{source}: nested more than {MAX_NESTING} deep; this is not one of our files"
    )


def require_format(data: object, source: str) -> Mapping[str, Any]:
    """`data` as a stored object of a format that this version reads."""
    if not isinstance(data, Mapping) or "format" not in data:
        raise InputError(
            f"{source}: has no `format` key, so it is not a file that knightboard stored"
        )
    version = as_integer(data["format"])
    if version is None or version < 1:
        raise InputError(f"{source}: `format` must be {FORMAT}, not {brief(data['format'])}")
    if version > FORMAT:
        raise InputError(
            f"{source}: has format {brief(version)}, and this version of knightboard reads up to "
            f"{FORMAT}; upgrade knightboard to open it"
        )
    return data


def plain(value: Any) -> Any:
    """`value` in the types that JSON has. Anything foreign becomes its `repr`."""
    if value is None or type(value) in (int, str, bool):
        return value
    if isinstance(value, float):
        return float(value) if value - value == 0 else None  # JSON has no NaN or infinity
    if isinstance(value, list | tuple):
        return [item if type(item) is int else plain(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        listed = value.tolist()
        return listed if isinstance(listed, list) and len(listed) > 1000 else plain(listed)
    return plain(value.to_dict()) if hasattr(value, "to_dict") else repr(value)


def flat(values: Mapping[str, Any], longest: int = 200) -> dict[str, Any]:
    """Values that a cell of a table can hold. A list becomes text, and any other object nothing."""
    found: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, bool | str):
            found[name] = value[:longest] if isinstance(value, str) else value
        elif isinstance(value, numbers.Integral) and abs(int(value)) < 2**63:
            found[name] = int(value)
        elif isinstance(value, numbers.Real) and not isinstance(value, int):
            found[name] = float(value) if math.isfinite(value) else str(value)
        elif isinstance(value, list | tuple):
            found[name] = json.dumps(value, default=str, skipkeys=True)[:longest]
    return found
