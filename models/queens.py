"""The CP-SAT model of queens and amazes: a Boolean for each square that can hold a piece."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from ortools.sat.python import cp_model

from knightboard.models import listing
from knightboard.models.base import Model, Value
from knightboard.models.variables import ByRow
from knightboard.problems.budget import Budget, Run
from knightboard.problems.queens.problem import Queens, leaps
from knightboard.problems.results import Answer, Tally
from knightboard.problems.squares import Square

_LEAPS_DOWN = ((1, -2), (1, 2), (2, -1), (2, 1))


class QueensModel(Model[Queens]):
    """`columns[row]` is the column of that row's piece."""

    def _build(self, budget: Budget) -> None:
        self._holds: dict[Square, cp_model.IntVar] = {}
        self.columns = ByRow()
        for row, candidates in enumerate(self._candidates()):
            budget.check()
            self._add_row(row, candidates)
        self._add_lines(budget)
        if leaps(self.problem):
            self._add_leaps(budget)
        for square in self.problem.placed:
            self.cp.add_bool_or([self._holds[square]] if square in self._holds else [])

    def _candidates(self) -> Iterator[list[int]]:
        """Each row's columns, without the blocked and those in line with a placed piece.

        Leaving these out is what keeps a large, nearly full board small.
        """
        n, placed, blocked = self.problem.n, self.problem.placed, set(self.problem.blocked)
        given = dict(placed)
        vacant = sorted(set(range(n)) - {column for _, column in placed})
        if len(given) < len(placed) or len(vacant) > n - len(placed):
            vacant = []  # two share a line, and the size limit counts on their filling one each
        diagonals = {row - column for row, column in placed}
        antidiagonals = {row + column for row, column in placed}
        for row in range(n):
            if row in given:
                columns = [given[row]]
            else:
                columns = [
                    c for c in vacant if row - c not in diagonals and row + c not in antidiagonals
                ]
            yield [column for column in columns if (row, column) not in blocked]

    def _add_row(self, row: int, candidates: list[int]) -> None:
        holds = [self.cp.new_bool_var(f"holds({row},{column})") for column in candidates]
        self._holds.update(zip([(row, column) for column in candidates], holds, strict=True))
        self.cp.add_exactly_one(holds)
        self.columns.append(self.cp.new_int_var(0, self.problem.n - 1, f"column({row})"))
        self.cp.add(self.columns[row] == cp_model.LinearExpr.weighted_sum(holds, candidates))

    def _add_lines(self, budget: Budget) -> None:
        """Exactly one piece on each column, and at most one on each diagonal.

        Under any wrap there are just n diagonals each way, so each of them has a piece too.
        """
        n, wraps = self.problem.n, self.problem.wrap != "none"
        for slope in (0, -1, 1):
            lines: dict[int, list[cp_model.IntVar]] = defaultdict(list)
            for (row, column), holds in self._holds.items():
                lines[(column + slope * row) % (n if wraps else 2 * n)].append(holds)
            is_full = wraps or not slope
            for line in range(n) if is_full else list(lines):
                budget.check()
                (self.cp.add_exactly_one if is_full else self.cp.add_at_most_one)(lines[line])

    def _add_leaps(self, budget: Budget) -> None:
        n, wrap = self.problem.n, self.problem.wrap
        # An axis that does not wrap repeats too far off to matter.
        rows, columns = (n if wrap in (x, "both") else n + 2 for x in ("rows", "columns"))
        for (row, column), holds in self._holds.items():
            budget.check()
            reached = [((row + r) % rows, (column + c) % columns) for r, c in _LEAPS_DOWN]
            empty = [~self._holds[x] for x in reached if x in self._holds and x != (row, column)]
            self.cp.add_bool_and(empty).only_enforce_if(holds)

    def _stands(self) -> dict[Square, cp_model.IntVar]:
        return self._holds

    def _exclude(self, value: Value) -> None:
        self.cp.add_bool_or([~self._holds[square] for square in enumerate(self._read(value))])

    def _read(self, value: Value) -> list[int]:
        return [value(column) for column in self.columns]

    def _assignment(self, solution: Sequence[int]) -> Iterable[tuple[cp_model.IntVar, int]]:
        yield from zip(self.columns, solution, strict=True)
        for (row, column), holds in self._holds.items():
            yield holds, int(solution[row] == column)


def solve(problem: Queens, run: Run, **parameters: Any) -> Answer:
    return QueensModel(problem, run.budget)._answer(run, parameters)


def count(problem: Queens, run: Run, *, unique: bool = False, **parameters: Any) -> Tally:
    keep = partial(_is_first, problem) if unique else None
    return listing.count(QueensModel(problem, run.budget), run, parameters, keep)


def solutions(
    problem: Queens, run: Run, *, unique: bool = False, **parameters: Any
) -> Iterator[list[int]]:
    for columns in listing.solutions(QueensModel(problem, run.budget), run, parameters):
        if not unique or _is_first(problem, columns):
            yield columns


def _is_first(problem: Queens, columns: list[int]) -> bool:
    """Whether no rotation or reflection is a solution that sorts before this one."""
    image = squares = list(enumerate(columns))
    for _ in range(4):
        image = [(column, problem.n - 1 - row) for row, column in image]
        for other in (set(image), {(column, row) for row, column in image}):
            is_solution = other.issuperset(problem.placed) and other.isdisjoint(problem.blocked)
            if is_solution and sorted(other) < squares:
                return False
    return True
