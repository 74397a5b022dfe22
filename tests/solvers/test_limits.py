"""Time limits, Ctrl-C and size limits where the shared suite's small problems do not reach."""

import subprocess
import sys

import numpy as np
import pytest

import knightboard as kb
from knightboard.graphs.grid import forget_grids, move_grid
from knightboard.graphs.shortest.distances import settle
from knightboard.graphs.shortest.field import Field
from knightboard.problems.budget import Budget, OutOfTime

EIGHT_LEAPS = "1,2+1,3+2,3+1,4+2,5+3,4+1,6+4,5"


def test_exit_waits_for_the_search_of_an_unfinished_listing():
    program = """
import atexit, threading
atexit.register(lambda: print([x.name for x in threading.enumerate()]))
import knightboard as kb
listing = kb.solutions(kb.Queens(10), "cpsat")
next(listing)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "['MainThread']\n", "")


def test_building_a_large_grid_stops_with_the_budget():
    forget_grids()
    problem = kb.ShortestPath(kb.Board.empty(600))
    with pytest.raises(OutOfTime):
        move_grid(problem, Budget(1e-9))
    assert kb.solve(problem, "bfs", time_limit=1e-9).status == "unknown"
    assert move_grid(problem).masks.all()


def test_spelling_out_a_very_long_route_stops_with_the_budget():
    problem = kb.ShortestPath(kb.Board.empty(1, 60_000), piece="wazir")
    field = Field.blank(problem, problem.start, problem.end, "cost")
    settle(field, Budget())
    with pytest.raises(OutOfTime):
        field.route(Budget(1e-9))
    assert len(field.route(Budget())) == 60_000


@pytest.mark.parametrize("barrier", ["either", "long-first", "both"])
@pytest.mark.parametrize("piece", ["0,7+5,5", "3,13", EIGHT_LEAPS])
def test_the_grid_and_the_graph_agree_on_long_leaps_over_barriers(piece, barrier):
    walls = np.random.default_rng(1).random((15, 18)) < 0.06
    board = kb.Board.from_array(np.ones(walls.shape), barriers=walls)
    problem = kb.ShortestPath(board, piece=piece, barrier=barrier)
    grid = move_grid(problem)
    moves = {(grid.square(x), grid.square(y)) for x in range(walls.size) for y in grid.moves(x)}
    assert moves
    assert moves == set(kb.graph(problem).edges)


@pytest.mark.parametrize(
    ("kind", "solver", "side"),
    [
        (kb.ShortestPath, "networkx", 200),
        (kb.ShortestPath, "cpsat", 51),
        (kb.LongestPath, "cpsat", 51),
        (kb.Tour, "cpsat", 51),
    ],
)
def test_a_piece_with_more_leaps_has_a_lower_limit(kind, solver, side):
    with pytest.raises(kb.InputError, match="takes boards of up to"):
        kb.solve(kind(kb.Board.empty(side), piece=EIGHT_LEAPS), solver, time_limit=1)
