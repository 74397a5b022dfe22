"""Which job a problem command's flags ask for, and what is refused before it starts."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from knightboard.reports.plots import require_picture
from knightboard.support.errors import InputError
from knightboard.support.files import require_suffix, require_writable

# The flags that each job would ignore, and so refuses.
_SEARCH = ("max_nodes", "max_depth", "graph", "exhaust")
_USELESS = {
    "check": ("count", "all", "unique", "save", "save_case", "scheduler", *_SEARCH),
    "all": ("plot", "save_case", "scheduler", *_SEARCH),
    "count": ("show", "plot", *_SEARCH),
    "solve": ("scheduler",),
}

# What --save writes for each job, and the suffixes that fit it.
_SAVED = {
    "solve": ("a solution", (".txt", ".json")),
    "count": ("a count", (".json",)),
    "all": ("a list of solutions without --json", (".txt",)),
    "all json": ("a list of solutions in JSON", (".jsonl", ".ndjson", ".json")),
}


def chosen_job(flags: Mapping[str, Any], instance: str) -> str:
    """One of check, all, count and solve."""
    name = next((x for x in ("check", "all", "count") if flags[x] not in (None, False)), "solve")
    name = "count" if name == "solve" and flags["unique"] else name
    for other in _USELESS[name]:
        if flags[other] is not None and flags[other] is not False:
            when = "without --count" if name == "solve" else f"with --{name}"
            raise InputError(f"--{other.replace('_', '-')} has no use {when}; leave it out")
    if instance == flags["check"] == "-":
        raise InputError("the problem and the solution cannot both come from standard input")
    if flags["save"] is not None:
        saved = "all json" if name == "all" and flags["json"] else name
        require_suffix(flags["save"], *_SAVED[saved])
    _require_outputs(flags, instance)
    return name


def _require_outputs(flags: Mapping[str, Any], instance: str) -> None:
    """Refuse a file that cannot be written, or must not be, before any work is done."""
    guards: dict[str, Callable[[str], object]] = {"plot": require_picture, "save": require_writable}
    if flags["save_case"] is not None:
        from knightboard.verification.cases import require_case_path

        guards["save_case"] = require_case_path
    if flags["graph"] is not None:
        from knightboard.reports.search_graph.writing import require_graph_path

        guards["graph"] = require_graph_path
    inputs = [instance, flags["check"], flags.get("clues")]
    taken = {Path(name).resolve() for name in inputs if name}
    for name, guard in guards.items():
        if flags[name] is not None:
            guard(flags[name])
            if (target := Path(flags[name]).resolve()) in taken:
                raise InputError(
                    f"{flags[name]}: this command already uses that file; choose another"
                )
            taken.add(target)
