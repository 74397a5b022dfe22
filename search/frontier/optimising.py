"""Finding a best cycle of a network."""

from typing import cast

import numpy as np

from knightboard.search.frontier.network import Network
from knightboard.search.frontier.patterns import Layout, degrees
from knightboard.search.frontier.plan import Plan
from knightboard.search.frontier.tables import Table, Tables, size_of
from knightboard.search.frontier.transitions import CHOICES, Words

Edge = tuple[int, int]
# The origins in a step's tables: the one before its last kernel; and both sides of each join.
Trail = tuple[Words, list[tuple[Words, Words]]]


def best_cycle(plan: Plan, tables: Tables) -> tuple[int, list[Edge]] | None:
    """The value and the edges of a best cycle, if there is a cycle."""
    layout, held = plan.layout, tables.held
    waiting: dict[int, Table] = {}
    trails: list[Trail] = []

    def origins(source: Words) -> Words:
        tables.held += source[-1].nbytes
        return source[-1].copy()

    def take(step: int) -> Table:
        tables.held -= sum(chunk.nbytes for chunk in waiting[step])
        return waiting.pop(step)

    for at, step in enumerate(plan.steps):
        table = take(step.inputs[0]) if step.inputs else [np.zeros((len(layout) + 2, 1), np.int64)]
        joins = []
        for earlier, rule in zip(step.inputs[1:], step.joins, strict=True):
            other = _by_degrees(np.concatenate(take(earlier), axis=1), layout)
            bounds = tables.sort(table, rule, layout)
            joins.append((origins(table[0]), origins(other)))
            table = tables.joined(table[0], bounds, rule, layout, other)
        bounds = tables.sort(table, step.rule, layout)
        trails.append((origins(table[0]), joins))
        table = waiting[at] = tables.eliminated(table[0], bounds, step.rule, layout, sums=False)
        tables.held += sum(chunk.nbytes for chunk in table)
        if not size_of(table):
            break
    tables.held = held
    if not size_of(table):
        return None
    value, origin = np.concatenate(table, axis=1)[-2:, 0].tolist()
    return value, _edges(plan, trails, origin)


def _by_degrees(table: Words, layout: Layout) -> Words:
    """Bring together the patterns with the same degrees, which fit the same others."""
    if table.shape[1] < 16:
        return table
    keys = [degrees(cast(int, table[at]), at, layout) for at in range(len(layout))]
    return np.ascontiguousarray(table[:, np.lexsort(keys)])


def _edges(plan: Plan, trails: list[Trail], last_origin: int) -> list[Edge]:
    """Follow the origins back from the last step."""
    edges, stack = [], [(len(trails) - 1, last_origin)]
    while stack:
        at, origin = stack.pop()
        step, (before, joins) = plan.steps[at], trails[at]
        column, choice = divmod(origin, CHOICES)
        edges += [(step.vertex, step.targets[x - 1]) for x in divmod(choice, 32) if x]
        origin = int(before[column])
        for earlier, (left, right) in zip(step.inputs[:0:-1], joins[::-1], strict=True):
            column, other = divmod(origin, len(right))
            origin = int(left[column])
            stack.append((earlier, int(right[other])))
        stack += [(earlier, origin) for earlier in step.inputs[:1]]
    return edges


def walk(network: Network, edges: list[Edge], first: int) -> list[int]:
    """The vertices of a cycle from the node `first` on: forwards, if that is split."""
    near: dict[int, list[int]] = {}
    for one, two in edges:
        near.setdefault(one, []).append(two)
        near.setdefault(two, []).append(one)
    links = network.splits[network.splits[:, 0] == first, 2].tolist()
    vertices = [first, (links or near[first])[0]]
    while len(vertices) < len(edges):
        vertices.append(sum(near[vertices[-1]]) - vertices[-2])
    return vertices
