"""Complete search under constraints: the best route, and counting or listing all of them."""

import contextlib
import math
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

import numpy as np

from knightboard.graphs.circuits.move_lists import density
from knightboard.graphs.tours.graph import Integers
from knightboard.kernels.jit import interpreted, is_loaded
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.packed import as_sequence
from knightboard.problems.results import Answer, Tally
from knightboard.problems.steps import Descent
from knightboard.problems.terms.tables import UNBOUNDED
from knightboard.search.simple_paths.cases import Case, Cases, Purpose
from knightboard.search.simple_paths.demands import Demands, SimplePath
from knightboard.search.simple_paths.loop import EXHAUSTED, FOUND, PAUSED, STEP_WORK, advance
from knightboard.search.simple_paths.walk import DEPTH, FLOOR, NODES, ROUTES, SURVEYS, VALUE, WORK

INTERPRETED_WORK = 20_000  # about a tenth of the time that loading the compiled loop takes
_INTERPRETED_SQUARES = 400
_INTERPRETED_SLICE, _SLICE = 1 << 12, 1 << 20
_FEW_CASES = 16  # as from a fixed start
_PROBE_SHARE = 16  # once a route is known, the systematic search gets this many times their work


class _Walker:
    """Runs the cases against the clock: interpreted at first, compiled once that pays.

    Both run the same source, so the answers do not depend on when it switches.
    """

    def __init__(self, problem: SimplePath, run: Run, purpose: Purpose) -> None:
        self.demands = Demands(problem, run.budget, is_ranked=purpose == "best")
        run.budget.check()
        self.cases, self.run, self.work = Cases(self.demands, purpose), run, 0
        self.stats: Counter[str] = Counter(expanded=0)
        self._is_counting = purpose == "count"
        self._waiting = iter(range(len(self.cases)))
        self._lanes: list[Case] = []

    def walk(self, cases: list[Case], work: int) -> list[int]:
        """Give each case this much more work, on a thread of its own. Returns the outcomes.

        It raises `OutOfTime` only before it starts, so a search that resumes has lost nothing.
        """
        self.run.budget.check()
        before = [case.walk.registers.copy() for case in cases]
        may_interpret = self.demands.graph.size <= _INTERPRETED_SQUARES and not is_loaded(advance)
        toil = density(self.demands.graph.first)  # of a unit of work

        def go(case: Case, start: Any) -> int:
            outcome, until = PAUSED, int(start[WORK]) + work
            while outcome == PAUSED and (done := int(case.walk.registers[WORK])) < until:
                if self.run.budget.expired():
                    break
                spent = toil * (self.work + done - start[WORK])
                is_early = may_interpret and spent < INTERPRETED_WORK
                with interpreted(is_early):
                    stop = min(
                        until,
                        done + (_INTERPRETED_SLICE if is_early else _SLICE) // toil + (toil > 1),
                    )
                    outcome = self._advance(case, stop)
            return outcome

        try:
            # Only this thread can stop the clock for the compiler.
            if len(cases) == 1 or not is_loaded(advance) or work < _SLICE // 16:
                return list(map(go, cases, before))
            with ThreadPoolExecutor(len(cases), "knightboard-search") as pool:
                return list(pool.map(go, cases, before))
        finally:
            for case, start in zip(cases, before, strict=True):
                self.work += int(case.walk.registers[WORK] - start[WORK])
                self.stats["expanded"] += int(case.walk.registers[NODES] - start[NODES])

    def _advance(self, case: Case, until: int) -> int:
        net, rows = self.demands.net, self.demands.rows
        return advance(net, rows, case.links, case.walk, until, self._is_counting)

    def open(self, index: int, random: Random | None = None) -> Case:
        self.work += self.demands.graph.size + 20 * STEP_WORK
        return self.cases.open(index, random)

    def turn(self, work: int = _SLICE) -> list[tuple[Case, int]]:
        """Work on the first unfinished cases, one to a thread. Empty once none is left."""
        while len(self._lanes) < self.run.threads and (x := next(self._waiting, None)) is not None:
            self._lanes.append(self.open(x))
        outcomes = (
            list(zip(self._lanes, self.walk(self._lanes, work), strict=True)) if self._lanes else []
        )
        self._lanes = [case for case, outcome in outcomes if outcome != EXHAUSTED]
        return outcomes


