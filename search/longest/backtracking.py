"""Complete search for the longest route: depth first, in Warnsdorff's order, with a bound."""

import math
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from knightboard.graphs.circuits.branch_and_bound import Branch, BranchAndBound
from knightboard.graphs.circuits.circuit import DEPOT
from knightboard.graphs.circuits.move_lists import Arcs, Index, Mask, Rows, Weights, density
from knightboard.graphs.circuits.warnsdorff import walk_cases
from knightboard.kernels.integers import int64
from knightboard.kernels.jit import kernel
from knightboard.problems.budget import Run
from knightboard.problems.packed import as_sequence
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import LongestPath
from knightboard.problems.steps import Descent

_SLICE = 400_000  # nodes looked at in one call of the kernel
_DEPTH, _VALUE, _BEST, _BEST_LENGTH, _EXPANDED, _WORK = range(6)
_HUGE = 2**61


class _Stack(NamedTuple):
    weight: Weights
    path: Index  # begins with the depot
    visited: Mask
    exits: Index  # by node: its unvisited successors
    order: Index  # the arcs' heads; each node on the path has its own in the order to try
    next_arc: Index  # by node on the path
    ceiling: Weights  # by node on the path: no route that begins so is worth more
    best: Index
    tally: Weights  # indexed by the constants above
    flood: Rows


def solve(problem: LongestPath, run: Run) -> Answer:
    with BranchAndBound(problem, run) as tree:
        walk_cases(tree)
        exhaust(tree)
    return tree.answer()


