"""`parameters.json`: how each instance was generated, and what each solver's label stands for.

It is a file apart, so that the other files of a folder stay as every release reads them. A folder
without it opens, and lacks only these facts.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from knightboard.experiments.parameters import Method, Parameters
from knightboard.support.errors import InputError
from knightboard.support.files import read_text, write_text
from knightboard.support.stored import FORMAT, flat, parse_json, require_format

PARAMETERS = "parameters.json"


def write_parameters(
    folder: Path, generated: Mapping[str, Parameters], methods: Mapping[str, Method]
) -> None:
    solvers: dict[str, dict[str, Any]] = {}
    for key, method in methods.items():
        if (name := repr(method)) not in solvers:
            solvers[name] = asdict(method) | {"keys": []}
        solvers[name]["keys"].append(key)
    data = {"format": FORMAT, "generated": generated, "solvers": list(solvers.values())}
    write_text(folder / PARAMETERS, json.dumps(data) + "\n")


def read_parameters(folder: Path) -> tuple[dict[str, Parameters], dict[str, Method]]:
    """The generators' values by instance, and the methods by their runs' `key`."""
    if not (path := folder / PARAMETERS).exists():
        return {}, {}
    data = require_format(parse_json(read_text(path), str(path)), str(path))
    try:
        methods: dict[str, Method] = {}
        for x in data["solvers"]:
            exact = None if x["exact"] is None else bool(x["exact"])
            methods |= dict.fromkeys(x["keys"], Method(str(x["name"]), exact, flat(x["options"])))
        return {name: flat(values) for name, values in data["generated"].items()}, methods
    except (AttributeError, KeyError, TypeError):
        raise InputError(f"{path}: is damaged; delete it, or repeat the comparison") from None
