from random import Random

import pytest

from knightboard.search.queens import masks
from knightboard.search.queens.forward import Forward
from knightboard.search.queens.wide import WideForward


def outcome(search):
    placements, is_done = [], False
    while not is_done:
        is_done = search.advance()
        placements += search.latest
    return placements, search.found, search.expanded


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize(("n", "leaps"), [(8, False), (11, True)])
def test_the_twin_takes_the_same_steps_as_the_kernel(n, leaps, ordered):
    random = Random(n)
    allowed = masks.board(n, leaps, blocked=[(row, random.randrange(n)) for row in range(n)])
    plain, compiled = (
        outcome(search(allowed, leaps, ordered=ordered, batch=3))
        for search in (WideForward, Forward)
    )
    assert plain == compiled and plain[1] > 3
