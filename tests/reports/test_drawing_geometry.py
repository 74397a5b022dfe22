"""Moves over an edge, pairs of teleports and riders, in text and in pictures."""

import numpy as np
from matplotlib.figure import Figure

import knightboard as kb
from knightboard.reports.views.choice import view_of
from knightboard.reports.views.geometry import strokes

PAIRS = [((0, 1), (2, 0)), ((0, 2), (2, 3))]
BOARD = kb.Board.parse(".TT.\n.B..\nT..T", teleports=PAIRS)


def drawn(problem, solution):
    axes = Figure().subplots()
    view_of(problem).draw(axes, problem, solution)
    return axes


def test_a_move_over_the_edge_leaves_and_comes_back():
    rook = kb.ShortestPath(BOARD, (1, 0), (1, 2), piece="rook", wrap="columns")
    (lines,) = drawn(rook, [(1, 0), (1, 2)]).collections
    assert np.allclose(lines.get_segments(), [[(0, 1), (-0.5, 1)], [(3.5, 1), (2, 1)]])
    *_, last = view_of(rook).steps(rook, [(1, 0), (1, 2)])
    assert last.startswith("Move 1 over the edge to (1, 2)") and " r " in last


def test_a_diagonal_may_wind_round_several_times():
    bishop = kb.ShortestPath(kb.Board.empty(3, 7), piece="bishop", wrap="rows")
    parts, steps = strokes(bishop, [(0, 0), (0, 6), (1, 5)], [])
    assert steps.tolist() == [0, 0, 0, 1]
    assert np.allclose(abs(parts[:, 1] - parts[:, 0]).sum(axis=0), 7)
    assert (parts >= -0.5).all() and (parts <= (6.5, 2.5)).all()


def test_a_tour_closes_over_the_edge():
    tour = kb.Tour(kb.Board.empty(1, 4), piece="wazir", wrap="columns", closed=True)
    axes = drawn(tour, [(0, column) for column in range(4)])
    closing = [x.get_xdata().tolist() for x in axes.lines if x.get_label() == "closing step"]
    assert closing == [[3, 3.5], [-0.5, 0]]


def test_each_pair_has_its_mark_and_only_twins_are_joined_by_dots():
    king = kb.ShortestPath(BOARD, piece="king", teleport="optional")
    assert view_of(king).text(king, None).split()[:4] == [".", "Ta", "Tb", "."]
    axes = drawn(king, [(0, 0), (0, 1), (0, 2), (2, 3)])
    assert sorted(x.get_text() for x in axes.texts) == ["a", "a", "b", "b"]
    dotted = [x.get_xydata().tolist() for x in axes.lines if x.get_linestyle() == ":"]
    assert dotted == [[[2, 0], [3, 2]]] and len(axes.patches) == 1


def test_placements_show_the_joined_edges():
    for problem in kb.Packing(BOARD, wrap="rows"), kb.Queens(5, wrap="rows"):
        spines = drawn(problem, None).spines
        assert {x for x in spines if spines[x].get_linestyle() != "solid"} == {"top", "bottom"}
