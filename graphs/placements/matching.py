"""The most pieces by a maximum matching, where König's theorem makes that exact.

If every clique is a pair and the pairs join two colours, the pieces stand off a smallest vertex
cover. If every candidate lies on two lines, one of each colour, the pieces are the matching.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csgraph

from knightboard.graphs.circuits.matching import empty_matching, match
from knightboard.graphs.circuits.move_lists import Arcs
from knightboard.graphs.placements.attacks import Ints, Mask, ones
from knightboard.graphs.placements.program import Program
from knightboard.problems.budget import Budget


class Packed(NamedTuple):
    """Each part is a clique, and has one chosen candidate. So no packing has more."""

    chosen: Mask  # by candidate
    parts: Ints  # by candidate


def most_candidates(program: Program, budget: Budget) -> Packed | None:
    """A largest choice with at most one in each clique, or None if no matching gives it."""
    cliques = program.cliques
    count, size = cliques.shape
    one, other = cliques.indices[::2], cliques.indices[1::2]
    if cliques.nnz == 2 * count and (found := _solved(one, other, size, budget)):
        mate, cover = found
        return Packed(~cover, np.where(cover, mate, np.arange(size)))
    lines = cliques.T.tocsr()
    degree = np.diff(lines.indptr)
    if degree.max(initial=0) > 2:
        return None
    # A candidate on fewer than two lines gets lines of its own.
    ends = count + np.arange(2 * size).reshape(size, 2)
    ends[np.arange(2) < degree[:, None]] = lines.indices
    one, other = ends.T
    if not (found := _solved(one, other, count + 2 * size, budget)):
        return None
    mate, cover = found
    matched = np.flatnonzero(mate[one] == other)
    chosen = np.zeros(size, bool)  # where the board wraps, two lines can cross twice
    chosen[matched[np.unique(one[matched], return_index=True)[1]]] = True
    return Packed(chosen, np.where(cover[one], one, other))


def two_colours(one: Ints, other: Ints, size: int) -> Mask | None:
    """A colour for each vertex, such that the ends of every edge differ; None if there is none.

    In two copies of the graph whose edges cross over, an odd cycle joins a vertex to its copy.
    """
    crossed = ones(np.append(one, other), np.append(other, one) + size, (2 * size, 2 * size))
    own, copy = csgraph.connected_components(crossed, directed=False)[1].reshape(2, size)
    return None if (own == copy).any() else own < copy


def _solved(one: Ints, other: Ints, size: int, budget: Budget) -> tuple[Ints, Mask] | None:
    """Each vertex's mate or -1, and a vertex cover with one end of each matched edge."""
    if (is_left := two_colours(one, other, size)) is None:
        return None
    budget.check()
    left, right = np.where(is_left[one], one, other), np.where(is_left[one], other, one)
    graph = ones(left, right, (size, size))
    state = empty_matching(np.zeros(size // 2 + 1, np.int32), size)
    arcs = Arcs(graph.indptr.astype(np.int32), graph.indices.astype(np.int32))
    single = match(arcs, state, np.flatnonzero(is_left).astype(np.int32), budget.check)
    # Alternating paths from the single left vertices, which all hang on the new vertex `size`.
    taken = np.flatnonzero(state.serves >= 0)
    tails = np.concatenate([left, taken, np.full(len(single), size)])
    heads = np.concatenate([right, state.serves[taken], single])
    is_reached = np.zeros(size + 1, bool)
    is_reached[csgraph.breadth_first_order(ones(tails, heads, (size + 1,) * 2), size)[0]] = True
    return np.maximum(state.asks, state.serves), is_left != is_reached[:size]
