"""The table of lines that meet, against exact fractions."""

from itertools import permutations

import pytest
from variations import meet

import knightboard as kb
from knightboard.heuristics.exchange.graph import graph_of
from knightboard.problems.budget import Budget
from knightboard.problems.terms.tables import tabulate
from knightboard.terms import intersections


@pytest.mark.parametrize(
    ("piece", "shape"),
    [("knight", (4, 5)), ("giraffe", (6, 5)), ("pawn", (5, 4)), ("0,1+0,2+1,1+2,2", (3, 4))],
)
def test_a_line_meets_exactly_those_at_its_offsets(piece, shape):
    problem = kb.Tour(kb.Board.empty(*shape), piece=piece, closed=True).minimizing(intersections)
    graph = graph_of(problem, tabulate(problem), Budget())
    slot, first, offsets = graph.lines
    moves = [tuple(map(tuple, x)) for x in graph.squares[graph.ends].tolist()]
    reached = [set(slot[e] + offsets[first[h] : first[h + 1]]) for e, h in enumerate(graph.heading)]
    assert all(0 < x < graph.slots for slots in reached for x in slots)
    assert not any(x in slots for x, slots in zip(slot, reached, strict=True))
    for one, other in permutations(range(len(moves)), 2):
        assert (slot[other] in reached[one]) == meet(moves[one], moves[other])
