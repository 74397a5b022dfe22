"""Reachability, components, colours and Hall's sets, on the checker's lists of arcs."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from scipy.sparse import csgraph, csr_array

from knightboard.graphs.circuits import move_lists
from knightboard.graphs.circuits.matching import empty_matching, match
from knightboard.kernels.jit import interpreted
from knightboard.problems.certificates.proof import Ints, Mask
from knightboard.problems.certificates.steps import Arcs
from knightboard.problems.squares import Shape

INTERPRETED_ARCS = 4000  # up to here, plain Python is done before the compiler has loaded

Clock = Callable[[], None]


def matrix(arcs: Arcs, size: int) -> csr_array:
    """The arcs as sparse rows, each arc once."""
    places = tuple(x.astype(np.int32) for x in arcs)
    return csr_array((np.ones(len(arcs[0]), bool), places), (size, size))


def arcs_of(graph: csr_array) -> Arcs:
    tails = np.repeat(np.arange(graph.shape[0]), np.diff(graph.indptr))
    return tails, graph.indices.astype(np.int64)


def both_ways(arcs: Arcs) -> Arcs:
    return np.concatenate(arcs), np.concatenate(arcs[::-1])


def among(arcs: Arcs, keep: Mask) -> Arcs:
    inside = keep[arcs[0]] & keep[arcs[1]]
    return arcs[0][inside], arcs[1][inside]


def reached(arcs: Arcs, size: int, sources: Ints) -> Mask:
    arcs = np.append(arcs[0], np.full(len(sources), size)), np.append(arcs[1], sources)
    seen = np.zeros(size + 1, bool)
    seen[csgraph.breadth_first_order(matrix(arcs, size + 1), size, True, False)] = True
    return seen[:-1]


def components(arcs: Arcs, keep: Mask, connection: str = "weak") -> Ints:
    """A number for each part of the vertices `keep`, from 0, and -1 for the others."""
    _, label = csgraph.connected_components(matrix(among(arcs, keep), len(keep)), True, connection)
    found = np.full(len(keep), -1, np.int64)
    found[keep] = np.unique(label[keep], return_inverse=True)[1]
    return found


def chequerboard(shape: Shape) -> Mask:
    rows, columns = (np.arange(side) % 2 == 1 for side in shape)
    return np.asarray(rows[:, None] ^ columns).ravel()


def two_colours(arcs: Arcs, shape: Shape) -> Mask | None:
    """Colours that every arc changes. They exist if no square meets itself in the double cover."""
    colour, size = chequerboard(shape), shape[0] * shape[1]
    if (colour[arcs[0]] == colour[arcs[1]]).any():
        tails, heads = both_ways(arcs)
        label = components((tails, heads + size), np.ones(2 * size, bool))
        colour = label[:size] < label[size:]
    return None if (colour[arcs[0]] == colour[arcs[1]]).any() else colour


class Neighbours:
    """Vertices ask for `room` different successors, 1 or 2, and each can be as many's."""

    def __init__(self, arcs: Arcs, room: Ints, check_clock: Clock) -> None:
        graph, self._clock = matrix(arcs, len(room)), check_clock
        self.arcs, self.room = arcs_of(graph), room
        # The matching's vertices have even numbers, and the odd ones are their second stubs.
        first = np.repeat(graph.indptr, 2)[1:].astype(np.int32)
        self._lists = move_lists.Arcs(first, (2 * graph.indices).astype(np.int32))
        self._state = empty_matching((room == 2).astype(np.int32), 2 * len(room))
        self.asked = np.zeros(len(room), bool)

    def ask(self, vertices: Mask) -> None:
        """Serve as many more as can be. Those that asked before stay served."""
        new = vertices & ~self.asked
        self.asked |= new
        stubs = np.flatnonzero(np.stack([new, new & (self.room == 2)], axis=1)).astype(np.int32)
        with interpreted(len(self.arcs[0]) <= INTERPRETED_ARCS):
            match(self._lists, self._state, stubs, self._clock)

    def successors(self) -> Ints:
        """The first successor of each vertex, or -1."""
        return self._state.asks[::2].astype(np.int64) >> 1

    def short(self) -> Ints:
        """How many successors each vertex lacks."""
        served = (self._state.asks.reshape(-1, 2) >= 0).sum(axis=1)
        return np.asarray(self.room * self.asked - served)

    def rivals(self) -> Arcs:
        """From each vertex to those that hold a successor which it could use."""
        asks, serves = self._state.asks >> 1, self._state.serves.astype(np.int64) >> 1
        tails, heads = (x[self.asked[self.arcs[0]]] for x in self.arcs)
        is_new = (asks[2 * tails] != heads) & (asks[2 * tails + 1] != heads)
        tails, heads = np.repeat(tails[is_new], 2), serves.reshape(-1, 2)[heads[is_new]].ravel()
        return tails[heads >= 0], heads[heads >= 0]

    def groups(self) -> tuple[Ints, Ints]:
        """Hall's sets: a label for each vertex, or -1, and what each set lacks in all."""
        short = self.short()
        if not short.any():
            return np.full(len(short), -1), np.zeros(0, np.int64)
        rivals = self.rivals()
        label = components(rivals, reached(rivals, len(short), np.flatnonzero(short)))
        return label, np.bincount(label[label >= 0], short[label >= 0]).astype(np.int64)

    def in_waves(self, waves: Iterable[Mask]) -> Iterator[tuple[Ints, Ints]]:
        """The `groups` after each wave has asked. Each is within one of the next wave's."""
        for wave in waves:
            if (wave & ~self.asked).any():
                self.ask(wave)
                yield self.groups()

    def degrees(self) -> Ints:
        return np.bincount(self.arcs[0], minlength=len(self.room))
