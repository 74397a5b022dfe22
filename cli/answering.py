"""What every problem command does with its problem: solve, count, list or check."""

import json
import os
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from typing import Any

from knightboard.cli import exits
from knightboard.cli.flags import ACTION_FLAGS, problem_settings
from knightboard.cli.jobs import Job, chosen_job
from knightboard.cli.listing import count_all, list_all, list_best
from knightboard.cli.progress import progress_bar
from knightboard.cli.watching import film_for, last_text, show
from knightboard.kernels.deferral import deferring
from knightboard.problems.explanation import Explanation, facts
from knightboard.problems.kinds import kind_of
from knightboard.problems.problem_files import load_problem
from knightboard.problems.results import Result
from knightboard.problems.solution_files import HEADING
from knightboard.reports.summary import fields, result_facts
from knightboard.reports.views.choice import view_of
from knightboard.reports.watching.files import save_animation
from knightboard.solvers.choice import is_own
from knightboard.solvers.solve import run_solver, with_notation
from knightboard.solvers.watching import watch
from knightboard.support.errors import SolverError
from knightboard.support.files import (
    write_text,
)
from knightboard.support.stored import FORMAT

MAX_PRINTED = 10_000  # items of a solution; a longer one belongs in a file


def _same(solution: Any) -> Any:
    return solution


def answer(
    kind: str,
    instance: str,
    flags: Mapping[str, Any],
    *,
    outward: Callable[[Any], Any] = _same,
    inward: Callable[[Any], Any] = _same,
) -> int:
    """Load a problem, do what the flags ask, print the outcome and return the exit code."""
    flags = {name: flag.default for name, flag in ACTION_FLAGS.items()} | dict(flags)
    settings = problem_settings(flags)
    name = chosen_job(flags, instance, settings)
    is_stored = instance.lower().endswith(".json")
    problem = load_problem(kind, instance, settings)
    job = Job(problem, settings, flags, is_stored, outward, inward)
    job.name = f"{kind} {os.path.basename(instance)}"
    if name != "check" and not job.is_stored:
        for note in kind_of(job.problem).notes(job.problem, settings):
            print(note, file=sys.stderr if flags["json"] or name in ("all", "best") else sys.stdout)
    jobs = {"check": _check, "best": list_best, "all": list_all, "count": count_all}
    return jobs.get(name, _solve)(job)


def _solve(job: Job) -> int:
    flags, problem, run = job.flags, job.problem, job.run()
    film = film_for(job)
    try:
        # What a user's function prints must not end up among the results.
        with (
            deferring(run.budget.time_limit),
            progress_bar("Solving") as run.progress,
            redirect_stdout(sys.stderr),
        ):
            solver = with_notation(problem, flags["solver"], flags["notation"])
            result = (
                watch(problem, solver, run, film.see) if film else run_solver(problem, solver, run)
            )
    except SolverError as error:
        if is_own(flags["solver"]):
            raise
        raise RuntimeError(str(error)) from error  # a built-in solver's fault is ours
    if flags["certify"]:
        result = _certified(job, result)
    why = None
    if flags["explain"]:
        from knightboard.cli.explaining import explanation

        why = explanation(job, result, run)
    try:
        _write_files(job, result, why)  # first, so that a closed pipe cannot lose them
        if film and flags["animate"]:
            save_animation(flags["animate"], film, result)
    finally:
        if flags["show"]:
            show(job, film, result)
        print((why or result).to_json() if flags["json"] else _report(job, result, why))
    return exits.BY_STATUS[(why or result).status]


def _certified(job: Job, result: Result) -> Result:
    from knightboard.solvers.certificates.certify import certify

    result = certify(result, time_limit=job.flags["time_limit"])
    if result.uncertified and job.flags["json"]:
        print(f"There is no certificate: {result.uncertified}.", file=sys.stderr)
    return result


def _write_files(job: Job, result: Result, why: Explanation | None) -> None:
    flags = job.flags
    if flags["save"] and flags["save"].lower().endswith(".json"):
        write_text(flags["save"], result.to_json() + "\n")
    elif flags["save"] and result.solution is not None:
        write_text(flags["save"], job.written(result.solution) + "\n")
    elif flags["save"]:
        print(f"There is no solution, so {flags['save']} was not written.", file=sys.stderr)
    job.is_saved = bool(flags["save"])
    if flags["plot"]:
        from knightboard.reports.plots import save_picture

        save_picture(flags["plot"], why or result)
    if flags["graph"]:
        from knightboard.reports.search_graph.writing import write_graph

        write_graph(flags["graph"], result, title=job.name)
    if flags["save_case"]:
        from knightboard.verification.cases import save_proved

        save_proved(flags["save_case"], result)


def _report(job: Job, result: Result, why: Explanation | None) -> str:
    found = {key: x for key, x in facts(why).items() if x != result.reason} if why else {}
    parts = [f"{job.describe()}\n{fields(result_facts(result) | found)}"]
    if why and why.result and not result:
        return "\n\n".join([*parts, _other_solution(job, why.result, is_repaired=bool(why.repair))])
    if result.solution is None:
        return "\n\n".join(parts + last_text(result))
    if len(result.solution) > MAX_PRINTED:
        where = f"it is in {job.flags['save']}" if job.is_saved else "write it with --save FILE"
        return f"{parts[0]}\n\nThe solution is too long to print; {where}."
    board = None if job.flags["show"] else view_of(job.problem).text(job.problem, result.solution)
    parts += [board] if board else []
    return "\n\n".join([*parts, f"{HEADING}\n{job.written(result.solution)}"])


def _other_solution(job: Job, result: Result, *, is_repaired: bool) -> str:
    """The one that an explanation came upon. --save and --show know nothing of it."""
    from knightboard.reports.plots import headline

    heading = f"{'After the repair' if is_repaired else 'A solution'} ({headline(result)}):"
    if len(result.solution) > MAX_PRINTED:
        return f"{heading}\ntoo long to print; --json has it"
    board = view_of(job.problem).text(result.problem, result.solution)
    return "\n".join([heading, *([board, ""] if board else []), job.written(result.solution)])


def _check(job: Job) -> int:
    flags = job.flags
    settings = None if job.is_stored else job.settings
    from knightboard.cli.checking import checked_file

    problem, solution, verdict = checked_file(job.problem, settings, flags, job.inward)
    job.problem = problem
    if flags["plot"]:
        from knightboard.reports.plots import Offer, save_picture

        save_picture(flags["plot"], Offer(problem, solution, verdict))
    if flags["show"]:
        job.show(solution)
    if flags["json"]:
        print(json.dumps({"format": FORMAT, "problem": problem.to_dict()} | vars(verdict)))
    else:
        valid = "true" if verdict else "false"
        lines = {"Valid": valid, "Objective": verdict.objective, "Reason": verdict.reason}
        print(job.describe(), fields(lines), sep="\n")
    return exits.ANSWER if verdict else exits.DEFINITE_NO
