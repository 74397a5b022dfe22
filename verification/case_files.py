"""Finding and reading cases, and the stored results that are checked like them."""

import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from knightboard.experiments.suites.suite_file import at_place, beside
from knightboard.problems.base import Problem
from knightboard.problems.budget import MAX_SEED
from knightboard.problems.kinds import kind_named, kind_of, problem_from_dict
from knightboard.problems.problem_files import load_problem
from knightboard.problems.squares import parse_size
from knightboard.problems.terms.kind import split_settings
from knightboard.problems.terms.problem import Modelled, with_settings
from knightboard.solvers.catalogue import catalogue
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, read_text, source_name
from knightboard.support.stored import parse_json, require_format
from knightboard.support.values import brief, choice, table, whole
from knightboard.testcases import CASES
from knightboard.verification.cases import SUFFIXES, Case
from knightboard.verification.expectation import Expected
from knightboard.verification.stored_claims import Claim, read_claim

_EXPECT_KEYS = ("status", "objective", "count", "unique_count", "solution")
_OPTIONAL_KEYS = ("format", "about", "seed", "skip")
# A first line of words. One that starts like a key is a mistyped setting, and stays an error.
_TITLE = re.compile(
    r"\A(\s*)(?!format|about|source|seed|skip|problem|expect)(?=[^\W\d_][^=\n]*\n)", re.IGNORECASE
)


@dataclass(frozen=True)
class Found:
    item: Case | Claim
    shipped_kind: str | None = None  # for one of the package's own cases, the kind of its set
    is_named: bool = True  # False if it is here only because no path was given


def shipped_sets() -> dict[str, Path]:
    """The folders of the package's own cases, by name. A name starts with a kind."""
    return {x.name: x for x in sorted(CASES.glob("[a-z]*")) if x.is_dir()}


def find_cases(paths: Iterable[FilePath]) -> list[Found]:
    """The cases in files, folders and shipped sets; with no path, in every shipped set."""
    sets, found = shipped_sets(), {}
    names = [_as_name(path) for path in paths]
    for name in names or sets:
        is_shipped = name in sets and not (names and os.path.lexists(name))
        if is_shipped:
            files = {f"{name}/{x.stem}": x for x in _files_in(sets[name])}
        elif os.path.isdir(name):
            files = {str(x): x for x in _files_in(Path(name))}
        elif name == "-" or os.path.lexists(name):
            found[os.path.realpath(name)] = Found(read_case(name))
            continue
        else:
            shipped = ", ".join(sets)
            raise InputError(f"{name}: no such file or folder; the shipped sets are {shipped}")
        tables = {label: _parse(file) for label, file in files.items()}
        cases = [label for label, data in tables.items() if _is_meant_as_case(data)]
        if not cases:
            raise InputError(f"{name}: no case was found; a case is a .toml or .json file")
        for label in cases:
            item = _item(tables[label], label, files[label].parent)
            kind = name.partition("-")[0] if is_shipped else None
            found[os.path.realpath(files[label])] = Found(item, kind, bool(names))
    if not found:
        raise InputError("no case was found in this installation; name a file or a folder")
    return list(found.values())


def read_case(path: FilePath) -> Case | Claim:
    return _item(_parse(path), source_name(path), Path(path).parent)


def _as_name(path: object) -> str:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the name of a file or a folder, not {brief(path)}")
    return os.fspath(path)


