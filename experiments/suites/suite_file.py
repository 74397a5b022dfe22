"""Reading a suite from TOML. All of it is validated here, before anything runs."""

import difflib
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from itertools import chain
from pathlib import Path
from typing import Any

from knightboard.experiments.suites.generators import generated
from knightboard.experiments.suites.instances import combinations, listed, spelled
from knightboard.experiments.suites.suite import CONDITIONS, Conditions, Entrant, Suite, entrants
from knightboard.problems.kinds import KINDS, kind_named
from knightboard.problems.reading.notations import as_notation
from knightboard.solvers.choice import is_own, split_label
from knightboard.solvers.external.base import OwnSolver
from knightboard.solvers.external.output import set_notation
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, read_text, source_name
from knightboard.support.stored import require_format
from knightboard.support.values import brief, choice, table

MAX_SUITE_CHARACTERS = 2**22
MAX_GRID = 10_000

_SUITE_KEYS = ("format", "title", "solvers", "notation", *CONDITIONS)
_GROUP_KEYS = ("instances", "generate", "name", "solvers", "notation", *CONDITIONS)
_HEADER = re.compile(r"^[ \t]*\[\[[ \t]*problems[ \t]*\]\]", re.MULTILINE | re.IGNORECASE)


def shipped_suites() -> dict[str, str]:
    """The path of each suite that comes with the package, by name."""
    files = Path(__file__).parent.iterdir()
    return dict(sorted((x.name[:-5], str(x)) for x in files if x.name.endswith(".toml")))


def read_suite(name: FilePath, overrides: Mapping[str, Any]) -> Suite:
    """The suite in a file, or the shipped one of this name. `overrides` replace its conditions."""
    Conditions().changed(overrides)  # a fault in these is not the file's
    path = _locate(os.fspath(name))
    source, text = source_name(path), read_text(path)
    title, data = _parse(text, source)
    folder = os.path.dirname(path) or "."
    if "format" in data:
        require_format(data, source)
    with at_place(source):
        table(data, "the suite", [], [*_SUITE_KEYS, "problems"])
        groups = data.get("problems")
        groups = [groups] if isinstance(groups, dict) else groups
        if not isinstance(groups, list) or not groups:
            raise InputError("names no instances; add a [[problems]] table with kind and instances")
        suite = Suite(_text(data.get("title", title), "title"))
        conditions, solvers = Conditions().changed(data), _solvers(data, folder)
        notation = as_notation(data.get("notation"))
    lines = [text.count("\n", 0, match.start()) + 1 for match in _HEADER.finditer(text)]
    for at, group in enumerate(groups):
        place = f"at line {lines[at]}" if len(lines) == len(groups) else f"number {at + 1}"
        with at_place(f"{source}, [[problems]] {place}"):
            group = _with_plain_keys(group, "an entry of `problems`")
            own = conditions.changed(
                {**group, **{k: v for k, v in overrides.items() if v is not None}}
            )
            _add_group(suite, group, own, _solvers(group, folder) or solvers, folder)
    with at_place(source):
        entered = [x for each in suite.instances.values() for x in each.solvers.values()]
        unset = [x for x in entered if isinstance(x, OwnSolver) and x.notation is None]
        if unset or not any(isinstance(x, OwnSolver) for x in entered):
            set_notation(unset, notation)
    return suite


def _locate(name: str) -> str:
    shipped = shipped_suites()
    if name in shipped and not os.path.isfile(name):
        return shipped[name]
    if re.fullmatch(r"\w[\w-]*", name) and not os.path.exists(name):
        near = difflib.get_close_matches(name, [*shipped, *KINDS], 1)
        raise InputError(
            f"{brief(name)} is no file, no suite and no kind of problem; "
            + "".join(f"did you mean {x}? " for x in near)
            + f"the suites are {', '.join(shipped)}, and the kinds are {', '.join(KINDS)}"
        )
    return name


