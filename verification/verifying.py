"""Running solvers on stored cases."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from knightboard.experiments.suites.suite import Entrant
from knightboard.problems.kinds import kind_named, kind_of
from knightboard.problems.terms.problem import is_varied
from knightboard.solvers.catalogue import catalogue
from knightboard.solvers.choice import built_in
from knightboard.support.errors import InputError
from knightboard.verification.case_files import Found
from knightboard.verification.cases import Case
from knightboard.verification.expectation import Fault, fault_of, gave_up
from knightboard.verification.placeholders import stated_problem
from knightboard.verification.stored_claims import UNCONFIRMED, Claim, recheck
from knightboard.workers.pool import Task, Workers
from knightboard.workers.task import Row

STORED = "stored result"  # stands for the solver in the check of a stored result
_NARROW_SHARE = 0.1  # of the time limit, for a solver that may give up and was not asked for


@dataclass(frozen=True)
class Check:
    """One solver on one case."""

    solver: str
    case: str
    job: str  # solve, count or unique_count
    verdict: str  # passed, failed, skipped or unconfirmed
    fault: str | None = None
    reason: str | None = None
    expected: Any = None  # the objective or the count, or else the status
    answer: Any = None  # likewise
    gave_up: bool = False
    seconds: float = 0.0


class Failure(NamedTuple):
    """What there is to show of a solution that failed its check."""

    check: Check
    case: Case
    row: Row


class _Planned(NamedTuple):
    case: Case
    job: str
    label: str
    task: Task
    proves: bool  # a built-in exact solver, which owes a proof too
    refusal: str | None


def run_cases(
    found: Sequence[Found],
    solvers: Sequence[Entrant],
    *,
    exact: bool,
    time_limit: float | None,
    jobs: int,
    progress: Callable[[float, float], None],
) -> tuple[list[Check], list[Failure]]:
    """A check for each solver, case and job. Without `solvers`, the built-in ones take part."""
    with Workers(jobs) as workers:
        checks, cases = [], []
        for entry in found:
            if isinstance(entry.item, Case):
                cases.append((entry.item, entry))
                continue
            check, case = _recheck(entry.item, workers, time_limit)
            checks.append(check)
            cases += [(case, entry)] if case and solvers else []
        plan = [] if solvers else list(_every_built_in(cases, time_limit))
        labels: set[str] = set()
        for solver in solvers if cases else ():
            plan += _one_solver(solver, cases, time_limit, labels)
        rows = workers.run_all([x.task for x in plan if x.refusal is None], progress)
    judged = [(_judged(x, rows.get(id(x.task)), exact), x) for x in plan]
    failed = [(check, x) for check, x in judged if check.fault and x.job == "solve"]
    failures = [Failure(check, x.case, rows[id(x.task)]) for check, x in failed]
    return checks + [check for check, _ in judged], failures


def _recheck(claim: Claim, workers: Workers, time_limit: float | None) -> tuple[Check, Case | None]:
    ruling, row = recheck(claim, workers, time_limit), claim.row
    job = "solve" if "count" not in row else "unique_count" if row["unique"] else "count"
    name, reason = ruling.fault or (None, ruling.grounds)
    verdict = {None: "passed", UNCONFIRMED: UNCONFIRMED}.get(name, "failed")
    case = Case(claim.name, claim.problem, ruling.truth, ruling.grounds) if ruling.truth else None
    expected = _expected(case, job) if case else None
    return Check(STORED, claim.name, job, verdict, name, reason, expected, _answer(row)), case


def _every_built_in(
    cases: list[tuple[Case, Found]], time_limit: float | None
) -> Iterator[_Planned]:
    brief = time_limit and time_limit * _NARROW_SHARE
    for case, _ in cases:
        plan = [
            planned
            for name, solver in catalogue(case.problem.kind).items()
            for planned in _built_in(name, case, brief if solver.narrow else time_limit)
            if planned.refusal is None
        ]
        for job in _jobs(case):
            if not any(planned.job == job for planned in plan):
                raise InputError(
                    f"{case.name}: no built-in solver is left that can check it ({job})"
                )
        yield from plan


def _one_solver(
    solver: Any, cases: list[tuple[Case, Found]], time_limit: float | None, labels: set[str]
) -> list[_Planned]:
    plan: list[_Planned] = []
    for case, found in cases:
        if isinstance(solver, str):
            with suppress(InputError):  # a solver of another kind of problem
                plan += _built_in(solver, case, time_limit)
            continue
        refusal = solver.refusal(case.problem)
        if not refusal and not found.is_named and is_varied(case.problem):
            refusal = "it has constraints or an objective; name its set to run it"
        # A user's own case may rely on rules that the program has built in; ours may not.
        kind = kind_named(found.shipped_kind) if found.shipped_kind and not refusal else None
        if kind and stated_problem(kind, case.problem, solver, {}) != case.problem:
            refusal = "the program's arguments cannot state this problem"
        task = Task(case.problem, solver, case.seed, time_limit)
        plan.append(_Planned(case, "solve", solver.label, task, False, refusal))
    if not plan:
        built_in(cases[0][0].problem.kind, solver)  # raises if the name is unknown
        raise InputError(f"{solver} applies to none of these cases")
    if all(planned.refusal for planned in plan):
        raise InputError(f"{plan[0].label} applies to none of these cases: {plan[0].refusal}")
    if plan[0].label in labels:
        raise InputError(f"two solvers are called {plan[0].label}; name one as LABEL=SOLVER")
    labels.add(plan[0].label)
    return plan


def _jobs(case: Case) -> list[str]:
    counts = [job for job in ("count", "unique_count") if getattr(case.expected, job) is not None]
    return ["solve", *counts]


def _built_in(text: str, case: Case, time_limit: float | None) -> Iterator[_Planned]:
    solver = built_in(case.problem.kind, text)
    for job in _jobs(case):
        counts = job != "solve"
        if ("count" if counts else "solve") in solver.entry.jobs:
            refusal = solver.refusal(case.problem, "count" if counts else "solve")
            if solver.entry.name in case.skip:
                refusal = "the case lists it under skip"
            unique = job == "unique_count"
            task = Task(case.problem, text, case.seed, time_limit, count=counts, unique=unique)
            proves = solver.entry.exact and not solver.entry.narrow
            yield _Planned(case, job, solver.label, task, proves, refusal)


def _judged(planned: _Planned, row: Row | None, exact: bool) -> Check:
    case, head = planned.case, (planned.label, planned.case.name, planned.job)
    expected = _expected(case, planned.job)
    if row is None:
        return Check(*head, "skipped", reason=planned.refusal, expected=expected)
    sense = kind_of(case.problem).sense(case.problem)
    fault = fault_of(row, case.expected, sense, exact or planned.proves)
    fault = fault or (_unproved(row, case.expected.status) if planned.proves else None)
    stopped = row["outcome"] == "ok" and gave_up(row)
    name, reason = fault or (None, row["reason"] if stopped else None)
    verdict = "failed" if fault else "passed"
    return Check(*head, verdict, name, reason, expected, _answer(row), stopped, row["seconds"])


def _unproved(row: Row, status: str) -> Fault | None:
    """The fault of an exact solver that reached the optimum and did not prove it."""
    if status == "optimal" and row.get("status") == "feasible":
        return Fault("unproved", f"{row['solver']} did not prove {row['objective']:,} optimal")
    return None


def _expected(case: Case, job: str) -> Any:
    value = getattr(case.expected, "objective" if job == "solve" else job)
    return case.expected.status if value is None else value


def _answer(row: Row) -> Any:
    if row["outcome"] != "ok":
        return None
    value = row.get("count", row.get("objective"))
    return row["status"] if value is None else value
