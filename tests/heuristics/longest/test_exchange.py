import numpy as np
import pytest

from knightboard.graphs.circuits.circuit import cases, circuit
from knightboard.graphs.circuits.cycle_cover import cycle_cover
from knightboard.graphs.circuits.move_lists import board_moves, only
from knightboard.graphs.circuits.split_graph import split_graph
from knightboard.heuristics.longest import exchange
from knightboard.heuristics.longest.cycles import HEAVY, HOLE, from_mates
from knightboard.kernels import rng
from knightboard.problems.board import Board
from knightboard.problems.routes.problem import LongestPath


def members(numbers):
    return set(numbers[0, : numbers[0, -1]].tolist())


def audit(split, cycles):
    """Rebuild from the links alone all that the exchanges keep up to date."""
    mate = cycles.mate.tolist()
    vertex = [stub & ~int(split.unsplit[stub >> 1]) for stub in range(len(mate))]
    for stub, other in enumerate(mate):
        assert mate[other] == stub
        near = split.to[split.first[vertex[stub]] : split.first[vertex[stub] + 1]]
        assert other == stub ^ 1 or vertex[other] in near
    holes = {node for node in range(len(mate) // 2) if mate[2 * node] == 2 * node + 1}
    assert holes == members(cycles.holes) == set(np.flatnonzero(cycles.label == HOLE))
    seen = set(holes)
    for name in members(cycles.labels):
        nodes, stub = set(), int(cycles.member[name])
        while stub >> 1 not in nodes:
            nodes.add(stub >> 1)
            stub = mate[stub ^ 1]
        assert nodes == set(np.flatnonzero(cycles.label == name))
        assert cycles.mass[name] == split.weight[list(nodes)].sum() + HEAVY * (0 in nodes)
        seen |= nodes
    assert len(seen) == len(mate) // 2


@pytest.mark.parametrize("piece", ["knight", "pawn"])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("free", [False, True])
def test_the_books_stay_right_through_a_hot_search(piece, directed, free):
    random = np.random.default_rng(1)
    costs = random.integers(1, 5, (20, 20)) * (random.random((20, 20)) < 0.9)
    costs[[3, 9, 15, 16], [3, 9, 4, 12]] = 1
    board = Board.from_array(costs, teleports=[(9, 9), (15, 4)])
    moves = board_moves(LongestPath(board, piece=piece), by_cost=True)
    ends = [moves.weight > 0 if free else only(400, square) for square in (63, 332)]
    graph = circuit(moves, next(cases(moves, *ends)))
    split = split_graph(graph, directed=directed)
    cycles = from_mates(split, cycle_cover(graph, lambda: None).mate)
    annealer = exchange.new_annealer(cycles, rng.state(0))
    assert exchange.sweep(split, cycles, 0, len(cycles.mate), HOLE) > 0
    for charge in (0.5, 5.0, 50.0, 0.5):
        exchange.anneal(split, cycles, annealer, charge, 1.0, True, HEAVY, 100_000)
        audit(split, cycles)
    assert annealer.tally[exchange.ACCEPTED] > 100
