"""Which job a problem command's flags ask for, and what is refused before it starts."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.budget import Budget, Run
from knightboard.problems.kinds import kind_of
from knightboard.problems.terms.parsing import files_named
from knightboard.reports.summary import fields
from knightboard.reports.views.choice import view_of
from knightboard.reports.watching.files import require_animation
from knightboard.solvers.choice import is_own
from knightboard.support.errors import InputError
from knightboard.support.files import require_suffix, require_writable

# The flags that each job would ignore, and so refuses.
_SOLVE_ONLY: tuple[str, ...] = ("max_nodes", "max_depth", "graph", "exhaust", "certify", "explain")
_SOLVE_ONLY += ("max_steps", "animate", "frames", "every")
_USELESS = {
    "check": ("best", "count", "all", "unique", "save", "save_case", "scheduler", *_SOLVE_ONLY),
    "best": ("count", "all", "unique", "plot", "save_case", "scheduler", *_SOLVE_ONLY),
    "all": ("plot", "save_case", "scheduler", *_SOLVE_ONLY),
    "count": ("show", "plot", *_SOLVE_ONLY),
    "solve": ("scheduler",),
}

# What --save writes for each job, and the suffixes that fit it.
_SAVED = {
    "solve": ("a solution", (".txt", ".json")),
    "count": ("a count", (".json",)),
    "list": ("a list of solutions without --json", (".txt",)),
    "list json": ("a list of solutions in JSON", (".jsonl", ".ndjson", ".json")),
}


@dataclass
class Job:
    problem: Problem
    settings: dict[str, Any]
    flags: dict[str, Any]
    is_stored: bool  # the problem came whole from a JSON file, so nothing in it was assumed
    outward: Callable[[Any], Any]  # from a solution to what is printed as text
    inward: Callable[[Any], Any]  # from what was read as text to a solution
    is_saved: bool = False
    name: str | None = None  # as a comparison would call the instance

    def run(self) -> Run:
        flags = self.flags
        budget = Budget(
            flags["time_limit"], flags["max_nodes"], flags["max_depth"], flags["max_steps"]
        )
        record = flags["graph"] is not None
        return Run(flags["seed"], flags["threads"], budget, record=record, exhaust=flags["exhaust"])

    def describe(self) -> str:
        return fields({"Problem": kind_of(self.problem).describe(self.problem)})

    def written(self, solution: Any) -> str:
        return kind_of(self.problem).write_solution(self.problem, self.outward(solution))

    def show(self, solution: Any) -> None:
        self.print_boards(view_of(self.problem).steps(self.problem, solution))

    def print_boards(self, boards: Iterable[str]) -> None:
        """With --json they go to standard error, so that the output stays JSON."""
        for board in boards:
            print(board, end="\n\n", file=sys.stderr if self.flags["json"] else sys.stdout)


def chosen_job(flags: Mapping[str, Any], instance: str, settings: Mapping[str, Any]) -> str:
    """One of check, best, all, count and solve."""
    given = {name for name, value in flags.items() if value is not None and value is not False}
    name = next((x for x in ("check", "best", "all", "count") if x in given), "solve")
    name = "count" if name == "solve" and flags["unique"] else name
    for other in _USELESS[name]:
        if other in given:
            when = "without --count" if name == "solve" else f"with --{name}"
            raise InputError(f"--{other.replace('_', '-')} has no use {when}; leave it out")
    if "notation" in given and name != "check" and (name != "solve" or not is_own(flags["solver"])):
        raise InputError("--notation goes with --check, or a solver of your own; leave it out")
    if {"certify", "explain", "json"} <= given and "save" not in given:
        raise InputError("--json prints the explanation, so add --save FILE.json for --certify")
    if instance == flags["check"] == "-":
        raise InputError("the problem and the solution cannot both come from standard input")
    if flags["save"] is not None:
        listed = "list json" if flags["json"] else "list"
        saved = listed if name in ("all", "best") else name
        require_suffix(flags["save"], *_SAVED[saved])
    texts = [*settings.get("where", ()), settings.get("minimize", ""), settings.get("maximize", "")]
    regions = [name for text in texts for name in files_named(text)]
    _require_outputs(flags, [instance, flags["check"], flags.get("clues"), *regions])
    return name


def _require_outputs(flags: Mapping[str, Any], inputs: list[str | None]) -> None:
    """Refuse a file that cannot be written, or must not be, before any work is done."""
    guards: dict[str, Callable[[str], object]] = {"save": require_writable}
    if flags["plot"] is not None:
        from knightboard.reports.plots import require_picture

        guards["plot"] = require_picture
    if flags["save_case"] is not None:
        from knightboard.verification.cases import require_case_path

        guards["save_case"] = require_case_path
    if flags["graph"] is not None:
        from knightboard.reports.search_graph.writing import require_graph_path

        guards["graph"] = require_graph_path
    guards["animate"] = require_animation
    taken = {Path(name).resolve() for name in inputs if name}
    for name, guard in guards.items():
        if flags[name] is not None:
            guard(flags[name])
            if (target := Path(flags[name]).resolve()) in taken:
                raise InputError(
                    f"{flags[name]}: this command already uses that file; choose another"
                )
            taken.add(target)
