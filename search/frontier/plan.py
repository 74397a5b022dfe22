"""The steps of an elimination: which tables each joins, and the rules that the kernels follow."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from knightboard.search.frontier.network import OPTIONAL, REQUIRED, Network
from knightboard.search.frontier.orders import Order
from knightboard.search.frontier.patterns import (
    MOST_SLOTS,
    NARROW,
    NARROW_SLOTS,
    WIDE,
    Layout,
    fields,
)
from knightboard.search.frontier.transitions import Words

Scope = dict[int, int]  # the vertices of a table's frontier, with their edges yet to be decided

_LINK_EDGE = 1 << 20  # what a stub's link counts for among those edges
_NEVER = (-1, -1)


class TooWide(Exception):
    """The method cannot go on. The message says why."""


class Step(NamedTuple):
    vertex: int
    targets: list[int]  # its later neighbours
    inputs: list[int]  # the earlier steps whose tables it takes
    joins: list[Words]  # the rule for adding each input after the first
    rule: Words


class Plan(NamedTuple):
    steps: list[Step]
    layout: Layout
    width: int


class _Draft(NamedTuple):
    vertex: int
    inputs: list[int]
    joined: list[Scope]  # the vertices that each join touches, as it leaves them
    before: list[int]  # the frontier of the joined inputs
    targets: Scope
    closes: list[int] | None  # the frontier that it leaves, if a cycle may close in it


def too_wide(width: int) -> TooWide:
    return TooWide(
        f"the narrowest cut that was found is crossed at {width:,} places, "
        f"and frontier takes up to {MOST_SLOTS}"
    )


def plan(network: Network, order: Order, check_clock: Callable[[], None]) -> Plan:
    drafts = _drafts(network, order, check_clock)
    slot: dict[int, int] = {}
    for draft in reversed(drafts):  # the vertices that share a frontier with one are all later
        taken = {slot[other] for other in draft.before if other != draft.vertex}
        slot[draft.vertex] = next(free for free in range(len(taken) + 1) if free not in taken)
    if (width := max(slot.values()) + 1) > MOST_SLOTS:
        raise too_wide(width)
    layout = NARROW if width <= NARROW_SLOTS else WIDE
    bits = {vertex: fields([at], layout) for vertex, at in slot.items()}
    kind, weight = network.kind.tolist(), network.weight.tolist()
    # A route earns nothing for its first node.
    start = network.depot_vertices[1] if network.weight.any() else -1
    toll = np.bincount(network.node, network.weight)[network.node].astype(np.int64).tolist()
    # With so few edges to come, a vertex must be in use by now.
    too_few: list[tuple[int, ...]] = [() if x == OPTIONAL else (0, 1, _LINK_EDGE) for x in kind]
    for stub in network.splits[network.kind[network.splits[:, 2]] != REQUIRED, :2].ravel().tolist():
        too_few[stub] = (0, 1)

    def masks(touched: Scope, leaving: tuple[int, int] = (0, 0)) -> list[int]:
        words = [*leaving, 0, 0, 0, 0, 0, 0]
        for vertex, edges in touched.items():
            low, high = bits[vertex]
            bans = (True, edges in too_few[vertex], not edges, edges >= _LINK_EDGE)
            for at, is_banned in enumerate(bans):
                if is_banned:
                    words[2 * at] |= low
                    words[2 * at + 1] |= high
        return words

    steps = []
    for vertex, inputs, joined, _, targets, closes in drafts:
        check_clock()
        rule = masks(targets, bits[vertex])
        if closes is None:
            rule += _NEVER
        else:
            low, high = fields([slot[other] for other in closes], layout)
            rule += low & layout[0], high & layout[-1]
        rule += slot[vertex], kind[vertex], weight[vertex]
        for target in targets:
            rule += slot[target], -toll[vertex] if target == start else 0
        joins = [np.array([*masks(scope), *_NEVER]) for scope in joined]
        steps.append(Step(vertex, list(targets), inputs, joins, np.array(rule)))
    return Plan(steps, layout, width)


def _drafts(network: Network, order: Order, check_clock: Callable[[], None]) -> list[_Draft]:
    """Follow the frontiers. A table waits for the next step or, in a tree, its next vertex."""
    size, vertices = network.size, order.vertices.tolist()
    positions = np.argsort(order.vertices)
    position, edges = positions.tolist(), network.degrees
    edges[network.splits[:, :2]] += _LINK_EDGE - 1
    undecided, links = edges.tolist(), set(network.splits[:, 2].tolist())
    later: list[list[int]] = [[] for _ in range(size)]
    for early, late in np.sort(positions[network.ends], axis=0).T.tolist():
        later[early].append(vertices[late])
    root = size - len(network.depot_vertices)
    waiting: dict[int, list[tuple[int, Scope]]] = {}
    drafts = []
    for at, vertex in enumerate(vertices):
        check_clock()
        inputs = sorted(waiting.pop(at, []), key=lambda item: -len(item[1]))
        scope, joined = inputs[0][1] if inputs else {}, []
        for _, other in inputs[1:]:
            for x, left in other.items():
                scope[x] = scope.get(x, undecided[x]) - (undecided[x] - left)
            joined.append({x: scope[x] for x in other})
        before = list(scope)
        scope.pop(vertex, None)
        for x in later[at]:
            scope[x] = scope.get(x, undecided[x]) - (_LINK_EDGE if vertex in links else 1)
        if len(scope) > MOST_SLOTS:
            raise too_wide(max(order.width, len(scope)))
        closes = list(scope) if len(scope) == size - 1 - at and not waiting else None
        targets = {x: scope[x] for x in later[at]}
        drafts.append(_Draft(vertex, [x for x, _ in inputs], joined, before, targets, closes))
        follows = min([root, *(position[x] for x in scope)]) if order.is_tree else 0
        waiting.setdefault(max(follows, at + 1), []).append((at, scope))
    return drafts
