"""A first solution of the bare puzzle, from the other heuristics."""

from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.circuits.limits import too_many_cases
from knightboard.graphs.tours.theorems import by_theorem, is_plain
from knightboard.heuristics.exchange.graph import Puzzle, fixed_ends
from knightboard.problems.board import Board
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import LongestPath
from knightboard.problems.terms.problem import bare
from knightboard.problems.terrain import ROCK
from knightboard.problems.tours.problem import Tour
from knightboard.support.clock import off_clock

P = TypeVar("P", Tour, LongestPath)

_SHARE = 0.5  # of the time


def relaxed(problem: Puzzle, avoided: NDArray[np.bool_]) -> Puzzle:
    """A bare puzzle that has all the problem's solutions, and as few others as is easy to say."""
    if isinstance(problem, Tour):
        return bare(problem)
    board, rocks = problem.board, avoided & (problem.board.costs > 0)
    for square in filter(None, (*board.teleports, *fixed_ends(problem))):
        rocks[square] = False
    if not rocks.any() or np.array_equal(rocks, board.costs > 0):
        return bare(problem)
    rows = ["".join(row) for row in np.where(rocks, ROCK, board.terrain).tolist()]
    costs = np.where(rocks, 0, board.costs).tolist()
    return replace(
        bare(problem), board=Board.from_dict(board.to_dict() | {"rows": rows, "costs": costs})
    )


def first_answer(puzzle: Puzzle, run: Run) -> Answer:
    """What the heuristics make of a bare puzzle. Of a tour's clues, they keep only the ends."""
    quiet = replace(run.part(run.budget.remaining() * _SHARE), trace=None)
    try:
        return _tour(puzzle, quiet) if isinstance(puzzle, Tour) else _route(puzzle, quiet)
    except OutOfTime:
        return Answer()


def _route(puzzle: LongestPath, run: Run) -> Answer:
    if too_many_cases(puzzle):
        return Answer()
    with off_clock():
        from knightboard.heuristics.longest import patching
    answer = patching.solve(puzzle, run)
    has_none = answer.solution is None and answer.bound is None
    return replace(answer, status="infeasible") if has_none else answer


def _tour(puzzle: Tour, run: Run) -> Answer:
    if reason := by_theorem(puzzle):
        return Answer(status="infeasible", reason=reason)
    if too_many_cases(puzzle):
        return Answer()
    start, end = fixed_ends(puzzle)
    puzzle = replace(puzzle, start=start, end=end, clues=())
    with off_clock():
        from knightboard.heuristics.tours import divide, patching
    return divide.solve(puzzle, run) if is_plain(puzzle) else patching.decide(puzzle, run)
