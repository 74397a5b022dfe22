from itertools import combinations, product
from random import Random

import numpy as np
import pytest

import knightboard as kb
from knightboard.problems.queens.conflicts import attacking_pairs


def attacks(problem, one, other):
    """Against every copy of the other piece that the joined edges make."""
    n = problem.n
    shifts = [(-n, 0, n) if problem.wrap in (x, "both") else (0,) for x in ("rows", "columns")]
    for down, across in product(*shifts):
        a, b = abs(other[0] + down - one[0]), abs(other[1] + across - one[1])
        if a * b == 0 or a == b or (problem.piece == "amaze" and a * b == 2):
            return True
    return False


@pytest.mark.parametrize("wrap", ["none", "rows", "columns", "both"])
@pytest.mark.parametrize("piece", ["queen", "amaze"])
def test_it_counts_each_attacking_pair_once(piece, wrap):
    random = Random(0)
    for n in [2, 3, 4, 5, 6, 8] * 15:
        problem = kb.Queens(n, piece=piece, wrap=wrap)
        columns = [random.randrange(n) for _ in range(n)]
        anywhere = sorted(random.sample(list(product(range(n), repeat=2)), n))
        for given, squares in ((columns, list(enumerate(columns))), (anywhere, anywhere)):
            pairs = [x for x in combinations(squares, 2) if attacks(problem, *x)]
            assert kb.conflicts(problem, given) == len(pairs)
            assert sorted(attacking_pairs(problem, squares)) == pairs


def test_it_takes_arrays_and_empty_rows():
    assert kb.conflicts(kb.Queens(4), np.arange(4)) == 6
    assert kb.conflicts(kb.Queens(4), [None, 1, None, 3]) == 1


@pytest.mark.parametrize(
    "placement", [[1, 2, 3, 4], [0, 1], "0123", None, [0, 1, 2, 0.5], [(0, 0), (0, 0)], [(9, 0)]]
)
def test_it_refuses_what_is_no_placement(placement):
    with pytest.raises(kb.InputError):
        kb.conflicts(kb.Queens(4), placement)
