"""A circuit as an undirected graph, in which a set of cycles is a perfect matching.

Node `v` has two ports, `2v` (in) and `2v + 1` (out), and a cycle uses both. Where direction does
not matter the node is *loose*: its ports are alike and share one *site*, `2v`. Otherwise each port
is a site of its own. The depot and the bridge are never loose, since their two sides have
different neighbours.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from knightboard.graphs.circuits.circuit import DEPOT, Circuit
from knightboard.graphs.circuits.move_lists import Arcs, Index, Weights
from knightboard.kernels.jit import kernel

END, START = 2 * DEPOT, 2 * DEPOT + 1  # the depot's ports, by what they are joined to


class Ports(NamedTuple):
    """The sites next to site `s` are `to[first[s]:first[s + 1]]`."""

    first: Index
    to: Index
    loose: Index  # 1 or 0 by node, so the site of port `p` is `p & ~loose[p >> 1]`
    weight: Weights


def ports(graph: Circuit, *, directed: bool) -> Ports:
    """The graph of sites. If not `directed`, a one-way move counts as going both ways."""
    loose = np.full(graph.size, not directed, np.int32)
    loose[[DEPOT, graph.bridge]] = 0
    first = np.zeros(2 * graph.size + 1, np.int32)
    to = np.empty(2 * len(graph.out.to), np.int32)
    listed = np.full(2 * graph.size, -1, np.int32)
    count = _join_sites(graph.out, graph.into, Ports(first, to, loose, graph.weight), listed)
    return Ports(first, to[:count], loose, graph.weight)


@kernel
def _join_sites(out: Arcs, into: Arcs, graph: Ports, listed: Index) -> int:
    """List each site's neighbours once. Returns the length of all lists together."""
    first, to, loose, _ = graph
    count = 0
    for site in range(len(listed)):
        node = site >> 1
        if not site & loose[node]:
            for port in range(site, site + 1 + loose[node]):
                arcs = out if port & 1 else into
                for arc in range(arcs.first[node], arcs.first[node + 1]):
                    other = arcs.to[arc]
                    facing = (2 * other + 1 - (port & 1)) & ~loose[other]
                    if listed[facing] != site:
                        listed[facing] = site
                        to[count] = facing
                        count += 1
        first[site + 1] = count
    return count
