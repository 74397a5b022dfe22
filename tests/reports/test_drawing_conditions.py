"""Waypoints, regions and weights, in pictures and on printed boards."""

from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import knightboard as kb
from knightboard.reports.views.choice import view_of
from knightboard.terms import on

EMPTY = kb.Board.empty(4)
TRIP = kb.ShortestPath(EMPTY, (0, 0), (0, 0))
THERE_AND_BACK = [(0, 0), (1, 2), (3, 3), (1, 2), (0, 0)]
WEIGHTS = np.arange(16).reshape(4, 4) - 3


def drawn(problem, solution=None):
    return kb.plot(problem, Figure().add_subplot(), solution=solution)


def parts(axes, name):
    return axes.findobj(lambda artist: artist.get_gid() == name)


def legend(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


@pytest.mark.parametrize("plain", [TRIP, kb.LongestPath(EMPTY), kb.Tour(EMPTY), kb.Queens(4)])
def test_every_view_draws_the_conditions(plain):
    axes = drawn(plain.where(kb.Visit((1, 3)), kb.Avoid((2, 1)), on((0, 2)) < 1, on(WEIGHTS) > 0))
    assert parts(axes, "waypoints")[0].get_xydata().tolist() == [[3, 1]]
    for name, centre in (("avoided", [1, 2]), ("region", [2, 0])):
        assert np.mean(parts(axes, name)[0].get_segments(), (0, 1)) == pytest.approx(centre)
    written = {(round(x._y), round(x._x)): int(x.get_text()) for x in axes.texts}
    assert written == dict(np.ndenumerate(WEIGHTS))
    assert {"waypoint", "avoided", "on((0, 2)) < 1", "weight 12", "weight -3"} <= set(legend(axes))


def test_a_route_that_returns_shows_both_ways_and_every_arrival():
    problem = TRIP.where(kb.Visit((1, 2), (3, 3), (1, 2), ordered=True), kb.Avoid((0, 3)))
    axes = drawn(problem, THERE_AND_BACK)
    assert {"0/4", "1/3", "2"} == {text.get_text() for text in axes.texts}
    lines = next(x for x in axes.collections if len(getattr(x, "get_segments", list)()) == 4)
    assert len({tuple(np.mean(x, 0).round(6)) for x in lines.get_segments()}) == 4
    assert view_of(problem).text(problem, THERE_AND_BACK).split("\n") == [
        "0/4 .    .      x",
        "  . . [1/3]1/3  .",
        "  . .    .      .",
        "  . .    .     [2]2",
        "",
        "[ ]k waypoint k of an order   x avoided",
    ]


def test_a_broken_constraint_is_drawn_with_its_reason_and_its_squares():
    axes = drawn(TRIP.where(kb.Visit((2, 0), (3, 3)), kb.Avoid((1, 2))), THERE_AND_BACK)
    assert "the route misses (2, 0)" in " ".join(axes.get_title("left").split())
    assert set(map(tuple, parts(axes, "fault")[0].get_xydata().tolist())) == {(0, 2), (2, 1)}


def test_a_thin_wall_on_a_large_board_stays_whole():
    wall = np.zeros((1200, 1200), bool)
    wall[:, 601] = True
    axes = drawn(kb.ShortestPath(kb.Board.empty(1200)).where(kb.Avoid(wall)))
    assert axes.images[-1].get_array()[..., 3].any(axis=1).all()


def test_a_title_counts_constraints_that_would_not_fit():
    title = drawn(kb.Queens(4).where([on((0, 1)) <= x for x in range(1, 30)])).get_title("left")
    assert title == "4 queens, with 29 constraints"


def test_a_users_text_is_no_formula():
    board = kb.Board.parse("$.\n.$", costs={"$": 2})
    axes = drawn(kb.ShortestPath(board).where("on('$') + 1 < 2 * on('$$')"))
    assert all(x.count("$") == x.count(r"\$") for x in legend(axes))


def test_commands_print_and_animate_the_conditions(cli):
    Path("w.txt").write_text("1 9 1 1\n1 1 1 2\n3 1 1 1\n1 1 -4 1")
    flags = ["queens", 4, "--visit", "0,1", "--avoid", "3,3", "--maximize", "on('w.txt')"]
    out = cli(*flags, "--show", "--plot", "q.gif").out
    assert ". [Q] . .\n.  .  . Q\nQ  .  . .\n.  .  Q x\n\n[ ] waypoint   x avoided\nWeights" in out
    assert out.count("Weights") == 1 and " 1  1 -4  1" in out
    with Image.open("q.gif") as film:
        assert film.n_frames == 4
