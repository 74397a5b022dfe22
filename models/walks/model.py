"""The routes of a `ShortestPath` as flows, with each step taken up to `_cap` times."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import networkx as nx
from ortools.sat.python import cp_model

from knightboard.graphs.network import build_graph
from knightboard.models.base import RELAXATION_FIRST, Model, Value
from knightboard.models.terms.constraints import DIFFERENCES
from knightboard.models.terms.vocabulary import Expression, Move, evaluate, flat, total
from knightboard.models.variables import ByEdge, BySquare
from knightboard.models.walks.flow import Flow
from knightboard.models.walks.states import States, on_board, with_legs, with_order, with_turns
from knightboard.problems.budget import Budget
from knightboard.problems.routes.problem import ShortestPath
from knightboard.problems.rules import periods
from knightboard.problems.squares import Square
from knightboard.problems.terms.constraints import Avoid, Constraint, NoRevisit, Visit
from knightboard.problems.terms.linear import Comparison, Term
from knightboard.problems.terms.measures import On, Turns
from knightboard.problems.terms.problem import bare, measures_in
from knightboard.problems.terms.regions import Squares

_MOST_FOR_LEGS = 400_000  # steps; beyond that, only being connected leads a route to a waypoint
MAX_CAP = 10**6


def _required(constraint: Constraint) -> Sequence[Square]:
    """The squares that every route must come to, as for `on(square) >= 1`."""
    match constraint:
        case Visit(squares):
            return squares
        case Comparison(Term(((On(Squares((square,))), _),), left), relation, Term((), right)):
            return [] if DIFFERENCES[relation].contains(left - right) else [square]
    return []


class FlowModel(Model[ShortestPath]):
    """`arcs[a, b]` is how often the route goes from a to b, and `visited[square]` whether it
    comes there. A memory that is asked for later adds a finer flow, which sums to the last."""

    _parameters = RELAXATION_FIRST

    def _build(self, budget: Budget) -> None:
        problem = self.problem
        self._is_once = NoRevisit() in problem.constraints
        self._is_connected = False
        self._limits: list[tuple[Expression, cp_model.Domain]] = []
        self._orders = [
            x.squares for x in problem.constraints if isinstance(x, Visit) and x.ordered
        ]
        states = on_board(problem, self._avoided(), budget)
        items = [
            x for x in (*problem.constraints, problem.minimize) if isinstance(x, Comparison | Term)
        ]
        self._has_turns = any(Turns() in measures_in(x) for x in items)
        states = with_turns(states, periods(problem)) if self._has_turns else states
        for squares in dict.fromkeys(self._orders):
            states = with_order(states, problem.start, squares)
        self._waypoints = self._loose_waypoints()
        self._has_legs = 0 < len(self._waypoints) * len(states.steps) <= _MOST_FOR_LEGS
        states = with_legs(states, self._waypoints) if self._has_legs else states
        self._cap = self._first_cap(states)
        self._flows = [Flow(self, states, self._cap)]
        if self._has_legs:
            self._flows[0].order_legs(len(self._waypoints))

    def _first_cap(self, states: States) -> int:
        """Room for a route over the whole board, and for every number in a comparison."""
        comparisons = [x for x in self.problem.constraints if isinstance(x, Comparison)]
        number = max((abs(x.left.constant - x.right.constant) for x in comparisons), default=0)
        return 1 if self._is_once else min(100 + self.problem.board.costs.size + number, MAX_CAP)

    def _avoided(self) -> set[Square]:
        board = self.problem.board
        masks = (x.region.weights(board) for x in self.problem.constraints if isinstance(x, Avoid))
        return {(int(r), int(c)) for mask in masks for r, c in zip(*mask.nonzero(), strict=True)}

    def _loose_waypoints(self) -> list[Square]:
        """Those that neither the ends nor an order already force on the route."""
        problem = self.problem
        forced = {problem.start, problem.end}.union(*self._orders)
        return sorted({x for rule in problem.constraints for x in _required(rule)} - forced)

    def _set_cap(self, cap: int) -> None:
        self._cap, variables = cap, self.cp.proto.variables
        for flow in self._flows:
            for times in flow.times:
                variables[times.index].domain[1] = cap

    def _connect(self) -> None:
        self._is_connected, flow = True, self._flows[-1]
        (flow.connect_once if self._is_once else flow.connect)()

    def _add_parity(self) -> None:
        """Implied, but hard to find by search: if each move changes colour, the ends fix whether
        their number is odd."""
        steps = self._flows[0].states.steps
        if any(sum(x.here + x.there) % 2 != x.is_move for x in steps):
            return
        made, odd = total(self._moves().values()), sum(self.problem.start + self.problem.end) % 2
        limits = [(flat(x - made), allowed) for x, allowed in self._limits]
        if all(rest.vars for rest, _ in limits):  # without a limit on moves, it only hinders
            return
        half = self._helper(0, MAX_CAP * len(steps), lambda values: evaluate(made, values) // 2)
        self.cp.add(made == 2 * half + odd)
        for rest, allowed in limits:  # CP-SAT does not see that two long sums are one
            if not rest.vars:
                super()._require(2 * half + odd + rest.offset, allowed)

    def _refine(self, states: States) -> None:
        coarse, fine = self._flows[-1], Flow(self, states, self._cap)
        parts = fine.grouped(lambda step: step.coarse)
        for at, times in enumerate(coarse.times):
            self.cp.add(times == parts.get(at, 0))
        self._flows.append(fine)
        if self._is_connected:
            self._connect()

    def _stands(self) -> dict[Square, Expression]:
        stands, start = self._flows[0].grouped(lambda step: step.there), self.problem.start
        return stands | {start: stands.get(start, 0) + 1}

    def _moves(self) -> dict[Move, Expression]:
        return self._flows[0].grouped(lambda x: (x.here, x.there) if x.is_move else None)

    def _turns(self) -> Expression:
        if not self._has_turns:
            self._refine(with_turns(self._flows[-1].states, periods(self.problem)))
        return self._flows[0 if self._has_turns else -1].grouped(lambda x: x.is_turn).get(True, 0)

    def _require_order(self, squares: Sequence[Square]) -> None:
        if squares not in self._orders:
            self._orders.append(tuple(squares))
            self._refine(with_order(self._flows[-1].states, self.problem.start, squares))

    def _require(self, expression: Expression, allowed: cp_model.Domain) -> None:
        self._limits.append((expression, allowed))
        super()._require(expression, allowed)

    def _are_limits_upper(self) -> bool:
        """Whether every comparison that a route meets, it also meets with a loop cut out."""
        for expression, allowed in self._limits:
            parts = flat(expression)
            sign = -1 if any(k < 0 for k in parts.coeffs) else 1
            least, signed = sign * parts.offset, allowed if sign > 0 else allowed.negation()
            ranges = signed.intersection_with(cp_model.Domain(least, cp_model.INT_MAX))
            is_upper = ranges.flattened_intervals()[::2] in ([], [least])
            if any(sign * k < 0 for k in parts.coeffs) or (parts.vars and not is_upper):
                return False
        return True

    def _readings(self, value: Value, budget: Budget) -> Iterator[list[Square]]:
        return ([self.problem.start, *x] for x in self._flows[-1].trails(value, budget))

    def _read(self, value: Value) -> list[Square]:
        return next(self._readings(value, Budget()))

    def _assignment(self, solution: Sequence[Square]) -> Iterable[tuple[cp_model.IntVar, int]]:
        return (pair for flow in self._flows for pair in flow.assignment(solution))

    def _exclude(self, value: Value) -> None:
        flow = self._flows[-1]
        taken = flow.taken(value)
        fewer = [self._positive(times - flow.times[at]) for at, times in taken.items()]
        self.cp.add(total(flow.times) > taken.total()).only_enforce_if([~x for x in fewer])

    def _may_repeat(self) -> bool:
        """A route that passes a waypoint twice may begin its leg either time."""
        return self._has_legs or super()._may_repeat()

    @cached_property
    def graph(self) -> nx.DiGraph:
        """With free edges between the teleports, under either rule."""
        return build_graph(replace(bare(self.problem), teleport="optional"), self._budget)

    @cached_property
    def arcs(self) -> ByEdge:
        arcs = ByEdge("arcs", self.problem.board)
        steps = self._flows[0].grouped(lambda step: (step.here, step.there))
        with self._defining():
            for edge in self.graph.edges:
                arcs[edge] = self._named(steps.get(edge, 0), 0, 2**31)
        return arcs

    @cached_property
    def visited(self) -> BySquare:
        return self._flags("visited", self.graph)

    @cached_property
    def first(self) -> BySquare:
        return self._flags("first", [self.problem.start])

    @cached_property
    def last(self) -> BySquare:
        return self._flags("last", [self.problem.end])

    def _flags(self, name: str, squares: Iterable[Square]) -> BySquare:
        flags, stands = BySquare(name, self.problem.board), self._stands()
        with self._defining():
            for square in squares:
                flags[square] = self._positive(stands.get(square, 0))
        return flags
