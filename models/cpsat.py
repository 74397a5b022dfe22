"""Running CP-SAT so that its answers can be trusted and Ctrl-C still works."""

import atexit
import math
import os
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, ClassVar, Protocol

from ortools.sat.python import cp_model

from knightboard.models.large_sums import has_large_sums
from knightboard.models.parameters import apply_parameters, require_safe
from knightboard.problems.budget import Budget, OutOfTime, Run
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Answer, Edited
from knightboard.problems.terms.constraints import is_posted
from knightboard.problems.terms.problem import Modelled, own_constraints, shortened
from knightboard.support.errors import InputError

_POLL_SECONDS = 0.02
_GRACE_SECONDS = 0.5  # some of CP-SAT's presolve steps do not look at the clock for longer


Value = Callable[[Any], int]  # a variable's value in one solution


class Solvable(Protocol):
    """What running CP-SAT needs of a `Model`."""

    cp: cp_model.CpModel
    _rules: range  # the places of the constraints that state the puzzle itself
    _parameters: ClassVar[Mapping[str, Any]]

    @property
    def problem(self) -> Modelled: ...
    def _passing(self, value: Value, budget: Budget) -> Iterator[Any]: ...
    def _exclude(self, value: Value) -> None: ...
    def _why_infeasible(self) -> str: ...


class _Search(threading.Thread):
    """CP-SAT on a thread of its own, so that the caller's thread can take Ctrl-C."""

    def __init__(
        self, model: Solvable, solver: cp_model.CpSolver, found: Callable[[Any], None] | None
    ):
        super().__init__(name="knightboard-cpsat", daemon=True)
        self.model, self.solver, self.status = model, solver, cp_model.UNKNOWN
        self.callback = _Callback(found) if found else None
        self.error: BaseException | None = None
        self.done = threading.Event()
        self.stopping = threading.Event()
        if has_large_sums(model.cp, model._rules):
            solver.parameters.presolve_inclusion_work_limit = 0

    def run(self) -> None:
        try:
            self.status = self.solver.solve(self.model.cp, self.callback)
        except BaseException as error:
            self.error = error
        finally:
            self.done.set()

    def stop(self) -> None:
        """Ask again and again: a request that comes before the search has begun is lost."""
        self.stopping.set()
        for _ in range(round(_GRACE_SECONDS / _POLL_SECONDS)):
            self.solver.stop_search()
            if self.done.wait(_POLL_SECONDS):
                return

    def wait(self, run: Run) -> None:
        while not self.done.wait(_POLL_SECONDS) and not run.budget.expired():
            pass

    def outcome(self) -> Any:
        """CP-SAT's status, or UNKNOWN if it has not come back."""
        if self.error:
            raise self.error
        if self.status == cp_model.MODEL_INVALID:
            detail = self.model.cp.validate() or self.solver.solution_info()
            raise InputError(f"CP-SAT refused the model or its parameters: {detail[:300]}")
        return self.status

    def stats(self) -> dict[str, Any]:
        stats = {"workers": self.solver.parameters.num_workers}
        if self.done.is_set():
            stats |= {"branches": self.solver.num_branches, "conflicts": self.solver.num_conflicts}
        return stats


class _Callback(cp_model.CpSolverSolutionCallback):
    def __init__(self, found: Callable[[Any], None]) -> None:
        super().__init__()
        self.found = found

    def on_solution_callback(self) -> None:
        self.found(self)


@contextmanager
def _running(search: _Search) -> Iterator[None]:
    try:
        search.start()
        yield
    finally:
        search.stop()


@atexit.register
def _end_searches() -> None:
    """Wait for searches that are slow to stop, and stop those of unfinished listings.

    Python ends a daemon thread by force as it shuts down, which aborts the process if that
    thread is inside CP-SAT.
    """
    try:
        for search in threading.enumerate():
            while isinstance(search, _Search) and search.is_alive():
                search.stop()
                search.join(_POLL_SECONDS)
    except KeyboardInterrupt:
        os._exit(130)


def _solver(run: Run, parameters: Mapping[str, Any], *, enumerate_all: bool) -> cp_model.CpSolver:
    require_safe({"num_workers": run.threads, **parameters}, listing=enumerate_all)
    solver = cp_model.CpSolver()
    settings = solver.parameters
    settings.num_workers = run.threads
    settings.random_seed = run.seed % 2**31
    apply_parameters(settings, parameters)
    settings.max_time_in_seconds = min(settings.max_time_in_seconds, run.budget.remaining())
    settings.catch_sigint_signal = False  # it would pass Ctrl-C off as a time-out
    if settings.log_search_progress:
        settings.log_to_stdout = False  # that is for results
        solver.log_callback = lambda line: print(line, file=sys.stderr)
    if enumerate_all:
        settings.enumerate_all_solutions = True
        settings.keep_all_feasible_solutions_in_presolve = True
        settings.num_workers = 1  # several workers miscount, and still say OPTIMAL
        settings.clear_num_search_workers()
        settings.use_symmetry_in_lp = False  # it loses solutions at linearization levels above 1
        # With a proof log, the clauses that rule out earlier solutions can abort the process.
        settings.check_lrat_proof = settings.output_lrat_proof = settings.output_drat_proof = False
    return solver


