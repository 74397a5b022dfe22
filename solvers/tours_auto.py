"""`auto` for tours: cheap proofs first, then ever costlier methods until one has the answer.

Every stage but the last ends by its own count of work, never by the clock, so answers repeat.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from knightboard.graphs.tour_proofs import by_graph
from knightboard.graphs.tour_theorems import by_theorem, is_plain
from knightboard.graphs.tours import MAX_SQUARES, tour_graph
from knightboard.heuristics.tours import divide
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.errors import InputError
from knightboard.problems.lazy import load
from knightboard.problems.results import Answer, Tally
from knightboard.problems.tours.problem import Tour, refuse_unique
from knightboard.search import tours as backtracking
from knightboard.solvers.tours import MAX_CPSAT_SQUARES

_QUICK_SQUARES = 1_500  # Up to here a short search often succeeds, and needs no compiler.
_NODES, _NODES_WITH_CLUES = 2_000_000, 30_000_000  # CP-SAT is at its weakest with clues
_WARNSDORFF_RESTARTS = 3


def solve(problem: Tour, run: Run) -> Answer:
    """The first stage's answer that is a tour or a proof. `stats["method"]` names that stage."""
    work: Counter[str] = Counter()
    try:
        for method, answer in _stages(problem, run):
            work.update(answer.stats or {})
            if answer.solution is not None or answer.status == "infeasible":
                return replace(answer, stats={"method": method, **work})
            run.budget.check()
    except OutOfTime:
        return Answer(reason="stopped by the time limit", stats=work)
    reason = f"no heuristic found a tour, and complete search takes up to {MAX_SQUARES:,} squares"
    return Answer(reason=reason, stats=work)


def _stages(problem: Tour, run: Run) -> Iterator[tuple[str, Answer]]:
    yield "proof", _proved(by_theorem(problem))
    if is_plain(problem) and not problem.clues:
        yield "divide", divide.solve(problem, run)
    graph = tour_graph(problem) if _area(problem) <= MAX_SQUARES else None
    if graph:
        run.budget.check()
        yield "proof", _proved(by_graph(graph))
    if graph and graph.size <= _QUICK_SQUARES:
        yield "backtracking", backtracking.attempt(graph, run, backtracking.INTERPRETED_NODES // 2)
    if not problem.clues:
        warnsdorff = load("heuristics.tours.warnsdorff:solve")
        yield "warnsdorff", warnsdorff(problem, run, ties="roth", restarts=_WARNSDORFF_RESTARTS)
    if graph and _area(problem) <= MAX_CPSAT_SQUARES:
        nodes = _NODES_WITH_CLUES if problem.clues else _NODES
        yield "backtracking", backtracking.attempt(graph, run, nodes)
        yield "cpsat", load("models.tours:solve")(problem, run)
    elif graph:
        yield "backtracking", backtracking.attempt(graph, run)


def _proved(reason: str | None) -> Answer:
    return Answer(status="infeasible", reason=reason) if reason else Answer()


def _area(problem: Tour) -> int:
    return problem.board.shape[0] * problem.board.shape[1]


def _why_none(problem: Tour, unique: bool) -> str | None:
    """A cheap proof that there is nothing to count. Refuses what cannot be counted."""
    refuse_unique(unique)
    if reason := by_theorem(problem):
        return reason
    if _area(problem) > MAX_SQUARES:
        raise InputError(f"tours are counted and listed on boards of up to {MAX_SQUARES:,} squares")
    return by_graph(tour_graph(problem))


def count(problem: Tour, run: Run, *, unique: bool) -> Tally:
    if reason := _why_none(problem, unique):
        return Tally(0, reason=reason)
    return backtracking.count(problem, run, unique=unique)


def solutions(problem: Tour, run: Run, *, unique: bool) -> Iterator[Any]:
    if not _why_none(problem, unique):
        yield from backtracking.solutions(problem, run, unique=unique)
