"""public.txt lists what users may rely on. A line may be added, and none changed or removed.

A signature or a command that gains a keyword or a flag gets a second line. Run this file as a
script to add today's new lines.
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
from knightboard.models.base import Model
from knightboard.problems.terms.problem import Modelled

PINNED = Path(__file__).with_name("public.txt")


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
    for module, prefix in ((kb, ""), (knightboard.testing, "testing."), (kb.terms, "terms.")):
        for name in sorted(module.__all__):
            value = getattr(module, name)
            is_made_otherwise = not callable(value) or value in (
                kb.Board,
                kb.Problem,
                kb.InputError,
                kb.SolverError,
            )
            yield prefix + name + ("" if is_made_otherwise else signature(value))
            if inspect.isclass(value):
                yield from members(prefix + name, value)
    yield from members("model()", Model)
    yield from members("problem", Modelled)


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


def test_no_public_name_is_also_a_folder(root):
    assert not set(kb.__all__) & {folder.parent.name for folder in root.glob("*/__init__.py")}


def extends(new, old):
    """Whether a line keeps all of an older one, and adds only what a caller may leave out."""
    if old.startswith(("knightboard ", "solver ")):
        words, kept = (re.split("[ ,]", line) for line in (new, old))
        head = 2 if old.startswith("knightboard ") else 3
        return words[:head] == kept[:head] and set(kept) <= set(words)
    if rest := re.search(r", \*\*\w+\)$", old):
        return new.endswith(rest[0]) and extends(*(x.replace(rest[0], ")") for x in (new, old)))
    added = new.removeprefix(old.removesuffix(")"))
    added = ", " * (old.endswith("()") and added != new) + added
    return old.endswith(")") and bool(re.fullmatch(r"(, \*)?(, \w+=[^=]+?)+\)", added))


def test_the_surface_is_the_pinned_one(cli):
    pinned, today = PINNED.read_text().splitlines(), surface(lambda x: cli(x, "--help").out)
    assert [line for line in today if line not in pinned] == []
    lost = [x for x in pinned if x not in today and not any(extends(new, x) for new in today)]
    assert lost == []


def test_a_changed_line_is_no_extension():
    assert extends("f(a, *, b=1, c=())", "f(a, *, b=1)")
    assert extends("f(a=1)", "f()") and not any(extends(x, "f()") for x in ("f(a)", "g(a=1)"))
    assert not any(extends(new, "f(a, b=1)") for new in ("f(a)", "f(a, b=10)", "f(a, b=1, *, c)"))
    assert extends("f(*, a=1, b=2, **more)", "f(*, a=1, **more)")
    assert not extends("f(*, a=1, b=2)", "f(*, a=1, **more)")
    assert not extends("knightboard tour --all", "knightboard tour --all --closed")


if __name__ == "__main__":
    pinned = PINNED.read_text().splitlines()
    today = surface(lambda x: subprocess.getoutput(f"{sys.executable} -m knightboard {x} -h"))
    for at, line in enumerate(today):
        if line not in pinned:
            pinned.insert(pinned.index(today[at - 1]) + 1 if at else 0, line)
    PINNED.write_text("\n".join(pinned) + "\n")
