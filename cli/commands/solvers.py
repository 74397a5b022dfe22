"""The command `solvers`."""

import json
from typing import Annotated, Any

import typer

from knightboard.cli import exits
from knightboard.cli.flags import with_flags


@with_flags("json")
def solvers(
    kind: Annotated[str | None, typer.Argument(metavar="[KIND]", help="Only this kind.")] = None,
    **flags: Any,
) -> int:
    """List the solvers, whether each is exact, their options, and the constraints that each takes.

    One without a line "takes" solves only the plain puzzle.

    \b
    Example:
      knightboard solvers longest
    """
    from knightboard.solvers.catalogue import catalogue, list_solvers, listed_kinds

    if flags["json"]:
        print(json.dumps([vars(solver) for solver in list_solvers(kind)]))
        return exits.ANSWER
    for name in listed_kinds(kind):
        print(name if name != "space" else "space (a StateSpace, from Python)")
        for solver in catalogue(name).values():
            jobs = ("; counts" if "solve" in solver.jobs else "; only counts") * (
                "count" in solver.jobs
            )
            nature = "exact" if solver.exact else "heuristic"
            print(f"  {solver.name:<16}{nature:<11}{solver.about}{jobs}")
            if takes := solver.takes.words(solver.filters):
                print(f"      takes {', '.join(takes)}")
            for option in solver.options:
                choices = f" ({'|'.join(option.choices)})" if option.choices else ""
                print(f"      {option!s:<23}{option.about}{choices}")
            if "model" in solver.jobs:
                print(f"      {'NAME=VALUE':<23}any CP-SAT parameter")
        print()
    return exits.ANSWER
