"""Min-conflicts in numpy, for boards too small to be worth loading the compiler for."""

from random import Random

import numpy as np

from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens, leaps
from knightboard.problems.results import Answer

_STEPS = 8000
_BARRED = 2**40
_LEAPS = ((-2, 1), (-1, 2), (1, 2), (2, 1))


def min_conflicts(problem: Queens, run: Run) -> Answer:
    """One attempt, in quadratic time. The constraints must not contradict each other."""
    board, random, n = _Board(problem), Random(run.seed), problem.n
    for row, column in problem.placed:
        board.move(row, column)
    free = np.flatnonzero(board.columns < 0)
    for row in free.tolist():
        run.budget.check()
        board.relocate(row, random)
    steps = 0
    while len(attacked := free[board.attacked()[free]]) and steps < _STEPS:
        run.budget.check()
        board.relocate(int(random.choice(attacked.tolist())), random)
        steps += 1
    stats = {"steps": steps, "evaluations": (len(free) + steps) * n}
    return Answer(None if len(attacked) else board.columns, stats=stats)


class _Board:
    def __init__(self, problem: Queens) -> None:
        n = self._n = problem.n
        self.columns = np.full(n, -3)  # Out of a knight's reach of every real column.
        self._leaps = _LEAPS if leaps(problem) else ()
        self._on_column, self._on_diagonal, self._on_anti = np.zeros((3, 2 * n), np.int64)
        self._blocked: list[list[int]] = [[] for _ in range(n)]
        for row, column in problem.blocked:
            self._blocked[row].append(column)

    def move(self, row: int, column: int) -> None:
        for at, change in ((self.columns[row], -1), (column, 1)):
            if at >= 0:
                self._on_column[at] += change
                self._on_diagonal[self._n - row + at] += change
                self._on_anti[row + at] += change
        self.columns[row] = column

    def relocate(self, row: int, random: Random) -> None:
        """Move a row's piece to the other square that the fewest pieces attack, ties at random."""
        n, columns = self._n, self.columns
        prices = self._on_column[:n] + self._on_diagonal[n - row :][:n] + self._on_anti[row:][:n]
        for down, across in self._leaps:
            if 0 <= row + down < n:
                for column in (columns[row + down] - across, columns[row + down] + across):
                    if 0 <= column < n:
                        prices[column] += 1
        if self._blocked[row]:
            prices[self._blocked[row]] = _BARRED
        if columns[row] >= 0:
            prices[columns[row]] = _BARRED - 1
        best = np.flatnonzero(prices == prices.min())
        self.move(row, int(best[random.randrange(len(best))]))

    def attacked(self) -> np.ndarray:
        """Whether each row's piece is under attack."""
        columns, rows = self.columns, np.arange(self._n)
        lines = self._on_diagonal[self._n - rows + columns] + self._on_anti[rows + columns]
        attacked: np.ndarray = self._on_column[columns] + lines > 3
        for down, across in self._leaps[2:]:
            pairs = abs(columns[down:] - columns[:-down]) == across
            attacked[down:] |= pairs
            attacked[:-down] |= pairs
        return attacked
