"""Depth-first search for the fewest skips in one window (see `windows`)."""

from typing import NamedTuple

import numpy as np

from knightboard.graphs.circuits.move_lists import Arcs, Index
from knightboard.kernels.integers import int64
from knightboard.kernels.jit import kernel

MOST = 100  # nodes in a window
_EFFORT = 3000  # choices in one search


class Search(NamedTuple):
    graph: Arcs
    unsplit: Index
    # By neighbour of the window:
    degree: Index
    room: Index  # for more links
    wanted: Index  # by how many undecided nodes
    decided: Index  # how many of its neighbours are
    far: Index  # the other end of its path, while it has room
    # By depth:
    order: Index  # the window's nodes, the decided ones first
    choice: Index  # the next to try: a pair of edges by number, and after those the skip
    taken: Index  # the two neighbours, and the far ends that they had; -1 for a skip
    neighbours: Index


def new_search(graph: Arcs, back: Arcs, unsplit: Index) -> Search:
    room, wanted, decided, far = np.zeros((4, 2 * len(unsplit)), np.int32)
    order, choice = np.zeros((2, MOST + 1), np.int32)
    taken, degree = np.zeros((MOST, 4), np.int32), np.diff(back.first)
    return Search(
        graph, unsplit, degree, room, wanted, decided, far, order, choice, taken, far.copy()
    )


@kernel
def skips_more(search: Search, window: Index, allowed: int) -> bool:
    """True if every route is proved to skip more than `allowed` of the window's nodes."""
    (first, to), unsplit, _, room, wanted, decided, far, order, choice, taken, neighbours = search
    size, count = len(window), 0
    for at in range(size):
        order[at] = window[at]
        for edge in range(first[window[at]], first[window[at] + 1]):
            other = to[edge]
            if not wanted[other]:
                room[other], far[other], decided[other] = 1 + unsplit[other >> 1], other, 0
                neighbours[count], count = other, count + 1
            wanted[other] += 1
    depth, effort, is_new = int64(0), 0, True
    while depth >= 0 and effort < _EFFORT:
        if is_new:
            effort += 1
            if not _is_hopeful(search, depth, size, count, allowed):
                depth, is_new = depth - 1, False
                continue
            if depth == size:
                break
            choice[depth] = 0
        node = order[depth]
        begin, degree, is_pair = first[node], first[node + 1] - first[node], unsplit[node >> 1]
        one, two = taken[depth, 0], taken[depth, 1]
        if not is_new and one < 0:
            allowed += 1
        elif not is_new:
            room[one], room[two] = room[one] + 1, room[two] + 1
            far[taken[depth, 2]], far[taken[depth, 3]] = one, two
        one = two = -1
        while one < 0 and choice[depth] < degree * degree:
            low, high = choice[depth] // degree, choice[depth] % degree
            choice[depth] += 1
            one, two = to[begin + low], to[begin + high]
            is_free = (low < high and far[one] != two) if is_pair else low == high
            if not (is_free and room[one] and room[two]):
                one = -1
        is_skip = one < 0 and is_pair and allowed > 0 and choice[depth] == degree * degree
        change = int(is_new) - int(one < 0 and not is_skip)
        for edge in range(begin, begin + degree):
            wanted[to[edge]] -= change
            decided[to[edge]] += change
        taken[depth, 0], taken[depth, 1] = one, two
        if one >= 0:  # For a node with one stub, `two` is `one`, and loses one place.
            room[one], room[two] = room[one] - 1, room[two] - 1
            taken[depth, 2], taken[depth, 3] = far[one], far[two]
            far[taken[depth, 2]], far[taken[depth, 3]] = taken[depth, 3], taken[depth, 2]
        elif is_skip:
            allowed, choice[depth] = allowed - 1, choice[depth] + 1
        is_new = one >= 0 or is_skip
        depth += 1 if is_new else -1
    for at in range(count):
        wanted[neighbours[at]] = 0
    return depth < 0


def _is_hopeful(search: Search, depth: int, size: int, count: int, allowed: int) -> bool:
    """Whether counts leave room for the undecided nodes. Brings the most hemmed in to the front."""
    (first, to), unsplit, degree, room, wanted, decided, far, order, _, _, neighbours = search
    places = ends = 0
    for at in range(count):
        other = neighbours[at]
        if room[other] == 1 and unsplit[other >> 1] and decided[other] == degree[other]:
            return False  # the route would come here and be unable to leave
        if room[other] and wanted[other]:
            places += min(room[other], wanted[other])
            end = far[other]
            ends += 1 if end != other and room[end] and wanted[end] else 2
    pairs = stranded = 0
    best, fewest = depth, len(to)
    for at in range(depth, size):
        node, ways = order[at], 0
        for edge in range(first[node], first[node + 1]):
            ways += room[to[edge]] > 0
        pairs += unsplit[node >> 1]
        stranded += ways <= unsplit[node >> 1]
        if ways < fewest:
            best, fewest = at, ways
    order[depth], order[best] = order[best], order[depth]
    links = pairs - allowed  # each of these joins two paths into one
    has_places = links + size - depth - allowed <= places
    return stranded <= allowed and has_places and links < max(ends // 2, 1)
