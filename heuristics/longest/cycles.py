"""A set of disjoint cycles that can be rewired, priced and put back.

The cycles are a perfect matching of stubs (see `split_graph`); a skipped node, or *hole*, has its
own two stubs joined. A cycle has no direction here, so reversing a stretch of it costs nothing.

The *energy* to minimise is the weight of the holes, plus that of the first square, plus a charge
for each cycle: its weight, but at most `charge`. With a small charge the search keeps every node
it can on some cycle, and merges them. With a large one, energy is the weight missing from the
route.
"""

from typing import NamedTuple

import numpy as np

from knightboard.graphs.circuits.circuit import DEPOT
from knightboard.graphs.circuits.move_lists import Index, Rows, Weights
from knightboard.graphs.circuits.split_graph import END, START, SplitGraph
from knightboard.kernels.integers import int64
from knightboard.kernels.jit import kernel

_STRIDE = 24  # nodes that one walker passes before the next has its turn
_SHORT = 24
HEAVY = 2**61  # added to the weight of the depot's cycle, which is always charged in full
HOLE = -1


class Cycles(NamedTuple):
    mate: Index  # by stub
    label: Index  # by node: its cycle, or HOLE
    mass: Weights  # by label
    member: Index  # by label: a stub on the cycle
    labels: Index  # the set of labels in use
    holes: Index  # the set of skipped nodes
    # The exchange under way:
    cuts: Index  # the stubs that it has touched; the last entry counts them
    old_mate: Index  # by stub, or -1 if untouched
    far_end: Index  # by touched stub: the other end of the unchanged stretch that it begins
    stretch: Weights  # by touched stub: that stretch's weight
    scratch: Rows


def empty_set(size: int) -> Index:
    """A set of numbers below `size`: row 0 lists its members first, row 1 says where each is.

    The last entry of row 0 is the number of members.
    """
    numbers = np.tile(np.arange(size + 1, dtype=np.int32), (2, 1))
    numbers[0, -1] = 0
    return numbers


def members(numbers: Index) -> Index:
    return numbers[0, : numbers[0, -1]]


def _put(numbers: Index, number: int, inside: bool) -> int:
    """Add a number that is not in the set, or remove one that is."""
    numbers[0, -1] += 1 if inside else -1
    border = numbers[0, -1] - 1 if inside else numbers[0, -1]
    other, at = numbers[0, border], numbers[1, number]
    numbers[0, at], numbers[1, other] = other, at
    numbers[0, border], numbers[1, number] = number, border
    return number


def from_mates(graph: SplitGraph, mate: Index) -> Cycles:
    size = len(mate) // 2
    cycles = Cycles(
        mate=mate.copy(),
        label=np.full(size, HOLE, np.int32),
        mass=np.zeros(size, np.int64),
        member=np.zeros(size, np.int32),
        labels=empty_set(size),
        holes=empty_set(size),
        cuts=np.zeros(2 * size + 1, np.int32),
        old_mate=np.full(2 * size, -1, np.int32),
        far_end=np.zeros(2 * size, np.int32),
        stretch=np.zeros(2 * size, np.int64),
        scratch=tuple(np.zeros((2, 2 * size), np.int32)),
    )
    _label_all(graph.weight, cycles)
    return cycles


def energy(graph: SplitGraph, cycles: Cycles, charge: float) -> float:
    holes, labels = members(cycles.holes), members(cycles.labels)
    lost = graph.weight[holes].sum() + graph.weight[cycles.mate[START] >> 1]
    return float(lost + np.minimum(cycles.mass[labels], charge).sum())


def short_cycles(cycles: Cycles) -> list[Index]:
    """A few cycles of three to `_SHORT` nodes, without the depot: the nodes of each, in order."""
    found = []
    for origin in cycles.member[members(cycles.labels)[:_SHORT]].tolist():
        stubs = [origin]
        while (stub := int(cycles.mate[stubs[-1] ^ 1])) != origin and len(stubs) < _SHORT:
            stubs.append(stub)
        if stub == origin and len(stubs) > 2 and min(stubs) > START:
            found.append(np.array(stubs, np.int32) >> 1)
    return found


