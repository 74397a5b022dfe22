"""Families of problems on which the single solvers differ widely. Each is made from a seed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

import numpy as np
from constrained_routes import with_waypoints

import knightboard as kb
from knightboard.experiments.suites.generators import GENERATORS
from knightboard.terms import cost, intersections, moves, on, turns


def generated(generator: str, kind: str, size: int, seed: int, **keys: Any) -> Any:
    return GENERATORS[generator].make(kind, {}, seed=seed, size=size, **keys)


def rocks(side: int, share: float, seed: int) -> kb.Board:
    is_open = np.random.default_rng(seed).random((side, side)) >= share
    is_open[0, 0] = is_open[-1, -1] = True
    return kb.Board.from_array(is_open)


def weights(side: int, seed: int) -> Any:
    return on(np.random.default_rng(seed).integers(1, 100, (side, side)))


def squares(side: int, count: int, seed: int) -> list[tuple[int, int]]:
    return [divmod(x, side) for x in Random(seed).sample(range(1, side * side - 1), count)]


def tour_with_holes(side: int, seed: int) -> kb.Tour:
    """The squares of a long route, and some of its move numbers."""
    route = kb.solve(kb.LongestPath(rocks(side, 0.2, seed), "any", "any"), "patching").solution
    is_open = np.zeros((side, side), bool)
    is_open[tuple(np.transpose(route))] = True
    shown = Random(seed).sample(range(len(route)), len(route) // 6)
    return kb.Tour(kb.Board.from_array(is_open), clues={route[at]: at + 1 for at in shown})


def swapped_clues(side: int, count: int, seed: int) -> kb.Tour:
    """The two nearest numbers of one colour change places, so there may be no tour."""
    problem = generated("clued_tour", "tour", side, seed, clues=count)
    pairs = [(x, y) for x in problem.clues for y in problem.clues if x < y]
    (a, m), (b, n) = min(pairs, key=lambda x: ((gap := abs(x[0][1] - x[1][1])) % 2, gap))
    return replace(problem, clues=dict(problem.clues) | {a: n, b: m})


def route(side: int, seed: int) -> kb.ShortestPath:
    return kb.ShortestPath(kb.terrain_map(side, seed=seed))


def on_map(side: int, seed: int, **style: Any) -> kb.LongestPath:
    return kb.LongestPath(kb.terrain_map(side, seed=seed, **style))


def open_route(side: int) -> kb.ShortestPath:
    return kb.ShortestPath(kb.Board.empty(side))


FAMILIES: dict[str, dict[str, Callable[[int], Any]]] = {
    "path": {
        "60 waypoints": lambda s: with_waypoints(40, 60, s),
        "waypoints, no revisit": lambda s: with_waypoints(8, 22, s).where(kb.NoRevisit()),
        "a long route, no revisit": lambda s: route(10, s).where(moves >= 66, kb.NoRevisit()),
        "rewards, no revisit": lambda s: route(9, s).where(weights(9, s) >= 2000, kb.NoRevisit()),
        "four limits": lambda s: route(40, s).where(
            *(weights(40, 4 * s + k) <= 1300 for k in range(4))
        ),
        "waypoints and turns": lambda s: with_waypoints(10, 14, s).minimizing(cost + 3 * turns),
    },
    "longest": {
        "dense rock": lambda s: on_map(20, s, density=0.4),
        "walls": lambda s: on_map(16, s, style="walls", density=0.3),
        "weights": lambda s: on_map(10, s).maximizing(weights(10, s) - 50 * moves),
        "a limit": lambda s: on_map(9, s).where(weights(9, s) <= 1200),
        "uncrossed": lambda s: kb.LongestPath(rocks(7, 0.25, s), "any", "any").where(
            intersections == 0
        ),
        "few turns": lambda s: kb.LongestPath(rocks(7, 0.1, s), "any", "any").where(turns <= 6),
    },
    "tour": {
        "20 clues": partial(generated, "clued_tour", "tour", 14, clues=20),
        "80 clues": partial(generated, "clued_tour", "tour", 16, clues=80),
        "clues and holes": partial(tour_with_holes, 16),
        "swapped clues": partial(swapped_clues, 10, 25),
        "zebra": lambda s: kb.Tour(kb.Board.empty(9 + s % 3, 11), piece="zebra", closed=True),
        "giraffe": lambda s: kb.Tour(kb.Board.empty(9 + s % 3, 10), piece="giraffe"),
        "ordered squares": lambda s: kb.Tour(kb.Board.empty(10)).where(
            kb.Visit(*squares(10, 12, s), ordered=True)
        ),
        "fewest turns": lambda s: kb.Tour(kb.Board.empty(6), (s % 3, 0), minimize=turns),
    },
    "queens": {
        "completion": partial(generated, "completion", "queens", 110, placed=84),
        "blocked squares": partial(generated, "blocked_squares", "queens", 44, blocked=1640),
        "excluded diagonals": partial(generated, "excluded_diagonals", "queens", 22, diagonals=21),
        "weights": lambda s: kb.Queens(27, maximize=weights(27, s)),
    },
    "amazes": {
        "blocked squares": partial(generated, "blocked_squares", "amazes", 40, blocked=1320),
        "weights": lambda s: kb.Queens(23, piece="amaze", maximize=weights(23, s)),
    },
    "pack": {
        "kings": lambda s: kb.Packing(rocks(40, 0.2, s), "king"),
        "queens": lambda s: kb.Packing(rocks(18, 0.8, s), "queen"),
        "pawns": lambda s: kb.Packing(rocks(12, 0.2, s), "pawn"),
        "weights": lambda s: kb.Packing(kb.Board.empty(20), "king", maximize=weights(20, s)),
    },
    "cover": {
        "knights": lambda s: kb.Covering(rocks(12, 0.15, s), "knight"),
        "kings": lambda s: kb.Covering(rocks(28, 0.2, s), "king"),
        "queens": lambda s: kb.Covering(rocks(12, 0.1, s), "queen"),
        "weights": lambda s: kb.Covering(kb.Board.empty(18), "knight", minimize=weights(18, s)),
    },
    "klondike": {
        "draw 3": lambda s: kb.Klondike.from_number(s + 52),
        "draw 1": partial(kb.Klondike.from_number, draw=1),
    },
}
