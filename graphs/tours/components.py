"""Connectivity of a large tour graph. Importing this module loads scipy."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from knightboard.graphs.tours.graph import TourGraph


def apart_from_first(graph: TourGraph) -> NDArray[np.bool_]:
    """For each node, whether no steps, in any direction, join it to node 0."""
    arrays = np.ones(len(graph.near)), graph.near.astype(np.int32), graph.first.astype(np.int32)
    apart = np.ones(graph.size, bool)
    apart[
        breadth_first_order(csr_array(arrays, (graph.size,) * 2), 0, return_predecessors=False)
    ] = 0
    return apart
