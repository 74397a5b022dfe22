"""The kernels: laying a first cycle, and exchanges at one temperature with adaptive penalties."""

import math

from knightboard.heuristics.exchange.chain import Style, try_exchange
from knightboard.heuristics.exchange.cycle import (
    BEST,
    LOGGED,
    LOOSE,
    NEXT_REVIEW,
    SIDE,
    STEPS,
    Cycle,
    excess,
    switch,
    value,
)
from knightboard.heuristics.exchange.goal import Goal
from knightboard.heuristics.exchange.graph import Graph
from knightboard.heuristics.exchange.lines import Ints
from knightboard.heuristics.exchange.order import accept
from knightboard.kernels import rng
from knightboard.kernels.jit import kernel

_RAISE, _LOWER = 1.05, 0.97
_CHEAPEST, DEAREST, _DEAREST_ALONE = 0.1, 100.0, 2.0  # for a unit beyond a limit


@kernel
def lay(graph: Graph, goal: Goal, cycle: Cycle, edges: Ints) -> None:
    """Put these edges into an empty state: a whole cycle, or only the fixed ones."""
    for at in range(len(edges)):
        switch(graph, goal, cycle, edges[at])
        cycle.log[at] = edges[at]
    cycle.tally[LOGGED] = len(edges)
    if not cycle.tally[LOOSE]:
        accept(graph, goal, cycle, math.inf)


@kernel
def anneal(
    graph: Graph, goal: Goal, cycle: Cycle, style: Style, until: int, period: int, random: rng.State
) -> None:
    """Try exchanges until the steps reach `until`, and review the penalties every `period`."""
    tally = cycle.tally
    while tally[STEPS] < until and tally[BEST] > goal.enough:
        try_exchange(graph, goal, cycle, style, random)
        if tally[STEPS] >= tally[NEXT_REVIEW]:
            tally[NEXT_REVIEW] = tally[STEPS] + period
            _review(goal, cycle)


def _review(goal: Goal, cycle: Cycle) -> None:
    """A broken limit gets dearer and a kept one cheaper, so the search stays near their edge.

    Without an objective to outweigh, dear limits would only act as a lower temperature.
    """
    dearest = DEAREST if goal.has_objective else _DEAREST_ALONE
    for row in range(1, len(goal.rows)):
        is_broken = excess(goal, row, value(goal, cycle, row, cycle.tally[SIDE])) > 0
        price = cycle.price[row] * goal.unit[row] * (_RAISE if is_broken else _LOWER)
        cycle.price[row] = min(max(price, _CHEAPEST), dearest) / goal.unit[row]
