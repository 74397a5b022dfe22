"""A walk as a flow: how often it takes each step. Any Euler trail of a connected flow is one."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from ortools.sat.python import cp_model

from knightboard.models.cpsat import Value
from knightboard.models.terms.vocabulary import Expression, Values, Vocabulary, total
from knightboard.models.walks.states import States, Step
from knightboard.problems.budget import Budget
from knightboard.problems.squares import Square


class Flow:
    """`times[i]` is how often the walk takes step i, and `ends[state]` whether it stops there."""

    def __init__(self, model: Vocabulary, states: States, cap: int) -> None:
        self.model, self.states, cp = model, states, model.cp
        self.times: list[cp_model.IntVar] = []
        for step in states.steps:
            model._budget.check()
            self.times.append(cp.new_int_var(0, cap, f"times{step.here}{step.there}"))
        self.ends = {state: cp.new_bool_var("") for state in states.ends}
        cp.add_exactly_one(self.ends.values())
        for state, entering in states.entering.items():
            model._budget.check()
            left = self._sum(states.leaving[state]) + self.ends.get(state, 0)
            cp.add(left == self._sum(entering) + int(state == 0))
        self._depths: dict[int, int] = {}  # of the hint

    def _sum(self, steps: Iterable[int]) -> Expression:
        return total(self.times[at] for at in steps)

    def grouped(self, key: Callable[[Step], Hashable]) -> dict[Any, Expression]:
        """The sum of `times` for each key but None."""
        groups = defaultdict(list)
        for at, step in enumerate(self.states.steps):
            groups[key(step)].append(at)
        return {name: self._sum(steps) for name, steps in groups.items() if name is not None}

    def order_legs(self, waypoints: int) -> None:
        """Each leg is taken once. The linear relaxation is then the travelling salesman's."""
        leg = [label[1] for label in self.states.labels]
        links = self.grouped(lambda x: (leg[x.source], leg[x.target]) if x.begins_leg else None)
        for state, end in self.ends.items():
            links[leg[state], 0] = links.get((leg[state], 0), 0) + end
        self.model.cp.add(links.pop((0, 0), 0) == 0)
        if len({b for _, b in links}) <= waypoints:  # a circuit would ignore a leg without arcs
            self.model.cp.add(False)
        else:
            named = self.model._named
            self.model.cp.add_circuit([(a, b, named(x, 0, 1)) for (a, b), x in links.items()])

    def connect_once(self) -> None:
        """No loop lies apart from a walk that comes to no state twice."""
        arcs = [(state + 1, 0, end) for state, end in self.ends.items()]
        for step, times in zip(self.states.steps, self.times, strict=True):
            arcs.append((step.source + 1, step.target + 1, times))
        for state, entering in self.states.entering.items():
            if state:
                arcs.append(
                    (state + 1, state + 1, self.model._named(1 - self._sum(entering), 0, 1))
                )
        self.model.cp.add_circuit([(0, 1, True), *arcs])

    def connect(self) -> None:
        """No loop lies apart: a state that the walk leaves is entered from a shallower one.

        A depth is exactly the fewest taken steps that lead to the state, so it adds no solutions.
        """
        model, cp, states = self.model, self.model.cp, self.states
        depth = {
            state: model._helper(
                0, len(states.entering) if state else 0, partial(self._depth, state)
            )
            for state in states.entering
        }
        for state, entering in states.entering.items():
            if not state:
                continue
            parents, is_entered = [], model._positive(self._sum(entering))
            for at in entering:
                deeper = depth[state] - depth[states.steps[at].source]
                is_taken = model._positive(self.times[at])
                is_parent = model._helper(0, 1, partial(self._is_parent, at))
                cp.add_implication(is_parent, is_taken)
                cp.add(deeper == 1).only_enforce_if(is_parent)
                cp.add(deeper <= 0).only_enforce_if(is_taken, ~is_parent)
                parents.append(is_parent)
            cp.add_bool_or([~is_entered, *parents])
            cp.add(depth[state] == 0).only_enforce_if(~is_entered)

    def _depth(self, state: int, values: Values) -> int:
        return self._depths.get(state, 0)

    def _is_parent(self, at: int, values: Values) -> bool:
        step, depth = self.states.steps[at], self._depths
        return bool(values[self.times[at].index]) and depth[step.target] > depth[step.source]

    def assignment(self, route: Sequence[Square]) -> Iterator[tuple[cp_model.IntVar, int]]:
        steps = list(self.states.follow(route))
        taken, last = Counter(steps), self.states.steps[steps[-1]].target if steps else 0
        self._depths = self._reached(0, taken.__getitem__)
        yield from ((times, taken[at]) for at, times in enumerate(self.times))
        yield from ((end, state == last) for state, end in self.ends.items())

    def _reached(self, first: int, times: Callable[[int], int]) -> dict[int, int]:
        """The states that taken steps lead to, each with the fewest that do."""
        depths, queue = {first: 0}, [first]
        for state in queue:
            for at in self.states.leaving[state]:
                if (target := self.states.steps[at].target) not in depths and times(at):
                    depths[target] = depths[state] + 1
                    queue.append(target)
        return depths

    def taken(self, value: Value) -> Counter[int]:
        """The steps of a solution, without any loop that lies apart."""
        states = self._reached(0, lambda at: value(self.times[at]))
        return +Counter(
            {at: value(self.times[at]) for x in states for at in self.states.leaving[x]}
        )

    def trails(self, value: Value, budget: Budget) -> Iterator[list[Square]]:
        """The squares after the start, for each order in which the steps can be taken.

        As in Fleury's method, no step is tried that would strand another.
        """
        left, steps, trail = self.taken(value), self.states.steps, list[int]()
        length = left.total()

        def choices(state: int) -> list[int]:
            ways = [at for at in self.states.leaving[state] if left[at]]
            if len(ways) == 1:
                return ways
            return [at for at in ways if state in self._reached(steps[at].target, left.__getitem__)]

        untried = [choices(0)]
        while untried:
            if len(trail) == length:
                yield [steps[at].there for at in trail]
                budget.check()
            if untried[-1]:
                trail.append(at := untried[-1].pop())
                left[at] -= 1
                untried.append(choices(steps[at].target))
            else:
                untried.pop()
                left.update(trail[-1:])
                del trail[-1:]
