"""What a flow's cap on repeats leaves proved.

Three arguments show that it loses nothing. A loop can be cut out of a route, if all limits are
upper ones. The objective rises with each move, so a route over the cap is dearer than a known
one. Or a relaxation of the routes over the cap has no solution.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ortools.sat.python import cp_model

from knightboard.models import cpsat
from knightboard.models.terms.expressions import expression
from knightboard.models.terms.vocabulary import Expression, flat, total
from knightboard.models.walks.model import MAX_CAP, FlowModel
from knightboard.models.walks.states import States
from knightboard.problems.budget import Budget, OutOfTime, Run
from knightboard.problems.judge import check
from knightboard.problems.results import Answer, Edited
from knightboard.problems.routes.problem import ShortestPath
from knightboard.problems.terms.constraints import Avoid, NoRevisit, Visit
from knightboard.problems.terms.linear import Comparison
from knightboard.problems.terms.problem import objective_of, without_own

_MAX_SUM = 2**61  # CP-SAT refuses a sum that could overflow
_MAX_EXACT = 2**53  # it compares a solution with its bound as floats


class WalkModel(FlowModel):
    """Open to any change: every flow is a route, and claims allow for the cap."""

    def _state(self) -> None:
        super()._state()
        if self._is_loop_free():
            self._set_cap(1)
            return
        sums = [self._goal(), *(x for x, _ in self._limits)]
        reach = max(sum(map(abs, flat(x).coeffs)) for x in sums)
        self._max_cap = max(1, min(MAX_CAP, _MAX_SUM // (reach + 1)))
        self._set_cap(min(self._cap, self._max_cap))
        self._connect()
        if not self._are_limits_upper():
            self._add_parity()

    def _is_loop_free(self) -> bool:
        return False

    def _goal(self) -> Expression:
        objective = objective_of(self.problem)
        assert objective is not None
        return expression(self, objective.term)

    def _rise(self) -> tuple[int, int]:
        """The least that a route is worth before its first move, and the least that a move adds."""
        goal, flow = flat(self._goal()), self._flows[0]
        factors = {x.index: k for x, k in zip(goal.vars, goal.coeffs, strict=True)}
        added: tuple[list[int], list[int]] = [0], []
        for step, times in zip(flow.states.steps, flow.times, strict=True):
            added[step.is_move].append(factors.get(times.index, 0))
        crossing, move = min(added[False]), min(added[True], default=1)
        return goal.offset + crossing, max(1, move + crossing)

    def _answer(self, run: Run, parameters: Mapping[str, Any]) -> Answer:
        if self._is_once or not self._is_connected:
            return cpsat.answer(self, run, parameters)
        (base, rise), inner = self._rise(), replace(run, trace=None if run.trace is None else [])
        # Below this level, the linear relaxation leaves out what connects the flow.
        found = cpsat.answer(self, inner, {"linearization_level": 2, **parameters})
        # A route over the cap has at least that many moves, so it is worth more than this.
        floor = min(base + self._cap * rise - 1, _MAX_EXACT)
        for point in inner.trace or ():
            assert run.trace is not None
            run.trace.append(point._replace(bound=point.bound and min(point.bound, floor)))
        if found.status == "infeasible":
            return found if self._is_cap_idle(run) else self._unproved(found, floor)
        if found.bound is None or found.bound <= floor:
            return found
        value = None if found.solution is None else check(self.problem, found.solution).objective
        cap = self._cap if value is None else min(int(value - base) // rise + 1, self._max_cap)
        if cap > self._cap:
            self._set_cap(cap)
            again = self._answer(run, parameters)
            if again.solution and (check(self.problem, again.solution).objective or 0) <= (
                value or 0
            ):
                return again
        elif self._is_cap_idle(run) and found.bound <= _MAX_EXACT:
            return found
        return self._unproved(found, floor)

    def _answer_to_own_objective(
        self, run: Run, parameters: Mapping[str, Any]
    ) -> tuple[Answer, Edited]:
        found, mark = super()._answer_to_own_objective(run, parameters)
        is_claim = found.status == "infeasible" or mark.bound is not None
        if not is_claim or self._is_once or self._is_cap_idle(run):
            return found, mark
        return self._unproved(found, None), Edited(mark.objective)

    def _unproved(self, found: Answer, floor: int | None) -> Answer:
        reason = (
            f"the model holds only routes that repeat no move over {self._cap:,} times, and "
            f"{'has none' if found.status else 'others may be better'}; "
            "for a proof, limit the moves, as with where(moves <= 100)"
        )
        return replace(found, status=None, bound=floor, reason=reason)

    def _is_cap_idle(self, run: Run) -> bool:
        """Whether it is proved that no route passes the cap, whatever the user has added."""
        try:
            beyond = _Beyond(without_own(self.problem), run.budget, self._cap + 1)
        except OutOfTime:
            return False
        quiet = replace(run, trace=None)
        return not beyond.cp.validate() and cpsat.answer(beyond, quiet, {}).status == "infeasible"


class FixedWalkModel(WalkModel):
    """For a model that nobody will change. Where loops can be cut out, a best route has none.

    It then takes each step at most once, and a loop that lies apart would only add to its cost.
    """

    def _is_loop_free(self) -> bool:
        kept = Comparison | Visit | Avoid | NoRevisit
        is_kept = all(isinstance(x, kept) for x in self.problem.constraints)
        return is_kept and (self._has_legs or not self._waypoints) and self._are_limits_upper()


class _Beyond(FlowModel):
    """A relaxation of the routes that take some step at least `often` times.

    From such a route, cut out loops for as long as one has only steps taken more than `often`
    times. What is left has the same steps, each at most `often` times their number and once more.
    A sum can have changed only through steps that it still takes `often` times.
    """

    def __init__(self, problem: ShortestPath, budget: Budget, often: int) -> None:
        self._often = often
        super().__init__(problem, budget)

    def _first_cap(self, states: States) -> int:
        return self._often * len(states.steps) + 1

    def _state(self) -> None:
        for constraint in self.problem.constraints:
            self._post(constraint)  # type: ignore[arg-type]
        self._connect()
        self.cp.add(total(self._flows[0].times) >= self._often)

    def _require(self, expression: Expression, allowed: cp_model.Domain) -> None:
        parts, value = flat(expression), total([expression])
        fell, rose = self.cp.new_bool_var(""), self.cp.new_bool_var("")
        for flag, sign in ((fell, 1), (rose, -1)):
            steps = (x for x, k in zip(parts.vars, parts.coeffs, strict=True) if sign * k > 0)
            self.cp.add(total(steps) >= self._often).only_enforce_if(flag)
        self.cp.add_linear_expression_in_domain(value, allowed).only_enforce_if(~fell, ~rose)
        self.cp.add_linear_constraint(value, allowed.min(), cp_model.INT_MAX).only_enforce_if(~fell)
        self.cp.add_linear_constraint(value, cp_model.INT_MIN, allowed.max()).only_enforce_if(~rose)

    def _passing(self, value: cpsat.Value, budget: Budget) -> Any:
        """Its solutions need not be routes, and only their existence matters."""
        return iter([[]])
