"""Orders in which to eliminate the vertices, with an estimate of the work that each takes."""

import heapq
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from knightboard.search.frontier.estimate import LOOSE, annealed, profile
from knightboard.search.frontier.network import Integers, Network
from knightboard.search.frontier.patterns import MOST_SLOTS

# Annealing gets a twentieth of the time that the sweep would take, where that is neither a moment
# nor beyond hope.
_WORK_A_SWAP, _LEAST_SWAPS, _MOST_SWAPS = 500, 5_000, 20_000_000
_HOPELESS, _MOST_GAIN = 1e14, 10
# Directions of sweeps: what a row and a column add to a square's rank. Ties go by row.
_SLOPES = ((1, 0), (0, 1), (1, 1), (1, -1))


class Order(NamedTuple):
    vertices: Integers
    is_tree: bool  # tables grow apart and are joined; otherwise one table takes every step
    width: int  # about the most vertices on a frontier
    work: float  # about the patterns in all tables together


def best_sweep(network: Network, check_clock: Callable[[], None], rival: float = math.inf) -> Order:
    """The cheapest of the orders that pass over the board with one frontier.

    It is annealed, unless it is hopeless, or far behind the work of a `rival`.
    """
    orders = []
    for ranks in _sweeps(network):
        check_clock()
        orders.append(swept(network, _with_links(network, ranks)))
    best = min(orders, key=_cost)
    swaps = min(int(best.work / _WORK_A_SWAP), _MOST_SWAPS)
    if swaps < _LEAST_SWAPS or best.work > min(_HOPELESS, _MOST_GAIN * rival):
        return best
    return min(
        best, swept(network, annealed(network, best.vertices, swaps, check_clock)), key=_cost
    )


def _cost(order: Order) -> tuple[bool, float]:
    return order.width > MOST_SLOTS, order.work


def _sweeps(network: Network) -> Iterator[Integers]:
    rows, columns = network.place.T
    for down, across in _SLOPES:
        ranks = np.argsort(np.lexsort((columns, rows, down * rows + across * columns)))
        yield ranks
        yield -ranks


def swept(network: Network, vertices: Integers) -> Order:
    """An order with one frontier, and its estimate."""
    sizes, widths = profile(network, vertices)
    return Order(vertices, False, int(widths.max()), float(sizes.sum()))


def _with_links(network: Network, ranks: Integers) -> Integers:
    """The vertices by rank, with each link before its stubs, and the depot where it costs least.

    For a route the depot comes last: no cycle may close without it, and the first node gives up
    its weight when it chooses the depot.
    """
    keys, last = ranks.astype(float), float(ranks.max() + 1)
    is_rooted = bool(network.kind.any() or network.weight.any())
    for vertex in network.depot_vertices[::-1]:
        near = network.ends[::-1][network.ends == vertex]
        near = near[network.node[near] != network.depot]
        keys[vertex] = keys[near[0]] - 0.5 if len(near) == 1 and not is_rooted else last
    stubs, links = network.splits[:, :2], network.splits[:, 2]
    keys[links] = keys[stubs].min(axis=1) - 0.25
    return np.argsort(keys, kind="stable")


def by_least_fill(network: Network, widest: int, check_clock: Callable[[], None]) -> Order | None:
    """A tree decomposition by the rule of least fill, unless it is wider than `widest`.

    The depot must be split. It is the root, and is left out of the width.
    """
    near: list[set[int]] = [set() for _ in range(network.size)]
    is_inner = network.node != network.depot
    for one, two in zip(*network.ends[:, is_inner[network.ends].all(axis=0)].tolist(), strict=True):
        check_clock()
        near[one].add(two)
        near[two].add(one)

    def cost(vertex: int) -> tuple[int, int, int]:
        around = near[vertex]
        if len(around) > widest:
            return widest * widest, len(around), vertex
        return sum([len(around - near[x]) for x in around]) - len(around), len(around), vertex

    costs = {}
    for vertex in np.flatnonzero(is_inner).tolist():
        check_clock()
        costs[vertex] = cost(vertex)
    heap, ranks = sorted(costs.values()), np.zeros(network.size, np.int64)
    width, work = 0, 0.0
    while heap:
        _, degree, vertex = entry = heapq.heappop(heap)
        if costs.get(vertex) != entry:
            continue
        if degree > widest:
            return None
        check_clock()
        del costs[vertex]
        ranks[vertex], around = -len(costs), near[vertex]
        width, work = max(width, degree), work + (2 + LOOSE) ** degree
        for other in around:
            near[other] |= around
            near[other] -= {other, vertex}
        for other in around:
            costs[other] = cost(other)
            heapq.heappush(heap, costs[other])
    return Order(_with_links(network, ranks), True, width, work)
