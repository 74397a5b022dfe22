import numpy as np
import pytest

from knightboard.kernels.jit import kernel
from knightboard.search.queens.join import matching, space
from knightboard.search.queens.join.frames import Frame, claims
from knightboard.search.queens.join.parts import Part, Worker, plan
from knightboard.search.queens.join.splits import THIRDS

store, count_disjoint = map(kernel(allocates=True), (matching.store, matching.count_disjoint))


def always():
    return True


def total(n, unique=False, room=None, leaps=False):
    worker = Worker(n, leaps, room)
    weight = sum(worker.work(part, always).weight for part in plan(n, unique))
    return divmod(weight, THIRDS * (8 if unique else 1))


@pytest.mark.parametrize("bits", [2, 6, 7, 30, 34, 38, 46])
@pytest.mark.parametrize("size", [0, 1, 31, 32, 255, 256, 257, 1000, matching.BATCH])
def test_the_table_counts_the_disjoint_pairs(bits, size):
    random = np.random.default_rng([bits, size])
    sparse = np.bitwise_and.reduce(random.integers(0, 1 << bits, (2, size + 200)))
    masks, queries = sparse[:size], np.append(sparse[size:], [0, (1 << bits) - 1])
    planes = np.full((2, matching.BATCH), -1)
    table = np.full(np.prod(matching.table_shape(bits)), -1)
    store(masks, bits, False, planes, table)
    expected = np.count_nonzero(queries[:, None] & masks == 0)
    assert count_disjoint(queries, masks, bits, False, table) == expected


def test_batches_fit_the_table_and_make_progress():
    for masks in [*range(1, 3 * matching.BATCH), 10**7]:
        assert 0 < matching.batch_size(masks) <= min(masks, matching.BATCH)


@pytest.mark.parametrize("n", range(2, 25))
def test_claims_overlap_exactly_when_two_queens_share_a_diagonal(n):
    half = n // 2
    table = claims(n, Frame.ARMS if n % 2 else Frame.QUADRANTS)[:, :half, :half, :2].reshape(-1, 2)
    quadrant, column, row = np.indices((4, half, half)).reshape(3, -1)
    y = np.where(quadrant < 2, half - 1 - row, n - half + row)
    x = np.where(quadrant % 2, n - half + column, half - 1 - column)
    diagonal = abs(y[:, None] - y) == abs(x[:, None] - x)
    together = quadrant[:, None] == quadrant
    shared, private = ((word[:, None] & word) != 0 for word in table.T)
    assert np.array_equal(shared[~together], diagonal[~together])
    assert np.array_equal((shared | private)[together], (diagonal | (y[:, None] == y))[together])


@pytest.mark.parametrize(("n", "unique", "count"), [(12, False, 14200), (13, True, 9233)])
def test_a_space_that_is_too_small_grows(n, unique, count):
    assert total(n, unique, room=1) == (count, 0)


def test_a_full_shelf_is_cleared(monkeypatch):
    monkeypatch.setattr(space, "_SHELF_WORDS", 100)
    assert total(13, unique=True) == (9233, 0)
    assert total(13, unique=True, room=1, leaps=True) == (239, 0)


def test_pieces_of_a_part_add_up_to_it():
    whole = Worker(14).work(Part(Frame.QUADRANTS, 0b1101010, 0, 128), always).weight
    pieces = [Part(Frame.QUADRANTS, 0b1101010, start, start + 8) for start in range(0, 128, 8)]
    assert sum(Worker(14).work(piece, always).weight for piece in pieces) == whole > 0


@pytest.mark.parametrize("n", [21, 22, 23, 24])
def test_a_plan_covers_every_split_once(n):
    sets = 1 << n // 2
    reached = {}
    for frame, west, start, stop in plan(n, unique=False):
        assert reached.get((frame, west), 0) == start
        reached[frame, west] = stop
    assert set(reached.values()) == {sets}
    assert len(reached) == sets // 2 + sets * (n % 2)