def answer(model: Solvable, run: Run, parameters: Mapping[str, Any]) -> Answer:
    """Solve a model within the run's budget. It claims only what CP-SAT has proved."""
    solver = _solver(run, {**model._parameters, **parameters}, enumerate_all=False)
    return _answer(
        model, run, solver, kind_of(model.problem).sense(model.problem) if _proves(solver) else None
    )


def answer_to_own_objective(
    model: Solvable, run: Run, parameters: Mapping[str, Any]
) -> tuple[Answer, Edited]:
    """As `answer`, where the objective is the user's: its bound says nothing of the problem's."""
    # The default gap would end the search at once where the coefficients are tiny.
    settings = {**model._parameters, "absolute_gap_limit": 0, **parameters}
    solver, proto = _solver(run, settings, enumerate_all=False), model.cp.proto
    found, is_float = _answer(model, run, solver, None), proto.has_floating_point_objective()
    if found.solution is None or not (is_float or proto.has_objective()):
        return found, Edited()
    value, bound = solver.objective_value, solver.best_objective_bound
    if not is_float:
        response, parts = solver.response_proto, proto.objective
        values = list(response.solution)
        inner = sum(k * values[x] for x, k in zip(parts.vars, parts.coeffs, strict=True))
        value, bound = _stated(model, inner), _stated(model, response.inner_objective_lower_bound)
    if not _proves(solver) or not math.isfinite(bound):
        return found, Edited(value)
    # CP-SAT scales fractions to whole numbers, and widens the bound by the error of that.
    is_near = abs(value - bound) <= 1e-6 * min(1, abs(value)) and abs(value) < 2**53
    return found, Edited(value, bound, is_near if is_float else value == bound)


def _stated(model: Solvable, inner: int) -> float:
    """The objective, from the sum of integers that CP-SAT minimises.

    The floats that CP-SAT reports are rescaled by its presolve, and inexact from about 10**10.
    """
    objective = model.cp.proto.objective
    factor, offset = (
        int(x) if x.is_integer() else x for x in (objective.scaling_factor or 1.0, objective.offset)
    )
    return factor * (inner + offset)


def _proves(solver: cp_model.CpSolver) -> bool:
    """Fixing the hinted variables solves another problem."""
    return not solver.parameters.fix_variables_to_their_hinted_value


def _answer(model: Solvable, run: Run, solver: cp_model.CpSolver, sense: str | None) -> Answer:
    """Solve until a solution meets the user's own constraints, excluding each that does not.

    Without a `sense`, the answer has no bound and the trace no points.
    """
    bounds: list[int] = []  # each holds for all that is left
    excluded, solution = 0, None
    while True:
        search = _search(model, run, solver, sense)
        status = search.outcome()
        if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):  # its values and bound are junk
            break
        # OPTIMAL is also the status after a gap limit, so the bound decides.
        if sense and model.cp.proto.has_objective():
            bounds.append(int(_stated(model, solver.response_proto.inner_objective_lower_bound)))
        try:
            solution = next(model._passing(solver.value, run.budget), None)
        except OutOfTime:
            break
        if solution is not None or run.budget.expired():
            break
        model._exclude(solver.value)
        excluded += 1
    found = Answer(solution, bound=(min if sense == "max" else max)(bounds, default=None))
    if status == cp_model.INFEASIBLE and _proves(solver):
        found = Answer(status="infeasible", reason=model._why_infeasible())
    elif solution is None:
        found = replace(found, reason="CP-SAT stopped before it found a solution")
    if note := filter_note(model.problem, excluded):
        reason = ", ".join(filter(None, [found.reason, note]))
        return replace(found, reason=reason, stats=search.stats() | {"filtered": excluded})
    return replace(found, stats=search.stats())


def filter_note(problem: Modelled, rejected: int) -> str | None:
    """What a result says if some constraint was not posted, or not in full."""
    tested = [x for x in own_constraints(problem) if rejected or not is_posted(x)]
    names = " and ".join(map(shortened, tested))
    return f"by filtering: solutions were tested against {names}" if tested else None


def _search(model: Solvable, run: Run, solver: cp_model.CpSolver, sense: str | None) -> _Search:
    def note(found: Any) -> None:
        run.note(round(found.objective_value), _rounded(found.best_objective_bound, sense))

    tracing = run.trace is not None and sense is not None
    if tracing:
        solver.best_bound_callback = lambda bound: run.note(bound=_rounded(bound, sense))
    search = _Search(
        model, solver, note if tracing and not own_constraints(model.problem) else None
    )
    with _running(search):
        search.wait(run)
    return search


def _rounded(bound: float, sense: str | None) -> int | None:
    """A true bound for the trace, which gets only floats: their last few bits may be wrong."""
    if not math.isfinite(bound):
        return None
    doubt = int(abs(bound)) >> 49
    return round(bound) + (doubt if sense == "max" else -doubt)
