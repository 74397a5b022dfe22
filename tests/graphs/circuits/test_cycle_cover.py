import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from knightboard.graphs.circuits.circuit import cases, circuit
from knightboard.graphs.circuits.cycle_cover import cycle_cover
from knightboard.graphs.circuits.move_lists import board_moves, only
from knightboard.problems.board import Board
from knightboard.problems.routes.problem import LongestPath


def random_graph(seed):
    random = np.random.default_rng(seed)
    costs = random.integers(1, random.choice([2, 6, 1000]), (9, 9))
    barriers = random.random((9, 9)) < 0.25
    a, b, start = random.choice(np.flatnonzero(~barriers), 3, replace=False).tolist()
    board = Board.from_array(costs, barriers=barriers, teleports=[divmod(a, 9), divmod(b, 9)])
    moves = board_moves(LongestPath(board, barrier="long-first"), by_cost=True)
    starts = only(81, start) if seed % 2 else moves.weight > 0
    return circuit(moves, next(cases(moves, starts, moves.weight > 0)))


@pytest.mark.parametrize("seed", range(40))
def test_the_cover_is_as_heavy_as_scipys_best_assignment(seed):
    graph = random_graph(seed)
    forbidden = -(10**9)
    earns = np.full((graph.size, graph.size), forbidden)
    earns[graph.tails(), graph.out.to] = graph.weight[graph.out.to]
    earns[0, graph.starts] = 0
    skippable = [node for node in range(1, graph.size) if node not in graph.bridges]
    earns[skippable, skippable] = 0
    best = earns[linear_sum_assignment(earns, maximize=True)].sum()
    cover = cycle_cover(graph, lambda: None)
    if best < 0:
        assert cover is None
    else:
        assert sorted(cover.successor) == list(range(graph.size))
        assert earns[np.arange(graph.size), cover.successor].sum() == cover.value == best
