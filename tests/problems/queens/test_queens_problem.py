import pickle
from random import Random

import numpy as np
import pytest

import knightboard as kb
from knightboard.problems.kinds import kind_named


def test_equal_problems_are_equal_however_they_were_written():
    one = kb.Queens(np.int64(8), piece="Amazon", placed=["d5", [0, 1], (3, 3)])
    other = kb.Queens(8.0, piece="amaze", placed=np.array([[3, 3], [0, 1]]))
    assert one == other and hash(one) == hash(other)
    assert one.placed == ((0, 1), (3, 3))


def test_round_trips():
    problem = kb.Queens(8, piece="amaze", placed=[(3, 3)], blocked=[(0, 0)])
    assert kb.Queens.from_json(problem.to_json()) == problem
    assert pickle.loads(pickle.dumps(problem)) == problem
    stored = {"kind": "queens", "n": 4, "piece": "queen", "placed": [], "blocked": []}
    assert kb.Queens(4).to_dict() == stored


@pytest.mark.parametrize(
    ("n", "settings", "message"),
    [
        (0, {}, "at least 1"),
        (2.5, {}, "whole number"),
        (True, {}, "whole number"),
        ("8", {}, "whole number"),
        (10**12, {}, "at most 100,000,000"),
        (8, {"piece": "rook"}, "unknown piece"),
        (8, {"placed": [(8, 0)]}, "off the 8x8 board"),
        (8, {"blocked": [(0, -1)]}, "off the 8x8 board"),
        (8, {"placed": (3, 3)}, "list of squares"),
        (8, {"placed": {3: 3}}, "list of squares"),
        (8, {"blocked": None}, "list of squares"),
    ],
)
def test_bad_input(n, settings, message):
    with pytest.raises(kb.InputError, match=message):
        kb.Queens(n, **settings)


@pytest.mark.parametrize("name", ["queens", "amazes"])
def test_generator_is_seeded_and_varied(name):
    kind = kind_named(name)
    problems = [kind.generate(Random(seed), 1 + seed % 11) for seed in range(220)]
    assert problems[:30] == [kind.generate(Random(seed), 1 + seed % 11) for seed in range(30)]
    assert {problem.piece + "s" for problem in problems} == {name}
    outcomes = {(kb.solve(p).status, bool(p.placed), bool(p.blocked)) for p in problems}
    assert len(outcomes) >= 7


def test_generator_makes_room_for_squares_that_are_asked_for():
    problem = kind_named("queens").generate(Random(0), 2, placed=["5,1"])
    assert problem.n == 6 and problem.placed == ((5, 1),)


@pytest.mark.parametrize("none", [[], ["none"], "None"])
def test_generator_can_keep_to_empty_boards(none):
    for seed in range(20):
        problem = kind_named("queens").generate(Random(seed), 6, placed=none, blocked=none)
        assert problem == kb.Queens(6)


def test_shrinking_is_strict():
    def weight(problem):
        return problem.n, len(problem.placed) + len(problem.blocked)

    kind = kind_named("amazes")
    for seed in range(60):
        problem = kind.generate(Random(seed), 1 + seed % 8)
        simpler = list(kind.shrink(problem))
        assert all(weight(p) < weight(problem) and p.piece == "amaze" for p in simpler)
        assert bool(simpler) == (weight(problem) != (1, 0))
