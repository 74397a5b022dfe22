"""The trellis against a list of all tours that only the checker helped to make."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
from all_tours import all_tours, generated

import knightboard as kb
from knightboard.graphs.tours.graph import tour_graph
from knightboard.graphs.tours.theorems import by_theorem
from knightboard.graphs.tours.trellis import Domains
from knightboard.heuristics.tours.beliefs import Beliefs
from knightboard.problems.budget import Budget
from knightboard.problems.maps.small_boards import open_squares


def with_clues(seed):
    """Clues from one of the tours or from two, which may not fit each other."""
    geometry = ({}, {}, {}, {"pairs": 2}, {"wrap": "both"})[seed % 5]
    random, problem = Random(seed), replace(generated(seed, **geometry), clues=())
    tours = all_tours(problem) or [open_squares(problem.board)]
    sources, size = random.choices(tours, k=random.choice((1, 2))), len(tours[0])
    steps = random.sample(range(size), random.randint(1, min(size, 4)))
    return replace(problem, clues={random.choice(sources)[at]: at + 1 for at in steps})


def paths_without_repeats(trellis):
    paths = [[state] for state in range(trellis.states[1])]
    for step in range(1, len(trellis.states) - 1):
        arcs = trellis.ends[:, trellis.arcs[step] : trellis.arcs[step + 1]].T.tolist()
        paths = [
            [*path, later]
            for path in paths
            for earlier, later in arcs
            if earlier == path[-1] and trellis.node[later] not in trellis.node[path]
        ]
    return [trellis.node[path] for path in paths]


def agree(seed):
    problem = with_clues(seed)
    if by_theorem(problem):
        return "theorem"
    graph, expected = tour_graph(problem, Budget()), set(map(tuple, all_tours(problem)))
    domains = Domains(graph)
    if domains.propagate(Budget()):
        assert not expected, seed
        return "propagation"

    def as_tour(nodes):
        return tuple(map(graph.square, np.roll(nodes, domains.turn)))

    trellis = domains.trellis(Budget())
    assert set(map(as_tour, paths_without_repeats(trellis))) == expected, seed
    found = Beliefs(trellis, seed).go(500, Budget())
    assert found is None or as_tour(found) in expected, seed
    return "found" if found is not None else "missed" if expected else "none"


def test_the_paths_of_the_trellis_are_the_tours():
    outcomes = [agree(seed) for seed in range(80)]
    assert min(outcomes.count("found"), outcomes.count("propagation")) > 5
    assert "missed" not in outcomes


@pytest.mark.slow
@pytest.mark.parametrize("first", range(1000, 7000, 2000))
def test_the_paths_of_the_trellis_are_the_tours_at_length(first):
    outcomes = [agree(seed) for seed in range(first, first + 2000)]
    assert outcomes.count("missed") < outcomes.count("found") / 100


def test_clues_that_take_both_neighbours_of_the_start_are_refuted():
    clues = {(0, 0): 1, (1, 2): 30, (2, 1): 50}
    graph = tour_graph(kb.Tour(kb.Board.empty(8), clues=clues), Budget())
    assert Domains(graph).propagate(Budget()) == "the clues leave no square for number 2"
