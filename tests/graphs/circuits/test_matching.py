import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

from knightboard.graphs.circuits import matching
from knightboard.graphs.circuits.matching import empty_matching, match
from knightboard.graphs.circuits.move_lists import Arcs
from knightboard.kernels.jit import interpreted


@pytest.mark.parametrize(
    "seed", [*range(40), *(pytest.param(x, marks=pytest.mark.slow) for x in range(40, 600))]
)
@pytest.mark.parametrize("many", [1, matching.MANY])
def test_as_many_stubs_are_served_as_a_maximum_flow_allows(seed, many, monkeypatch):
    monkeypatch.setattr(matching, "MANY", many)
    random, size = np.random.default_rng(seed), 60
    unsplit = (random.random(size // 2) < 0.7).astype(np.int32)
    vertex = np.arange(size) & ~np.repeat(unsplit, 2)
    stubs_at = np.bincount(vertex, minlength=size)
    edges = (random.random((size, size)) < 0.07) & np.outer(stubs_at > 0, stubs_at > 0)
    network = np.zeros((2 * size + 2, 2 * size + 2), np.int32)
    network[-2, :size], network[:size, size:-2], network[size:-2, -1] = stubs_at, edges, stubs_at
    most = maximum_flow(csr_array(network), 2 * size, 2 * size + 1).flow_value

    lists, state = csr_array(edges), empty_matching(unsplit, size)
    buffer = np.append(lists.indices, [10**9] * 3)  # what follows the last list is not to be read
    graph = Arcs(lists.indptr.astype(np.int32), buffer.astype(np.int32))
    early, late = np.split(random.permutation(size).astype(np.int32), [random.integers(size)])
    with interpreted():
        unserved = match(graph, state, early, lambda: None)
        kept = state.asks >= 0
        unserved = np.append(unserved, match(graph, state, late, lambda: None))
    assert (state.asks[kept] >= 0).all()

    served = np.flatnonzero(state.asks >= 0)
    pairs = set(zip(vertex[served], state.asks[served], strict=True))
    assert len(pairs) == len(served) == size - len(unserved) == most
    assert all(edges[pair] for pair in pairs)
    assert (np.bincount(state.asks[served], minlength=size) <= stubs_at).all()
    givers = np.flatnonzero(state.serves >= 0)
    assert sorted(state.serves[givers]) == served.tolist()
    assert (state.asks[state.serves[givers]] == vertex[givers]).all()
