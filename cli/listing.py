"""The jobs that take many solutions: --count, --all and --best."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from knightboard.cli import exits
from knightboard.cli.jobs import Job
from knightboard.cli.progress import progress_bar
from knightboard.problems.budget import Budget
from knightboard.problems.judge import check
from knightboard.problems.results import Count, Result
from knightboard.reports.summary import count_lines, counted_solutions, duration, fields
from knightboard.reports.views.choice import view_of
from knightboard.solvers.counting import best, run_counter, solutions
from knightboard.support.files import replacing, write_text
from knightboard.support.stored import plain
from knightboard.support.values import whole


def count_all(job: Job) -> int:
    flags, run = job.flags, job.run()
    with progress_bar("Counting") as run.progress:
        count = run_counter(job.problem, flags["solver"], run, flags["unique"], flags["scheduler"])
    print(count.to_json() if flags["json"] else f"{job.describe()}\n{count_lines(count)}")
    if flags["save"]:
        write_text(flags["save"], count.to_json() + "\n")
    _qualify_json(job)
    if flags["save_case"]:
        from knightboard.verification.cases import save_proved

        save_proved(flags["save_case"], count)
    return exits.ANSWER if count.complete else exits.GAVE_UP


def _qualify_json(job: Job) -> None:
    if job.flags["json"] and (which := counted_solutions(job.problem)):
        print(f"These are {which}.", file=sys.stderr)


@contextmanager
def _output(job: Job) -> Iterator[TextIO]:
    if job.flags["save"] is None:
        yield sys.stdout
        sys.stdout.flush()
        return
    with replacing(job.flags["save"]) as draft, draft.open("w", encoding="utf-8") as file:
        yield file


def _print(job: Job, solution: Any, as_json: str | None, output: TextIO) -> None:
    view = view_of(job.problem)
    print(as_json or view.line(job.problem, job.outward(solution)), file=output)
    if job.flags["show"] and (board := view.text(job.problem, solution)):
        print(board, end="\n\n", file=sys.stderr if as_json else output)


def list_all(job: Job) -> int:
    flags, problem, budget = job.flags, job.problem, Budget()
    settings = {name: flags[name] for name in ("unique", "seed", "time_limit")}
    total, reason, objective = 0, None, None
    with _output(job) as output:
        try:
            for solution in solutions(problem, flags["solver"], **settings):
                objective = objective if total else check(problem, solution).objective
                total += 1
                _print(
                    job, solution, json.dumps(plain(solution)) if flags["json"] else None, output
                )
        except TimeoutError as error:
            reason = str(error)
        count = Count(
            problem=problem,
            solver=flags["solver"],
            seed=flags["seed"],
            count=total,
            complete=reason is None,
            unique=flags["unique"],
            reason=reason,
            seconds=budget.elapsed(),
            stats={},
        )
        if flags["json"]:
            print(count.to_json(), file=output)
    if not flags["json"]:
        print(count_lines(count, objective), file=sys.stderr)
    _qualify_json(job)
    return exits.ANSWER if count.complete else exits.GAVE_UP


def list_best(job: Job) -> int:
    flags, budget = job.flags, Budget()
    wanted = whole(flags["best"], "--best", 1)
    settings = {name: flags[name] for name in ("seed", "time_limit")}
    try:
        results = best(job.problem, wanted, flags["solver"], **settings)
        reason = None if len(results) == wanted else "there are no more"
        code = exits.ANSWER if results else exits.DEFINITE_NO
    except TimeoutError as error:
        results, reason, code = error.results, str(error), exits.GAVE_UP  # type: ignore[attr-defined]
    facts = {
        "Solver": flags["solver"],
        "Found": f"{len(results):,} of the {wanted:,} best",
        "Complete": "false" if code == exits.GAVE_UP else "true",
        "Reason": reason if code != exits.DEFINITE_NO else "there is no solution",
        "Time": duration(budget.elapsed()),
    }
    if results:
        _print_ranked(job, results)
    elif flags["save"]:
        print(f"There is no solution, so {flags['save']} was not written.", file=sys.stderr)
    print(job.describe(), fields(facts), sep="\n", file=sys.stderr)
    return code


def _print_ranked(job: Job, results: list[Result]) -> None:
    """Headings are comments, so that a solution cut out with its heading can be checked."""
    with _output(job) as output:
        for rank, result in enumerate(results, 1):
            if not job.flags["json"]:
                value = "" if result.objective is None else f": objective {result.objective}"
                print(f"# {rank}{value}{', optimal' * (result.status == 'optimal')}", file=output)
            _print(job, result.solution, result.to_json() if job.flags["json"] else None, output)
