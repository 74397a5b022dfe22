"""The command `levels`."""

import sys
from pathlib import Path
from typing import Any

from knightboard.cli import exits
from knightboard.cli.commands.routes import Map
from knightboard.cli.flags import MAP_FILE, RULES, problem_settings, with_flags

DEFAULT_SECONDS = 10.0

_ACTIONS = ("seed", "time_limit", "threads", "json", "show", "plot", "check", "notation")
_TITLES = {
    1: "is this route legal?",
    2: "any route",
    3: "the route of fewest moves",
    4: "the cheapest route",
    5: "the longest route",
}


@with_flags(*RULES, *MAP_FILE, "scenario", *_ACTIONS)
def levels(instance: Map, **flags: Any) -> int:
    """Solve the five levels on one map. `knightboard MAP` is short for this.

    Level 1 judges the route in --check, or else the one that level 2 found. Each level has 10
    seconds unless --time-limit says otherwise. --plot draws levels 2 to 5 side by side.

    \b
    Example:
      knightboard levels testcases/map1.txt --plot levels.png
    """
    from knightboard.cli.checking import checked_file
    from knightboard.problems.kinds import kind_of
    from knightboard.problems.problem_files import load_problem
    from knightboard.reports.plots import require_picture, save_panels
    from knightboard.support.errors import InputError

    if flags["plot"]:
        require_picture(flags["plot"])
        if Path(flags["plot"]).suffix.lower() == ".gif":
            raise InputError("a GIF shows one route; use `knightboard path` or `longest` for it")
    settings = problem_settings(flags)
    path = load_problem("path", instance, settings)
    kind = kind_of(path)
    if flags["notation"] is not None and flags["check"] is None:
        raise InputError("--notation goes with --check; leave it out")
    given = None if flags["check"] is None else checked_file(path, settings, flags)
    for note in kind.notes(path, settings):
        print(note, file=sys.stderr if flags["json"] else sys.stdout)
    results = _solve(path, flags)
    found = results[2].solution
    checked, route, verdict = given or (path, found, found and kind.check(path, found))
    if flags["plot"]:
        save_panels(flags["plot"], {f"Level {n}: {_TITLES[n]}": x for n, x in results.items()})
    if flags["json"]:
        _print_json(verdict, results)
    else:
        _print_check(checked, route, verdict, flags)
        for level, result in results.items():
            _print_level(level, result, flags["show"])
    if verdict is not None and not verdict:
        return exits.DEFINITE_NO
    return max(exits.BY_STATUS[result.status] for result in results.values())


def _solve(path: Any, flags: dict[str, Any]) -> dict[int, Any]:
    from dataclasses import replace

    from knightboard.kernels.deferral import deferring
    from knightboard.problems.routes.problem import LongestPath
    from knightboard.solvers.solve import solve

    rules = {name: getattr(path, name) for name in ("barrier", "teleport", "piece", "wrap")}
    by_moves = replace(path, minimize="moves")
    jobs = {
        2: (by_moves, "bestfirst"),
        3: (by_moves, "auto"),
        4: (path, "auto"),
        5: (LongestPath(path.board, path.start, path.end, **rules), "auto"),
    }
    limit = DEFAULT_SECONDS if flags["time_limit"] is None else flags["time_limit"]
    settings = {"seed": flags["seed"], "threads": flags["threads"], "time_limit": limit}
    with deferring(limit):
        return {level: solve(*job, **settings) for level, job in jobs.items()}


def _print_json(verdict: Any, results: dict[int, Any]) -> None:
    import json

    from knightboard.support.stored import FORMAT

    found = {str(level): result.to_dict() for level, result in results.items()}
    first = None if verdict is None else vars(verdict)
    print(json.dumps({"format": FORMAT, "levels": {"1": first} | found}))


def _print_check(problem: Any, route: Any, verdict: Any, flags: dict[str, Any]) -> None:
    from knightboard.reports.views.choice import view_of

    print(f"Level 1: {_TITLES[1]}")
    if verdict is None:
        print("There is no route to judge; give one with --check FILE.\n")
        return
    if flags["show"] and flags["check"]:
        print(*view_of(problem).steps(problem, route), sep="\n\n", end="\n\n")
    which = flags["check"] or "The route of level 2"
    outcome = (
        f"legal, at a cost of {verdict.objective}" if verdict else f"not legal: {verdict.reason}"
    )
    print(f"{which} is {outcome}.\n")


def _print_level(level: int, result: Any, show: bool) -> None:
    from knightboard.problems.routes.problem import measure
    from knightboard.reports.summary import duration
    from knightboard.reports.views.choice import view_of

    problem, view = result.problem, view_of(result.problem)
    print(f"Level {level}: {_TITLES[level]}")
    if result.solution is None:
        print(f"{result.status}: {result.reason}\n")
        return
    value = (
        f"{result.objective} moves" if measure(problem) == "moves" else f"cost {result.objective}"
    )
    bound = f", at most {result.bound}" if level == 5 and result.status != "optimal" else ""
    print(f"{value}, {result.status}{bound} ({result.solver}, {duration(result.seconds)})")
    boards = view.steps(problem, result.solution) if show else [view.text(problem, result.solution)]
    for board in boards:
        print(board or "The board is too large to print; use --plot or --json.", end="\n\n")
