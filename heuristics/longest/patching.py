"""The longest-route solver `patching`: a best cycle cover, merged into one route."""

from collections.abc import Iterator

import numpy as np

from knightboard.graphs.circuits.branch_and_bound import Branch, BranchAndBound
from knightboard.graphs.circuits.circuit import Circuit
from knightboard.graphs.circuits.cycle_cover import cycle_cover
from knightboard.graphs.circuits.degree_bound import LARGE, by_degrees
from knightboard.graphs.circuits.probing import probe
from knightboard.graphs.circuits.split_graph import split_graph
from knightboard.graphs.circuits.two_factor import Links, two_factor
from knightboard.graphs.circuits.warnsdorff import walk_early
from knightboard.heuristics.longest.merging import Merger
from knightboard.kernels import rng
from knightboard.kernels.rng import State
from knightboard.problems.board import open_count
from knightboard.problems.budget import Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import LongestPath

_PATIENCE = 4000  # units of work for each open square
_RESTART = 2  # setbacks, after which a short search is over


def solve(problem: LongestPath, run: Run) -> Answer:
    with BranchAndBound(problem, run) as tree:
        patch(tree, problem, run.seed)
    return tree.answer(proves_none=False)


def patch(tree: BranchAndBound, problem: LongestPath, seed: int) -> None:
    for _ in patch_in_slices(tree, problem, seed):
        pass


def patch_in_slices(tree: BranchAndBound, problem: LongestPath, seed: int) -> Iterator[int]:
    """Run a `Merger` on each open branch, until the gap is closed or has long stood still.

    Yields the work of each slice.
    """
    walk_early(tree)
    random, patience = rng.state(seed), _PATIENCE * (open_count(problem.board) + 100)
    searches: dict[Branch, Iterator[int]] = {}
    gap, idle = tree.bound - tree.value, 0
    while idle < patience and (branch := tree.choose(split=True)):
        if branch not in searches:
            searches = {other: searches[other] for other in searches if other.bound > tree.value}
            searches[branch] = _search(tree, branch, random)
        idle += (work := next(searches[branch]))
        if tree.bound - tree.value < gap:
            gap, idle = tree.bound - tree.value, 0
        yield work


def _search(tree: BranchAndBound, branch: Branch, random: State) -> Iterator[int]:
    """Work on a branch for as long as it is open, and yield the amount after each slice.

    The dearer bounds wait until merging has fallen short.
    """
    graph, links = branch.graph, branch.links
    merger = _from_links(tree, graph, links, random) or _from_cover(tree, branch, random)
    yield 0
    assert merger is not None, "a branch without a cover is closed"
    while not merger.setbacks:
        yield _step(tree, branch, merger)
    known = by_degrees(graph, tree.check_clock, windows=True, guess=links.mate if links else None)
    windows = graph.size < LARGE or (known is not None and known.bound < branch.bound)
    tree.limit(branch, None if known is None else known.bound)
    yield 0
    assert known is not None, "a branch without a bound is closed"
    if links and np.ptp(graph.weight[1:]):  # Where all weigh the same, a cover proves nothing more.
        merger = _from_cover(tree, branch, random) or merger
        yield 0
    probed: set[frozenset[int]] = set()
    restart: Merger | None = None
    while True:  # One search goes on and on, in turns with short ones from fresh starts.
        if restart is None or restart.setbacks >= _RESTART:
            restart = _from_links(tree, graph, known.links, random) or merger
        turn = merger if merger.work < branch.work / 2 else restart
        if not probed >= (cycles := {frozenset(x.tolist()) for x in turn.stubborn}):
            probed |= cycles
            bound = probe(graph, known, turn.stubborn, tree.value, windows, tree.check_clock)
            tree.limit(branch, bound)
            yield 0
        yield _step(tree, branch, turn)


def _from_links(
    tree: BranchAndBound, graph: Circuit, links: Links | None, random: State
) -> Merger | None:
    if links is None or not graph.two_way:
        return None
    mate = two_factor(split_graph(graph, directed=False), links, random, tree.check_clock)
    return None if mate is None else Merger(graph, mate, random, colour=links.colour)


def _from_cover(tree: BranchAndBound, branch: Branch, random: State) -> Merger | None:
    cover = cycle_cover(branch.graph, tree.check_clock)
    tree.limit(branch, None if cover is None else cover.value)
    return None if cover is None else Merger(branch.graph, cover.mate, random)


def _step(tree: BranchAndBound, branch: Branch, merger: Merger) -> int:
    work, exchanges = merger.work, merger.exchanges
    merger.step(branch.bound)
    tree.stats["steps"] += merger.exchanges - exchanges
    if merger.value > tree.value:
        tree.offer(merger.value, merger.route())
    branch.work += merger.work - work
    return merger.work - work
