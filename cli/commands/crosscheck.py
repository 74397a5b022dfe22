"""The command `crosscheck`."""

import shlex
from typing import Annotated, Any

from knightboard.cli import exits
from knightboard.cli.commands.generate import KindName, MaxSize, Open, Without, generator_settings
from knightboard.cli.commands.verify import showing_progress
from knightboard.cli.flags import PROBLEM_FLAGS, Exact, Jobs, TimeLimit, option, with_flags
from knightboard.support.values import printable


@with_flags("seed", "notation", *PROBLEM_FLAGS)
def crosscheck(
    kind: KindName,
    solver: Annotated[
        str, option("--solver --algorithm", "S", "NAME, file.py:function or cmd:PROGRAM.")
    ],
    exact: Exact = False,
    instances: Annotated[int, option("--instances", "N", "How many (default 1000).")] = 1000,
    max_size: MaxSize = None,
    time_limit: TimeLimit = 10,
    jobs: Jobs = 1,
    out: Annotated[
        str, option("--out", "DIR", "Where a failure is saved (default knightboard-failures).")
    ] = "knightboard-failures",
    only_open: Open = False,
    without: Without = None,
    keep_going: Annotated[
        bool,
        option("--keep-going", None, "Go on past the first fault, and show each distinct one."),
    ] = False,
    **flags: Any,
) -> int:
    """Hold a solver against the exact baseline, and shrink its first failure to a tiny case.

    The instances are seeded, small ones first, and keep to the default rules unless flags ask for
    others.

    \b
    Examples:
      knightboard crosscheck path --solver mine.py:solve --exact
      knightboard crosscheck queens --solver "cmd:./queens {n}"
      knightboard crosscheck tour --solver warnsdorff --piece camel --instances 200
    """
    from knightboard import _verify

    with showing_progress("Cross-checking"):
        outcome = _verify.crosscheck(
            kind,
            solver,
            exact=exact,
            instances=instances,
            max_size=max_size,
            seed=flags["seed"],
            time_limit=time_limit,
            jobs=jobs,
            out=out,
            without=without and ",".join(without),
            keep_going=keep_going,
            notation=flags["notation"],
            **generator_settings(flags, only_open),
        )
    print(outcome)
    if saved := [str(x.path) for x in outcome.faults if x.path]:
        words = ["knightboard", "verify", *saved, "--solver", solver]
        words += ["--exact"] * exact + ["--time-limit", f"{time_limit:g}"] * (time_limit != 10)
        words += ["--notation", flags["notation"]] * (flags["notation"] is not None)
        print(f"Replay: {printable(shlex.join(words))}")
    return exits.ANSWER if outcome else exits.DEFINITE_NO
