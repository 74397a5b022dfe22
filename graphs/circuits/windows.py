"""Nodes that a route must skip because it has no cycle, found by exact search in small windows.

The degree bound is content with cycles. A *window* is a few nodes of one colour, around a short
cycle of its matching or one of its groups. Each must take two neighbours or be skipped, no
neighbour is taken more than twice, and the links must form paths. What disjoint windows skip adds
up.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from knightboard.graphs.circuits.matching import Matching
from knightboard.graphs.circuits.move_lists import Arcs, Index, Mask
from knightboard.graphs.circuits.window_search import MOST, new_search, skips_more
from knightboard.kernels.jit import kernel

_SHORT = 16  # the most nodes of one colour on a cycle that gets a window
_SIZES = (1, 12, 40)  # of the windows around one cycle or group, before they take in whole groups
_WIDEST = 12  # neighbours of a node in a window


class Gain(NamedTuple):
    window: Index
    skips: int  # beyond those of the groups in it


def gains(
    graph: Arcs,
    back: Arcs,
    matching: Matching,
    top: Index,
    skips: Index,
    check_clock: Callable[[], None],
) -> list[Gain]:
    """Disjoint windows that skip more than their groups do.

    `top` is each vertex's group or -1, and a group is wholly inside a window or outside it.
    """
    top, skips, degree = top.copy(), skips.copy(), np.diff(graph.first)
    groups = _members(top)
    barred = degree > _WIDEST
    for members in groups.values():
        barred[members] = len(members) > MOST or barred[members].any()
    found: dict[int, Gain] = {}
    search = new_search(graph, back, matching.unsplit)
    queue, marked = np.empty(MOST, np.int32), barred.copy()
    for size in _SIZES:
        for seed in _seeds(matching, list(groups.values())):
            check_clock()
            if barred[seed].any():
                continue
            queue[: len(seed)] = seed
            window = queue[: _grow(graph, matching, queue, len(seed), size, marked)]
            names = set(top[window].tolist()) - {-1}
            window = np.concatenate([window[top[window] < 0], *(groups[name] for name in names)])
            least = known = sum(int(skips[name]) for name in names)
            while least < len(window) <= MOST and skips_more(search, window, least):
                least += 1
            if least > known:
                inner = sum(found.pop(name).skips for name in names if name in found)
                for name in names:
                    del groups[name]
                name = int(window[0])
                top[window], skips[name], groups[name] = name, least, window
                found[name] = Gain(window, inner + least - known)
    return list(found.values())


def _members(top: Index) -> dict[int, Index]:
    inside = np.flatnonzero(top >= 0).astype(np.int32)
    inside = inside[np.argsort(top[inside], kind="stable")]
    parts = np.split(inside, np.flatnonzero(np.diff(top[inside])) + 1)
    return {int(top[part[0]]): part for part in parts if len(part)}


def _seeds(matching: Matching, groups: list[Index]) -> Iterator[Index]:
    name = np.full(len(matching.asks), -1, np.int32)
    _name_short_cycles(matching, name, np.zeros(len(name), np.bool_))
    yield from _members(name).values()
    yield from groups


@kernel
def _name_short_cycles(matching: Matching, name: Index, seen: Mask) -> None:
    """Name the askers on each short cycle of the matching by the first of them."""
    unsplit, asks, serves = matching.unsplit, matching.asks, matching.serves
    for root in range(0, len(asks), 2):
        for is_closed in (False, True):
            stub, length = root, 0
            while stub >= 0 and length < _SHORT and (is_closed or not seen[stub & ~1]):
                seen[stub & ~1], length = True, length + 1
                if is_closed:
                    name[stub & ~1] = root
                other = asks[stub]
                if other < 0 or not unsplit[stub >> 1] & unsplit[other >> 1]:
                    stub = -1
                else:
                    stub = serves[other + (serves[other] == stub)] ^ 1
                if stub == root:
                    break
            if stub != root or not length:
                break


@kernel
def _grow(
    graph: Arcs, matching: Matching, queue: Index, count: int, size: int, marked: Mask
) -> int:
    """Add the rivals of those in `queue` that are not `marked`, up to `size`. Returns the count."""
    first, to = graph
    unsplit, serves = matching.unsplit, matching.serves
    for at in range(count):
        marked[queue[at]] = True
    done = 0
    while done < count < size:
        vertex = queue[done]
        done += 1
        for edge in range(first[vertex], first[vertex + 1]):
            for giver in range(to[edge], to[edge] + 1 + unsplit[to[edge] >> 1]):
                if serves[giver] >= 0 and count < size:
                    rival = serves[giver] & ~unsplit[serves[giver] >> 1]
                    if not marked[rival]:
                        marked[rival], queue[count] = True, rival
                        count += 1
    for at in range(count):
        marked[queue[at]] = False
    return count
