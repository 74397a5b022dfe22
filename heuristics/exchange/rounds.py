"""The schedule: rounds of annealing, each several times as long as the one before."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from knightboard.heuristics.exchange.annealing import DEAREST, anneal, lay
from knightboard.heuristics.exchange.chain import Style
from knightboard.heuristics.exchange.cycle import (
    BEST,
    BEST_LENGTH,
    EXCHANGES,
    LENGTH,
    SIDE,
    STEPS,
    Cycle,
    empty_cycle,
    value,
)
from knightboard.heuristics.exchange.goal import Goal, covering, goal_of
from knightboard.heuristics.exchange.graph import Puzzle, edges_along, graph_of
from knightboard.heuristics.exchange.lines import Ints
from knightboard.heuristics.exchange.starts import first_answer, relaxed
from knightboard.kernels import rng
from knightboard.problems.budget import Run
from knightboard.problems.packed import as_sequence
from knightboard.problems.results import Answer
from knightboard.problems.terms.tables import UNBOUNDED, Tables, tabulate

# How each kind of round begins, and what part of its heat is left at its end.
_TOUR = Style(heat=1.6, blur=0.35, pull=0.2, slack=0.3, ruin=0, inside=8), 0.16
_ROUTE = Style(heat=0.55, blur=0.3, pull=0.15, slack=1.0, ruin=4, inside=8), 0.3
_COVER = Style(heat=0.25, blur=0.5, pull=0.15, slack=1.0, ruin=0, inside=2), 1.0

_GROWTH = 4
_PATIENCE = 2  # rounds without a better solution
_SLICE = 20_000  # steps in one call of the kernel
_LEVELS, _REVIEWS = 20, 1000  # the fewest temperatures in a round, and its reviews of penalties


def usual_steps(squares: int) -> int:
    return min(15 * squares**3 + 2000, 10_000_000)


def solve(
    problem: Puzzle,
    run: Run,
    start: Any = None,
    *,
    steps: int | None = None,
    bound: int | None = None,
) -> Answer:
    """The best solution found. Without an objective, that is the first.

    `start` is a solution of the bare puzzle to begin from, as a list of squares.

    A caller limits the work by `steps`, of which there are a few million to a second; the answer
    then depends on the seed alone. Without it, the search takes `usual_steps`, and under a time
    limit goes on for as long as it still improves. Either way it cools faster if the time would
    end first, and it stops on reaching `bound`, a proved limit on the objective.
    """
    tables = tabulate(problem)
    puzzle = relaxed(problem, tables.avoided)
    if start is None:
        first = first_answer(puzzle, replace(run, budget=run.budget.uncounted()))
        if first.status == "infeasible":
            return Answer(reason=first.reason)
        start = first.solution
        if bound is None and isinstance(problem.maximize, str) and first.bound is not None:
            bound = int(first.bound)
    search = _Search(problem, puzzle, tables, bound, run)
    search.run(None if start is None else np.asarray(start) @ (problem.board.shape[1], 1), steps)
    stats = {"steps": search.steps, "exchanges": search.exchanges}
    if search.best is not None:
        return Answer(search.graph.squares[search.best], bound=bound, stats=stats)
    if run.budget.expired():
        return Answer(bound=bound, reason=run.budget.why_stopped(), stats=stats)
    return Answer(bound=bound, reason="it found no solution that keeps every rule", stats=stats)


class _Search:
    def __init__(
        self, problem: Puzzle, puzzle: Puzzle, tables: Tables, bound: int | None, run: Run
    ) -> None:
        self.graph = graph_of(puzzle, tables, run.budget)
        self._sign = tables.sign
        self._constant = tables.objective.constant if tables.objective else 0
        enough = -UNBOUNDED if bound is None else self._sign * bound - self._constant
        self._goal = goal_of(problem, tables, self.graph, enough)
        self._run, self._random = run, rng.state(run.seed)
        self.best: Ints | None = None
        self._value = UNBOUNDED
        self.steps = self.exchanges = 0

    def run(self, nodes: Ints | None, steps: int | None) -> None:
        """Each round begins at the best solution.

        Until there is one, every other round begins from nothing, which suits a route that must
        stay short. A tour is first grown until it covers the board.
        """
        for number, size in enumerate(self._sizes(steps)):
            if self.best is None and number % 2:
                nodes = None
            edges = None if nodes is None else edges_along(self.graph, nodes)
            if edges is None and self._goal.squares:
                nodes = self._anneal(covering(self.graph), None, size)
                edges = edges_along(self.graph, nodes)
                if edges is None or len(edges) < self._goal.squares:
                    nodes = None
                    continue
            nodes = self._anneal(self._goal, edges, size)
            nodes = nodes if self.best is None else self.best

    def _sizes(self, steps: int | None) -> Iterator[float]:
        """The steps of each round. An endless one takes the time that is left."""
        budget, squares = self._run.budget, len(self.graph.open)
        total = usual_steps(squares) if steps is None else steps
        goes_on = steps is None and budget.time_limit is not None
        size, idle, begun = total * (1 - 1 / _GROWTH), 0, budget.elapsed()
        while size > 100 * squares:
            size /= _GROWTH
        while True:
            before, spent = self._value, budget.elapsed() - begun
            is_last = size * (1 + _GROWTH / 2) * spent > self.steps * budget.remaining()
            yield math.inf if goes_on and self.steps and is_last else size
            idle = 0 if self._value < before else idle + 1
            is_spent = self.steps >= 0.9 * total and (not goes_on or idle >= _PATIENCE)
            if is_spent or self._value <= self._goal.enough or budget.expired():
                return
            size = size * _GROWTH if goes_on else min(size * _GROWTH, total - self.steps)

    def _anneal(self, goal: Goal, edges: Ints | None, size: float) -> Ints:
        """One round, from these edges or from nothing. Returns the squares that it ends with."""
        graph, budget = self.graph, self._run.budget
        cycle = self._laid(goal, edges)
        seconds, done, first = budget.remaining() + 1e-9, 0.0, self.steps
        begun, pace = budget.elapsed(), int(min(size, _GROWTH * self.steps + 10**5))
        self._keep(goal, cycle)
        while done < 1 and cycle.tally[BEST] > goal.enough and not budget.expired():
            if self.best is not None and (cycle.price * goal.unit).max() > 0.99 * DEAREST:
                # No price will mend the limit from here.
                prices, cycle = cycle.price, self._laid(goal, edges_along(graph, self.best))
                cycle.price[1:] = prices[1:] / 2
            style, period = self._style(goal, done), pace // _REVIEWS + 10
            self._slice(goal, cycle, style, min(_SLICE, pace // _LEVELS + 1), period)
            self._keep(goal, cycle)
            done = max((self.steps - first) / size, (budget.elapsed() - begun) / seconds)
        return self._squares(cycle.order[cycle.tally[SIDE], : cycle.tally[LENGTH]])

    def _slice(self, goal: Goal, cycle: Cycle, style: Style, size: int, period: int) -> None:
        """Exchanges at one temperature. A chain is never cut short, so it may pass a limit."""
        counter, tally = self._run.budget.steps, cycle.tally
        end, read = int(tally[STEPS]) + size, partial(self._read, goal, cycle)
        while tally[STEPS] < end and tally[BEST] > goal.enough and not counter.is_spent:
            steps, exchanges = int(tally[STEPS]), int(tally[EXCHANGES])
            until = steps + counter.allow(end - steps)
            anneal(self.graph, goal, cycle, style, until, period, self._random)
            steps, exchanges = int(tally[STEPS]) - steps, int(tally[EXCHANGES]) - exchanges
            self.steps, self.exchanges = self.steps + steps, self.exchanges + exchanges
            counter.took(steps, "move" if exchanges else None, read)

    def _read(self, goal: Goal, cycle: Cycle) -> tuple[Any, int | None]:
        """A tour that is still growing has no objective yet."""
        side = cycle.tally[SIDE]
        nodes = self._squares(cycle.order[side, : cycle.tally[LENGTH]])
        cost: int | None = int(self._goal.squares) - len(nodes)
        if self._goal.has_objective:
            is_scored = goal is self._goal and len(nodes)
            total = int(value(goal, cycle, 0, side)) + self._constant
            cost = self._sign * total if is_scored else None
        return as_sequence(self.graph.squares[nodes]), cost

    def _laid(self, goal: Goal, edges: Ints | None) -> Cycle:
        cycle = empty_cycle(self.graph, goal)
        lay(self.graph, goal, cycle, self.graph.fixed if edges is None else edges)
        self._run.budget.steps.begin(partial(self._read, goal, cycle))
        return cycle

    def _style(self, goal: Goal, done: float) -> Style:
        """Cooling ends at the scale of the objective's finest part. An orbit counts as one move."""
        style, cooling = _COVER if goal is not self._goal else _TOUR if goal.squares else _ROUTE
        scale, copies = goal.finest**done, self.graph.copies
        return style._replace(
            heat=style.heat * cooling**done * scale * copies,
            blur=style.blur * scale,
            pull=style.pull * scale,
            slack=style.slack * copies,
        )

    def _keep(self, goal: Goal, cycle: Cycle) -> None:
        if goal is self._goal and cycle.tally[BEST] < self._value:
            self._value = int(cycle.tally[BEST])
            self.best = self._squares(cycle.best[: cycle.tally[BEST_LENGTH]])
            if goal.has_objective:
                self._run.note(self._sign * (self._value + self._constant))

    def _squares(self, nodes: Ints) -> Ints:
        return nodes[nodes < self.graph.source]
