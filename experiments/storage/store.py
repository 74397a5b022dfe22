"""Reading the folders that comparisons leave.

`comparison.json` holds each problem once, with versions and hardware. `runs.jsonl` has a line
for each finished run.
"""

import codecs
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from knightboard.experiments.analysis.contradictions import mark_contradictions
from knightboard.experiments.runs import Runs
from knightboard.experiments.storage.parameters import read_parameters
from knightboard.experiments.suites.suite import numbered
from knightboard.problems.kinds import problem_from_dict
from knightboard.problems.results import STATUSES
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, read_text
from knightboard.support.stored import FORMAT, long_integer, parse_json, require_format
from knightboard.support.values import brief, table
from knightboard.workers.task import OUTCOMES, Row

MANIFEST, RUNS = "comparison.json", "runs.jsonl"

_NUMBER, _NONE = (int, float), type(None)
_TYPES: dict[str, Any] = {"instance": str, "solver": str, "seed": int, "key": str, "stats": dict}
_TYPES |= {"seconds": _NUMBER, "time_limit": (*_NUMBER, _NONE), "message": (str, _NONE)}
_SOLVED = _TYPES | dict.fromkeys(["objective", "bound"], (*_NUMBER, _NONE)) | {"solution": object}
_COUNTED = _TYPES | {"count": int, "complete": bool, "unique": bool}


def read_runs(*folders: FilePath) -> Runs:
    """The runs in one or more folders, merged and cross-checked."""
    if not folders:
        raise InputError("name at least one folder that a comparison wrote")
    merged, *others = [_read_folder(folder) for folder in folders]
    for folder, runs in zip(folders[1:], others, strict=True):
        _merge(merged, runs, Path(folder).resolve().name)
    mark_contradictions(merged)
    return merged


def read_rows(path: Path) -> Iterator[Row]:
    """The rows of a file, without a last line that a crash left half written."""
    try:
        with open(path, "rb") as file:
            for number, line in enumerate(file, 1):
                if line.removeprefix(codecs.BOM_UTF8).strip() and (row := _row(line, path, number)):
                    yield row
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror})") from None


def _row(line: bytes, path: Path, number: int) -> Row | None:
    try:
        row = json.loads(line, parse_int=long_integer if b'"count"' in line else None)
    except (ValueError, RecursionError):
        if not line.endswith(b"\n"):
            return None
        row = None
    if isinstance(row, dict):
        if row.get("format") != FORMAT:
            require_format(row, f"{path}, line {number}")
        types: dict[str, Any] = _COUNTED if "count" in row else _SOLVED
        known = row.get("outcome") in OUTCOMES and ("count" in row or row.get("status") in STATUSES)
        if known and all(key in row and isinstance(row[key], x) for key, x in types.items()):
            return cast(Row, row)
    raise InputError(f"{path}, line {number}: not a stored run; delete the line to redo that run")


def read_manifest(folder: Path) -> dict[str, Any]:
    source = str(folder / MANIFEST)
    data = dict(require_format(parse_json(read_text(source), source), source))
    table(data, source, ["instances", "runs", "about"], ["format"])
    shapes = {"instances": list, "runs": int, "about": dict}
    if not all(isinstance(data[key], shape) for key, shape in shapes.items()):
        raise InputError(f"{source}: is damaged; delete it and repeat the comparison")
    return data


def _read_folder(name: FilePath) -> Runs:
    if not isinstance(name, str | os.PathLike):
        raise InputError(f"expected the name of a folder, not {brief(name)}")
    folder = Path(name)
    folder = folder.parent if folder.name == RUNS and folder.is_file() else folder
    if not (folder / MANIFEST).is_file():
        fault = f"has no {MANIFEST}" if folder.is_dir() else "no such folder"
        raise InputError(f"{folder}: {fault}; give the --out folder of a comparison")
    manifest = read_manifest(folder)
    instances = {}
    order: dict[tuple[str, str], int] = {}
    try:
        for entry in manifest["instances"]:
            instances[entry["name"]] = problem_from_dict(entry["problem"])
            for label in entry["solvers"]:
                order[entry["name"], label] = len(order)
    except (InputError, KeyError, TypeError) as error:
        raise InputError(f"{folder / MANIFEST}: is damaged ({error})") from None
    rows = {}
    for row in read_rows(folder / RUNS):
        if (place := order.get((row["instance"], row["solver"]))) is None:
            raise InputError(
                f"{folder / RUNS}: {MANIFEST} does not know the run of {brief(row['solver'])} on "
                f"{brief(row['instance'])}; to merge comparisons, name both folders"
            )
        rows[place, row["seed"]] = row
    if not rows:
        raise InputError(f"{folder}: holds no finished run; repeat the comparison to fill it")
    met = {row["instance"] for row in rows.values()}
    missing = {"missing": count} if (count := manifest["runs"] - len(rows)) > 0 else {}
    generated, methods = read_parameters(folder)
    return Runs(
        {name: problem for name, problem in instances.items() if name in met},
        [rows[place] for place in sorted(rows)],
        manifest["about"] | missing,
        generated=generated,
        methods=methods,
    )


def _merge(merged: Runs, runs: Runs, tag: str) -> None:
    """Add runs, once each. A name that has come to mean something else gets the folder's tag."""
    names = {}
    for name, problem in runs.instances.items():
        clashes = merged.instances.get(name, problem) != problem
        names[name] = numbered(f"{name} ({tag})", merged.instances) if clashes else name
        merged.instances[names[name]] = problem
        if name in runs.generated:
            merged.generated.setdefault(names[name], runs.generated[name])
    merged.methods |= runs.methods
    keys = {(row["instance"], row["solver"]): row["key"] for row in merged.rows}
    taken = {label for _, label in keys}
    changed = {
        row["solver"]
        for row in runs.rows
        if keys.get((names[row["instance"]], row["solver"]), row["key"]) != row["key"]
    }
    labels = {label: numbered(f"{label} ({tag})", taken) for label in changed}
    seen = {(row["key"], row["seed"]) for row in merged.rows}
    for row in runs.rows:
        if row["solver"] in labels or (row["key"], row["seed"]) not in seen:
            row["instance"] = names[row["instance"]]
            row["solver"] = labels.get(row["solver"], row["solver"])
            merged.rows.append(row)
    places = {name: at for at, name in enumerate(merged.instances)}
    pairs = dict.fromkeys((row["instance"], row["solver"]) for row in merged.rows)
    order = {pair: (places[pair[0]], at) for at, pair in enumerate(pairs)}
    merged.rows.sort(key=lambda row: (order[row["instance"], row["solver"]], row["seed"]))
    merged.about = merged_about(merged.about, runs.about)


def merged_about(first: dict[str, Any], second: dict[str, Any]) -> dict[str, Any]:
    """Both records. Where versions or hardware differ, each value is listed."""
    about = second | first
    for part in ("versions", "hardware"):
        records = [x[part] for x in (first, second) if isinstance(x.get(part), dict)]
        about[part] = {key: value for record in records for key, value in record.items()}
        for key in about[part]:
            values = {x: None for r in records if key in r for x in str(r[key]).split(" / ")}
            if len(values) > 1:
                about[part][key] = " / ".join(values)
    if "missing" in first and "missing" in second:
        about["missing"] = first["missing"] + second["missing"]
    if refused := [x for record in (first, second) for x in refusals(record)]:
        about["refused"] = list(dict.fromkeys(refused))
    return about


def refusals(about: dict[str, Any]) -> list[str]:
    """A sentence for each solver that was asked for and did not take some instances."""
    return list(map(str, about["refused"])) if isinstance(about.get("refused"), list) else []
