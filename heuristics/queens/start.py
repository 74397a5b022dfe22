"""Starting positions of the classic searches."""

import numpy as np

from knightboard.heuristics.queens.position import (
    NOWHERE,
    Position,
    attackers,
    count,
    is_blocked,
    other_column,
)
from knightboard.kernels import rng
from knightboard.kernels.jit import kernel

_SWAP_TRIES = 64


@kernel
def scatter(position: Position, state: np.ndarray) -> int:
    """Give each free row a random open column; return the number of attacking pairs."""
    for row in range(len(position.columns)):
        if not position.fixed[row]:
            position.columns[row] = NOWHERE
            position.columns[row] = other_column(position, row, state)
    return recount(position)


@kernel
def permute(position: Position, rows: np.ndarray, pool: np.ndarray, state: np.ndarray) -> int:
    """Deal the columns of `pool` to `rows` at random; return the number of attacking pairs.

    A piece dealt a blocked square swaps columns with another. If no swap helps it takes any open
    column, since blocked squares may leave no permutation at all.
    """
    columns = position.columns
    for index in range(len(rows)):
        other = rng.below(state, index + 1)
        columns[rows[index]] = columns[rows[other]]
        columns[rows[other]] = pool[index]
    for row in rows:
        if is_blocked(position, row, columns[row]) and not _swap_away(position, row, rows, state):
            columns[row] = NOWHERE
            columns[row] = other_column(position, row, state)
    return recount(position)


def _swap_away(position: Position, row: int, rows: np.ndarray, state: np.ndarray) -> bool:
    columns = position.columns
    for _ in range(_SWAP_TRIES):
        other = rows[rng.below(state, len(rows))]
        if is_blocked(position, row, columns[other]) or is_blocked(position, other, columns[row]):
            continue
        columns[row], columns[other] = columns[other], columns[row]
        return True
    return False


@kernel
def recount(position: Position) -> int:
    """Count the lines afresh from the columns; return the number of attacking pairs."""
    columns = position.columns
    for line in range(len(position.lines)):
        position.lines[line] = 0
    for row in range(len(columns)):
        count(position, row, columns[row], 1)
    ends = 0
    for row in range(len(columns)):
        ends += attackers(position, row, columns[row])
    return ends // 2
