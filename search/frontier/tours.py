"""`frontier` for tours: counting them, and finding one."""

import math
from contextlib import closing, nullcontext
from typing import NamedTuple

import numpy as np

from knightboard.graphs.tours.graph import TourGraph, tour_graph
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Answer, Tally
from knightboard.problems.tours.problem import Tour, refuse_unique
from knightboard.search.frontier.counting import count_cycles
from knightboard.search.frontier.estimate import profile
from knightboard.search.frontier.network import Network
from knightboard.search.frontier.optimising import best_cycle, walk
from knightboard.search.frontier.orders import best_sweep, swept
from knightboard.search.frontier.patterns import MOST_SLOTS
from knightboard.search.frontier.plan import TooWide, plan
from knightboard.search.frontier.snapshots import Snapshot, Snapshots
from knightboard.search.frontier.tables import Table, Tables
from knightboard.search.frontier.tour_networks import networks
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath

_NONE = "no way of crossing the board's cuts adds up to a tour"
# As the estimate counts patterns, which is two to twenty times too high.
_PATTERNS_A_SECOND, _PATTERNS_A_MIB = 1e8, 1e5


def count(
    problem: Tour, run: Run, *, unique: bool, memory: int, checkpoint: FilePath | None = None
) -> Tally:
    """`checkpoint` is a file to resume from."""
    refuse_unique(unique)
    tables, total = Tables(run, memory), 0
    opened = None if checkpoint is None else Snapshots(checkpoint, problem)
    with closing(opened) if opened else nullcontext():
        try:
            for number, (network, tours) in enumerate(networks(tour_graph(problem, run.budget))):
                total += tours * _cycles(network, number, run, tables, opened)
        except TooWide as stop:
            return Tally(total, False, str(stop), tables.stats)
        except OutOfTime:
            return Tally(total, False, "stopped by the time limit", tables.stats)
    return Tally(total, stats=tables.stats)


def _cycles(network: Network, number: int, run: Run, tables: Tables, kept: Snapshots | None) -> int:
    if kept and (known := kept.cycles(number)) is not None:
        tables.stats["resumed"] += network.size
        return known
    begun = kept.latest(number) if kept else None
    order = swept(network, begun.vertices) if begun else best_sweep(network, run.budget.check)
    _, first, table = begun or Snapshot(order.vertices, 0, [])
    if kept:
        tables.stats["resumed"] += first

    def keep(step: int, table: Table, is_stopping: bool) -> None:
        run.progress(step, network.size)
        if kept:
            kept.keep(number, order.vertices, step, table, is_stopping)

    cycles = count_cycles(plan(network, order, run.budget.check), tables, first, table, keep)
    if kept:
        kept.finish(number, cycles)
    return cycles


class Estimate(NamedTuple):
    """About what a count takes. Both are infinite if a cut is too wide."""

    seconds: float = math.inf
    mib: float = math.inf


def estimate(problem: Tour, run: Run) -> Estimate:
    work = largest = 0.0
    for network, _ in networks(tour_graph(problem, run.budget)):
        order = best_sweep(network, run.budget.check)
        if order.width > MOST_SLOTS:
            return Estimate()
        work += order.work
        largest = max(largest, profile(network, order.vertices).sizes.max())
    return Estimate(work / _PATTERNS_A_SECOND, largest / _PATTERNS_A_MIB)


def solve(problem: Tour, run: Run, *, memory: int, checkpoint: FilePath | None = None) -> Answer:
    """Find a tour, or prove that there is none."""
    if checkpoint is not None:
        raise InputError("frontier keeps a checkpoint only of a count; leave that option out")
    graph, tables = tour_graph(problem, run.budget), Tables(run, memory)
    try:
        for network, _ in networks(graph):
            order = best_sweep(network, run.budget.check)
            if found := best_cycle(plan(network, order, run.budget.check), tables):
                return Answer(graph.squares[_tour(graph, network, found[1])], stats=tables.stats)
    except TooWide as stop:
        return Answer(reason=str(stop), stats=tables.stats)
    except OutOfTime:
        return Answer(reason="stopped by the time limit", stats=tables.stats)
    return Answer(status="infeasible", reason=_NONE, stats=tables.stats)


def _tour(graph: TourGraph, network: Network, edges: list[tuple[int, int]]) -> list[int]:
    """The squares' nodes along a cycle, from the depot or else from a fixed end."""
    step, first = (graph.pins or [(0, 0)])[0] if network.depot < 0 else (0, network.depot)
    nodes = [vertex for vertex in walk(network, edges, first) if vertex < graph.size]
    return np.roll(nodes, step).tolist()  # type: ignore[no-any-return]
