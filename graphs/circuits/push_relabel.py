"""Maximum matching by pushing and relabelling (Goldberg and Tarjan), for large graphs.

On a large board the last augmenting paths are long, and a depth-first search finds very long ones.
Here each unserved stub takes the neighbour that seems nearest to a spare stub, and whoever held
that place moves on in turn. Each vertex has two *labels*, as asker and as server: lower bounds on
its distance to a spare stub. A breadth-first search makes them exact now and then.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knightboard.graphs.circuits.move_lists import Arcs, Index, Weights
from knightboard.kernels.jit import kernel

_SLICE = 2_000_000  # edges looked at in one call of a kernel
_FAR = 2**30  # the label of a vertex that can reach no spare stub
_HEAD, _TAIL = range(2)


class Flow(NamedTuple):
    """A matching, as in `matching`, and its labels."""

    unsplit: Index
    asks: Index
    serves: Index
    asker: Index
    server: Index


def pour(
    graph: Arcs,
    back: Arcs,
    unsplit: Index,
    asks: Index,
    serves: Index,
    stubs: Index,
    check_clock: Callable[[], None],
) -> None:
    """Serve as many more as `stubs` allow. `back` is the transposed graph.

    Stubs that were served may lose their places to these.
    """
    flow = Flow(unsplit, asks, serves, *np.zeros((2, len(asks)), np.int32))
    waiting, queue = stubs.copy(), np.empty_like(asks)
    ends = np.array([0, len(stubs)], np.int64)
    width = 1 + int(graph.first[-1]) // max(int(np.count_nonzero(np.diff(graph.first))), 1)
    work = 3 * width * len(stubs) // 2  # a step for each stub, and half as many again
    while True:
        for done in range(0, work, _SLICE):
            check_clock()
            _push(graph, flow, waiting, ends, min(work - done, _SLICE))
            if ends[_HEAD] == ends[_TAIL]:
                return
        flow.asker[:] = flow.server[:] = _FAR
        span = np.zeros(2, np.int64)
        while not _relabel(back, flow, queue, span):
            check_clock()
        work = width * (int(span[_TAIL]) // 2 + 100)  # about as much as that search took


@kernel
def _push(graph: Arcs, flow: Flow, waiting: Index, ends: Weights, most: int) -> None:
    """Move the stubs in the ring `waiting`, one step each in turn. Drop those that are stuck."""
    first, to = graph
    unsplit, asks, serves, asker, server = flow
    head, count, work = ends[_HEAD], ends[_TAIL] - ends[_HEAD], 0
    tail = (head + count) % len(waiting)
    while count and work < most:
        stub = waiting[head]
        head, count = head + 1 if head + 1 < len(waiting) else 0, count - 1
        vertex, twin = stub & ~unsplit[stub >> 1], asks[stub ^ unsplit[stub >> 1]]
        begin, degree = first[vertex], first[vertex + 1] - first[vertex]
        work += degree + 1
        # Ties that favoured one direction would line up the links, and leave none side by side.
        edge = ((stub + work) * 0x9E3779B1 & 0xFFFFFFFF) * degree >> 32
        best, least, second = -1, _FAR, _FAR
        for _ in range(degree):
            other = to[begin + edge]
            edge = edge + 1 if edge + 1 < degree else 0
            label = server[other] if other != twin else _FAR
            second = min(second, max(label, least))
            if label < least:
                best, least = other, label
        if best < 0:
            continue
        giver, nearest, farthest = best, _FAR, _FAR
        for place in range(best, best + 1 + unsplit[best >> 1]):
            rival = serves[place]
            label = -1 if rival < 0 else asker[rival & ~unsplit[rival >> 1]]
            farthest = min(farthest, max(label, nearest))
            if label < nearest:
                giver, nearest = place, label
        if nearest >= min(second + 1, _FAR):  # the label was out of date
            server[best] = min(nearest + 1, _FAR)
        else:
            asker[vertex] = min(second + 1, _FAR)
            server[best] = min(min(asker[vertex], farthest) + 1, _FAR)
            asks[stub], serves[giver], stub = best, stub, serves[giver]
            if stub < 0:
                continue
            asks[stub] = -1
        waiting[tail] = stub
        tail, count = tail + 1 if tail + 1 < len(waiting) else 0, count + 1
    ends[_HEAD], ends[_TAIL] = head, head + count


@kernel
def _relabel(back: Arcs, flow: Flow, queue: Index, span: Weights) -> bool:
    """One slice of the search back from the spare stubs. True when it is over."""
    first, to = back
    unsplit, asks, serves, asker, server = flow
    done, count, work = span[_HEAD], span[_TAIL], 0
    for stub in range(0 if count else len(serves)):
        vertex = stub & ~unsplit[stub >> 1]
        if serves[stub] < 0 and server[vertex] and first[vertex] < first[vertex + 1]:
            server[vertex], queue[count] = 0, vertex
            count += 1
    while done < count and work < _SLICE:
        vertex = queue[done]
        done += 1
        label = server[vertex]
        work += first[vertex + 1] - first[vertex] + 1
        for edge in range(first[vertex], first[vertex + 1]):
            other = to[edge]
            if asker[other] == _FAR:
                one, two = asks[other], asks[other + unsplit[other >> 1]]
                if vertex not in (one, two):
                    asker[other] = label + 1
                    for held in (one, two):
                        if held >= 0 and server[held] == _FAR:
                            server[held], queue[count] = label + 2, held
                            count += 1
    span[_HEAD], span[_TAIL] = done, count
    return bool(done == count)


@kernel
def restore(unsplit: Index, before: Index, asks: Index, serves: Index) -> None:
    """Serve again the stubs that were served `before` (Mendelsohn and Dulmage).

    Each takes back an old place of its vertex from a stub that had none there, which does likewise
    if it was served before. No server is left with less to do.
    """
    for root in range(len(asks)):
        stub = root
        while stub >= 0 and asks[stub] < 0 and before[stub] >= 0:
            twin = stub ^ unsplit[stub >> 1]
            other = before[stub]
            if asks[twin] == other:
                other = before[twin]
            if other < 0:  # its twin has its place, and had none
                other, asks[twin] = asks[twin], -1
                serves[other if serves[other] == twin else other + 1], asks[stub] = stub, other
                break
            giver = other
            rival = serves[giver]
            if unsplit[other >> 1] and rival >= 0:
                is_old = other in (before[rival], before[rival ^ unsplit[rival >> 1]])
                giver += is_old or serves[giver + 1] < 0
            asks[stub], serves[giver], stub = other, stub, serves[giver]
            if stub >= 0:
                asks[stub] = -1
