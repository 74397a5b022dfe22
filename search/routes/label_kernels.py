"""Label setting, compiled: A* over routes from the start, with dominance.

A label is dropped if another, on the same node with the same progress, is as good in every way.
"""

from knightboard.graphs.shortest.heap import ITEM, KEY, pop, push
from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.steps import (
    HEADING,
    LINKED,
    NO_MOVE,
    TARGET,
    Arcs,
    Bytes,
    first_link,
)
from knightboard.graphs.shortest.sweep import FAR
from knightboard.kernels.integers import int64, uint64
from knightboard.kernels.jit import kernel
from knightboard.search.routes.labels import (
    ARRIVED,
    BETTER,
    BOUND,
    COST,
    EQUAL,
    LAST,
    NEXT,
    NODE,
    NONE,
    PARENT,
    SAME,
    WORSE,
    Rules,
    compare,
    extend,
    is_solution,
    square_of,
)
from knightboard.search.routes.trip import INITIAL, SENSE

COUNT, HEAP, LISTED, CEILING, BEYOND, GOAL, EXPANDED = range(7)  # the counters
PAUSED, ENDED, FULL, TOO_LARGE = range(4)
BEST, ALL_BEST, DIVE = range(3)  # a dive takes no square twice, and so may miss the best route
_MIX = 0x9E3779B97F4A7C15


@kernel
def follow(rules: Rules, is_open: Bytes, path: Ints, labels: Ints, turnings: Ints) -> int:
    """Leave the label of `path` in row 0. Returns its cost if it is a solution, and else FAR.

    Its bound is FAR if no solution begins with it. Row i of `turnings`, if there are any, gets a
    node and a bound for each step from node i of the path; then the cost, if it may end there.
    """
    for column in range(labels.shape[1]):
        labels[1, column] = 0
    for row in range(len(rules.sums)):
        labels[1, COST + row] = rules.sums[row, INITIAL] - rules.weights[row, path[0]]
    labels[1, NODE], labels[1, LAST], labels[1, BOUND] = path[0], NO_MOVE, -FAR
    old, new, direction = int64(1), int64(0), int64(NO_MOVE)
    for at in range(len(path)):
        if not (is_open[path[at]] and extend(rules, labels, old, new, path[at], direction)):
            labels[0, BOUND] = FAR
            return FAR
        for column in range(labels.shape[1]):
            labels[1, column] = labels[0, column]
        for arc in range(_degree(rules.arcs, path[at])):
            node, way = _arc(rules.arcs, path[at], arc)
            if at + 1 < len(path) and node == path[at + 1]:
                direction = way
            elif node != NONE and len(turnings) and is_open[node]:
                is_alive = extend(rules, labels, old, int64(2), node, way)
                turnings[at, arc, 0] = node
                turnings[at, arc, 1] = labels[2, BOUND] if is_alive else FAR
        if len(turnings) and is_solution(rules, labels, new):
            turnings[at, -1, 1] = labels[0, COST]
    labels[0, PARENT], labels[0, SAME] = NONE, 0
    labels[0, ARRIVED] = is_solution(rules, labels, new)
    return int(labels[0, COST]) if labels[0, ARRIVED] else FAR


