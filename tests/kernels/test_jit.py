"""A kernel takes the same steps interpreted as compiled."""

import subprocess
import sys

import numpy as np
import pytest

import knightboard as kb
from knightboard.kernels import rng
from knightboard.kernels.integers import int64, popcount, trailing_zeros, uint64
from knightboard.kernels.jit import interpreted, is_loaded, kernel, sliced
from knightboard.problems.maps.terrain_maps import terrain_map

WALLS = terrain_map(8, style="walls", teleports=True, seed=2)


@kernel
def draw(state, words):
    for at in range(len(words)):
        words[at] = rng.bits(state)


@kernel
def measure(word):
    return popcount(word), trailing_zeros(word), uint64(word), int64(uint64(word) >> 60)


@pytest.mark.parametrize("is_interpreted", [True, False])
def test_the_generator_is_splitmix64(is_interpreted):
    words = np.zeros(2, np.uint64)
    with interpreted(is_interpreted):
        draw(np.zeros(1, np.uint64), words)
    assert words.tolist() == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


@pytest.mark.parametrize("is_interpreted", [True, False])
def test_words(is_interpreted):
    with interpreted(is_interpreted):
        assert measure(40) == (2, 3, 40, 0)
        assert measure(-2) == (63, 1, 2**64 - 2, 15)
        assert measure(np.uint64(2**63)) == (1, 63, 2**63, 8)


def test_interpreting_ends_with_its_block():
    double = kernel(lambda x: 2 * x)
    with pytest.raises(TypeError), interpreted():
        assert double(2**64) == 2**65 and sliced(1000) < 20
        double(None)
    assert not is_loaded(double) and sliced(1000) == 1000


@pytest.mark.parametrize(
    ("problem", "solver"),
    [
        (kb.Queens(60, piece="amaze", placed=[(3, 3)], blocked=[(0, 5), (9, 9)]), "min-conflicts"),
        (kb.LongestPath(WALLS, maximize="cost"), "backtracking"),
        (kb.LongestPath(WALLS, "any", "any", barrier="long-first"), "patching"),
        (kb.ShortestPath(WALLS), "dijkstra"),
        (kb.ShortestPath(WALLS), "astar"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_solvers_take_the_same_steps_either_way(problem, solver):
    compiled = kb.solve(problem, solver, seed=5)
    with interpreted():
        plain = kb.solve(problem, solver, seed=5)
    assert compiled.solution is not None
    assert (plain.solution, plain.bound, plain.stats) == (
        compiled.solution,
        compiled.bound,
        compiled.stats,
    )


def test_small_jobs_of_every_kind_leave_numba_alone():
    script = """
import sys, knightboard as kb
board = kb.Board.empty(7)
problems = [kb.Queens(1000, piece="amaze"), kb.LongestPath(board), kb.ShortestPath(board)]
for problem in [*problems, kb.Tour(board), kb.Klondike.from_number(1)]:
    assert kb.solve(problem).status != "unknown"
assert "numba" not in sys.modules
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
