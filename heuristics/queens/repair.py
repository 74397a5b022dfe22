"""The min-conflicts repair of Minton, Johnston, Philips and Laird.

A step picks an attacked piece at random and moves it to the other square of its row that the fewest
pieces attack, ties at random.
"""

from typing import NamedTuple

import numpy as np

from knightboard.heuristics.queens.position import (
    BARRED,
    NOWHERE,
    Position,
    attackers,
    is_blocked,
    move,
    price_row,
)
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
from knightboard.kernels.integers import int32
from knightboard.kernels.jit import kernel

_BLOCK = 1024
_SAMPLES = 256

SUSPECTS, VACANT, _SEATED, _PROGRESS, _RECORD = range(OWN, OWN + 5)


class Lists(NamedTuple):
    """Working space. Little of it is ever touched on a large board, so it costs no real memory."""

    suspects: np.ndarray  # Rows; every free piece under attack is among the first tally[SUSPECTS].
    listed: np.ndarray  # Whether each row is among them.
    vacant: np.ndarray  # The first tally[VACANT] are the columns without a piece.
    prices: np.ndarray


@kernel
def seat(position: Position, lists: Lists, steps: int, tally: np.ndarray, state: np.ndarray) -> int:
    """Give each suspect that has no piece yet its least attacked square, `steps` at a time."""
    for _ in range(steps):
        if tally[_SEATED] == tally[SUSPECTS]:
            tally[_RECORD] = tally[CONFLICTS]
            return SOLVED
        row = lists.suspects[tally[_SEATED]]
        tally[_SEATED] += 1
        if position.columns[row] == NOWHERE:
            tally[CONFLICTS] += _relocate(position, row, lists, tally, state)
    return PAUSED


@kernel
def repair(
    position: Position,
    lists: Lists,
    patience: int,
    steps: int,
    tally: np.ndarray,
    log: np.ndarray,
    state: np.ndarray,
) -> int:
    """Take steps until no piece is attacked, or `patience` steps have set no new lowest cost."""
    for _ in range(steps):
        if tally[CONFLICTS] == 0:
            return SOLVED
        if tally[_PROGRESS] >= patience:
            return STUCK
        index = rng.below(state, tally[SUSPECTS])
        row = lists.suspects[index]
        if attackers(position, row, position.columns[row]) == 0:
            tally[SUSPECTS] -= 1
            lists.suspects[index] = lists.suspects[tally[SUSPECTS]]
            lists.listed[row] = False
            continue
        must_pause = record(tally, log, _relocate(position, row, lists, tally, state))
        tally[_PROGRESS] += 1
        if tally[CONFLICTS] < tally[_RECORD]:
            tally[_RECORD], tally[_PROGRESS] = tally[CONFLICTS], 0
        if must_pause:
            break
    return PAUSED


def _relocate(
    position: Position, row: int, lists: Lists, tally: np.ndarray, state: np.ndarray
) -> int:
    """Move a row's piece to its best other square, if it has one; return the change in cost."""
    own = position.columns[row]
    column = _sample_best(position, row, lists, tally, state)
    if column == NOWHERE:
        column = _scan_best(position, row, lists.prices, tally, state)
    if column == NOWHERE:
        return 0
    before = 0 if own == NOWHERE else attackers(position, row, own)
    after = attackers(position, row, column)
    if position.lines[column] == 0:
        index = 0
        while lists.vacant[index] != column:
            index += 1
        tally[VACANT] -= 1
        lists.vacant[index] = lists.vacant[tally[VACANT]]
    move(position, row, column)
    if own != NOWHERE and position.lines[own] == 0:
        lists.vacant[tally[VACANT]] = own
        tally[VACANT] += 1
    _suspect_victims(position, row, after, lists, tally)
    return after - before


def _sample_best(
    position: Position, row: int, lists: Lists, tally: np.ndarray, state: np.ndarray
) -> int:
    """A uniformly random best column, without a scan of the row; `NOWHERE` if that fails.

    Only a vacant column can be unattacked. If none is, any square attacked once is a best one, and
    on a large board a few random draws meet one.
    """
    n = len(position.columns)
    best, ties = NOWHERE, 0
    for index in range(tally[VACANT]):
        if _price(position, row, lists.vacant[index], tally) == 0:
            ties += 1
            if rng.below(state, ties) == 0:
                best = lists.vacant[index]
    if ties:
        return best
    for _ in range(min(n // 4, _SAMPLES)):
        column = rng.below(state, n)
        if _price(position, row, column, tally) == 1:
            return column
    return NOWHERE


def _price(position: Position, row: int, column: int, tally: np.ndarray) -> int:
    if column == position.columns[row] or is_blocked(position, row, column):
        return BARRED
    tally[EVALUATIONS] += 1
    return attackers(position, row, column)


def _scan_best(
    position: Position, row: int, prices: np.ndarray, tally: np.ndarray, state: np.ndarray
) -> int:
    tally[EVALUATIONS] += price_row(position, row, prices)
    if position.columns[row] != NOWHERE:
        prices[position.columns[row]] = BARRED
        tally[EVALUATIONS] -= 1
    best, lowest, ties = NOWHERE, BARRED - 1, 0
    for column in range(len(prices)):
        if prices[column] <= lowest:
            ties = ties + 1 if prices[column] == lowest else 1
            lowest = prices[column]
            if rng.below(state, ties) == 0:
                best = column
    return best


def _suspect_victims(
    position: Position, row: int, victims: int, lists: Lists, tally: np.ndarray
) -> None:
    """List the rows of the `victims` pieces that the piece in `row` attacks.

    Steps are so few that searching the rows costs less than keeping an index of every line.
    """
    columns, column = position.columns, position.columns[row]
    for start in range(0, len(columns), _BLOCK):
        if victims == 0:
            return
        stop = min(start + _BLOCK, len(columns))
        if not start - 2 <= row < stop + 2 and not _in_line(
            columns[start:stop], row - start, column
        ):
            continue
        for other in range(start, stop):
            down, across = abs(other - row), abs(columns[other] - column)
            if down == 0 or columns[other] == NOWHERE:
                continue
            if across == 0 or across == down or (position.leaps and across * down == 2):
                victims -= 1
                if not (position.fixed[other] or lists.listed[other]):
                    lists.listed[other] = True
                    lists.suspects[tally[SUSPECTS]] = other
                    tally[SUSPECTS] += 1


def _in_line(columns: np.ndarray, row: int, column: int) -> bool:
    """Whether any piece shares a line with a square. Branch-free in 32 bits, so it vectorises."""
    found = False
    for other in range(len(columns)):
        across, down = int32(columns[other] - column), int32(other - row)
        found |= (across == 0) | (across == down) | (int32(across + down) == 0)
    return found