@kernel
def advance(
    rules: Rules,
    is_open: Bytes,
    labels: Ints,
    heap: Ints,
    lists: Ints,
    counters: Ints,
    mode: int,
    work: int,
) -> int:
    """Expand labels, least bound first and then furthest first, for about `work` operations.

    Labels with a bound over the ceiling are dropped, and BEYOND keeps the least of those bounds.
    Each solution lowers the ceiling, except in the mode ALL_BEST, where it is marked ARRIVED.
    """
    for label in range(counters[LISTED], counters[COUNT]):  # after the arrays have grown
        if labels[label, SAME] == label:
            at = _list_of(rules, labels, label, len(lists))
            labels[label, NEXT], lists[at] = lists[at], label
    outcome, width = ENDED, labels.shape[1] - COST
    effort = width + len(rules.guides) * (1 + rules.known)
    while counters[HEAP] and heap[0, KEY] <= counters[CEILING]:
        label = heap[0, ITEM]
        node = labels[label, NODE]
        if work <= 0 or counters[COUNT] + _degree(rules.arcs, node) > len(labels):
            outcome = PAUSED if work <= 0 else FULL
            break
        if _is_too_large(rules, labels, label):
            outcome = TOO_LARGE
            break
        pop(heap, counters[HEAP])
        counters[HEAP] -= 1
        if labels[label, SAME] == NONE:
            continue
        counters[EXPANDED] += 1
        work -= len(rules.arcs.offsets) >> 4  # a rider has many gaps to pass over
        for arc in range(_degree(rules.arcs, node)):
            target, direction = _arc(rules.arcs, node, arc)
            new = counters[COUNT]
            if target == NONE or not is_open[target]:
                continue
            work -= effort
            if not extend(rules, labels, label, new, target, direction):
                continue
            if labels[new, BOUND] > counters[CEILING]:
                counters[BEYOND] = min(counters[BEYOND], labels[new, BOUND])
                continue
            earlier, square = label if mode == DIVE else NONE, square_of(rules, target)
            while earlier != NONE and square_of(rules, labels[earlier, NODE]) != square:
                earlier, work = labels[earlier, PARENT], work - 1
            if earlier != NONE:
                continue
            work -= width * _enter(rules, labels, lists, new, mode == ALL_BEST)
            counters[COUNT] += labels[new, SAME] != NONE
            if labels[new, SAME] == new:
                push(heap, counters[HEAP], labels[new, BOUND], -labels[new, COST], new)
                counters[HEAP] += 1
                if is_solution(rules, labels, new):
                    _arrive(labels, counters, new, mode)
    counters[LISTED] = counters[COUNT]
    return outcome


def _arrive(labels: Ints, counters: Ints, label: int, mode: int) -> None:
    if labels[label, COST] > counters[CEILING]:
        counters[BEYOND] = min(counters[BEYOND], labels[label, COST])
    elif mode == ALL_BEST:
        labels[label, ARRIVED] = 1
    else:
        counters[GOAL], counters[CEILING] = label, labels[label, COST] - 1


def _enter(rules: Rules, labels: Ints, lists: Ints, new: int, keeps_ties: bool) -> int:
    """Put a label into its list, unless one there is as good. Returns the comparisons made."""
    at = _list_of(rules, labels, new, len(lists))
    before, old, comparisons = NONE, lists[at], 0
    while old != NONE:
        comparisons += 1
        verdict = compare(rules, labels, old, new, keeps_ties)
        if verdict == BETTER or verdict == EQUAL:
            labels[new, SAME] = old if verdict == EQUAL and keeps_ties else NONE
            return comparisons
        if verdict != WORSE:
            before = old
        elif before == NONE:
            labels[old, SAME], lists[at] = NONE, labels[old, NEXT]
        else:
            labels[old, SAME], labels[before, NEXT] = NONE, labels[old, NEXT]
        old = labels[old, NEXT]
    labels[new, SAME], labels[new, NEXT], lists[at] = new, lists[at], new
    return comparisons


def _list_of(rules: Rules, labels: Ints, label: int, lists: int) -> int:
    """A hash of what must be equal for one label to stand for another."""
    mixed = uint64(labels[label, NODE])
    for column in range(COST + 1, rules.seen):
        if column - COST >= len(rules.sums) or rules.sums[column - COST, SENSE] == 0:
            mixed = uint64((mixed ^ mixed >> uint64(29)) * uint64(_MIX))
            mixed = uint64(mixed + uint64(labels[label, column]))
    return int64(uint64(mixed * uint64(_MIX)) >> uint64(32)) & lists - 1


def _is_too_large(rules: Rules, labels: Ints, label: int) -> bool:
    greatest = 0
    for row in range(len(rules.sums)):
        greatest = max(greatest, abs(labels[label, COST + row]))
    return greatest > rules.largest


def _degree(arcs: Arcs, node: int) -> int:
    links = first_link(arcs, node + 1) - first_link(arcs, node) if arcs.flags[node] & LINKED else 0
    return len(arcs.offsets) + links


def _arc(arcs: Arcs, node: int, arc: int) -> tuple[int, int]:
    """The target and the heading of one of `_degree` arcs; the target of a gap is NONE."""
    if arc < len(arcs.offsets):
        is_legal = arcs.masks[node, arc >> 3] >> (arc & 7) & 1
        return node + arcs.offsets[arc] if is_legal else NONE, arcs.headings[arc]
    link = first_link(arcs, node) + arc - len(arcs.offsets)
    return arcs.links[link, TARGET], arcs.links[link, HEADING]
