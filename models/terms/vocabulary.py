"""What a model knows of its solution. Terms and constraints are written in these words alone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from ortools.sat.python import cp_model
from ortools.sat.python.cp_model_helper import FlatIntExpr

from knightboard.problems.budget import Budget
from knightboard.problems.squares import Square
from knightboard.problems.terms.measures import Measure

Expression = Any  # a linear expression of CP-SAT's, or an integer
Move = tuple[Square, Square]
Values = dict[int, int]  # by the variables' indices


def total(parts: Iterable[Expression]) -> cp_model.LinearExpr:
    return cp_model.LinearExpr.sum(list(parts))


def flat(expression: Expression) -> FlatIntExpr:
    """An expression with each variable once, as `vars`, `coeffs` and `offset`."""
    return FlatIntExpr(total([expression]))


def evaluate(expression: Expression, values: Values) -> int:
    parts = flat(expression)
    return parts.offset + sum(
        k * values[x.index] for x, k in zip(parts.vars, parts.coeffs, strict=True)
    )


class Vocabulary:
    """A model supplies the words that its kind has.

    Helper variables are made here, so that each follows from the solution and has a hint.
    """

    def __init__(self, problem: Any, budget: Budget, cp: cp_model.CpModel) -> None:
        self.problem, self.cp, self._budget = problem, cp, budget
        self._measured: dict[Measure, Expression] = {}
        self._helpers: list[tuple[cp_model.IntVar, Callable[[Values], int]]] = []

    def _stands(self) -> Mapping[Square, Expression]:
        """How often the solution has each square. Those that it cannot have may be missing."""
        raise NotImplementedError

    def _moves(self) -> Mapping[Move, Expression]:
        """How often it makes each move. A crossing is none."""
        raise NotImplementedError

    def _turns(self) -> Expression:
        raise NotImplementedError

    def _position(self, square: Square) -> Expression:
        raise NotImplementedError

    def _require_order(self, squares: Sequence[Square]) -> None:
        raise NotImplementedError

    def _require(self, expression: Expression, allowed: cp_model.Domain) -> None:
        self.cp.add_linear_expression_in_domain(total([expression]), allowed)

    @cached_property
    def _ways(self) -> dict[Move, list[Expression]]:
        """For each line, with its lesser end first, the moves along it."""
        ways: dict[Move, list[Expression]] = {}
        for move, made in self._moves().items():
            ways.setdefault((min(move), max(move)), []).append(made)
        return ways

    @cached_property
    def _lines(self) -> dict[Move, cp_model.IntVar]:
        """Whether the solution moves along each line, in either direction."""
        if self.problem._form == "walk":
            return {line: self._positive(total(ways)) for line, ways in self._ways.items()}
        return {line: self._named(total(ways), 0, 1) for line, ways in self._ways.items()}

    def _helper(self, least: int, most: int, rule: Callable[[Values], int]) -> cp_model.IntVar:
        self._budget.check()
        variable = self.cp.new_int_var(least, most, "")
        self._helpers.append((variable, rule))
        return variable

    def _named(self, expression: Expression, least: int, most: int) -> cp_model.IntVar:
        variable = self._helper(least, most, lambda values: evaluate(expression, values))
        self.cp.add(variable == expression)
        return variable

    def _positive(
        self, expression: Expression, flag: cp_model.IntVar | None = None
    ) -> cp_model.IntVar:
        self._budget.check()
        flag = self.cp.new_bool_var("") if flag is None else flag
        self._helpers.append((flag, lambda values: evaluate(expression, values) > 0))
        self.cp.add(expression >= 1).only_enforce_if(flag)
        self.cp.add(expression <= 0).only_enforce_if(~flag)
        return flag

    def _all(self, *flags: cp_model.IntVar) -> cp_model.IntVar:
        every = self._helper(0, 1, lambda values: all(values[x.index] for x in flags))
        self.cp.add_bool_and(flags).only_enforce_if(every)
        self.cp.add_bool_or([every, *(~x for x in flags)])
        return every
