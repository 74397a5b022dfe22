"""The fewest conditions to drop, by implicit hitting sets.

A repair drops something of every infeasible subset. So drop the fewest that do this for the
subsets known: if that works it is the smallest, and if not, there is a new subset to learn.
"""

from knightboard.problems.terms.conditions import as_limit
from knightboard.solvers.explaining.conflict import shrink
from knightboard.solvers.explaining.oracle import Oracle, Subset
from knightboard.support.clock import off_clock

_BLOCK = 6
_MOST_OPEN = 12  # questions left open, after which more time for each is the better buy


def smallest_repair(oracle: Oracle, conflict: Subset) -> Subset | None:
    """None if a question on the way stays open. A limit is preferred, as it can be relaxed."""
    limits = {at for at, x in enumerate(oracle.conditions) if as_limit(x)}
    is_open = False
    suspects = sorted(conflict | oracle.supports(conflict), key=lambda at: (at not in limits, -at))
    for place, at in enumerate(suspects):
        if len(suspects) > _BLOCK and place % _BLOCK == 0:  # one proof may clear a whole block
            oracle.is_feasible(oracle.every.difference(suspects[place : place + _BLOCK]))
        if verdict := oracle.is_feasible(oracle.every - {at}):
            return frozenset([at])
        is_open |= verdict is None
    return None if is_open else _by_hitting_sets(oracle, limits)


def _by_hitting_sets(oracle: Oracle, limits: set[int]) -> Subset | None:
    with off_clock():
        from knightboard.models.conflicts import fewest_drops
    passed: list[Subset] = []
    while len(passed) < _MOST_OPEN:
        clauses = [(x, oracle.supports(x) - x) for x in (*oracle.refuted, *passed)]
        repair = fewest_drops(clauses, limits, oracle.run)
        if repair is None or (passed and len(repair) > len(oracle.every - passed[0])):
            break
        verdict = oracle.is_feasible(rest := oracle.every - repair)
        if verdict:
            return repair
        if verdict is None:
            passed.append(rest)
        # Conflicts that share nothing each raise the lower bound.
        while verdict is False:
            *_, conflict = rest, *shrink(oracle, rest)
            rest -= conflict - oracle.supports(rest)
            verdict = oracle.is_feasible(rest) if conflict - rest else None
    return None


def best_known(oracle: Oracle) -> Subset | None:
    """The smallest repair among the solutions met so far."""
    return min((oracle.every - x for x in oracle.solved), key=len, default=None)
