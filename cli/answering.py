"""What every problem command does with its problem: solve, count, list or check."""

import json
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

from knightboard.cli import exits
from knightboard.cli.flags import ACTION_FLAGS, problem_settings
from knightboard.cli.jobs import chosen_job
from knightboard.cli.progress import progress_bar
from knightboard.problems.base import Problem
from knightboard.problems.budget import Budget, Run
from knightboard.problems.kinds import kind_of
from knightboard.problems.problem_files import load_problem
from knightboard.problems.results import Count, Result
from knightboard.problems.solution_files import HEADING, read_solution
from knightboard.reports.plots import Offer, save_picture
from knightboard.reports.summary import count_lines, fields, result_facts
from knightboard.reports.views.choice import view_of
from knightboard.solvers.choice import is_own
from knightboard.solvers.counting import run_counter, solutions
from knightboard.solvers.solve import run_solver
from knightboard.support.errors import SolverError
from knightboard.support.files import (
    read_text,
    replacing,
    source_name,
    write_text,
)
from knightboard.support.stored import FORMAT, plain

MAX_PRINTED = 10_000  # items of a solution; a longer one belongs in a file


def _same(solution: Any) -> Any:
    return solution


@dataclass
class Job:
    problem: Problem
    settings: dict[str, Any]
    flags: dict[str, Any]
    is_stored: bool  # the problem came whole from a JSON file, so nothing in it was assumed
    outward: Callable[[Any], Any]  # from a solution to what is printed as text
    inward: Callable[[Any], Any]  # from what was read as text to a solution
    notations: Mapping[str, Callable[[Any], Any]]  # how other flags would read a solution
    is_saved: bool = False

    def run(self) -> Run:
        flags = self.flags
        budget = Budget(flags["time_limit"], flags["max_nodes"], flags["max_depth"])
        record = flags["graph"] is not None
        return Run(flags["seed"], flags["threads"], budget, record=record, exhaust=flags["exhaust"])

    def describe(self) -> str:
        return fields({"Problem": kind_of(self.problem).describe(self.problem)})

    def written(self, solution: Any) -> str:
        return kind_of(self.problem).write_solution(self.problem, self.outward(solution))

    def show(self, solution: Any) -> None:
        """With --json the boards go to standard error, so that the output stays JSON."""
        for step in view_of(self.problem).steps(self.problem, solution):
            print(step, end="\n\n", file=sys.stderr if self.flags["json"] else sys.stdout)


def answer(
    kind: str,
    instance: str,
    flags: Mapping[str, Any],
    *,
    outward: Callable[[Any], Any] = _same,
    inward: Callable[[Any], Any] = _same,
    notations: Mapping[str, Callable[[Any], Any]] | None = None,
) -> int:
    """Load a problem, do what the flags ask, print the outcome and return the exit code."""
    flags = {name: flag.default for name, flag in ACTION_FLAGS.items()} | dict(flags)
    name = chosen_job(flags, instance)
    settings = problem_settings(flags)
    is_stored = instance.lower().endswith(".json")
    problem = load_problem(kind, instance, settings)
    job = Job(problem, settings, flags, is_stored, outward, inward, notations or {})
    if name != "check" and not job.is_stored:
        for note in kind_of(job.problem).notes(job.problem, settings):
            print(note, file=sys.stderr if flags["json"] or name == "all" else sys.stdout)
    return {"check": _check, "all": _list, "count": _count, "solve": _solve}[name](job)


def _solve(job: Job) -> int:
    flags, problem, run = job.flags, job.problem, job.run()
    try:
        # What a user's function prints must not end up among the results.
        with progress_bar("Solving") as run.progress, redirect_stdout(sys.stderr):
            result = run_solver(problem, flags["solver"], run)
    except SolverError as error:
        if is_own(flags["solver"]):
            raise
        raise RuntimeError(str(error)) from error  # a built-in solver's fault is ours
    try:
        _write_files(job, result)  # first, so that a closed pipe cannot lose them
    finally:
        if flags["show"] and result.solution is not None:
            job.show(result.solution)
        print(result.to_json() if flags["json"] else _report(job, result))
    return exits.BY_STATUS[result.status]


