"""The command `grade`."""

import os
from typing import Annotated, Any

import typer

from knightboard.cli import exits
from knightboard.cli.commands.generate import MaxSize, Open, Without, generator_settings
from knightboard.cli.commands.verify import showing_progress
from knightboard.cli.flags import PROBLEM_FLAGS, Jobs, TimeLimit, option, with_flags
from knightboard.problems.kinds import KINDS
from knightboard.support.values import printable


@with_flags("notation", *PROBLEM_FLAGS)
def grade(
    cases: Annotated[
        str,
        typer.Argument(metavar="KIND|PATH", help=f"{', '.join(KINDS)}, or a folder of cases."),
    ],
    solvers: Annotated[
        list[str],
        option("--solver --algorithm", "S", "[NAME=]cmd:PROGRAM or file.py:function. Repeatable."),
    ],
    out: Annotated[
        str, option("--out", "DIR", "For marks.csv and marks.html (default knightboard-marks).")
    ] = "knightboard-marks",
    instances: Annotated[int | None, option("--instances", "N", "How many (default 60).")] = None,
    max_size: MaxSize = None,
    seed: Annotated[int | None, option("--seed", "N", "The seed of the cases (default 0).")] = None,
    without: Without = None,
    heuristic: Annotated[
        bool, option("--heuristic", None, "Mark on the rate: getting stuck is no fault.")
    ] = False,
    seeds: Annotated[int, option("--seeds", "N", "Runs on each case (default 1).")] = 1,
    time_limit: TimeLimit = 10,
    jobs: Jobs = 1,
    only_open: Open = False,
    **flags: Any,
) -> int:
    """Mark a class's programs, each read in its own notation, and show each fault on a small board.

    \b
    Examples:
      knightboard grade path --solver "a=cmd:./a {map} {start} {end}" --solver b=b.py:solve
      knightboard grade cases/ --solver "a=cmd:./a {map} {start} {end}" --without same-ends
      knightboard grade queens --solver "c=cmd:./climb {n} {seed}" --heuristic --seeds 20
    """
    from knightboard import _grade

    with showing_progress("Grading"):
        marks = _grade.grade(
            cases,
            solvers,
            instances=instances,
            max_size=max_size,
            seed=seed,
            without=without and ",".join(without),
            heuristic=heuristic,
            seeds=seeds,
            notation=flags["notation"],
            time_limit=time_limit,
            jobs=jobs,
            out=out,
            **generator_settings(flags, only_open),
        )
    print(marks)
    print("\nWrote", " and ".join(printable(os.path.join(out, x)) for x in _grade.FILES))
    return exits.ANSWER
