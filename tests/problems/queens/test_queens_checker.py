import re
from itertools import combinations, product
from random import Random

import numpy as np
import pytest

import knightboard as kb


def attack(a, b, piece):
    down, across = abs(a[0] - b[0]), abs(a[1] - b[1])
    return 0 in (down, across) or down == across or (piece == "amaze" and {down, across} == {1, 2})


def is_valid(problem, columns):
    squares = list(enumerate(columns))
    return (
        len(columns) == problem.n
        and all(column in range(problem.n) for column in columns)
        and set(problem.placed) <= set(squares)
        and not set(problem.blocked) & set(squares)
        and not any(attack(a, b, problem.piece) for a, b in combinations(squares, 2))
    )


def test_every_small_board():
    for n, piece in product(range(1, 6), ["queen", "amaze"]):
        problem = kb.Queens(n, piece=piece)
        for columns in product(range(n), repeat=n):
            assert bool(kb.check(problem, columns)) == is_valid(problem, columns)


@pytest.mark.parametrize("n", [11, 211])
@pytest.mark.parametrize("piece", ["queen", "amaze"])
def test_mutations_of_lists_and_arrays(n, piece):
    random, problem = Random(n), kb.Queens(n, piece=piece)
    for trial in range(60):
        step = random.choice([2, 3, n - 2, n - 3])
        columns = [step * row % n for row in range(n)]
        a, b = random.sample(range(n), 2)
        if trial % 4 == 1:
            columns[a], columns[b] = columns[b], columns[a]
        elif trial % 4 == 2:
            columns[a] = random.choice([columns[b], -1, n, 0.5])
        verdict = kb.check(problem, columns)
        assert bool(verdict) == is_valid(problem, columns)
        assert kb.check(problem, np.array(columns)) == verdict
        if not verdict and "attack" in verdict.reason:
            r, c, s, d = map(int, re.findall(r"\d+", verdict.reason))
            assert (columns[r], columns[s]) == (c, d) and r != s and attack((r, c), (s, d), piece)


@pytest.mark.parametrize("dtype", [np.uint8, np.int16, np.uint64])
def test_narrow_and_unsigned_arrays(dtype):
    columns = (2 * np.arange(211) % 211).astype(dtype)
    assert kb.check(kb.Queens(211), columns)
    assert not kb.check(kb.Queens(211, piece="amaze"), columns[::-1])


@pytest.mark.parametrize(
    ("settings", "solution", "reason"),
    [
        ({}, [1, 3, 1, 2], "the queens on (0, 1) and (2, 1) attack each other along a column"),
        ({}, [0, 2, 3, 1], "the queens on (1, 2) and (2, 3) attack each other along a diagonal"),
        (
            {"piece": "amaze"},
            [1, 3, 0, 2],
            "(0, 1) and (1, 3) attack each other by a knight's move",
        ),
        ({}, [(0, 1), (0, 3), (2, 0), (3, 2)], "(0, 1) and (0, 3) attack each other along a row"),
        ({}, [(0, 1), (2, 0), (3, 2)], "row 1 has no queen"),
        ({}, [1, 3, 0], "has 3 queens, not 4"),
        ({}, [2, 4, 1, 3], "seem to count from 1"),
        ({}, [True, 3, 0, 2], "not a whole number"),
        ({"placed": [(0, 2)]}, [1, 3, 0, 2], "the placed queen on (0, 2) is missing"),
        ({"blocked": [(3, 2)]}, [1, 3, 0, 2], "(3, 2) stands on a blocked square"),
    ],
)
def test_reasons(settings, solution, reason):
    assert reason in kb.check(kb.Queens(4, **settings), solution).reason


@pytest.mark.parametrize(
    "junk",
    [
        None,
        7,
        "1302",
        {1, 3, 0, 2},
        {0: 1},
        [],
        [[]],
        [None] * 4,
        [(0, 1), 3],
        np.array(3),
        [10**400] * 4,
    ],
)
def test_junk_is_invalid(junk):
    assert kb.check(kb.Queens(4), junk).valid is False
