"""Warnsdorff's rule, compiled: always step to the square with the fewest onward moves."""

from typing import Any, NamedTuple

from knightboard.graphs.circuits.move_lists import Arcs
from knightboard.kernels import rng
from knightboard.kernels.jit import inlined, kernel

TIES = ("random", "first", "pohl", "roth")
_RANDOM, _FIRST, _POHL, _ROTH = range(4)

OPEN, ENDER, VISITED = range(3)
"""The states of a square. An ender is unvisited, and one of those that the tour has to end on."""

LENGTH, ENDERS = range(2)
"""The places in `Walker.registers`. ENDERS is negative if the end is free."""


class Walker(NamedTuple):
    """A board, by flat square, and one walk over it."""

    masks: Any  # bit k: the move by offsets[k] is legal
    offsets: Any
    # Moves that masks cannot hold are lists, by source and by target. Otherwise these are empty.
    out: Arcs
    into: Arcs
    onward: Any  # the moves from each square to unvisited ones
    columns: int
    twin: Any  # by square: the other teleport of its pair, or -1; empty if there are none
    forced: bool
    states: Any
    path: Any  # as long as a whole tour
    registers: Any


@inlined
def _ways(walker: Walker, arcs: Arcs, square: int) -> int:
    """How many numbers `_ahead` takes, if `arcs` is `out`; or `_behind`, if it is `into`."""
    return len(walker.offsets) or int(arcs.first[square + 1] - arcs.first[square])


@inlined
def _ahead(walker: Walker, square: int, way: int) -> int:
    """Where a move from this square leads, or -1."""
    if len(walker.offsets):
        return square + walker.offsets[way] if walker.masks[square] >> way & 1 else -1
    return int(walker.out.to[walker.out.first[square] + way])


@inlined
def _behind(walker: Walker, square: int, way: int) -> int:
    """Where a move to this square comes from, or -1."""
    if len(walker.offsets):
        source = square - walker.offsets[way]
        return source if 0 <= source < len(walker.masks) and walker.masks[source] >> way & 1 else -1
    return int(walker.into.to[walker.into.first[square] + way])


def leading_to(walker: Walker, square: int) -> set[int]:
    """The squares from which a move or a crossing reaches this one."""
    sources = {_behind(walker, square, way) for way in range(_ways(walker, walker.into, square))}
    return set(map(int, sources | set(walker.twin[square : square + 1]))) - {-1}


@inlined
def visit(walker: Walker, square: int) -> None:
    """Add a square to the path, and take it from the onward moves of those that lead to it."""
    if walker.states[square] == ENDER:
        walker.registers[ENDERS] -= 1
    walker.states[square] = VISITED
    for way in range(_ways(walker, walker.into, square)):
        source = _behind(walker, square, way)
        if source >= 0:
            walker.onward[source] -= 1
    walker.path[walker.registers[LENGTH]] = square
    walker.registers[LENGTH] += 1


@inlined
def _twin(walker: Walker, square: int) -> int:
    """The other teleport, if this is one and the other is unvisited; else -1."""
    twin = int(walker.twin[square]) if len(walker.twin) else -1
    return twin if twin >= 0 and walker.states[twin] != VISITED else -1


@inlined
def _may_enter(walker: Walker, square: int, delay: int) -> bool:
    """Whether a square is free `delay` steps after the next: the last ender is kept for last."""
    if walker.states[square] == VISITED:
        return False
    if walker.registers[LENGTH] + delay == len(walker.path) - 1:
        return bool(walker.registers[ENDERS] < 0 or walker.states[square] == ENDER)
    return bool(walker.states[square] == OPEN or walker.registers[ENDERS] > 1)


@inlined
def _onward_after(walker: Walker, square: int) -> int:
    """The choices that a move to this square leaves, or -1 if the move is not to be made."""
    if not _may_enter(walker, square, 0):
        return -1
    if len(walker.twin) == 0 or walker.twin[square] < 0:
        return int(walker.onward[square])
    twin = _twin(walker, square)
    if not walker.forced:
        return int(walker.onward[square] + (twin >= 0))
    if twin < 0:  # its twin was the start, so the walk ends here
        return 0 if walker.registers[LENGTH] == len(walker.path) - 1 else -1
    return int(walker.onward[twin]) if _may_enter(walker, twin, 1) else -1


@inlined
def _tie_key(walker: Walker, square: int, ties: int) -> int:
    """Lowest wins. Pohl adds up the next level's onward moves; Roth prefers the edge."""
    key = 0
    if ties == _POHL:
        for way in range(_ways(walker, walker.out, square)):
            target = _ahead(walker, square, way)
            if target >= 0 and walker.states[target] != VISITED:
                key += walker.onward[target]
    elif ties == _ROTH:
        down = 2 * (square // walker.columns) - (len(walker.states) // walker.columns - 1)
        across = 2 * (square % walker.columns) - (walker.columns - 1)
        key = -(down * down + across * across)
    return key


@inlined
def _choose(walker: Walker, ties: int, shuffle: bool, state: Any) -> int:
    """The next square, or -1. Ties that outlast the rule go to the first, or to one at random."""
    length = walker.registers[LENGTH]
    here = walker.path[length - 1]
    twin = _twin(walker, here)
    best, fewest, lowest, equals = -1, 1 << 30, 0, 0
    if twin >= 0 and _may_enter(walker, twin, 0):
        if walker.forced:
            return twin
        best, fewest, lowest, equals = twin, walker.onward[twin], _tie_key(walker, twin, ties), 1
    elif twin >= 0 and walker.forced and length > 1:
        return -1
    for way in range(_ways(walker, walker.out, here)):
        square = _ahead(walker, here, way)
        onward = _onward_after(walker, square) if square >= 0 else -1
        if onward < 0 or onward > fewest:
            continue
        key = _tie_key(walker, square, ties)
        if onward < fewest or key < lowest:
            best, fewest, lowest, equals = square, onward, key, 1
        elif key == lowest and shuffle:
            equals += 1
            if rng.below(state, equals) == 0:
                best = square
    return best


@kernel
def extend(walker: Walker, ties: int, shuffle: bool, state: Any, steps: int) -> bool:
    """Walk on for at most `steps`. False once the tour is whole or the walk is stuck."""
    for _ in range(steps):
        if walker.registers[LENGTH] == len(walker.path):
            return False
        square = _choose(walker, ties, shuffle, state)
        if square < 0:
            return False
        visit(walker, square)
    return True
