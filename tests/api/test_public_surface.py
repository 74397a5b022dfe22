"""public.txt lists what users may rely on. A line may be added, and none changed or removed.

Run this file as a script to print today's list.
"""

import dataclasses
import inspect
import re
import subprocess
import sys
from functools import cached_property
from pathlib import Path

import knightboard as kb
import knightboard.testing
from knightboard.cli.main import COMMANDS


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
    return re.sub(r" at 0x\w+", "", str(inspect.Signature(bare)))


def members(name, kind):
    fields = [x.name for x in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    yield from (f"{name}.{field}" for field in fields)
    for key, value in sorted(vars(kind).items()):
        if isinstance(value, property | cached_property):
            yield from [] if key.startswith("_") else [f"{name}.{key}"]
        elif not key.startswith("_") and key not in fields and callable(getattr(kind, key)):
            yield f"{name}.{key}{signature(getattr(kind, key))}"


def python_names():
    for module, prefix in ((kb, ""), (knightboard.testing, "testing.")):
        for name in sorted(module.__all__):
            value = getattr(module, name)
            is_made_otherwise = value in (kb.Board, kb.Problem, kb.InputError, kb.SolverError)
            yield prefix + name + ("" if is_made_otherwise else signature(value))
            if inspect.isclass(value):
                yield from members(prefix + name, value)
    yield from members("model()", type(kb.model(kb.Queens(1))).__mro__[1])


def solver_names():
    for solver in kb.list_solvers():
        options = "".join(f",{key}={value}" for key, value in solver.options.items())
        yield f"solver {solver.kind} {solver.name}{options}"


def flag_names(help_of):
    for command in COMMANDS:
        heads = re.findall(r"^  (-[\w-]+(?:, -[\w-]+)*)", help_of(command), re.M)
        flags = [
            flag for head in heads for flag in head.split(", ") if flag not in ("-h", "--help")
        ]
        yield f"knightboard {command} {' '.join(sorted(flags))}"


def surface(help_of):
    return [*python_names(), *solver_names(), *flag_names(help_of)]


def test_the_surface_is_the_pinned_one(cli):
    pinned = Path(__file__).with_name("public.txt").read_text().splitlines()
    assert surface(lambda command: cli(command, "--help").out) == pinned


def test_no_public_name_is_also_a_folder(root):
    assert not set(kb.__all__) & {folder.parent.name for folder in root.glob("*/__init__.py")}


if __name__ == "__main__":
    print(
        *surface(
            lambda command: subprocess.getoutput(f"{sys.executable} -m knightboard {command} -h")
        ),
        sep="\n",
    )
