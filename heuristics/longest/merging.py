"""Turn a cycle cover into one long route: patching (after Karp), run as a local search."""

from collections.abc import Iterator
from itertools import count

from knightboard.graphs.circuits.circuit import Circuit
from knightboard.graphs.circuits.move_lists import Index
from knightboard.graphs.circuits.split_graph import split_graph
from knightboard.heuristics.longest import exchange
from knightboard.heuristics.longest.cycles import energy, entered_stubs, from_successors
from knightboard.kernels.rng import State

_SLICE = 300_000  # units of work in one call of the kernel
_HEAT = (0.2, 0.35, 0.12, 0.5)  # as shares of the lowest charge, for one round after another


class Merger:
    """The search on one case. Each `step` does a slice of it, and there is always another."""

    def __init__(
        self, graph: Circuit, successor: Index, random: State, *, may_skip: bool = True
    ) -> None:
        self._graph, self._successor, self._may_skip = graph, successor, may_skip
        self._split = split_graph(graph, directed=not graph.two_way)
        self._cycles = from_successors(self._split, successor)
        self._annealer = exchange.new_annealer(self._cycles, random)
        self._slices = self._rounds()
        self._target = 0

    @property
    def value(self) -> int:
        """The value of the best route so far."""
        return int(self._annealer.tally[exchange.BEST])

    @property
    def work(self) -> int:
        """About how many stubs the search has looked at."""
        return int(self._annealer.tally[exchange.WORK])

    @property
    def exchanges(self) -> int:
        return int(self._annealer.tally[exchange.EXCHANGES])

    def route(self) -> Index:
        """The squares of the best route so far."""
        entered = entered_stubs(self._annealer.best_mate)
        return self._graph.route(entered >> 1, backwards=entered & 1 == 1)

    def step(self, target: int) -> None:
        """Search on, but no further than to a route worth `target`."""
        self._target = target
        next(self._slices)

    def _rounds(self) -> Iterator[None]:
        """Merge without loss while that works, then pay more and more for each merge.

        The next round starts cheap again, which lets skipped nodes come back as small cycles.
        Rounds grow more patient, and every fourth starts afresh.
        """
        lightest = float(self._graph.weight[1:].min())
        total = float(self._graph.weight.sum())
        for number in count():
            if number and number % 4 == 0:
                self._cycles = from_successors(self._split, self._successor)
            if number % 4 == 0:
                yield from self._sweep()
            patience = int((2000 + 20 * self._graph.size) * 1.15 ** min(number, 60))
            charge = lightest / 2
            heat = charge * _HEAT[number % len(_HEAT)]
            yield from self._stage(charge, heat, patience)
            while self._may_skip and self._cycles.labels[0, -1] > 1 and charge < total:
                charge *= 5
                if number % 2:  # hot enough to give up nodes, and so to leave a local optimum
                    heat = min(charge, total / self._graph.size) * _HEAT[number % len(_HEAT)]
                yield from self._stage(charge, heat, patience // 2)

    def _sweep(self) -> Iterator[None]:
        size = len(self._cycles.mate)
        for _ in range(2):
            for begin in range(0, size, _SLICE):
                exchange.sweep(self._split, self._cycles, begin, min(begin + _SLICE, size))
                if size > _SLICE:
                    yield

    def _stage(self, charge: float, heat: float, patience: int) -> Iterator[None]:
        """Search at one charge until the energy has not fallen for `patience` units of work."""
        graph, cycles, work = self._split, self._cycles, min(patience, _SLICE)
        lowest, since = energy(graph, cycles, charge), self.work
        while self.work - since < patience:
            exchange.anneal(
                graph, cycles, self._annealer, charge, heat, self._may_skip, self._target, work
            )
            yield
            if (now := energy(graph, cycles, charge)) < lowest:
                lowest, since = now, self.work
