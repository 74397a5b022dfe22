"""The command `verify`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from knightboard.cli import exits
from knightboard.cli.flags import Exact, Jobs, TimeLimit, option, with_flags
from knightboard.cli.progress import progress_bar


@contextmanager
def showing_progress(title: str) -> Iterator[None]:
    from knightboard._verify import progress

    with progress_bar(title) as update:
        token = progress.set(update)
        try:
            yield
        finally:
            progress.reset(token)


@with_flags("notation")
def verify(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH...]",
            help="Cases, stored results, folders of them, or shipped sets (default: every set).",
        ),
    ] = None,
    solvers: Annotated[
        list[str] | None,
        option("--solver --algorithm", "S", "Verify this solver, not all of ours. Repeatable."),
    ] = None,
    exact: Exact = False,
    time_limit: TimeLimit = 10,
    jobs: Jobs = 1,
    junit: Annotated[str | None, option("--junit", "FILE", "Write JUnit XML, for CI.")] = None,
    csv: Annotated[
        str | None, option("--csv", "FILE", "Write a row for each solver and case.")
    ] = None,
    **flags: Any,
) -> int:
    """Run solvers on regression cases, and recheck stored --json results.

    The shipped sets are path, longest, tour, queens, amazes and klondike, and for other rules and
    constraints path-rules, longest-rules, tour-rules, queens-rules and amazes-rules.

    \b
    Examples:
      knightboard verify
      knightboard verify path --solver mine.py:solve --exact
      knightboard verify cases/ --solver "cmd:./route {map} {start} {end}" --csv checks.csv
    """
    from knightboard import _verify

    with showing_progress("Verifying"):
        outcome = _verify.verify(
            *(paths or ()),
            solvers=solvers or None,
            exact=exact,
            time_limit=time_limit,
            jobs=jobs,
            junit=junit,
            csv=csv,
            notation=flags["notation"],
        )
    print(outcome)
    if any(check.verdict == "failed" for check in outcome.checks):
        return exits.DEFINITE_NO
    return exits.ANSWER if outcome else exits.GAVE_UP
