"""The command `generate`."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer

from knightboard.cli import exits
from knightboard.cli.commands.verify import showing_progress
from knightboard.cli.flags import (
    PROBLEM_FLAGS,
    Jobs,
    TimeLimit,
    option,
    problem_settings,
    with_flags,
)
from knightboard.problems.kinds import KINDS, kind_of
from knightboard.support.errors import InputError
from knightboard.support.values import printable

KindName = Annotated[str, typer.Argument(metavar="KIND", help=f"One of {', '.join(KINDS)}.")]
MaxSize = Annotated[
    int | None,
    option("--max-size", "N", "The longest side of a board; for Klondike, a third of the cards."),
]
Open = Annotated[bool, option("--open", None, "Ask for no closed tours.")]
Without = Annotated[
    list[str] | None,
    option("--without", "NAMES", "Leave out any of teleports,barriers,same-ends,unreachable."),
]


def generator_settings(flags: Mapping[str, Any], only_open: bool) -> dict[str, Any]:
    settings = problem_settings(flags)
    if only_open and settings.setdefault("closed", False):
        raise InputError("--open and --closed exclude each other; leave one out")
    return settings


@with_flags("seed", *PROBLEM_FLAGS)
def generate(
    kind: KindName,
    out: Annotated[str, option("--out", "DIR", "The folder to write to.")],
    instances: Annotated[int, option("--instances", "N", "How many (default 20).")] = 20,
    max_size: MaxSize = None,
    time_limit: TimeLimit = 10,
    jobs: Jobs = 1,
    only_open: Open = False,
    without: Without = None,
    **flags: Any,
) -> int:
    """Write seeded input files, each with its proved case for `verify`.

    \b
    Examples:
      knightboard generate path --instances 30 --out cases
      knightboard generate tour --closed --seed 7 --out cases
    """
    from knightboard import _verify
    from knightboard.reports.comparison.rounding import plural

    with showing_progress("Proving"):
        cases = _verify.generate(
            kind,
            instances=instances,
            max_size=max_size,
            seed=flags["seed"],
            time_limit=time_limit,
            jobs=jobs,
            out=out,
            without=without and ",".join(without),
            **generator_settings(flags, only_open),
        )
    has_files = all(kind_of(x.problem).write_instance(x.problem) for x in cases)
    print(
        f"Wrote {plural(len(cases), 'case')}{' with input files' * has_files} to {printable(out)}"
    )
    if len(cases) < instances:
        print("The generator found no more that differ; a larger --max-size gives more.")
    return exits.ANSWER