def entered_stubs(mate: Index) -> Index:
    """The route: the stub by which it enters each node, in order."""
    entered = np.empty(len(mate) // 2, np.int32)
    return entered[: _follow(mate, entered)]


@kernel
def _follow(mate: Index, entered: Index) -> int:
    stub, count = mate[START], 0
    while stub != END:
        entered[count] = stub
        stub, count = mate[stub ^ 1], count + 1
    return count


@kernel
def _label_all(weight: Weights, cycles: Cycles) -> None:
    mate, label, mass, labels = cycles.mate, cycles.label, cycles.mass, cycles.labels
    for node in range(len(label)):
        stub = 2 * node
        if mate[stub] == stub + 1:
            _put(cycles.holes, node, True)
        elif label[node] == HOLE:
            name = _put(labels, int64(labels[0, -1]), True)
            cycles.member[name] = stub
            while label[stub >> 1] == HOLE:
                label[stub >> 1] = name
                mass[name] += weight[stub >> 1]
                stub = mate[stub ^ 1]
    mass[label[DEPOT]] += HEAVY


def join(mate: Index, old_mate: Index, cuts: Index, one: int, other: int) -> None:
    """Match two stubs, remembering their mates. Those are left for the caller to match anew."""
    for stub in (one, other):
        if old_mate[stub] < 0:
            old_mate[stub] = mate[stub]
            cuts[cuts[-1]] = stub
            cuts[-1] += 1
    mate[one], mate[other] = other, one


def undo(mate: Index, old_mate: Index, cuts: Index) -> None:
    """Abandon the exchange."""
    for at in range(cuts[-1]):
        stub = cuts[at]
        mate[stub], old_mate[stub] = old_mate[stub], -1
    cuts[-1] = 0


def measure(weight: Weights, cycles: Cycles, limit: int) -> int:
    """Find the far end and the weight of each unchanged stretch. Returns the steps taken.

    Walkers set out from all cuts in turns and stop when only one stretch is left, so the cost is
    that of the second longest. The longest is left with a weight of -1. Gives up after `limit`
    steps.
    """
    mate, old_mate, far_end, stretch = cycles.mate, cycles.old_mate, cycles.far_end, cycles.stretch
    cuts, walkers, position = cycles.cuts, cycles.scratch[0], cycles.scratch[1]
    active = cuts[-1]
    for at in range(active):
        stub = cuts[at]
        walkers[at], position[stub], far_end[stub], stretch[stub] = stub, stub, -1, 0
    steps = 0
    while (active > 2 or not steps) and steps < limit:
        for at in range(active):
            origin = walkers[at]
            stub, total = position[origin], stretch[origin]
            for _ in range(_STRIDE if far_end[origin] < 0 else 0):
                steps += 1
                total += HEAVY if stub >> 1 == DEPOT else weight[stub >> 1]
                if old_mate[stub ^ 1] >= 0:
                    far_end[origin], far_end[stub ^ 1], stretch[stub ^ 1] = stub ^ 1, origin, total
                    break
                stub = mate[stub ^ 1]
            position[origin], stretch[origin] = stub, total
        before, active = active, 0
        for at in range(before):
            if far_end[walkers[at]] < 0:
                walkers[active] = walkers[at]
                active += 1
    if active == 2:
        one, other = walkers[0], walkers[1]
        far_end[one], far_end[other], stretch[one], stretch[other] = other, one, -1, -1
    return max(steps, limit) if active > 2 else min(steps, limit - 1)


def settle(weight: Weights, cycles: Cycles, charge: float, allowed: float) -> bool:
    """Keep a measured exchange if it adds at most `allowed` to the energy; else undo it."""
    mate, label, mass, member, labels, holes, cuts, old_mate, far_end, stretch, scratch = cycles
    found, seen = scratch
    count = cuts[-1]
    rise, rest, longest = 0.0, 0, -1  # `rest` comes down to the weight of the longest stretch
    for at in range(count):
        stub = cuts[at]
        name = label[stub >> 1]
        seen[stub] = 0
        if stub == START:
            rise += weight[mate[stub] >> 1] - weight[old_mate[stub] >> 1]
        if name == HOLE:
            if stub & 1:
                rise -= weight[stub >> 1]
                rest += weight[stub >> 1]
        elif member[name] >= 0:
            member[name] = ~member[name]  # counted
            rise -= min(mass[name], charge)
            rest += mass[name]
        if stretch[stub] < 0:
            longest = stub
        elif stub < far_end[stub]:
            rest -= stretch[stub]
    if longest >= 0:
        stretch[longest] = stretch[far_end[longest]] = rest
    made = 0
    for at in range(-1, count):  # the longest stretch's cycle comes first
        origin = stub = longest if at < 0 else cuts[at]
        if origin < 0 or seen[origin]:
            continue
        total = 0
        while not seen[stub]:
            seen[stub] = seen[far_end[stub]] = 1
            total += stretch[stub]
            stub = mate[far_end[stub]]
        rise += total if mate[origin] == origin ^ 1 else min(total, charge)
        found[made] = origin
        made += 1
    keep = rise <= allowed
    lasting = label[longest >> 1] if longest >= 0 else HOLE
    for at in range(count):
        stub = cuts[at]
        name = label[stub >> 1]
        if name == HOLE:
            if keep and stub & 1:
                _put(holes, stub >> 1, False)
        elif member[name] < 0:
            member[name] = ~member[name]
            if keep and name != lasting:
                _put(labels, int64(name), False)
    if not keep:
        undo(mate, old_mate, cuts)
        return False
    for at in range(made):
        origin = stub = found[at]
        if mate[origin] == origin ^ 1:
            label[origin >> 1] = HOLE
            _put(holes, origin >> 1, True)
            continue
        name = lasting
        if origin != longest:
            name = _put(labels, int64(labels[0, labels[0, -1]]), True)
        member[name], mass[name] = origin, 0
        while seen[stub]:
            seen[stub] = 0
            mass[name] += stretch[stub]
            inner = stub
            while stub != longest:
                label[inner >> 1] = name
                if inner ^ 1 == far_end[stub]:
                    break
                inner = mate[inner ^ 1]
            stub = mate[far_end[stub]]
    for at in range(count):
        old_mate[cuts[at]] = -1
    cuts[-1] = 0
    return True
