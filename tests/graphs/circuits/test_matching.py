import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

from knightboard.graphs.circuits.matching import empty_matching, match
from knightboard.graphs.circuits.move_lists import Arcs


@pytest.mark.parametrize("seed", range(40))
def test_as_many_stubs_are_served_as_a_maximum_flow_allows(seed):
    random, size = np.random.default_rng(seed), 60
    unsplit = (random.random(size // 2) < 0.7).astype(np.int32)
    vertex = np.arange(size) & ~np.repeat(unsplit, 2)
    stubs_at = np.bincount(vertex, minlength=size)
    edges = (random.random((size, size)) < 0.07) & np.outer(stubs_at > 0, stubs_at > 0)
    network = np.zeros((2 * size + 2, 2 * size + 2), np.int32)
    network[-2, :size], network[:size, size:-2], network[size:-2, -1] = stubs_at, edges, stubs_at
    most = maximum_flow(csr_array(network), 2 * size, 2 * size + 1).flow_value

    lists, state = csr_array(edges), empty_matching(unsplit, size)
    graph = Arcs(lists.indptr.astype(np.int32), lists.indices.astype(np.int32))
    unserved = match(graph, state, np.arange(size, dtype=np.int32), lambda: None)

    served = np.flatnonzero(state.asks >= 0)
    pairs = set(zip(vertex[served], state.asks[served], strict=True))
    assert len(pairs) == len(served) == size - len(unserved) == most
    assert all(edges[pair] for pair in pairs)
    assert (np.bincount(state.asks[served], minlength=size) <= stubs_at).all()
