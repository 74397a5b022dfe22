"""Windows and probing against brute force, on sparse graphs in which short cycles abound."""

from functools import cache
from itertools import pairwise
from random import Random

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

from knightboard.graphs.circuits import degree_bound, hall_groups, matching, windows
from knightboard.graphs.circuits.circuit import Circuit
from knightboard.graphs.circuits.degree_bound import by_degrees
from knightboard.graphs.circuits.move_lists import Arcs
from knightboard.graphs.circuits.probing import probe


def no_limit():
    pass


def circuit_of(arcs, weight, bridges=()):
    tails, heads = np.array(sorted(arcs)).T
    lists = csr_array((np.ones(len(tails)), (tails, heads)), shape=(len(weight),) * 2)
    out = Arcs(lists.indptr.astype(np.int32), lists.indices.astype(np.int32))
    nodes, bridges = np.arange(len(weight), dtype=np.int32), np.array(bridges, np.int32)
    return Circuit(out, np.array(weight, np.int64), nodes, bridges, bridges, False)


def random_graph(random):
    """Around one route. Most have two colours, and some have weights, free ends or a bridge."""
    size = random.randint(8, 20)
    route = range(1, random.randint(3, 7))
    edges, has_colours = set(pairwise(route)), random.random() < 0.8
    for node in range(route.stop, size):
        others = [x for x in range(1, size) if x != node and ((x + node) % 2 or not has_colours)]
        near = sorted(others, key=lambda x: random.random() * (abs(x - node) + x / 2))
        edges |= {(node, other) for other in near[: random.choice([1, 2, 2, 2, 3])]}
    arcs = edges | {edge[::-1] for edge in edges if random.random() < 0.98}
    arcs |= {(0, route[0]), (route[-1], 0)}
    for way in (1, -1):
        if random.random() < 0.2:
            arcs |= {(0, node)[::way] for node in random.sample(range(1, size), 3)}
    weight = [0, *random.choices(random.choice([[1], [1], [1, 1, 1, 2, 5]]), k=size - 1)]
    return circuit_of(arcs, weight, [2] * (len(route) > 2 and random.random() < 0.2))


def brute_force(graph):
    first, to, weight = (x.tolist() for x in (*graph.out, graph.weight))
    needed = sum(1 << node for node in graph.bridges.tolist())

    @cache
    def best(node, seen):
        values = [-np.inf]
        for other in to[first[node] : first[node + 1]]:
            if not other and seen & needed == needed:
                values.append(0)
            elif other and not seen >> other & 1:
                values.append(bool(node) * weight[other] + best(other, seen | 1 << other))
        return max(values)

    return best(0, 0)


def lowered(seeds, monkeypatch):
    """How many bounds the windows lower, and how many probing does. None may be too low."""
    by_windows = by_probing = 0
    for seed in seeds:
        random = Random(seed)
        monkeypatch.setattr(hall_groups, "_SMALL_GROUP", random.choice([1, 2, 3, 5, 64]))
        monkeypatch.setattr(windows, "_SIZES", random.choice([(1,), (1, 4), (1, 12, 40)]))
        monkeypatch.setattr(matching, "MANY", random.choice([1, 100]))
        monkeypatch.setattr(degree_bound, "LARGE", random.choice([1, 100]))
        graph = random_graph(random)
        plain = by_degrees(graph, no_limit)
        guess = plain.links.mate if plain.links else None
        tight = by_degrees(graph, no_limit, windows=True, guess=guess)
        arcs = zip(graph.tails().tolist(), graph.out.to.tolist(), strict=True)
        basis = nx.cycle_basis(nx.Graph([arc for arc in arcs if all(arc)]))
        cycles = [np.array(cycle) for cycle in sorted(basis, key=len)[:4]]
        probed = probe(graph, tight, cycles, -1, bool(seed % 2), no_limit)
        assert brute_force(graph) <= probed <= tight.bound <= plain.bound, seed
        by_windows += tight.bound < plain.bound
        by_probing += probed < tight.bound
    return by_windows, by_probing


def test_a_cycle_that_no_route_can_open_lowers_the_bounds():
    """A route 1-2-3-4-5 is beside the cycle 6-7-8-9-10-11, whose odd nodes have no other links."""
    edges = [*pairwise(range(1, 6)), *pairwise([*range(6, 12), 6]), (1, 6), (3, 8), (5, 10)]
    graph = circuit_of([(0, 1), (5, 0), *edges, *(x[::-1] for x in edges)], [0] + [1] * 11)
    best, known = brute_force(graph), by_degrees(graph, no_limit)
    assert known.bound == 10 > best
    assert by_degrees(graph, no_limit, windows=True).bound == best
    assert probe(graph, known, [np.arange(6, 12)], -1, False, no_limit) == best


def test_a_sample_of_graphs(monkeypatch):
    assert min(lowered(range(30), monkeypatch)) > 0


@pytest.mark.slow
def test_thousands_of_graphs(monkeypatch):
    assert min(lowered(range(1000, 6000), monkeypatch)) > 50
