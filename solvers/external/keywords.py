"""What a user's function is called with: the seed and the limit, `report`, and its own options."""

import ast
import inspect
import math
import numbers
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from knightboard.problems.budget import Run
from knightboard.solvers.choice import split_options
from knightboard.support.errors import InputError
from knightboard.support.values import as_integer, brief, choice

_OFFERED = ("seed", "time_limit")
_WORDS = {"true": True, "false": False, "none": None, "inf": math.inf, "-inf": -math.inf}
# The options start at the first comma after the function's name, since a path may hold commas.
_WITH_OPTIONS = re.compile(r"(.*?:\s*[\w.]+)\s*(,\s*[\w-]*\s*(?:[=,].*)?)", re.DOTALL)


class Keywords(NamedTuple):
    offered: tuple[str, ...] = ()  # those of `seed`, `time_limit` and `report` that it takes
    given: Mapping[str, Any] = {}
    defaults: Mapping[str, Any] = {}

    def of(self, run: Run) -> dict[str, Any]:
        def report(objective: Any, bound: Any = None) -> None:
            run.note(_finite(objective, "objective"), _finite(bound, "bound"))

        values = {"seed": run.seed, "time_limit": run.budget.time_limit, "report": report}
        return {name: values[name] for name in self.offered} | dict(self.given)


def _finite(value: Any, name: str) -> float | None:
    """An infinite value is how a search says that it has none yet."""
    is_number = isinstance(value, numbers.Real)
    if value is not None and (not is_number or value != value):
        raise TypeError(f"report takes a number as the {name}, not {brief(value)}")
    if value is None or abs(value) >= 1e300:
        return None
    integer = as_integer(value)
    return float(value) if integer is None else integer


def without_options(text: str) -> tuple[str, dict[str, str]]:
    """`file.py:function`, and the text of each option after it."""
    if not (match := _WITH_OPTIONS.fullmatch(text)):
        return text, {}
    options: dict[str, str] = {}
    for setting in split_options(match[2])[1:]:
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or key in options:
            raise InputError(
                f"give the option {brief(key)} once, as {match[1]},NAME=VALUE; "
                "a list needs brackets"
            )
        options[key] = value
    return match[1], options


def keywords(function: Callable[..., Any], label: str, texts: Mapping[str, str]) -> Keywords:
    """The keywords for this function, validated against its signature."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # some compiled functions have none
        return Keywords(given={key: _value(key, text, None) for key, text in texts.items()})
    parameters = signature.parameters
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters.values())
    offered = [name for name in _OFFERED if takes_any or name in parameters]
    options = {
        name: p.default
        for name, p in list(parameters.items())[1:]
        if name not in _OFFERED and p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)
    }
    # A `report` with a default of its own, such as False, means something else to its author.
    if "report" in options and any(options["report"] is x for x in (None, signature.empty)):
        offered.append("report")
        del options["report"]
    for key in texts:
        if key in (*_OFFERED, *offered):
            raise InputError(f"{label}: {key} comes from the run, and is not an option")
        if key not in options and not takes_any:
            has = f"it has {', '.join(options)}" if options else "it has none"
            raise InputError(f"{label}: there is no option {brief(key)}; {has}")
    given = {key: _value(key, text, options.get(key)) for key, text in texts.items()}
    try:
        signature.bind(None, **dict.fromkeys(offered), **given)
    except TypeError:
        raise InputError(
            f"{label} takes ({', '.join(parameters)}); a solver takes the problem, and may also "
            "take seed and time_limit, report, and options with a default or given as ,NAME=VALUE"
        ) from None
    defaults = {key: x for key, x in options.items() if x is not signature.empty}
    return Keywords(tuple(offered), given, defaults)


def _value(name: str, text: str, default: Any) -> Any:
    """A default of text, a number or a truth value fixes the type. Otherwise the text decides."""
    if isinstance(default, str):
        return text
    if isinstance(default, bool):
        return choice(text, f"value of {name}", ("true", "false")) == "true"
    try:
        value: Any = _WORDS[text.lower()] if text.lower() in _WORDS else ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        value = text
    if isinstance(default, numbers.Real) and type(value) not in (int, float, type(None)):
        raise InputError(f"the option {name} must be a number, not {brief(text)}")
    is_count = type(default) is int and type(value) is float and value.is_integer()
    return int(value) if is_count else value  # so that steps=1e6 can go into `range`
