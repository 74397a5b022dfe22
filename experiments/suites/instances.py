"""Named instances from files, globs, sizes and seeded generators."""

import glob
import math
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from knightboard.experiments.suites.settings import made
from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_named, require_settings
from knightboard.problems.problem_files import load_problem
from knightboard.problems.squares import parse_size
from knightboard.problems.terms.blame import shortened
from knightboard.problems.terms.kind import SETTINGS
from knightboard.support.errors import InputError
from knightboard.support.values import brief

MAX_INSTANCES = 100_000

_RANGE = re.compile(r"([0-9]{1,18}) *\.\. *([0-9]{1,18})")

Named = tuple[str, Problem]


def listed(
    kind: str, words: Iterable[Any], settings: Mapping[str, Any], folder: str = ""
) -> Iterator[Named]:
    """The instances that sizes, numbers, ranges such as 4..12, files and globs name."""
    settings = require_settings(kind, settings)
    found = list(dict.fromkeys(x for word in words for x in _expanded(word, folder)))
    short = Counter(os.path.basename(instance) for instance in found)
    for instance in found:
        name = os.path.basename(instance)
        if short[name] > 1 and not parse_size(instance):
            name = Path(os.path.relpath(instance, folder or ".")).as_posix()
        load = partial(load_problem, kind, instance)
        for part, own in (kind_named(kind).parts(instance, settings) or {"": {}}).items():
            label = f"{name} {part}" if part else name
            yield label, made(load, settings | own, Random(label), folder)


def _expanded(word: Any, folder: str) -> list[str]:
    if isinstance(word, bool) or not isinstance(word, int | str) or word == "":
        raise InputError(f"an instance is a size, a number or a file, not {brief(word)}")
    text = str(word)
    if numbers := as_range(text):
        return [str(number) for number in numbers]
    if parse_size(text) or text.lstrip("-").isdecimal() or (text == "-" and not folder):
        return [text]
    if "\0" in text:
        raise InputError(f"{brief(text)} cannot be the name of a file")
    path = os.path.join(folder, os.path.expanduser(text))
    if os.path.exists(path) or not re.search(r"[*?[]", text):
        return [path]
    pattern = os.path.join(glob.escape(folder), os.path.expanduser(text))
    files = sorted(filter(os.path.isfile, glob.glob(pattern, recursive=True)), key=_natural)
    if not files:
        raise InputError(f"no file matches {brief(path)}; check the pattern and the folder")
    return files


def as_range(value: Any) -> range | None:
    """The numbers that text such as 4..12 stands for."""
    if not isinstance(value, str) or not (match := _RANGE.fullmatch(value)):
        return None
    numbers = range(int(match[1]), int(match[2]) + 1)
    if not 0 < len(numbers) <= MAX_INSTANCES:
        raise InputError(f"the range {value} must rise, over at most {MAX_INSTANCES:,} numbers")
    return numbers


def _natural(path: str) -> list[Any]:
    """Sorts map2 before map10."""
    return [int(part) if at % 2 else part for at, part in enumerate(re.split("([0-9]+)", path))]


def combinations(axes: Mapping[str, Any], most: int) -> Iterator[dict[str, Any]]:
    """Every way to take one value from each list. Any other value stands for itself."""
    lists = [value if isinstance(value, list) else [value] for value in axes.values()]
    for key, values in zip(axes, lists, strict=True):
        if not values:
            raise InputError(f"the list {brief(key)} is empty; give it a value")
    if math.prod(map(len, lists)) > most:
        raise InputError(f"the lists {', '.join(axes)} make too many combinations; shorten them")
    return (dict(zip(axes, values, strict=True)) for values in product(*lists))


def spelled(settings: Mapping[str, Any]) -> list[str]:
    """Settings as the words of an instance's name."""
    return [
        key if value is True else f"{key}={_stated(value) if key in SETTINGS else _short(value)}"
        for key, value in settings.items()
        if value is not None and value is not False
    ]


def _stated(value: Any) -> str:
    return shortened("; ".join(map(str, value)) if isinstance(value, list) else value)


def _short(value: Any) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{key}{item}" for key, item in value.items())
    if isinstance(value, list):
        separator = "," if all(isinstance(item, int) for item in value) else ";"
        return separator.join(map(_short, value[:3])) + "..." * (len(value) > 3)
    return os.path.basename(str(value))
