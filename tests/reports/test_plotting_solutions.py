"""`plot` with a solution from outside, valid or not."""

from itertools import combinations
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure

import knightboard as kb

ROUTE = kb.ShortestPath(kb.Board.empty(5), (0, 0), (4, 4))
TOUR = kb.Tour(kb.Board.empty(5))


def drawn(problem, solution):
    return kb.plot(problem, Figure().add_subplot(), solution=solution)


def faults(axes):
    return axes.findobj(lambda artist: artist.get_gid() == "fault")


def attacks(axes):
    return {frozenset((y, x) for x, y in ends) for ends in faults(axes)[0].get_segments()}


@pytest.mark.parametrize("form", [list, tuple, np.array, iter, enumerate])
def test_a_solution_may_follow_its_problem(form):
    matplotlib.use("agg")
    axes = kb.plot(kb.Queens(4), form([1, 3, 0, 2]))
    assert axes.get_title("left") == "4 queens\nvalid" and len(axes.patches) == 4
    matplotlib.pyplot.close(axes.figure)


def test_an_invalid_placement_is_drawn_with_its_attacks():
    axes = drawn(kb.Queens(4), [0, 0, 3, 2])
    assert len(axes.patches) == 4 and "not valid: the queens on (0, 0)" in axes.get_title("left")
    pairs = [[(0, 0), (1, 0)], [(1, 0), (3, 2)], [(2, 3), (3, 2)]]
    assert attacks(axes) == set(map(frozenset, pairs))


def test_an_amaze_also_attacks_as_a_knight():
    columns = [0, 4, 7, 5, 2, 6, 1, 3]  # sound for queens
    pairs = combinations(enumerate(columns), 2)
    leaps = {frozenset((a, b)) for a, b in pairs if abs((a[0] - b[0]) * (a[1] - b[1])) == 2}
    assert attacks(drawn(kb.Queens(8, piece="amaze"), columns)) == leaps != set()


def test_a_placement_that_is_not_one_to_a_row_is_drawn_too():
    axes = drawn(kb.Queens(4, placed=[(0, 0)]), [(0, 0), (0, 2), (9, 9), "?"])
    assert len(axes.patches) == 2 and attacks(axes) == {frozenset([(0, 0), (0, 2)])}


@pytest.mark.parametrize("problem", [ROUTE, TOUR], ids=["route", "tour"])
def test_an_invalid_route_is_drawn_up_to_its_first_illegal_step(problem):
    axes = drawn(problem, [(0, 0), (1, 2), (1, 3), (3, 4)])
    assert faults(axes)[0].get_xydata().tolist() == [[2, 1], [3, 1]]
    assert [x.tolist() for x in axes.collections[0].get_segments()] == [[[0, 0], [2, 1]]]


@pytest.mark.parametrize(
    "problem", [ROUTE, TOUR, kb.Queens(4), kb.Klondike.from_number(1)], ids=range(4)
)
@pytest.mark.parametrize("junk", [[], "b3", 7, [None], [(9, 9)], [(0, 0)]], ids=repr)
def test_anything_else_is_drawn_with_the_reason(problem, junk):
    assert "\nnot valid: " in drawn(problem, junk).get_title("left")


@pytest.mark.parametrize(
    "arguments",
    [(ROUTE.board, [(0, 0)]), (ROUTE, Figure()), (ROUTE, Figure().subplots(1, 2)), (ROUTE, 3)],
)
def test_what_is_neither_axes_nor_a_solution_is_told_how(arguments):
    with pytest.raises(kb.InputError, match=r"plot\(problem, ax, solution="):
        kb.plot(*arguments)


def test_check_draws_what_it_refused(cli):
    Path("mine").write_text("0 1 2 3")
    for name in ("mine.svg", "mine.gif"):
        assert cli("queens", 4, "--check", "mine", "--plot", name).code == 1
    assert 'id="fault"' in Path("mine.svg").read_text()
    assert Path("mine.gif").read_bytes().startswith(b"GIF")


def test_titles_end_before_the_next_subplot():
    figure = Figure(figsize=(9, 3))
    for axes in figure.subplots(1, 3):
        kb.plot(ROUTE, axes, solution=[(0, 0), (3, 3)])
    figure.draw_without_rendering()
    titles = [axes._left_title.get_window_extent() for axes in figure.axes]
    assert titles[0].x1 < titles[1].x0 and titles[1].x1 < titles[2].x0
