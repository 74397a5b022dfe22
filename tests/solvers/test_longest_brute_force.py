"""The longest-route solvers and their bounds against a search written from the rules alone."""

import math
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest
from certifying import certify_once

import knightboard as kb
from knightboard.graphs.circuits import free_ends
from knightboard.graphs.circuits.circuit import cases, circuit
from knightboard.graphs.circuits.cycle_cover import cycle_cover
from knightboard.graphs.circuits.degree_bound import degree_bound
from knightboard.graphs.circuits.move_lists import board_moves, end_squares
from knightboard.graphs.circuits.pruning import prune
from knightboard.problems.board import Board
from knightboard.problems.routes.problem import LongestPath

# A piece, and the most open squares that keep the brute force quick.
PIECES = [
    *[("1,2", 19)] * 4,
    *[("0,1", 17)] * 2,
    ("1,3", 24),
    ("1,1", 22),
    ("0,3+2,2", 20),
    ("0,1+1,1", 10),
    ("0,2+1,2", 11),
]


def random_problem(seed):
    random = Random(seed)
    piece, most = random.choice(PIECES)
    rows = random.randint(2, 6)
    columns = random.randint(2, max(2, (most + 8) // rows))
    squares = list(product(range(rows), range(columns)))
    count = min(most, len(squares))
    free = random.sample(squares, count - random.randint(0, count // 3))
    costs, barriers = np.zeros((rows, columns), int), np.zeros((rows, columns), bool)
    prices = random.choice([(1,), (1, 1, 2, 5), range(1, 40), (1, 10**6)])
    share = random.choice([0, 0.4, 1])
    for square in squares:
        costs[square] = random.choice(prices) if square in free else 0
        barriers[square] = square not in free and random.random() < share
    pair = random.sample(free, 2) if random.random() < 0.6 else []
    start, end = (
        random.choice(["any", random.choice(pair or free), *random.choices(free, k=2)])
        for _ in range(2)
    )
    return LongestPath(
        Board.from_array(costs, barriers=barriers, teleports=pair or None),
        start,
        end,
        barrier=random.choice(["either", "long-first", "long-first", "both"]),
        teleport=random.choice(["forced", "optional"]),
        piece=piece,
        maximize=random.choice(["moves", "cost"]),
    ), [tuple(map(int, leap.split(","))) for leap in piece.split("+")]


def is_move(problem, leaps, a, b):
    down, across = b[0] - a[0], b[1] - a[1]
    if tuple(sorted((abs(down), abs(across)))) not in leaps:
        return False
    rows = range(min(a[0], b[0]), max(a[0], b[0]) + 1)
    columns = range(min(a[1], b[1]), max(a[1], b[1]) + 1)
    letters = problem.board.terrain
    down_first = "B" not in [*letters[rows, a[1]], *letters[b[0], columns]]
    across_first = "B" not in [*letters[a[0], columns], *letters[rows, b[1]]]
    if problem.barrier == "both":
        return down_first and across_first
    if problem.barrier == "long-first" and abs(down) != abs(across):
        return down_first if abs(down) > abs(across) else across_first
    return down_first or across_first


def brute_force(problem, leaps):
    """The best objective, or minus infinity."""
    board = problem.board
    squares = [tuple(square) for square in np.argwhere(board.costs).tolist()]
    twin = dict(zip(board.teleports, board.teleports[::-1], strict=True))
    bit = {square: 1 << at for at, square in enumerate(squares)}
    earns = {s: board.cost(s) if problem.maximize == "cost" else 1 for s in squares}
    moves = {
        a: [b for b in squares if b != twin.get(a) and is_move(problem, leaps, a, b)]
        for a in squares
    }

    @cache
    def best(here, seen, came_by):
        options = [0 if problem.end in ("any", here) else -math.inf]
        if here in twin and not seen & bit[twin[here]]:
            options.append(best(twin[here], seen | bit[twin[here]], "crossing"))
        if not (here in twin and came_by == "move" and problem.teleport == "forced"):
            options += [
                earns[b] + best(b, seen | bit[b], "move") for b in moves[here] if not seen & bit[b]
            ]
        return max(options)

    return max(best(s, bit[s], "start") for s in squares if problem.start in ("any", s))


def bounds(problem):
    """Each kind of bound on its own, as the largest over all cases."""
    moves = board_moves(problem, by_cost=problem.maximize == "cost")
    found = {"degree": [], "cover": [], "ends": []}
    for case in cases(moves, *end_squares(problem)):
        if graph := prune(circuit(moves, case), lambda: None):
            found["degree"].append(degree_bound(graph, lambda: None))
            cover = cycle_cover(graph, lambda: None)
            found["cover"].append(cover and cover.value)
            parts = free_ends.by_ends(graph, lambda: None)
            found["ends"] += [math.inf] if parts is None else [part.bound for part in parts]
    return {
        name: max((value for value in values if value is not None), default=-math.inf)
        for name, values in found.items()
    }


def agree(seeds):
    """Check every claim on these maps. Returns the share on which patching is optimal."""
    hits = 0
    for seed in seeds:
        problem, leaps = random_problem(seed)
        truth = brute_force(problem, leaps)
        for name, bound in bounds(problem).items():
            assert bound >= truth or problem.start == problem.end != "any", (seed, name)
        for solver in ("warnsdorff", "patching", "backtracking", "frontier", "auto"):
            # `solve` has passed the route through the checker.
            result, where = certify_once(kb.solve(problem, solver, seed=seed)), (seed, solver)
            exact = solver in ("backtracking", "frontier", "auto")
            if truth < 0:
                assert result.status == ("infeasible" if exact else "unknown"), where
            else:
                assert result.objective <= truth <= result.bound, where
                assert (result.status == "optimal") == (result.objective == result.bound), where
                assert result.status == "optimal" or not exact, where
            hits += solver == "patching" and (truth < 0 or result.objective == truth)
    return hits / len(seeds)


def test_a_sample_of_small_maps():
    assert agree(range(150)) > 0.97


@pytest.mark.slow
@pytest.mark.parametrize("first", range(1000, 11_000, 1000))
def test_thousands_of_small_maps(first):
    assert agree(range(first, first + 1000)) > 0.98


@pytest.mark.slow
def test_the_ways_of_large_boards_on_small_maps(monkeypatch):
    monkeypatch.setattr("knightboard.graphs.circuits.matching.MANY", 1)
    monkeypatch.setattr("knightboard.graphs.circuits.degree_bound.LARGE", 1)
    monkeypatch.setattr("knightboard.heuristics.longest.merging.LARGE", 1)
    monkeypatch.setattr("knightboard.graphs.circuits.branch_and_bound._QUICK_SQUARES", 0)
    assert agree(range(20_000, 21_000)) > 0.98
