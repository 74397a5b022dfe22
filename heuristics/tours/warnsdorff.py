"""Warnsdorff's heuristic, with the published ways to break its ties."""

import numpy as np

from knightboard.graphs.grid import move_grid
from knightboard.heuristics.tours import warnsdorff_walk as rule
from knightboard.heuristics.tours.warnsdorff_walk import ENDER, ENDERS, LENGTH, TIES, Walker
from knightboard.kernels import rng
from knightboard.problems.board import has_letter, open_count
from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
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
    stats = {"steps": 0, "restarts": 0, "visited": 0}
    for attempt in range(restarts + 1):
        walker = fresh._replace(
            states=fresh.states.copy(), onward=fresh.onward.copy(), registers=fresh.registers.copy()
        )
        shuffle, steps = attempt > 0 or ties == "random", _SLICE // len(fresh.offsets)
        while rule.extend(walker, TIES.index(ties), shuffle, state, steps):
            if run.budget.expired():
                break
        length = int(walker.registers[LENGTH])
        stats["steps"] += length - 1
        stats["restarts"], stats["visited"] = attempt, max(stats["visited"], length)
        if length == size and (size > 2 or not problem.closed):
            path = walker.path[::-1] if backwards else walker.path
            return Answer(move_grid(problem).squares(path), stats=stats)
        if run.budget.expired():
            break
    progress = f"{stats['visited']:,} of {size:,} squares"
    if run.budget.expired():
        reason = f"stopped by the time limit; the longest run visited {progress}"
    elif restarts:
        reason = f"all {restarts + 1:,} runs failed; the longest visited {progress}"
    else:
        last = divmod(int(fresh.path[stats["visited"] - 1]), fresh.columns)
        reason = f"stuck on {last} after visiting {progress}"
    return Answer(reason=reason, stats=stats)


def _walker(problem: Tour, start: Square | None, end: Square | None, run: Run) -> Walker:
    """A walk that stands on its first square."""
    grid, columns = move_grid(problem, run.budget), problem.board.shape[1]
    last = None if end is None else grid.index(end)
    if start is None:
        candidates = grid.cost > 0
        if last is not None and open_count(problem.board) > 1:
            candidates[last] = False
        first = int(candidates.argmax())
    else:
        first = grid.index(start)
    walker = Walker(
        masks=grid.masks,
        offsets=grid.offsets,
        columns=columns,
        teleports=grid.teleports,
        forced=problem.teleport == "forced",
        states=np.zeros(len(grid.masks), np.uint8),
        onward=np.bitwise_count(grid.masks),
        path=np.empty(open_count(problem.board), np.int32),
        registers=np.array([0, -1], np.int64),
    )
    enders = None if last is None else {last}
    if problem.closed:
        closers = _leading_to(walker, first)
        enders = closers if enders is None else enders & closers
    if enders is not None:
        walker.states[list(enders)], walker.registers[ENDERS] = ENDER, len(enders)
    rule.visit(walker, first)
    return walker


def _leading_to(walker: Walker, square: int) -> set[int]:
    """The squares from which a move or a crossing reaches this one."""
    sources = enumerate((square - walker.offsets).tolist())
    moves = {x for k, x in sources if 0 <= x < len(walker.masks) and int(walker.masks[x]) >> k & 1}
    return moves | (set(walker.teleports) - {square} if square in walker.teleports else set())
