"""A case's table of values as text that people can read: rows and constraints get a line each."""

import json
import re
import textwrap
from typing import Any

import tomli_w

_WIDTH = 96
_NUMBERS = re.compile(r"\[\n([-\d,\s]+),\s+\]")  # an array of them, as tomli-w spreads it


def as_toml(values: dict[str, Any]) -> str:
    """Each item of an array has a line, but the numbers of a square or of a row share one."""
    text = tomli_w.dumps(_without_nulls(values), indent=2)
    return _NUMBERS.sub(lambda match: f"[{' '.join(match[1].split())}]", text).rstrip()


def _without_nulls(value: Any) -> Any:
    """TOML has no null, so a key without a value is left out."""
    if not isinstance(value, dict):
        return value
    return {key: _without_nulls(item) for key, item in value.items() if item is not None}


def as_json(value: Any, indent: str = "", key: str = "") -> str:
    """Indented, but a long solution fills its lines, and a table of numbers has only one."""
    text, ends = json.dumps(value, ensure_ascii=False), "[]"
    if isinstance(value, dict) and not all(isinstance(item, int) for item in value.values()):
        entries = (f"{json.dumps(k)}: {as_json(x, indent + '  ', k)}" for k, x in value.items())
        lines, ends = [f"{entry}," for entry in entries], "{}"
    elif not isinstance(value, list) or len(value) < 2:
        return text
    elif key in ("rows", "where"):
        lines = [f"{json.dumps(row)}," for row in value]
    elif len(text) > _WIDTH - 20:
        items = " ".join(json.dumps(item, separators=(",", ":")) + "," for item in value)
        lines = textwrap.wrap(items, _WIDTH - 10, break_long_words=False, break_on_hyphens=False)
    else:
        return text
    body = "\n".join(f"{indent}  {line}" for line in lines).removesuffix(",")
    return f"{ends[0]}\n{body}\n{indent}{ends[1]}"
