"""`frontier` for the longest route, over a tree decomposition (after Fieger and others, 2019)."""

import math
from dataclasses import replace

import numpy as np

from knightboard.graphs.circuits.branch_and_bound import BranchAndBound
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


def solve(problem: LongestPath, run: Run, *, memory: int) -> Answer:
    why = None
    with BranchAndBound(problem, run) as tree:
        walk_cases(tree)  # so that a stop leaves a route
        why = settle(tree, Tables(run, memory))
    answer = tree.answer()
    return replace(answer, reason=why) if why and not tree.closed else answer


def settle(tree: BranchAndBound, tables: Tables, most_work: float = math.inf) -> str | None:
    """Close each open branch, until one is too wide. Returns why, if one is."""
    try:
        for branch in tree.each():
            graph = branch.graph
            net = _network(graph, tree)
            order = _order(net, tree, most_work)
            if order.work > most_work:
                return "the estimate is too high"
            if found := best_cycle(plan(net, order, tree.check_clock), tables):
                vertices = np.array(walk(net, found[1], DEPOT))[3:]
                nodes = net.node[vertices]
                is_first = np.diff(nodes, prepend=DEPOT) != 0  # of a split node's three vertices
                tree.offer(found[0], graph.route(nodes[is_first], (vertices != nodes)[is_first]))
            tree.limit(branch, None)
    except TooWide as stop:
        return str(stop)
    finally:
        tree.stats.update(tables.stats)
    return None


def _network(graph: Circuit, tree: BranchAndBound) -> Network:
    required = np.zeros(graph.size, np.bool_)
    required[DEPOT] = required[graph.bridges] = True
    arcs = np.stack([graph.tails(), graph.out.to]).astype(np.int64)
    places = tree.squares(np.maximum(graph.square, 0)).astype(np.int64)
    return network(arcs, places, graph.weight, required, required | (not graph.two_way), DEPOT)


def _order(net: Network, tree: BranchAndBound, most_work: float) -> Order:
    sweep = best_sweep(net, tree.check_clock)
    branched = by_least_fill(net, min(sweep.width, MOST_SLOTS - 2), tree.check_clock)
    return branched if branched and branched.work < sweep.work else sweep
