"""Beyond brute force, the certificate is the test of a solver's bound: a false one has none."""

from random import Random

import pytest
from certifying import certified

import knightboard as kb
from knightboard.problems.maps.terrain_maps import STYLES

PIECES = ("knight", "knight", "camel", "pawn", "king", "rook", "queen", "amaze")


def drawn(random, sides):
    style, seed = random.choice(list(STYLES)), random.randrange(10**6)
    return kb.terrain_map(*random.choices(sides, k=2), style=style, teleports=True, seed=seed)


def cheapest(seed, sides):
    random = Random(seed)
    return kb.ShortestPath(
        drawn(random, sides),
        piece=random.choice(PIECES),
        barrier=random.choice(["either", "long-first", "both"]),
        teleport=random.choice(["forced", "optional"]),
        wrap=random.choice(["none", "none", "rows", "columns", "both"]),
        minimize=random.choice(["cost", "moves"]),
    )


@pytest.mark.parametrize(
    ("sides", "maps"),
    [(range(15, 40), 15), pytest.param(range(100, 400), 60, marks=pytest.mark.slow)],
)
def test_every_cheapest_route_is_certified(sides, maps):
    for seed in range(maps):
        assert certified(kb.solve(cheapest(seed, sides))).certificate, seed


@pytest.mark.parametrize(
    ("sides", "maps"),
    [
        (range(24, 40), 8),
        pytest.param(range(24, 65), 100, marks=pytest.mark.slow),
        pytest.param(range(65, 257), 15, marks=pytest.mark.slow),
    ],
)
def test_the_bounds_of_longest_routes_are_certified(sides, maps):
    """`patching` has the bounds of `auto`, and neither searches nor needs a time limit."""
    results = [kb.solve(kb.LongestPath(drawn(Random(x), sides)), "patching") for x in range(maps)]
    bounded = [certified(result) for result in results if result.bound is not None]
    assert sum(bool(x.certificate) for x in bounded) >= 0.9 * len(bounded) > maps / 2


@pytest.mark.parametrize("side", [20, pytest.param(300, marks=pytest.mark.slow)])
@pytest.mark.parametrize("piece", ["knight", "rook", "bishop"])
def test_every_packing_by_a_matching_is_certified(piece, side):
    result = certified(kb.solve(kb.Packing(kb.terrain_map(side, seed=side), piece)))
    assert result.status == "optimal" and result.certificate


def test_large_tours_and_placements_that_cannot_be():
    for problem in (
        kb.Tour(kb.Board.empty(201), closed=True),
        kb.Tour(kb.Board.empty(4, 500), closed=True),
        kb.Tour(kb.terrain_map(60, seed=1)),
        kb.Queens(10**6, placed=[(0, 0), (5, 5)]),
        kb.Queens(40, blocked=[(r, c) for r in range(21) for c in range(20)]),
    ):
        result = certified(kb.solve(problem))
        assert result.status == "infeasible" and result.certificate, problem
