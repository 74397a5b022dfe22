"""Simulated annealing (Kirkpatrick, Gelatt and Vecchi) with geometric cooling."""

import math

import numpy as np

from knightboard.heuristics.queens.position import NOWHERE, Position, attackers, move, other_column
from knightboard.heuristics.queens.tally import (
    CONFLICTS,
    EVALUATIONS,
    OWN,
    PAUSED,
    SOLVED,
    STUCK,
    record,
)
from knightboard.kernels import rng
from knightboard.kernels.jit import kernel

_SLICE = 400_000
_PROPOSED = OWN


@kernel
def anneal(
    position: Position,
    rows: np.ndarray,
    temperature: float,
    rate: float,
    proposals: int,
    tally: np.ndarray,
    log: np.ndarray,
    state: np.ndarray,
) -> int:
    """Propose random moves of the pieces in `rows`, until `proposals` have been made in all.

    Proposal k is judged at T = `temperature * exp(rate * k)`: a move that adds d attacking pairs is
    taken with probability exp(-d / T), and any other move always.
    """
    # Drawing a column walks past the row's blocked squares, so many of them shorten the slice.
    for _ in range(_SLICE // (1 + len(position.blocked) // (16 * len(position.columns))) + 1):
        if tally[CONFLICTS] == 0:
            return SOLVED
        if tally[_PROPOSED] >= proposals or len(rows) == 0:
            return STUCK
        tally[_PROPOSED] += 1
        row = rows[rng.below(state, len(rows))]
        column = other_column(position, row, state)
        if column == NOWHERE:
            continue
        tally[EVALUATIONS] += 1
        change = attackers(position, row, column) - attackers(position, row, position.columns[row])
        if change > 0:
            heat = temperature * math.exp(rate * (tally[_PROPOSED] - 1))
            if heat == 0 or rng.uniform(state) >= math.exp(-change / heat):
                continue
        move(position, row, column)
        if record(tally, log, change):
            return PAUSED
    return PAUSED
