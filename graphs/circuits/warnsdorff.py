"""Warnsdorff's rule for long routes: always move to the square with the fewest ways on."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.circuits.branch_and_bound import BranchAndBound
from knightboard.graphs.circuits.circuit import DEPOT, Circuit
from knightboard.graphs.circuits.move_lists import Arcs, Index, Mask, Weights, only
from knightboard.kernels.jit import kernel
from knightboard.problems.budget import OutOfTime
from knightboard.problems.packed import as_sequence
from knightboard.problems.steps import Steps

_SLICE = 200_000  # steps in one call of the kernel
_GOOD_SHARE = 0.9  # of the bound; more walks would add little to such a route
_HERE, _VALUE, _BEST_NODE, _BEST_VALUE, _WALKED, _HAS_UNDONE = range(6)


class _Greedy(NamedTuple):
    weight: Weights
    ways: NDArray[np.float64]  # by node: its unvisited successors
    pull: NDArray[np.float64]
    visited: Mask
    parent: Index
    tally: Weights  # indexed by the constants above


def walk_cases(tree: BranchAndBound, steps: Steps | None = None) -> None:
    """Make one walk in each case that could still hold a better route, and count in `steps`."""
    for branch in tree.each():
        _offer(tree, branch.graph, steps)


def walk_early(tree: BranchAndBound) -> None:
    """Find a first route soon. On a large board, one walk comes before the pruning."""
    if graph := tree.preview():
        _offer(tree, graph, None)
    if graph is None or tree.value < _GOOD_SHARE * tree.bound:
        walk_cases(tree)


def _offer(tree: BranchAndBound, graph: Circuit, steps: Steps | None) -> None:
    nodes = walk(graph, tree.budget.expired, steps, tree.squares)
    tree.stats["steps"] += len(nodes)
    if len(nodes):
        tree.offer(graph.value(nodes), graph.route(nodes))


def walk(
    graph: Circuit,
    is_late: Callable[[], bool],
    steps: Steps | None = None,
    squares: Callable[[Index], Index] = np.asarray,
) -> Index:
    """The nodes of one route, found in linear time; none if the graph has no route.

    When the walk is stuck it steps back, and never returns to the square it left. Its longest
    stretch is then cut at the last square from which an end can be reached, and joined to that
    end by the shortest way. Squares near a fixed end, or else low on the board, count as having
    more ways on. That keeps them for last, so the walk sweeps the board and cuts little off.
    Once it `is_late`, the walk ends where it is and is joined likewise.
    """
    size = graph.size
    onward, queue, parent = np.full((3, size), -1, np.int32)
    visited = np.zeros(size, np.bool_)
    ways = np.diff(graph.out.first).astype(np.float64)
    ways[graph.ends] -= 1
    pull, last_first = np.zeros(size), np.arange(size - 1, 0, -1, dtype=np.int32)
    if len(graph.ends) == 1:
        _way_home(graph.into, visited, parent[:0], onward, queue)
        last_first = queue[queue >= 0]
        visited[graph.ends] = True  # kept for the last move
    pull[last_first] = 1.5 * np.log(size / np.arange(1, len(last_first) + 1))
    state = _Greedy(graph.weight, ways, pull, visited, parent, np.zeros(6, np.int64))
    steps, tally = steps or Steps(), state.tally

    def read() -> tuple[Any, int]:
        nodes = _chain(parent, int(tally[_HERE]))[::-1]
        return as_sequence(squares(graph.route(nodes))), int(graph.weight[nodes[1:]].sum())

    steps.begin(read)
    while True:
        is_over = _advance(graph.out, graph.into, state, steps.allow(_SLICE))
        event = "undo" if tally[_HAS_UNDONE] else "move"
        steps.took(int(tally[_WALKED]), event if tally[_WALKED] else None, read)
        if is_over:
            break
        if steps.is_spent:
            raise OutOfTime
        if is_late():
            break
    path = _chain(parent, int(state.tally[_BEST_NODE]))[::-1]
    path = np.concatenate([np.zeros(1, np.int32), path])
    onward[:] = -1
    length = _way_home(graph.into, only(size, path), path, onward, queue)
    if not length:
        return path[:0]
    rest = _chain(onward, int(onward[path[length - 1]]))
    return np.concatenate([path[1:length], rest])


def _chain(following: Index, node: int) -> Index:
    """`node` and those that follow it, up to the depot."""
    nodes = np.empty_like(following)
    return nodes[: _list_chain(following, node, nodes)]


@kernel
def _list_chain(following: Index, node: int, nodes: Index) -> int:
    count = 0
    while node != DEPOT:
        nodes[count] = node
        node, count = following[node], count + 1
    return count


@kernel
def _advance(out: Arcs, into: Arcs, state: _Greedy, steps: int) -> bool:
    """Walk on for a slice. True when the walk is back on its first square with nowhere to go."""
    weight, ways, pull, visited, parent, tally = state
    here, value = tally[_HERE], tally[_VALUE]
    walked = 0
    while walked < steps:
        best, least = DEPOT, np.inf
        for arc in range(out.first[here], out.first[here + 1]):
            node = out.to[arc]
            if visited[node] or node == DEPOT:
                continue
            key = ways[node] + pull[node] if ways[node] else np.inf  # a dead end comes last
            if best == DEPOT or key < least:
                best, least = node, key
        if best == DEPOT and parent[here] <= DEPOT:
            break
        walked, tally[_HAS_UNDONE] = walked + 1, best == DEPOT
        if best == DEPOT:
            here, value = parent[here], value - weight[here]
            continue
        visited[best], parent[best] = True, here
        here, value = best, value + weight[best]
        for arc in range(into.first[here], into.first[here + 1]):
            ways[into.to[arc]] -= 1
        if value > tally[_BEST_VALUE]:
            tally[_BEST_NODE], tally[_BEST_VALUE] = here, value
    tally[_HERE], tally[_VALUE], tally[_WALKED] = here, value, walked
    return walked < steps


@kernel
def _way_home(into: Arcs, visited: Mask, path: Index, onward: Index, queue: Index) -> int:
    """Search back from the depot over unvisited nodes, leaving in `onward` the way there.

    Returns the length of the path up to its last node that the search met.
    """
    queue[0] = DEPOT
    done, count, length = 0, 1, len(path)
    while done < count:
        node = queue[done]
        done += 1
        for arc in range(into.first[node], into.first[node + 1]):
            other = into.to[arc]
            if onward[other] < 0:
                onward[other] = node
                if other != DEPOT and not visited[other]:
                    queue[count] = other
                    count += 1
    while length and onward[path[length - 1]] < 0:
        length -= 1
    return length
