"""Turn a cycle cover into one long route: patching (after Karp), run as a local search."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from knightboard.graphs.circuits.circuit import Circuit
from knightboard.graphs.circuits.degree_bound import LARGE
from knightboard.graphs.circuits.move_lists import Index
from knightboard.graphs.circuits.split_graph import split_graph
from knightboard.heuristics.longest import exchange
from knightboard.heuristics.longest.absorbing import MERGE, PAY, REFILL, TRADE, absorb
from knightboard.heuristics.longest.cycles import (
    HEAVY,
    energy,
    entered_stubs,
    from_mates,
    members,
    short_cycles,
)
from knightboard.kernels.rng import State

_SLICE = 300_000  # units of work in one call of the kernel
_HEAT = (0.2, 0.35, 0.12, 0.5)  # as shares of the lowest charge, for one round after another
_IDLE_PASSES = 3  # that absorb no cycle, before the rest are paid for


class Merger:
    """The search on one case. Each `step` does a slice of it, and there is always another.

    It starts from `mate`, a perfect matching of stubs. `colour` has those of the stubs, if known.
    """

    def __init__(
        self,
        graph: Circuit,
        mate: Index,
        random: State,
        *,
        may_skip: bool = True,
        colour: Index | None = None,
    ) -> None:
        self._graph, self._rounds = graph, _Rounds(graph, mate, random, may_skip, colour)
        self._annealer, self._slices = self._rounds.annealer, self._rounds.slices()

    @property
    def setbacks(self) -> int:
        """The times that it has paid for its last cycles, short of the target."""
        return self._rounds.setbacks

    @property
    def stubborn(self) -> list[Index]:
        """The short ones among those cycles, the last time."""
        return self._rounds.stubborn

    @property
    def value(self) -> int:
        """The value of the best route so far."""
        return int(self._annealer.tally[exchange.BEST])

    @property
    def work(self) -> int:
        """About how many stubs the search has looked at."""
        return self._rounds.work

    @property
    def exchanges(self) -> int:
        return int(self._annealer.tally[exchange.EXCHANGES])

    def route(self) -> Index:
        """The squares of the best route so far."""
        entered = entered_stubs(self._annealer.best_mate)
        return self._graph.route(entered >> 1, backwards=entered & 1 == 1)

    def step(self, target: int) -> None:
        """Search on, but no further than to a route worth `target`."""
        self._rounds.target = target
        next(self._slices)


class _Rounds:
    """Apart from the `Merger` that holds its generator: a circle would keep the arrays alive."""

    def __init__(
        self, graph: Circuit, mate: Index, random: State, may_skip: bool, colour: Index | None
    ) -> None:
        self._graph, self._start, self._may_skip = graph, mate, may_skip
        self._absorbs = colour is not None or graph.size >= LARGE
        self._colour = np.zeros_like(mate) if colour is None else colour
        self._split = split_graph(graph, directed=not graph.two_way)
        self._cycles = from_mates(self._split, mate)
        self.annealer = exchange.new_annealer(self._cycles, random)
        self.target = self.setbacks = 0
        self.stubborn: list[Index] = []

    @property
    def work(self) -> int:
        return int(self.annealer.tally[exchange.WORK])

    def slices(self) -> Iterator[None]:
        """Merge without loss while that works, then pay more and more for each merge.

        The next round starts cheap again, which lets skipped nodes come back as small cycles.
        Rounds grow more patient, and every fourth starts afresh.
        """
        lightest = float(self._graph.weight[1:].min())
        total = float(self._graph.weight.sum())
        for number in count():
            if number and number % 4 == 0:
                self._cycles = from_mates(self._split, self._start)
            if number % 4 == 0:
                yield from self._sweep()
            if self._absorbs:
                yield from self._absorb()
            patience = int((2000 + 20 * self._graph.size) * 1.15 ** min(number, 60))
            charge = lightest / 2
            heat = charge * _HEAT[number % len(_HEAT)]
            yield from self._stage(charge, heat, patience)
            stubborn = short_cycles(self._cycles)
            while self._may_skip and self._cycles.labels[0, -1] > 1 and charge < total:
                charge *= 5
                if number % 2:  # hot enough to give up nodes, and so to leave a local optimum
                    heat = min(charge, total / self._graph.size) * _HEAT[number % len(_HEAT)]
                yield from self._stage(charge, heat, patience // 2)
            self.setbacks, self.stubborn = self.setbacks + 1, stubborn

    def _sweep(self) -> Iterator[None]:
        cycles, size = self._cycles, len(self._cycles.mate)
        for _ in range(2):
            for begin in range(0, size, _SLICE):
                end = min(begin + _SLICE, size)
                exchange.sweep(self._split, cycles, begin, end, self._heaviest())
                if size > _SLICE:
                    yield

    def _heaviest(self) -> int:
        names = members(self._cycles.labels)
        return int(names[(self._cycles.mass[names] % HEAVY).argmax()])

    def _absorb(self) -> Iterator[None]:
        """Passes of exchanges that cost no more on a large board than on a small one."""
        if self._may_skip and self._covered() < self.target:
            yield from self._pass(REFILL)
        fewest, idle = self._graph.size, 0
        while (left := self._cycles.labels[0, -1]) > 1 and idle < _IDLE_PASSES:
            yield from self._pass(TRADE if self._may_skip else MERGE)
            fewest, idle = (left, 0) if left < fewest else (fewest, idle + 1)
        if self._may_skip:
            stubborn = short_cycles(self._cycles)
            for _ in range(2):
                yield from self._pass(PAY)
            self.setbacks, self.stubborn = self.setbacks + 1, stubborn
            yield

    def _covered(self) -> float:
        """What the route would be worth if all cycles merged without loss."""
        return float(self._graph.weight.sum()) - energy(self._split, self._cycles, 0.0)

    def _pass(self, means: int) -> Iterator[None]:
        graph, cycles, annealer, done = self._split, self._cycles, self.annealer, 0
        if means == REFILL:  # from the rarer colour, where a search that fails is short
            stubs = 2 * members(cycles.holes)
            sides = (stubs[self._colour[stubs] == side] for side in np.unique(self._colour[stubs]))
            stubs = min(sides, key=len, default=stubs)
        else:
            names = members(cycles.labels)
            stubs = cycles.member[names[names != self._heaviest()]]
        while done < len(stubs):
            done = absorb(graph, cycles, annealer, self._colour, stubs, done, means, _SLICE)
            if done < len(stubs):
                yield
        if len(stubs):
            self._cycles = from_mates(graph, cycles.mate)
            annealer.tally[exchange.WORK] += self._graph.size // 4
            yield from self._sweep()
        exchange.anneal(graph, self._cycles, annealer, 0.0, 0.0, False, self.target, 0)  # to save
        yield

    def _stage(self, charge: float, heat: float, patience: int) -> Iterator[None]:
        """Search at one charge until the energy has not fallen for `patience` units of work."""
        graph, cycles, work = self._split, self._cycles, min(patience, _SLICE)
        lowest, since = energy(graph, cycles, charge), self.work
        while self.work - since < patience:
            exchange.anneal(
                graph, cycles, self.annealer, charge, heat, self._may_skip, self.target, work
            )
            yield
            if (now := energy(graph, cycles, charge)) < lowest:
                lowest, since = now, self.work
