"""The tour solver `patching`: cover the board with cycles, then merge them into one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from knightboard.graphs.circuits.adjacency import twin_array
from knightboard.graphs.circuits.circuit import Circuit, cases, circuit
from knightboard.graphs.circuits.cycle_cover import cycle_cover
from knightboard.graphs.circuits.degree_bound import degree_bound
from knightboard.graphs.circuits.move_lists import Index, Mask, Moves, board_moves, only
from knightboard.graphs.circuits.pruning import prune
from knightboard.graphs.grid import move_grid
from knightboard.heuristics.longest.merging import Merger
from knightboard.kernels import rng
from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
from knightboard.problems.tours.problem import Tour
from knightboard.support.errors import InputError

_PATIENCE = 10_000  # units of work for each square, without a longer route
_MOST_SEARCHES = 6  # with several pairs of teleports there are many cases, and most are alike


def solve(problem: Tour, run: Run) -> Answer:
    answer = decide(problem, run)
    return replace(answer, status="unknown") if answer.status == "infeasible" else answer


def decide(problem: Tour, run: Run) -> Answer:
    """Like `solve`, but says `infeasible` where the bounds prove that there is no tour."""
    if problem.clues:
        raise InputError("patching cannot follow clues; use backtracking or cpsat")
    moves = board_moves(problem, by_cost=False, budget=run.budget)
    random = rng.state(run.seed)
    searches = [
        (Merger(graph, successor, random, may_skip=False), graph.size - 2)
        for graph, successor in islice(_covers(problem, moves, run), _MOST_SEARCHES)
    ]
    if not searches:
        return Answer(status="infeasible", reason="the moves are too few to link every square")
    best, idle = -1, 0
    for merger, target in cycle(searches):
        work = merger.work
        merger.step(target)
        stats = {"steps": sum(merger.exchanges for merger, _ in searches)}
        if merger.value == target:
            return Answer(move_grid(problem).squares(merger.route()), stats=stats)
        idle += merger.work - work
        if merger.value > best:
            best, idle = merger.value, 0
        if idle > _PATIENCE * target or run.budget.expired():
            break
    longest = max(len(merger.route()) for merger, _ in searches)
    reason = f"its longest route visits {longest} of {np.count_nonzero(moves.weight)} squares"
    return Answer(reason=reason, stats=stats)


def _covers(problem: Tour, moves: Moves, run: Run) -> Iterator[tuple[Circuit, Index]]:
    """For each way to use the teleports that the bounds allow, cycles that cover every square."""
    for case in cases(moves, *_ends(problem, moves)):
        run.budget.check()
        if not (case.squares == (moves.weight > 0)).all():
            continue
        whole = circuit(moves, case)
        graph, target = prune(whole, run.budget.check), whole.size - 2
        if graph is None or degree_bound(graph, run.budget.check) != target:
            continue
        cover = cycle_cover(graph, run.budget.check)
        if cover is not None and cover.value == target:
            yield graph, cover.mate


def _ends(problem: Tour, moves: Moves) -> tuple[Mask, Mask]:
    """Where the tour may start and end. A closed tour is an open one that ends beside its start."""
    size, grid = len(moves.weight), move_grid(problem)
    first, last = (None if x is None else grid.index(x) for x in (problem.start, problem.end))
    is_open = moves.weight > 0
    starts, ends = (is_open if end is None else only(size, end) for end in (first, last))
    if not problem.closed:
        return starts, ends
    if is_open.sum() < 3:
        return starts, np.zeros(size, np.bool_)
    twin = twin_array(grid)
    if first is None and last is not None:
        beside = only(size, moves.arcs.to[moves.arcs.first[last] : moves.arcs.first[last + 1]])
        return beside | (twin == last), ends
    if first is None:
        first = int(np.argmax(2 * is_open - (twin >= 0)))  # no teleport, if that can be
    arcs = np.flatnonzero(moves.arcs.to == first)
    beside = only(size, np.searchsorted(moves.arcs.first, arcs, side="right") - 1)
    return only(size, first), ends & (beside | (twin == first))
