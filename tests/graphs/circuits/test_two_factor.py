from random import Random

import numpy as np
import pytest

import knightboard as kb
from knightboard.graphs.circuits import degree_bound
from knightboard.graphs.circuits.circuit import cases, circuit
from knightboard.graphs.circuits.move_lists import board_moves, end_squares
from knightboard.graphs.circuits.pruning import prune
from knightboard.graphs.circuits.split_graph import START, split_graph
from knightboard.graphs.circuits.two_factor import two_factor
from knightboard.kernels import rng


def no_limit():
    pass


def graphs(seed):
    pick = Random(seed).choice
    side, density = pick([3, 4, 5, 6, 8, 12, 20]), pick([0.1, 0.25, 0.4])
    board = kb.terrain_map(side, density=density, teleports=pick([True, False]), seed=seed)
    problem = kb.LongestPath(board, pick([(0, 0), "any"]), pick([(side - 1, side - 1), "any"]))
    moves = board_moves(problem, by_cost=pick([True, False]))
    for case in cases(moves, *end_squares(problem)):
        if graph := prune(circuit(moves, case), no_limit):
            yield graph


@pytest.mark.parametrize(
    "seeds", [range(150), pytest.param(range(150, 6000), marks=pytest.mark.slow)]
)
def test_the_repair_gives_cycles_and_holes(seeds, monkeypatch):
    monkeypatch.setattr(degree_bound, "LARGE", 0)
    repaired = 0
    for seed in seeds:
        for graph in graphs(seed):
            known, split = (
                degree_bound.by_degrees(graph, no_limit),
                split_graph(graph, directed=False),
            )
            if not (known and known.links):
                continue
            if (mate := two_factor(split, known.links, rng.state(seed), no_limit)) is None:
                continue
            repaired += 1
            stubs = np.arange(len(mate))
            assert (mate[mate] == stubs).all() and (mate != stubs).all(), seed
            assert mate[START] != START ^ 1, seed
            vertex = stubs & ~split.unsplit[stubs >> 1]
            for stub in stubs[mate != stubs ^ 1]:
                beside = split.to[split.first[vertex[stub]] : split.first[vertex[stub] + 1]]
                assert vertex[mate[stub]] in beside, seed
    assert repaired > len(seeds) / 2