def exhaust(tree: BranchAndBound, effort: float = math.inf) -> None:
    """Search all cases in turns, until none is open or `effort` nodes have been looked at."""
    stacks: dict[Branch, _Stack] = {}
    tree.stats.setdefault("expanded", 0)
    steps, latest = tree.budget.steps, None
    while effort > 0 and (branch := tree.choose(split=False)):
        graph = branch.graph
        if branch not in stacks:
            stacks[branch] = _new_stack(branch)
        stack = stacks[branch]
        tally = stack.tally
        tally[_BEST], tally[_EXPANDED], tally[_WORK] = tree.value, 0, 0
        work = int(min(effort, _SLICE // density(graph.out.first), 1000 + branch.work))
        if branch is not latest:
            latest, spell = branch, partial(_partial_route, tree, branch)
            descent = Descent(steps, partial(_nodes, stack), spell)
        finished = False
        while not (finished or steps.is_spent) and tally[_WORK] < work:
            # Each node adds to the work, so this much of it has room for no more than are allowed.
            before, until = int(tally[_EXPANDED]), int(tally[_WORK]) + steps.allow()
            finished = _descend(graph.out, graph.into, stack, branch.bound, min(work, until))
            descent.took(int(tally[_EXPANDED]) - before)
        effort -= int(tally[_WORK]) * density(graph.out.first)
        branch.work += int(tally[_WORK])
        tree.stats["expanded"] += int(tally[_EXPANDED])
        if tally[_BEST] > tree.value:
            tree.offer(int(tally[_BEST]), graph.route(stack.best[1 : tally[_BEST_LENGTH]]))
        if finished:
            tree.limit(branch, None)
            del stacks[branch]


def _nodes(stack: _Stack) -> list[int]:
    return stack.path[1 : stack.tally[_DEPTH] + 1].tolist()  # type: ignore[no-any-return]


def _partial_route(tree: BranchAndBound, branch: Branch, nodes: list[int]) -> tuple[Any, int]:
    graph, path = branch.graph, np.array(nodes, np.int32)
    return as_sequence(tree.squares(graph.route(path))), int(graph.weight[path[1:]].sum())


def _new_stack(branch: Branch) -> _Stack:
    graph = branch.graph
    exits = np.diff(graph.out.first)
    order = graph.out.to.copy()
    order[: len(graph.starts)] = graph.starts[np.argsort(exits[graph.starts], kind="stable")]
    path, best = np.zeros((2, graph.size), np.int32)
    return _Stack(
        weight=graph.weight,
        path=path,
        visited=np.zeros(graph.size, np.bool_),
        exits=exits,
        order=order,
        next_arc=np.zeros(graph.size, np.int32),
        ceiling=np.zeros(graph.size, np.int64),
        best=best,
        tally=np.zeros(6, np.int64),
        flood=tuple(np.full((3, graph.size), -1, np.int32)),
    )


@kernel
def _descend(out: Arcs, into: Arcs, stack: _Stack, bound: int, work: int) -> bool:
    """Search on for about `work`. True once no route can beat the best."""
    weight, path, visited, exits, order, next_arc, ceiling, best, tally, _ = stack
    depth = tally[_DEPTH]
    while tally[_WORK] < work and tally[_BEST] < bound:
        here = path[depth]
        if next_arc[here] == out.first[here + 1] or (depth and ceiling[here] <= tally[_BEST]):
            if here == DEPOT:
                tally[_DEPTH] = 0
                return True
            visited[here] = False
            for arc in range(into.first[here], into.first[here + 1]):
                exits[into.to[arc]] += 1
            depth -= 1
            tally[_VALUE] -= weight[here] if depth else 0
            continue
        node = order[next_arc[here]]
        next_arc[here] += 1
        if node == DEPOT or visited[node]:
            continue
        tally[_VALUE] += weight[node] if depth else 0
        tally[_EXPANDED] += 1
        depth += 1
        path[depth], visited[node], next_arc[node] = node, True, out.first[node]
        for arc in range(into.first[node], into.first[node + 1]):
            exits[into.to[arc]] -= 1
        for arc in range(out.first[node], out.first[node + 1]):  # insertion sort by exits
            head, at = out.to[arc], arc
            while at > out.first[node] and exits[order[at - 1]] > exits[head]:
                order[at] = order[at - 1]
                at -= 1
            order[at] = head
            if head == DEPOT and tally[_VALUE] > tally[_BEST]:
                tally[_BEST], tally[_BEST_LENGTH] = tally[_VALUE], depth + 1
                for at in range(depth + 1):
                    best[at] = path[at]
        ceiling[node] = tally[_VALUE] + _still_to_gain(out, stack, int64(node))
    tally[_DEPTH] = depth
    return bool(tally[_BEST] >= bound)


def _still_to_gain(out: Arcs, stack: _Stack, here: int) -> int:
    """The most that any continuation from `here` can add; very negative if none reaches an end.

    It counts the unvisited nodes that can be reached, but of the dead ends only one, and only if
    the route may stop there. If these nodes fall into two colours that every move alternates
    between, the counts of the two must fit the colour of an end.
    """
    first, to = out
    weight, visited = stack.weight, stack.visited
    queue, colour, entry = stack.flood
    queue[0], colour[here] = here, 0
    done, count, alternates = 0, 1, True
    while done < count:
        node = queue[done]
        done += 1
        for arc in range(first[node], first[node + 1]):
            other = to[arc]
            if other == DEPOT or visited[other]:
                continue
            if colour[other] < 0:
                colour[other], entry[other], queue[count] = 1 - colour[node], node, other
                count += 1
            else:
                entry[other] = -1  # it has several ways in
                alternates &= colour[other] != colour[node]
    total, surplus, end_colours = 0, 0, 0  # of nodes that can be passed through
    lightest_odd = lightest_even = _HUGE
    last_odd = last_even = 0  # the heaviest dead ends
    for at in range(1, count):
        node = queue[at]
        is_end = passable = False
        for arc in range(first[node], first[node + 1]):
            is_end |= to[arc] == DEPOT
            passable |= to[arc] != DEPOT and to[arc] != entry[node] and not visited[to[arc]]
        if passable:
            total += weight[node]
            surplus += 2 * colour[node] - 1
            end_colours |= is_end << colour[node]
            if colour[node]:
                lightest_odd = min(lightest_odd, weight[node])
            else:
                lightest_even = min(lightest_even, weight[node])
        elif is_end and colour[node]:
            last_odd = max(last_odd, weight[node])
        elif is_end:
            last_even = max(last_even, weight[node])
    for at in range(count):
        colour[queue[at]] = -1
    stack.tally[_WORK] += count
    gain = -_HUGE
    for odd in range(2):  # the colour of the last node; the next one is odd
        for dead_end in range(2):
            last = (last_odd if odd else last_even) if dead_end else 0
            if last or (not dead_end and end_colours >> odd & 1):
                excess = surplus + dead_end * (2 * odd - 1) - odd if alternates else 0
                lost = abs(excess) * min(lightest_odd if excess > 0 else lightest_even, total)
                gain = max(gain, total + last - lost)
    return gain