@contextmanager
def at_place(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _parse(text: str, source: str) -> tuple[str | None, dict[str, Any]]:
    """The title line, if there is one, and the table below it."""
    if len(text) > MAX_SUITE_CHARACTERS:
        raise InputError(f"{source}: too large for a suite; name instances by a glob or a range")
    lines, title = text.split("\n"), None
    for at, line in enumerate(lines):
        if title is None and _is_title(line):
            title, lines[at] = line.strip(), ""
        elif line.strip() and not line.lstrip().startswith("#"):
            break
    try:
        data = tomllib.loads("\n".join(lines))
    except RecursionError:
        raise InputError(f"{source}: nested too deeply to be a suite") from None
    except ValueError as error:
        raise InputError(_syntax_message(str(error), lines, source)) from None
    with at_place(source):
        return title, _with_plain_keys(data, "the suite")


def _is_title(line: str) -> bool:
    """Words without `=`. A line that starts like one of the keys is a mistyped setting."""
    word = re.match(r"\s*([^\W\d_][\w-]*)[^=]*$", line)
    keys = [*_SUITE_KEYS, "problems", "time", "memory"]
    return bool(word and not difflib.get_close_matches(word[1].lower(), keys, 1, 0.8))


def _syntax_message(error: str, lines: list[str], source: str) -> str:
    match = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", error, re.DOTALL)
    if not match:
        return f"{source}: not valid TOML ({error[:200]})"
    line, advice = lines[int(match[2]) - 1], 'a suite has lines such as kind = "queens"'
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        advice = 'use straight quotes (")'
    elif "\\" in line:
        advice = "write a path with / or in single quotes"
    elif match[1] == "Invalid value":
        advice = "put text in quotes, and write true and false in lower case"
    elif match[1].startswith("Cannot"):
        advice = "give each key once, and start each table with [[problems]]"
    return f"{source}, line {match[2]}, column {match[3]}: not valid TOML ({match[1]}); {advice}"


def _with_plain_keys(value: Any, name: str) -> dict[str, Any]:
    """A table whose keys may have been written as `Time-Limit`."""
    given = table(value, name, [], value if isinstance(value, dict) else [])
    plain = {key.lower().replace("-", "_"): item for key, item in given.items()}
    if len(plain) < len(given):
        raise InputError(f"{name} has one key in two spellings; keep one")
    return plain


def _text(value: Any, key: str) -> str | None:
    if value is not None and not isinstance(value, str):
        raise InputError(f"`{key}` must be text in quotes, not {brief(value)}")
    return value


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _add_group(
    suite: Suite, group: dict[str, Any], conditions: Conditions, solvers: list[Entrant], folder: str
) -> None:
    kind = choice(table(group, "it", ["kind"], group)["kind"], "kind of problem", KINDS)
    known = kind_named(kind).settings
    table(group, "it", ["kind"], [*_GROUP_KEYS, *known])
    if "notation" in group:
        solvers = list(map(copy, solvers))  # other tables may share them
        set_notation(solvers, group["notation"], kind_named(kind).notations)
    settings = {key: beside(group[key], folder) for key in known if key in group}
    recipes = [_with_plain_keys(x, "`generate`") for x in _as_list(group.get("generate", []))]
    words = _as_list(group.get("instances", []))
    if not words and not recipes:
        raise InputError('it names no instances; add, say, instances = [8, "maps/*.txt"]')
    prefix = _text(group.get("name"), "name")
    for name, problem, values in chain(
        ((*named, {}) for named in listed(kind, words, settings, folder)),
        *(generated(kind, x, settings, folder) for x in recipes),
    ):
        parts = [kind, name, *spelled(settings)] if prefix is None else [prefix, name]
        suite.add(" ".join(parts).strip(), problem, conditions, solvers).generated = values


def beside(value: Any, folder: str) -> Any:
    """A setting that names a file names it from the folder of its suite or case."""
    is_file = isinstance(value, str) and os.path.isfile(os.path.join(folder, value))
    return os.path.join(folder, value) if is_file and re.search(r"[./\\]", value) else value


def _solvers(data: Mapping[str, Any], folder: str) -> list[Entrant]:
    texts = [x for item in _as_list(data.get("solvers", [])) for x in _grid(item)]
    return entrants(texts if "solvers" in data else None, folder)


def _grid(item: Any) -> list[str]:
    """A solver's text, or one for each combination of the options in a table."""
    if isinstance(item, str):
        return [item]
    if not isinstance(item, dict):
        raise InputError(f'a solver is text, as "cpsat", or a table of options, not {brief(item)}')
    options = _with_plain_keys(item, "a solver")
    table(options, "a solver's table", ["solver"], options)
    label, text = split_label(str(_text(options.pop("solver"), "solver")))
    if options and text.startswith("cmd:"):
        raise InputError(f"{brief(text)} is a program, which takes no options; give it arguments")
    if is_own(text):  # these are names in Python, where case counts
        options = {k.replace("-", "_"): x for k, x in item.items() if k.lower() != "solver"}
    texts = []
    for values in combinations(options, MAX_GRID):
        words = {
            key: f"{key}={str(x).lower() if type(x) is bool else x}" for key, x in values.items()
        }
        varied = [str(values[key]) for key in values if isinstance(options[key], list)]
        front = "" if label is None else " ".join([label, *varied]) + "="
        texts.append(front + ",".join([text, *words.values()]))
    return texts
