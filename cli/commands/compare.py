"""The command `compare`."""

import sys
from collections.abc import Callable, Mapping
from typing import Annotated, Any

import typer

from knightboard.cli import exits
from knightboard.cli.flags import (
    FILE_FLAGS,
    PROBLEM_FLAGS,
    Jobs,
    option,
    problem_settings,
    with_flags,
)
from knightboard.cli.progress import progress_bar
from knightboard.problems.kinds import KINDS
from knightboard.support.errors import InputError
from knightboard.support.values import choice, printable


@with_flags(*PROBLEM_FLAGS, *FILE_FLAGS, "notation", "count", "unique", "scheduler", "max_steps")
def compare(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SUITE | KIND INSTANCE...]",
            help="A TOML file or a shipped suite; or a kind, with files, sizes or ranges (4..12).",
        ),
    ] = None,
    solvers: Annotated[
        list[str] | None,
        option("--solver --algorithm", "S", "A solver to run; with a suite, one more. Repeatable."),
    ] = None,
    seeds: Annotated[int | None, option("--seeds", "N", "Run seeds 0 to N-1.")] = None,
    time_limit: Annotated[
        float | None, option("--time-limit", "SECONDS", "For each run (default 10; inf is none).")
    ] = None,
    memory_limit: Annotated[
        str | None, option("--memory-limit", "MB", "For each run, as 512 or 2GB.")
    ] = None,
    threads: Annotated[int | None, option("--threads", "N", "For each run (default 1).")] = None,
    jobs: Jobs = 1,
    out: Annotated[
        str, option("--out", "DIR", "Where runs are stored (default knightboard-runs).")
    ] = "knightboard-runs",
    fresh: Annotated[bool, option("--fresh", None, "Reuse no stored run.")] = False,
    baseline: Annotated[
        str | None, option("--baseline", "DIR", "Fail on a regression from this earlier folder.")
    ] = None,
    fail_slower: Annotated[
        bool, option("--fail-slower", None, "Count slower times as a regression too.")
    ] = False,
    **flags: Any,
) -> int:
    """Run solvers on the same instances, check every answer, and write a report.

    The shipped suites are default, modelling, covering, queens-textbook, warnsdorff-ties,
    longest-density and phase-transition. Each run is stored as it ends, so the same command takes
    up where it stopped. A suite that names code runs that code.

    \b
    Examples:
      knightboard compare
      knightboard compare queens 8 20 --solver cpsat --solver annealing --seeds 20
      knightboard compare path maps/*.txt --solver astar --solver mine.py:solve --jobs 2
    """
    from knightboard._compare import conduct
    from knightboard.experiments.comparing import failures

    given = {"seeds": seeds, "time_limit": time_limit, "memory_limit": memory_limit}
    given |= {
        "threads": threads,
        "max_steps": flags["max_steps"],
        "count": flags["count"] or None,
        "unique": flags["unique"] or None,
    }
    suite = _suite(words or ["default"], solvers or None, given, flags)
    with progress_bar("comparing") as update:
        watcher = _watcher(out, update)
        try:
            runs = conduct(
                suite,
                watcher,
                jobs=jobs,
                scheduler=flags["scheduler"],
                out=out,
                fresh=fresh,
                baseline=baseline,
                fail_slower=fail_slower,
            )
        except KeyboardInterrupt:
            if watcher.done:
                _say(f"{watcher.done:,} runs are stored in {out}; the same command does the rest")
            raise
    from knightboard.reports.comparison.tables import terminal_table

    print(terminal_table(runs))
    if baseline is not None:
        verdict = "Regressions" if runs.regressions else "No regression"
        print(f"\n{verdict} from {printable(baseline)}.")
        for prefix, sentences in (("FAILED: ", runs.regressions), ("Note: ", runs.remarks)):
            print("".join(f"  {prefix}{printable(x)}\n" for x in sentences), end="")
    _say(f"wrote runs.jsonl, runs.csv and report.html in {out}")
    return exits.DEFINITE_NO if runs.regressions or failures(suite, runs) else exits.ANSWER


def _suite(
    words: list[str], solvers: list[str] | None, given: Mapping[str, Any], flags: Mapping[str, Any]
) -> Any:
    from knightboard._compare import assemble
    from knightboard.experiments.suites.instances import listed, spelled

    settings = problem_settings(flags)
    if len(words) == 1 and words[0].lower() not in KINDS:
        if settings:
            flag = next(
                x.spellings[0]
                for key, x in (PROBLEM_FLAGS | FILE_FLAGS).items()
                if flags[key] not in (None, [])
            )
            raise InputError(f"{flag} goes with KIND INSTANCE...; a suite has its own settings")
        return assemble(words[0], solvers, given, flags["notation"])
    kind = choice(words[0], "kind of problem", KINDS)
    if len(words) == 1:
        raise InputError(f"name at least one instance, as in: knightboard compare {kind} 8")
    named = listed(kind, words[1:], settings)
    problems = {" ".join([kind, name, *spelled(settings)]): problem for name, problem in named}
    return assemble(problems, solvers, given, flags["notation"])


def _say(text: str) -> None:

    print(f"knightboard: {printable(text)}", file=sys.stderr)


def _watcher(out: str, update: Callable[[float, float], None]) -> Any:
    from knightboard.experiments.comparing import Watcher
    from knightboard.experiments.plan import Pairing, cautions

    class Talking(Watcher):
        done = 0

        def planned(self, pairings: list[Pairing], reused: int, total: int) -> None:
            self.done = reused
            if reused:
                _say(f"reusing {reused:,} of {total:,} runs from {out} (--fresh repeats them)")
            for caution in cautions(pairings):
                _say(caution)

        def advanced(self, done: int, total: int) -> None:
            self.done = done
            update(done, total)

    return Talking()
