"""The routes of a problem as the walks through a graph of states.

A state is a square, and whatever else the rules and the constraints need remembered.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from knightboard.graphs.network import move_graph
from knightboard.problems import board
from knightboard.problems.budget import Budget
from knightboard.problems.routes.problem import ShortestPath
from knightboard.problems.squares import Shape, Square
from knightboard.support.errors import InputError

MAX_STEPS = 1_000_000


class TooLarge(InputError):
    """The model would not fit in memory."""


class Step(NamedTuple):
    """A move or a crossing, from one state to another."""

    here: Square
    there: Square
    is_move: bool
    is_turn: bool = False
    begins_leg: bool = False
    source: int = 0
    target: int = 0
    coarse: int = 0  # its number in the graph that this one refines


Onward = Iterable[tuple[Any, Step]]


class States:
    """Those that lie on some way from the first, number 0, to one of the `ends`."""

    def __init__(
        self,
        first: Any,
        onward: Callable[[Any], Onward],
        is_end: Callable[[Any], bool],
        budget: Budget,
    ) -> None:
        self.labels, self._budget = [first], budget
        number, arrivals, size = {first: 0}, defaultdict(list), 0
        for source, label in enumerate(self.labels):
            budget.check()
            for following, step in onward(label):
                if (target := number.setdefault(following, len(number))) == len(self.labels):
                    self.labels.append(following)
                arrivals[target].append(step._replace(source=source, target=target))
                size += 1
            if size > MAX_STEPS:
                raise TooLarge(
                    f"the CP-SAT model would have over {MAX_STEPS:,} variables; use a smaller "
                    "board, fewer ordered waypoints, or another solver"
                )
        self.ends = [state for state, label in enumerate(self.labels) if is_end(label)]
        self.steps: list[Step] = []
        self.entering: dict[int, list[int]] = {state: [] for state in self.ends}
        self.leaving: dict[int, list[int]] = defaultdict(list)
        for state in (useful := list(self.ends)):
            budget.check()
            for step in arrivals[state]:
                if step.source not in self.entering:
                    self.entering[step.source] = []
                    useful.append(step.source)
                self.entering[state].append(len(self.steps))
                self.leaving[step.source].append(len(self.steps))
                self.steps.append(step)

    def refined(
        self,
        first: Any,
        remember: Callable[[Any, Step], Onward],
        is_done: Callable[[Any], bool] = lambda _: True,
    ) -> "States":
        """The same walks, through states that are pairs of one of these and a memory."""

        def onward(label: tuple[int, Any]) -> Onward:
            for at in self.leaving[label[0]]:
                for memory, step in remember(label[1], self.steps[at]._replace(coarse=at)):
                    yield (step.target, memory), step

        ends = set(self.ends)
        return States((0, first), onward, lambda x: x[0] in ends and is_done(x[1]), self._budget)

    def follow(self, route: Sequence[Square]) -> Iterator[int]:
        """The steps of a valid route. It begins a waypoint's leg when it first comes there."""
        state, seen = 0, set()
        for square in route[1:]:
            ways = [at for at in self.leaving[state] if self.steps[at].there == square]
            at = (min if square in seen else max)(ways, key=lambda x: self.steps[x].begins_leg)
            state = self.steps[at].target
            seen.add(square)
            yield at


def on_board(problem: ShortestPath, avoided: Collection[Square], budget: Budget) -> States:
    """A piece on a teleport remembers whether it may cross, or must."""
    graph, twins = move_graph(problem, budget), board.twins(problem.board)
    landed = "must" if problem.teleport == "forced" else "may"

    def onward(label: tuple[Square, str | None]) -> Onward:
        here, crossing = label
        twin = twins[here] if crossing else None
        if twin and twin not in avoided:
            yield (twin, None), Step(here, twin, is_move=False)
        for there in graph[here] if crossing != "must" else ():
            if there != twin and there not in avoided:
                yield (there, landed if there in twins else None), Step(here, there, is_move=True)

    first = problem.start, "may" if problem.start in twins else None
    return States(first, onward, lambda label: label[0] == problem.end, budget)


def with_turns(states: States, periods: Shape) -> States:
    """Remember the last move's vector, which is the same over an edge as within the board."""

    def remember(last: tuple[int, ...] | None, step: Step) -> Onward:
        legs = zip(step.here, step.there, periods, strict=True)
        vector = tuple((b - a) % period if period else b - a for a, b, period in legs)
        now = vector if step.is_move else last
        yield now, step._replace(is_turn=last not in (None, now))

    return states.refined(None, remember)


def with_order(states: States, start: Square, squares: Sequence[Square]) -> States:
    """Remember how many of these squares have come in order, and end only after all."""

    def after(done: int, square: Square) -> int:
        return done + (done < len(squares) and squares[done] == square)

    return states.refined(
        after(0, start),
        lambda done, step: [(after(done, step.there), step)],
        lambda done: done == len(squares),
    )


def with_legs(states: States, waypoints: Sequence[Square]) -> States:
    """Remember the leg: 0 at first. A step to waypoint k, counted from 1, may begin leg k."""
    number = {square: leg for leg, square in enumerate(waypoints, 1)}

    def remember(leg: int, step: Step) -> Onward:
        yield leg, step
        if number.get(step.there, leg) != leg:
            yield number[step.there], step._replace(begins_leg=True)

    return states.refined(0, remember)
