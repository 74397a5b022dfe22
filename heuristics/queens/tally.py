"""What every local search counts as it goes."""

import numpy as np

# Fields of a tally. A kernel may keep fields of its own from `OWN` on.
CONFLICTS, STEPS, EVALUATIONS, LOGGED, UNTIL, OWN = range(6)
SIZE = 12

# What a kernel returns.
PAUSED, SOLVED, STUCK = range(3)


def record(tally: np.ndarray, log: np.ndarray, change: int) -> bool:
    """Count a step that changed the cost by `change`. True if the slice must end there.

    An empty log means that nobody asked for the cost after each step.
    """
    tally[CONFLICTS] += change
    tally[STEPS] += 1
    if len(log):
        log[tally[LOGGED]] = tally[CONFLICTS]
        tally[LOGGED] += 1
    return tally[STEPS] == tally[UNTIL]