def _files_in(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be read ({error.strerror})")

    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = sorted(x for x in folders if not x.startswith("."))
        for name in sorted(files):
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                yield Path(parent, name)


def _is_meant_as_case(data: Any) -> bool:
    """A folder may also hold deals and suites. A case with a mistyped key is still a case."""
    keys = {key.lower() for key in data} if isinstance(data, dict) else set()
    return bool(keys & {"expect", "expected", "source"}) or (
        "problem" in keys and "valid" not in keys
    )


def _parse(path: FilePath) -> Any:
    text, source = read_text(path), source_name(path)
    if source.lower().endswith(".json") or text.lstrip().startswith("{"):
        return parse_json(text, source)
    try:
        return tomllib.loads(_TITLE.sub(r"\1# ", text))
    except tomllib.TOMLDecodeError as error:
        advice = 'a case has lines such as status = "feasible", with text in straight quotes'
        raise InputError(f"{source}: not valid TOML: {str(error)[:200]}; {advice}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{source}: is nested too deep, or holds too long a number") from None


def _item(data: Any, name: str, folder: Path) -> Case | Claim:
    if isinstance(data, dict) and "format" in data:
        require_format(data, name)
    with at_place(name):
        if isinstance(data, dict) and "expect" not in data and data.keys() & {"solver", "valid"}:
            return read_claim(data, name)
        return _case(data, name, folder)


def _case(data: Any, name: str, folder: Path) -> Case:
    data = table(data, "a case", ("problem", "expect", "source"), _OPTIONAL_KEYS)
    problem, skip = _problem(data["problem"], folder), data.get("skip", [])
    if not isinstance(skip, list):
        raise InputError(f'skip must be a list of solvers, as ["cpsat"], not {brief(skip)}')
    return Case(
        name=name,
        problem=problem,
        expected=_expected(data["expect"], problem),
        source=_sentence(data, "source", "where the expected values come from"),
        about=_sentence(data, "about", "what the case is for") if "about" in data else None,
        seed=whole(data.get("seed", 0), "the seed", 0, MAX_SEED),
        skip=tuple(choice(x, "solver to skip", catalogue(problem.kind)) for x in skip),
    )


def _sentence(data: Mapping[str, Any], key: str, purpose: str) -> str:
    if not isinstance(value := data[key], str) or not value.strip():
        raise InputError(f"`{key}` must say in words {purpose}, not {brief(value)}")
    return value.strip()


def _problem(data: Any, folder: Path) -> Problem:
    """A stored problem, or an `instance` and settings as a command takes them."""
    if not isinstance(data, Mapping) or "kind" not in data:
        return problem_from_dict(data)
    kind = kind_named(data["kind"])
    name, settings = data["kind"].strip().lower(), {k: v for k, v in data.items() if k != "kind"}
    own, stated = split_settings(settings)
    if not stated or not issubclass(kind.problem, Modelled):
        return _puzzle(name, settings, folder)
    return with_settings(cast(Modelled, _puzzle(name, own, folder)), stated, folder)


def _puzzle(name: str, settings: dict[str, Any], folder: Path) -> Problem:
    if "instance" not in settings:
        if kind_named(name).problem.kind != name:
            raise InputError(f"a problem of kind {name} needs the key 'instance', as instance = 10")
        return problem_from_dict(settings | {"kind": name})
    instance = settings.pop("instance")
    if isinstance(instance, bool) or not isinstance(instance, str | int):
        raise InputError(f"instance must be a size, a number or a file, not {brief(instance)}")
    settings = {key: beside(value, str(folder)) for key, value in settings.items()}
    if isinstance(instance, int) or parse_size(instance):
        return load_problem(name, str(instance), settings)
    if "\0" in instance:
        raise InputError(f"instance must name a file, not {brief(instance)}")
    return load_problem(name, os.path.join(folder, instance), settings)


def _expected(data: Any, problem: Problem) -> Expected:
    data = table(data, "expect", (), _EXPECT_KEYS)
    given = [key for key in _EXPECT_KEYS[1:4] if data.get(key) is not None]
    numbers = {key: whole(data[key], key, None if key == "objective" else 0) for key in given}
    sense, solution = kind_of(problem).sense(problem), data.get("solution")
    counts = [numbers[key] for key in ("count", "unique_count") if key in numbers]
    if counts and not any("count" in solver.jobs for solver in catalogue(problem.kind).values()):
        raise InputError(
            f"{problem.kind} problems are not counted; expect a status or an objective"
        )
    if "objective" in numbers and sense is None:
        raise InputError(f"{problem.kind} problems have no objective; expect a status or a count")
    implied = {"feasible" if count else "infeasible" for count in counts}
    implied |= {"optimal"} if "objective" in numbers else set()
    if data.get("status") is not None:
        implied.add(choice(data["status"], "status", ("optimal", "feasible", "infeasible")))
    if "optimal" in implied and any(counts) and data.get("status") in (None, "optimal"):
        implied.discard("feasible")  # the count is of the optimal solutions
    if not implied:
        raise InputError("expect needs a status, an objective or a count")
    if len(implied) > 1:
        raise InputError(f"expect says both {' and '.join(sorted(implied))}; correct one value")
    expected = Expected(implied.pop(), solution=solution, **numbers)
    if expected.status == "optimal" and expected.objective is None:
        advice = "give its objective" if sense else "this problem can only be feasible"
        raise InputError(f"expect has the status optimal; {advice}")
    return expected if solution is None else _witnessed(problem, expected)


def _witnessed(problem: Problem, expected: Expected) -> Expected:
    verdict = kind_of(problem).check(problem, expected.solution)
    if not verdict:
        raise InputError(f"the expected solution is not valid: {verdict.reason}")
    if expected.status == "infeasible":
        raise InputError("expect has a valid solution, so its status cannot be infeasible")
    if expected.objective not in (None, verdict.objective):
        raise InputError(
            f"the expected solution has the objective {verdict.objective}, not {expected.objective}"
        )
    return replace(expected, objective=verdict.objective)