class Search(_Walker):
    """The search for a best route, which can be told of better ones between two spells of work.

    One wrong turn early on can hide every route behind a vast barren subtree. So the systematic
    search shares its time with short probes that break ties at random, whose lengths follow Luby,
    Sinclair and Zuckerman's sequence.
    """

    def __init__(self, problem: SimplePath, run: Run) -> None:
        super().__init__(problem, run, "best")
        tables = self.demands.tables
        self._sign, self._has_objective = tables.sign, tables.objective is not None
        self._constant = tables.objective.constant if tables.objective else 0
        self._best, self._solution = UNBOUNDED, None
        self._floors = np.full(len(self.cases), self.demands.floor)  # UNBOUNDED once searched
        self._random, self._probes, self._luby = Random(run.seed), 0, (1, 1)
        self._latest: tuple[Case, Descent] | None = None

    def _advance(self, case: Case, until: int) -> int:
        if self.run.threads > 1:
            return super()._advance(case, until)
        steps, registers = self.run.budget.steps, case.walk.registers
        if self._latest is None or self._latest[0] is not case:
            self._latest = case, Descent(steps, partial(_nodes, case), self._spell)
        outcome = PAUSED
        while outcome == PAUSED and registers[WORK] < until and not steps.is_spent:
            nodes, most = int(registers[NODES]), STEP_WORK * (steps.allow() - 1) + 1
            outcome = super()._advance(case, min(until, int(registers[WORK]) + most))
            self._latest[1].took(int(registers[NODES]) - nodes)
        return outcome

    def _spell(self, nodes: list[int]) -> tuple[Any, int | None]:
        """A route's last step is to the sink, or to its start again."""
        graph = self.demands.graph
        route = [node for node in dict.fromkeys(nodes) if node < graph.size]
        cost = self._stated(self._best) if self._has_objective else graph.size - len(route)
        return as_sequence(graph.squares[route]), cost

    def offer(self, solution: Any, objective: float | None) -> None:
        """Keep a valid route if it is the best so far."""
        value = 0 if objective is None else self._sign * int(objective) - self._constant
        if value < self._best:
            self._best, self._solution = value, solution
            self.demands.rows.cap[0] = value - 1

    def limit(self, bound: float) -> None:
        """Take in a bound that was proved by other means."""
        np.maximum(self._floors, math.ceil(self._sign * bound) - self._constant, out=self._floors)

    @property
    def is_over(self) -> bool:
        return bool(self._floors.min(initial=UNBOUNDED) >= self._best)

    def improve(self, work: float = math.inf) -> None:
        """Search until it is over, or about this much more work is done."""
        until, size = self.work + work, self.demands.graph.size
        while not self.is_over and self.work < until:
            count, length = self._luby
            self._luby = (count + 1, 1) if count & -count == length else (count, 2 * length)
            dive = length * size * (4 * STEP_WORK + min(size, 128)) * len(self.demands.rows.cap)
            share = dive * (1 if self._solution is None else _PROBE_SHARE)
            pause = min(self.work + share * self.run.threads, until)
            while not self.is_over and self.work < pause:
                for case, outcome in self.turn(math.ceil(min(share, _SLICE, until - self.work))):
                    self._take(case, outcome)
            if self._has_objective and not self._probes and len(self.cases) <= _FEW_CASES:
                self._bound_cases()
            if not self.is_over and self.work < until:
                self._probe(dive)

    def _bound_cases(self) -> None:
        """The first survey of a case puts a floor under all of it."""
        for index in np.flatnonzero(self._floors < self._best).tolist():
            case, outcome = self.open(index), PAUSED
            while outcome != EXHAUSTED and not case.walk.registers[SURVEYS]:
                (outcome,) = self.walk([case], 16 * STEP_WORK)
                self._take(case, outcome)

    def _probe(self, work: int) -> None:
        left = np.flatnonzero(self._floors < self._best)
        case = self.open(int(left[self._probes % len(left)]), self._random)
        self._probes += 1
        self.stats["restarts"] += 1
        outcome = FOUND
        while outcome == FOUND and not self.is_over:
            (outcome,) = self.walk([case], work - int(case.walk.registers[WORK]))
            self._take(case, outcome)

    def _take(self, case: Case, outcome: int) -> None:
        registers = case.walk.registers
        if outcome == FOUND:
            route = self.demands.graph.squares[self.cases.route(case)]
            self.offer(route, self._stated(int(registers[VALUE])))
        floor = UNBOUNDED if outcome == EXHAUSTED else registers[FLOOR]
        self._floors[case.index] = max(self._floors[case.index], floor)
        if self.run.trace is not None:
            self.run.note(self._stated(self._best), self._bound())

    def _stated(self, value: int) -> int | None:
        """A value of row 0 as the problem's objective."""
        is_known = self._has_objective and value < UNBOUNDED
        return self._sign * (value + self._constant) if is_known else None

    def _bound(self) -> int | None:
        return self._stated(int(self._floors.min(initial=self._best)))

    def answer(self) -> Answer:
        if self.is_over and self._solution is None:
            noun = "tour" if self.demands.is_tour else "route"
            reason = self.demands.clash or f"a complete search found no {noun}"
            return Answer(status="infeasible", reason=reason, stats=self.stats)
        stopped = None if self.is_over else self.run.budget.why_stopped()
        return Answer(self._solution, bound=self._bound(), reason=stopped, stats=self.stats)