def _write_files(job: Job, result: Result) -> None:
    flags = job.flags
    if flags["save"] and flags["save"].lower().endswith(".json"):
        write_text(flags["save"], result.to_json() + "\n")
    elif flags["save"] and result.solution is not None:
        write_text(flags["save"], job.written(result.solution) + "\n")
    elif flags["save"]:
        print(f"There is no solution, so {flags['save']} was not written.", file=sys.stderr)
    job.is_saved = bool(flags["save"])
    if flags["plot"]:
        save_picture(flags["plot"], result)
    if flags["graph"]:
        from knightboard.reports.search_graph.writing import write_graph

        write_graph(flags["graph"], result)
    if flags["save_case"]:
        from knightboard.verification.cases import save_proved

        save_proved(flags["save_case"], result)


def _report(job: Job, result: Result) -> str:
    parts = [f"{job.describe()}\n{fields(result_facts(result))}"]
    if result.solution is None:
        return parts[0]
    if len(result.solution) > MAX_PRINTED:
        where = f"it is in {job.flags['save']}" if job.is_saved else "write it with --save FILE"
        return f"{parts[0]}\n\nThe solution is too long to print; {where}."
    board = None if job.flags["show"] else view_of(job.problem).text(job.problem, result.solution)
    parts += [board] if board else []
    return "\n\n".join([*parts, f"{HEADING}\n{job.written(result.solution)}"])


def _count(job: Job) -> int:
    flags, run = job.flags, job.run()
    with progress_bar("Counting") as run.progress:
        count = run_counter(job.problem, flags["solver"], run, flags["unique"], flags["scheduler"])
    print(count.to_json() if flags["json"] else f"{job.describe()}\n{count_lines(count)}")
    if flags["save"]:
        write_text(flags["save"], count.to_json() + "\n")
    if flags["save_case"]:
        from knightboard.verification.cases import save_proved

        save_proved(flags["save_case"], count)
    return exits.ANSWER if count.complete else exits.GAVE_UP


def _list(job: Job) -> int:
    if job.flags["save"] is None:
        return _list_to(job, sys.stdout)
    with replacing(job.flags["save"]) as draft, draft.open("w", encoding="utf-8") as file:
        return _list_to(job, file)


def _list_to(job: Job, output: Any) -> int:
    flags, problem, view, budget = job.flags, job.problem, view_of(job.problem), Budget()
    settings = {name: flags[name] for name in ("unique", "seed", "time_limit")}
    total, reason = 0, None
    try:
        for solution in solutions(problem, flags["solver"], **settings):
            total += 1
            text = json.dumps(plain(solution)) if flags["json"] else None
            print(text or view.line(problem, job.outward(solution)), file=output)
            if flags["show"] and (board := view.text(problem, solution)):
                print(board, end="\n\n", file=sys.stderr if flags["json"] else output)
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
    output.flush()
    if flags["json"]:
        print(count.to_json(), file=output)
    else:
        print(count_lines(count), file=sys.stderr)
    return exits.ANSWER if count.complete else exits.GAVE_UP


def _check(job: Job) -> int:
    flags, kind = job.flags, kind_of(job.problem)
    text = read_text(flags["check"])
    solution = read_solution(job.problem, text, source_name(flags["check"]))
    is_text = not text.lstrip().startswith("{")
    solution = job.inward(solution) if is_text else solution
    if not job.is_stored:
        job.problem = kind.fit(job.problem, solution, job.settings)
    problem = job.problem
    verdict = kind.check(problem, solution)
    if flags["plot"]:
        save_picture(flags["plot"], Offer(problem, solution, verdict))
    if flags["show"]:
        job.show(solution)
    if flags["json"]:
        print(json.dumps({"format": FORMAT, "problem": problem.to_dict()} | vars(verdict)))
    else:
        valid = "true" if verdict else "false"
        lines = {"Valid": valid, "Objective": verdict.objective, "Reason": verdict.reason}
        print(job.describe(), fields(lines), sep="\n")
    if is_text and not verdict:
        for advice, reread in job.notations.items():
            if kind.check(problem, reread(solution)):
                print(f"It is valid {advice}.", file=sys.stderr)
    return exits.ANSWER if verdict else exits.DEFINITE_NO
