"""Families of problems on which the single solvers differ widely. Each is made from a seed."""

from collections.abc import Callable
from functools import partial
from itertools import count
from random import Random
from typing import Any

import numpy as np
from constrained_routes import with_waypoints
from explaining import miscopied

import knightboard as kb
from knightboard.experiments.suites.generators import GENERATORS
from knightboard.graphs.tours.random_clues import clued_tour
from knightboard.terms import cost, intersections, moves, on, turns


def generated(generator: str, kind: str, size: int, seed: int, **keys: Any) -> Any:
    return GENERATORS[generator].make(kind, {}, seed=seed, size=size, **keys)


def rocks(side: int, share: float, seed: int) -> kb.Board:
    is_open = np.random.default_rng(seed).random((side, side)) >= share
    is_open[0, 0] = is_open[-1, -1] = True
    return kb.Board.from_array(is_open)


def weights(side: int, seed: int) -> Any:
    return on(np.random.default_rng(seed).integers(1, 100, (side, side)))


def squares(side: int, number: int, seed: int) -> list[tuple[int, int]]:
    return [divmod(x, side) for x in Random(seed).sample(range(1, side * side - 1), number)]


def tour_with_holes(side: int, seed: int) -> kb.Tour:
    """The squares of a long route, and some move numbers of a random tour of them."""
    longest = kb.LongestPath(rocks(side, 0.2, seed), "any", "any")
    route = kb.solve(longest, "patching").solution
    is_open = np.zeros((side, side), bool)
    is_open[tuple(np.transpose(route))] = True
    empty = kb.Tour(kb.Board.from_array(is_open))
    return clued_tour(empty, Random(seed), lambda *_: route, len(route) // 6)


def stubborn_deal(draw: int, seed: int) -> kb.Klondike:
    """The first from a hundred times the seed that a short search leaves open."""
    deals = (kb.Klondike.from_number(number, draw=draw) for number in count(100 * seed))
    return next(x for x in deals if kb.solve(x, max_nodes=50_000).status == "unknown")


def route(side: int, seed: int) -> kb.ShortestPath:
    return kb.ShortestPath(kb.terrain_map(side, seed=seed))


def on_map(side: int, seed: int, **style: Any) -> kb.LongestPath:
    return kb.LongestPath(kb.terrain_map(side, seed=seed, **style))


FAMILIES: dict[str, dict[str, Callable[[int], Any]]] = {
    "path": {
        "60 waypoints": lambda s: with_waypoints(40, 60, s),
        "waypoints, no revisit": lambda s: with_waypoints(8, 22, s).where(kb.NoRevisit()),
        "a long route, no revisit": lambda s: route(10, s).where(moves >= 66, kb.NoRevisit()),
        "rewards, no revisit": lambda s: route(9, s).where(weights(9, s) >= 2000, kb.NoRevisit()),
        "four limits": lambda s: route(32, s).where(
            *(weights(32, 4 * s + k) <= 1050 for k in range(4))
        ),
        "waypoints and turns": lambda s: with_waypoints(10, 14, s).minimizing(cost + 3 * turns),
    },
    "longest": {
        "dense rock": lambda s: on_map(20, s, density=0.4),
        "walls": lambda s: on_map(24, s, style="walls", density=0.2),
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
        "a nearly right clue": partial(miscopied, 40, is_near=True),
        "zebra": lambda s: kb.Tour(kb.Board.empty(10 + s % 5, 11), piece="zebra"),
        "ordered squares": lambda s: kb.Tour(kb.Board.empty(10)).where(
            kb.Visit(*squares(10, 12, s), ordered=True)
        ),
        "fewest turns": lambda s: kb.Tour(kb.Board.empty(6), (s % 3, 0), minimize=turns),
    },
    "queens": {
        "completion": partial(generated, "completion", "queens", 130, placed=103),
        "blocked squares": partial(generated, "blocked_squares", "queens", 56, blocked=2720),
        "excluded diagonals": partial(generated, "excluded_diagonals", "queens", 24, diagonals=23),
        "weights": lambda s: kb.Queens(27, maximize=weights(27, s)),
    },
    "amazes": {
        "blocked squares": partial(generated, "blocked_squares", "amazes", 46, blocked=1770),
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
        "draw 3": partial(stubborn_deal, 3),
        "draw 1": partial(stubborn_deal, 1),
    },
}