def _nodes(case: Case) -> list[int]:
    return case.walk.path[: case.walk.registers[DEPTH] + 1].tolist()  # type: ignore[no-any-return]


def solve(problem: SimplePath, run: Run) -> Answer:
    is_counted = run.budget.steps.limit or run.budget.steps.watcher  # steps come one by one
    search = Search(problem, replace(run, threads=1) if is_counted else run)
    with contextlib.suppress(OutOfTime):
        search.improve()
    return search.answer()


def solutions(problem: SimplePath, run: Run) -> Iterator[Any]:
    """Every route that keeps the constraints, whatever its objective; a cycle only once."""
    walker = _Walker(problem, run, "list")
    return (walker.demands.graph.squares[route] for route in _routes(walker))


def _routes(walker: _Walker) -> Iterator[Integers]:
    cycles = set()
    while outcomes := walker.turn():
        for route in [walker.cases.route(case) for case, outcome in outcomes if outcome == FOUND]:
            if walker.cases.repeats:
                ways = [route] if walker.demands.graph.one_way else [route, route[::-1]]
                name = min(np.roll(x, -x.argmin()).astype(np.int32).tobytes() for x in ways)
                if name in cycles:
                    continue
                cycles.add(name)
            yield route


def count(problem: SimplePath, run: Run) -> Tally:
    """The number of `solutions`."""
    walker, total, done = _Walker(problem, run, "count"), 0, 0
    try:
        if walker.cases.repeats:
            for _ in _routes(walker := _Walker(problem, run, "list")):
                total += 1
        while outcomes := walker.turn():
            for case, outcome in outcomes:
                total += int(walker.cases.weights[case.index]) * int(case.walk.registers[ROUTES])
                case.walk.registers[ROUTES] = 0
                done += outcome == EXHAUSTED
            run.progress(done, len(walker.cases))
    except OutOfTime:
        return Tally(total, False, "stopped by the time limit", walker.stats)
    return Tally(total, stats=walker.stats)
