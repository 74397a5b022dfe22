"""Warnsdorff's heuristic, with the published ways to break its ties."""

from functools import partial
from typing import Any

import numpy as np

from knightboard.graphs.circuits.adjacency import twin_array
from knightboard.graphs.circuits.circuit import transposed
from knightboard.graphs.circuits.move_lists import Arcs, board_moves, density
from knightboard.graphs.grid import move_grid
from knightboard.heuristics.tours import warnsdorff_walk as rule
from knightboard.heuristics.tours.warnsdorff_walk import ENDER, ENDERS, LENGTH, TIES, Walker
from knightboard.kernels import rng
from knightboard.problems.board import has_letter, open_count
from knightboard.problems.budget import Run
from knightboard.problems.packed import as_sequence
from knightboard.problems.results import Answer
from knightboard.problems.rules import geometry_of
from knightboard.problems.squares import Square
from knightboard.problems.terrain import BARRIER
from knightboard.problems.tours.problem import Tour

_SLICE = 1 << 19  # steps, times the piece's directions


def solve(problem: Tour, run: Run, *, ties: str, restarts: int) -> Answer:
    """Walk from the start, or from the first open square, without ever turning back.

    A restart begins on the same square. Ties that `ties` leaves open go to the first move in the
    first run, and to a random one in later runs, which would otherwise repeat it.
    """
    has_one_way = problem.barrier == "long-first" and has_letter(problem.board, BARRIER)
    backwards = problem.start is None and problem.end is not None and not has_one_way
    start, end = (problem.end, None) if backwards else (problem.start, problem.end)
    fresh = _walker(problem, start, end, run)
    state, size = rng.state(run.seed), len(fresh.path)
    steps = _SLICE // (len(fresh.offsets) or 8 * density(fresh.out.first) ** 2) + 1
    stats, counter = {"steps": 0, "restarts": 0, "visited": 0}, run.budget.steps
    for attempt in range(restarts + 1):
        walker = fresh._replace(
            states=fresh.states.copy(), onward=fresh.onward.copy(), registers=fresh.registers.copy()
        )
        shuffle = attempt > 0 or ties == "random"
        read, length, goes_on = partial(_read, walker), 1, True
        counter.begin(read)
        while goes_on:
            goes_on = rule.extend(walker, TIES.index(ties), shuffle, state, counter.allow(steps))
            before, length = length, int(walker.registers[LENGTH])
            counter.took(length - before, "move" if length > before else None, read)
            goes_on = goes_on and not run.budget.expired()
        stats["steps"] += length - 1
        stats["restarts"], stats["visited"] = attempt, max(stats["visited"], length)
        if length == size and (size > 2 or not problem.closed):
            path = walker.path[::-1] if backwards else walker.path
            return Answer(move_grid(problem).squares(path), stats=stats)
        if run.budget.expired():
            break
    progress = f"{stats['visited']:,} of {size:,} squares"
    if run.budget.expired():
        reason = f"{run.budget.why_stopped()}; the longest run visited {progress}"
    elif restarts:
        reason = f"all {restarts + 1:,} runs failed; the longest visited {progress}"
    else:
        last = divmod(int(fresh.path[stats["visited"] - 1]), fresh.columns)
        reason = f"stuck on {last} after visiting {progress}"
    return Answer(reason=reason, stats=stats)


def _read(walker: Walker) -> tuple[Any, int]:
    path = walker.path[: walker.registers[LENGTH]]
    squares = np.stack(np.divmod(path, walker.columns), axis=1)
    return as_sequence(squares), len(walker.path) - len(path)


def _walker(problem: Tour, start: Square | None, end: Square | None, run: Run) -> Walker:
    """A walk that stands on its first square."""
    board, grid = problem.board, move_grid(problem, run.budget)
    last = None if end is None else grid.index(end)
    if start is None:
        candidates = board.costs.ravel() > 0
        if last is not None and open_count(problem.board) > 1:
            candidates[last] = False
        first = int(candidates.argmax())
    else:
        first = grid.index(start)
    walker = Walker(
        *_moves(problem, run),
        columns=board.shape[1],
        twin=twin_array(grid) if board.teleports else np.zeros(0, np.int32),
        forced=problem.teleport == "forced",
        states=np.zeros(board.costs.size, np.uint8),
        path=np.empty(open_count(problem.board), np.int32),
        registers=np.array([0, -1], np.int64),
    )
    enders = None if last is None else {last}
    if problem.closed:
        closers = rule.leading_to(walker, first)
        enders = closers if enders is None else enders & closers
    if enders is not None:
        walker.states[list(enders)], walker.registers[ENDERS] = ENDER, len(enders)
    rule.visit(walker, first)  # as plain Python, for this one square
    return walker


def _moves(problem: Tour, run: Run) -> tuple[Any, Any, Arcs, Arcs, Any]:
    """The first fields of a `Walker`. Masks take a thirtieth of the room of lists."""
    if not geometry_of(problem):
        grid, none = move_grid(problem, run.budget), Arcs(*np.zeros((2, 0), np.int32))
        return grid.masks, grid.offsets, none, none, np.bitwise_count(grid.masks)
    moves = board_moves(problem, by_cost=False, budget=run.budget)
    out, into = moves.arcs, moves.arcs if moves.two_way else transposed(moves.arcs)
    masks, offsets, onward = np.zeros(0, np.uint8), np.zeros(0, np.int64), np.diff(out.first)
    masks.flags.writeable = offsets.flags.writeable = False  # as a grid's, so one kernel serves
    return masks, offsets, out, into, onward.astype(np.min_scalar_type(onward.max()))
