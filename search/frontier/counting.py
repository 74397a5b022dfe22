"""Counting the cycles of a network, in exact integers of any size."""

from collections.abc import Callable

import numpy as np

from knightboard.problems.budget import OutOfTime
from knightboard.search.frontier.plan import Plan, TooWide
from knightboard.search.frontier.tables import Table, Tables, size_of
from knightboard.search.frontier.transitions import LIMB_BITS

# A pattern has at most 24 parents for each of under 512 choices, so a step adds under 14 bits.
_STEP_BITS = 14


def count_cycles(
    plan: Plan, tables: Tables, first: int, table: Table, keep: Callable[[int, Table, bool], None]
) -> int:
    """Go on from the step `first` with its `table`, which is used up. Step 0 needs none.

    `keep` is shown each step with its table, and told whether the count is stopping there.
    """
    layout, spare = plan.layout, 0  # the steps that the top limb is sure to last
    table = table or [np.array([[0]] * len(layout) + [[1]], np.int64)]
    for at in range(first, len(plan.steps)):
        if not size_of(table):
            return 0
        rule, spare = plan.steps[at].rule, (spare or _make_room(table)) - 1
        keep(at, table, False)
        try:
            bounds = tables.sort(table, rule, layout)
            following = tables.eliminated(table[0], bounds, rule, layout, sums=True)
        except (OutOfTime, TooWide, KeyboardInterrupt):
            keep(at, table, True)
            raise
        table.clear()  # only here, so that Ctrl-C cannot store a table under the wrong step
        table = following
    limbs = np.concatenate(table, axis=1)[len(layout) :].sum(axis=1)  # of one pattern at most
    return sum(limb << LIMB_BITS * at for at, limb in enumerate(limbs.tolist()))


def _make_room(table: Table) -> int:
    """Add a limb if the next step could overflow the top one. Returns the steps that are safe."""
    bits = max(int(chunk[-1].max(initial=0)) for chunk in table).bit_length()
    if bits + _STEP_BITS <= LIMB_BITS:
        return (LIMB_BITS - bits) // _STEP_BITS
    for at, chunk in enumerate(table):
        table[at] = np.concatenate([chunk, np.zeros_like(chunk[:1])])
    return LIMB_BITS // _STEP_BITS
