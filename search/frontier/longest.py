"""`frontier` for the longest route, over a tree decomposition (after Fieger and others, 2019)."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from knightboard.graphs.circuits.branch_and_bound import Branch, BranchAndBound
from knightboard.graphs.circuits.circuit import DEPOT, Circuit
from knightboard.graphs.circuits.warnsdorff import walk_cases
from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import LongestPath
from knightboard.search.frontier.network import Network, network
from knightboard.search.frontier.optimising import best_cycle, walk
from knightboard.search.frontier.orders import Order, best_sweep, by_least_fill
from knightboard.search.frontier.patterns import MOST_SLOTS
from knightboard.search.frontier.plan import TooWide, plan
from knightboard.search.frontier.tables import Tables

_WINDOW, _WORTH_A_GLANCE = 400, 10_000  # vertices
_WINDOW_WIDTH = 10


class Allowance(NamedTuple):
    """When an attempt gives up. Both are for each vertex."""

    estimate: float = math.inf  # of the patterns, before it starts
    pairs: float = math.inf  # of a pattern and a choice, as it goes


def solve(
    problem: LongestPath, run: Run, *, memory: int, allowance: Allowance | None = None
) -> Answer:
    tables, why = Tables(run, memory), None
    with BranchAndBound(problem, run) as tree:
        walk_cases(tree)  # so that a stop leaves a route
        try:
            for branch in tree.each():
                _close(tree, branch, tables, allowance or Allowance())
        except TooWide as stop:
            why = str(stop)
    tree.stats.update(tables.stats)
    answer = tree.answer()
    return replace(answer, reason=why) if why else answer


def looks_narrow(tree: BranchAndBound) -> bool:
    """A glance at the surroundings of the busiest square. Ordering a whole map takes far longer."""
    if (branch := next(tree.each(), None)) is None:
        return False
    window = _network(branch.graph, tree).window(_WINDOW)
    return by_least_fill(window, _WINDOW_WIDTH, tree.check_clock) is not None


def _close(tree: BranchAndBound, branch: Branch, tables: Tables, allowance: Allowance) -> None:
    graph = branch.graph
    tree.check_clock()
    net = _network(graph, tree)
    order = _order(net, tree)
    if order.work > allowance.estimate * net.size:
        raise TooWide("its estimate is too high")
    tables.allow(allowance.pairs * net.size)
    if found := best_cycle(plan(net, order, tree.check_clock), tables):
        vertices = np.array(walk(net, found[1], DEPOT))[3:]
        nodes = net.node[vertices]
        is_first = np.diff(nodes, prepend=DEPOT) != 0  # of a split node's three vertices
        tree.offer(found[0], graph.route(nodes[is_first], (vertices != nodes)[is_first]))
    tree.limit(branch, None)


def _network(graph: Circuit, tree: BranchAndBound) -> Network:
    required = np.zeros(graph.size, np.bool_)
    required[DEPOT] = required[graph.bridges] = True
    arcs = np.stack([graph.tails(), graph.out.to]).astype(np.int64)
    places = tree.squares(np.maximum(graph.square, 0)).astype(np.int64)
    return network(arcs, places, graph.weight, required, required | (not graph.two_way), DEPOT)


def _order(net: Network, tree: BranchAndBound) -> Order:
    widest = MOST_SLOTS - 2
    may_branch = net.size < _WORTH_A_GLANCE or by_least_fill(
        net.window(_WINDOW), widest, tree.check_clock
    )
    branched = by_least_fill(net, widest, tree.check_clock) if may_branch else None
    sweep = best_sweep(net, tree.check_clock, rival=branched.work if branched else math.inf)
    return branched if branched and branched.work < sweep.work else sweep
