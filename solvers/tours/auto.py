"""`auto` for tours: cheap proofs first, then ever costlier methods until one has the answer.

Stages and turns end by their own counts of work, so answers repeat.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from knightboard.graphs.circuits.limits import too_many_cases
from knightboard.graphs.tours.graph import tour_graph
from knightboard.graphs.tours.proofs import by_graph
from knightboard.graphs.tours.theorems import by_theorem, is_plain
from knightboard.heuristics.tours import divide
from knightboard.problems.board import open_count
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Answer
from knightboard.problems.tours.problem import Tour
from knightboard.search.tours import backtracking
from knightboard.solvers.board_limits import (
    too_large_to_search,
    too_many_moves,
)
from knightboard.solvers.tours.limits import too_many_to_list
from knightboard.support.clock import off_clock

_QUICK_SQUARES = 1_500  # Up to here a short search often succeeds, and needs no compiler.
_WARNSDORFF_RESTARTS = 3
_SMALL = 100  # squares; up to here the problem itself is as quickly solved as a narrower one
# Leapers with some of the piece's moves. A leap that passes the barrier rule is clear for it too.
_LEAPERS = {
    "king": ["0,1+1,1"],
    "rook": ["0,1+0,2"],
    "bishop": ["1,1"],
    "queen": ["0,1+1,1"],
    "amaze": ["knight", "0,1+1,1"],
}


def solve(problem: Tour, run: Run, *, to_the_end: bool = True) -> Answer:
    """The first stage's answer that is a tour or a proof. `stats["method"]` names that stage.

    Unless `to_the_end`, the costly complete methods are left out.
    """
    work: Counter[str] = Counter()
    try:
        for method, answer in _stages(problem, run, to_the_end):
            work.update(answer.stats or {})
            del work["visited"]  # how far one failed walk got is not work to add up
            if answer.solution is not None or answer.status == "infeasible":
                return replace(answer, stats={"method": method, **work})
            run.budget.check()
    except OutOfTime:
        return Answer(reason="stopped by the time limit", stats=work)
    reason = f"no heuristic found a tour, and complete search {too_large_to_search(problem)}"
    return Answer(reason=reason, stats=work)


def _stages(problem: Tour, run: Run, to_the_end: bool) -> Iterator[tuple[str, Answer]]:
    yield "proof", _proved(by_theorem(problem))
    if is_plain(problem) and not problem.clues:
        yield "divide", divide.solve(problem, run)
    for narrower in _narrower(problem):
        found = solve(narrower, run, to_the_end=False)
        stats = dict(found.stats or {})
        yield str(stats.pop("method", "")), Answer(found.solution, stats=stats)
    graph = None if too_large_to_search(problem) else tour_graph(problem, run.budget)
    if graph:
        run.budget.check()
        yield "proof", _proved(by_graph(graph))
    search = backtracking.Attempt(graph, run) if graph else None
    if graph and search and graph.size <= _QUICK_SQUARES:
        yield "backtracking", search.go(backtracking.INTERPRETED_NODES // 2)
    if not (problem.clues or too_many_to_list(problem)):
        with off_clock():
            from knightboard.heuristics.tours import warnsdorff
        yield (
            "warnsdorff",
            warnsdorff.solve(problem, run, ties="roth", restarts=_WARNSDORFF_RESTARTS),
        )
    if not (problem.clues or too_many_moves(problem) or too_many_cases(problem)):
        with off_clock():
            from knightboard.heuristics.tours import patching
        yield "patching", patching.decide(problem, run)
    if graph and search and (to_the_end or problem.clues):
        with off_clock():
            from knightboard.solvers.tours.contest import Contest
        yield Contest(problem, graph, search, run).decide(to_the_end)


def _narrower(problem: Tour) -> list[Tour]:
    """Problems with fewer moves that are far cheaper. Their tours carry over, but no proof does."""
    if problem.clues or open_count(problem.board) <= _SMALL:
        return []
    is_huge, flat = too_many_to_list(problem), replace(problem, wrap="none")
    if problem.piece in _LEAPERS and (problem.piece != "king" or is_huge):
        return [replace(problem, piece=piece) for piece in _LEAPERS[problem.piece]]
    return [flat] if problem.wrap != "none" and (is_huge or is_plain(flat)) else []


def _proved(reason: str | None) -> Answer:
    return Answer(status="infeasible", reason=reason) if reason else Answer()
