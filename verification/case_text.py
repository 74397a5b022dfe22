"""A case's table of values as text that people can read: a board's rows stand one to a line."""

import json
import re
import textwrap
from collections.abc import Mapping
from typing import Any

_WIDTH = 96
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")


def as_json(value: Any, indent: str = "") -> str:
    if not isinstance(value, Mapping) or (indent and _is_small(value)):
        return _laid_out(value, indent)
    inner = indent + "  "
    entries = [f"{inner}{json.dumps(key)}: {as_json(item, inner)}" for key, item in value.items()]
    return "{\n" + ",\n".join(entries) + f"\n{indent}}}"


def as_toml(values: Mapping[str, Any], table: str = "") -> str:
    """TOML has no null, so a key without a value is left out."""
    lines, tables = [f"[{table}]"] if table else [], []
    for key, value in values.items():
        name = key if _BARE_KEY.fullmatch(key) else json.dumps(key)
        if isinstance(value, Mapping):
            tables.append(as_toml(value, f"{table}.{name}" if table else name))
        elif value is not None:
            lines.append(f"{name} = {_laid_out(value, '')}")
    return "\n\n".join(["\n".join(lines), *tables])


def _is_small(table: Mapping[str, Any]) -> bool:
    return all(isinstance(value, int) for value in table.values())


def _laid_out(value: Any, indent: str) -> str:
    """A value that is no table, in the syntax that JSON and TOML share."""
    if isinstance(value, str):
        # Only printable characters, which the two languages escape alike.
        value = "".join(x if x.isprintable() else " " for x in value)
        return json.dumps(value, ensure_ascii=False)
    text = json.dumps(value)
    if not isinstance(value, list) or len(value) < 2:
        return text
    items = [json.dumps(item, separators=(",", ":")) for item in value]
    if all(isinstance(row, str) and not re.search("[0-9a-z]|^.[CDHS]$", row) for row in value):
        lines = [f"{item}," for item in items]
    elif len(text) > _WIDTH - 20:
        lines = textwrap.wrap(
            ", ".join(items) + ",", _WIDTH - 10, break_long_words=False, break_on_hyphens=False
        )
    else:
        return text
    body = "\n".join(f"{indent}  {line}" for line in lines).removesuffix(",")
    return f"[\n{body}\n{indent}]"
