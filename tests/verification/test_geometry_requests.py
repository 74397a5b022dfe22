"""Generators, shrinkers, programs and suites keep riders, wrapping and pairs of teleports."""

import sys
from random import Random

import pytest

import knightboard as kb
from knightboard.problems.kinds import kind_named
from knightboard.verification.generating import instances

PAIRS = (((0, 0), (2, 1)), ((0, 2), (1, 1)))


@pytest.mark.parametrize("name", ["path", "longest"])
def test_generators_make_what_is_asked_and_shrinkers_keep_twins(name):
    kind, random, numbers = kind_named(name), Random(1), set()
    for size in [1, 2, 3, 3, 3, 4, 5]:
        problem = kind.generate(random, size, piece="rook", wrap="both", pairs=["3"])
        assert len(problem.board.pairs) == min(3, (problem.board.costs > 0).sum() // 2)
        for simpler, relocate in kind.shrink_puzzle(problem):
            assert (simpler.piece, simpler.wrap) == ("rook", "both") and simpler != problem
            moved = {frozenset(map(relocate, pair)) for pair in problem.board.pairs}
            assert sum(frozenset(pair) not in moved for pair in simpler.board.pairs) <= 1
            numbers.add(len(simpler.board.pairs))
    assert numbers == {0, 1, 2, 3}


def test_named_pairs_are_on_every_board_and_no_map_claims_them():
    kind = kind_named("path")
    problems = list(instances(kind, {"pairs": ["0,0:2,1", "0,2:1,1"]}, 0, 10, 4))
    assert [x.board.pairs for x in problems] == [PAIRS] * 10
    assert not any(map(kind.write_instance, problems))
    with pytest.raises(kb.InputError, match=r"asks for \{map\}"):
        kb.solve(problems[0], f"cmd:'{sys.executable}' {{map}}")


def flat_rook(problem):
    flat = kb.ShortestPath(problem.board, problem.start, problem.end, piece="rook")
    return kb.solve(flat).solution


@pytest.mark.slow
def test_a_solver_that_forgets_the_wrap_is_caught_on_a_tiny_board():
    outcome = kb.crosscheck(
        "path",
        flat_rook,
        exact=True,
        piece="rook",
        wrap="both",
        pairs=2,
        max_size=4,
        instances=100,
        out=None,
    )
    problem = outcome.problem
    assert not outcome and problem.wrap == "both" and problem.board.costs.size <= 6
