"""The inner loop of the tour search: depth first, and able to stop and resume."""

from typing import Any, NamedTuple

from knightboard.kernels.jit import inlined, kernel

PAUSED, FOUND, EXHAUSTED = 0, 1, 2
"""What `advance` returns."""

DEPTH, TIGHT, ENDERS, MASK, CODE, TOURS, NODES, NEXT_FLOOD, UNSPENT = range(9)
"""The places in `TourSearch.registers`."""

MEMO_CEILING = 1 << 36  # Larger counts are not stored, so that no slice can overflow 64 bits.
MEMO_FLOOR = 8  # With fewer squares left, searching again is cheaper than a cache miss.


class TourSearch(NamedTuple):
    """A search in progress. Every field is an int64 array."""

    # The graph. Square v's neighbours, in either direction, are near[first[v]:first[v + 1]].
    first: Any
    near: Any
    allowed: Any  # beside `near`: 1 if the step from v to that neighbour is legal
    twin: Any  # by square: the other teleport if crossing is forced, else -1
    # What is asked.
    may_end: Any  # by square: 1 if the tour may end there
    due: Any  # by step: the square pinned to it, or -1
    when: Any  # by square: the step it is pinned to, or -1
    row: Any  # by step: where the row for the next pin starts in `latest`
    latest: Any  # by row and square: the last step from which that pin can be reached in time
    rank: Any  # by square: breaks Warnsdorff's ties, lowest first; less than the square count
    # Where the search stands.
    path: Any
    seen: Any
    free: Any  # by square: its unvisited neighbours
    options: Any  # beside `near`: the steps still to try from v, best last
    left: Any  # by step: how many of those remain
    registers: Any
    flood: Any  # by square: the number of the last flood fill that reached it
    queue: Any
    # Counts of finished subtrees; `memo` is empty unless tours are only counted.
    bit: Any  # by square: its bit in MASK, the set of visited squares
    code: Any  # by square: a random number; CODE is their exclusive or over that set
    before: Any  # by step: TOURS on arrival, or -1 if this subtree is not to be stored
    memo: Any  # (MASK, head + 1 + 128 * tours) pairs, a power of two of them


@inlined
def enter(search: TourSearch, square: int) -> None:
    """Visit a square.

    A square with one unvisited neighbour or none is *tight*: it must come next or last. TIGHT
    counts such squares, twice if they cannot be last. ENDERS counts unvisited possible ends.
    """
    seen, free, may_end, registers = search.seen, search.free, search.may_end, search.registers
    seen[square] = 1
    tight = may_end[square] - 2 if free[square] <= 1 else 0
    for edge in range(search.first[square], search.first[square + 1]):
        other = search.near[edge]
        free[other] -= 1
        if free[other] == 1 and not seen[other]:
            tight += 2 - may_end[other]
    registers[TIGHT] += tight
    registers[ENDERS] -= may_end[square]
    registers[MASK] ^= search.bit[square]
    registers[CODE] ^= search.code[square]
    registers[DEPTH] += 1
    search.path[registers[DEPTH]] = square


@inlined
def retreat(search: TourSearch) -> None:
    """Undo the last `enter`."""
    seen, free, may_end, registers = search.seen, search.free, search.may_end, search.registers
    square = search.path[registers[DEPTH]]
    tight = may_end[square] - 2 if free[square] <= 1 else 0
    for edge in range(search.first[square], search.first[square + 1]):
        other = search.near[edge]
        if free[other] == 1 and not seen[other]:
            tight += 2 - may_end[other]
        free[other] += 1
    seen[square] = 0
    registers[TIGHT] -= tight
    registers[ENDERS] += may_end[square]
    registers[MASK] ^= search.bit[square]
    registers[CODE] ^= search.code[square]
    registers[DEPTH] -= 1


@inlined
def list_options(search: TourSearch) -> int:
    """Store the steps from the head that leave no dead end, in Warnsdorff's order; count them."""
    free, may_end, options, rank = search.free, search.may_end, search.options, search.rank
    size, step = len(search.path), search.registers[DEPTH] + 1
    head, last = search.path[step - 1], step == size - 1
    only, twin = search.due[step], search.twin[head]
    if twin >= 0 and step > 1 and search.path[step - 2] != twin:  # landed on a forced teleport
        if only >= 0 and only != twin:
            return 0
        only = twin
    tight, enders = search.registers[TIGHT], search.registers[ENDERS]
    base, count = search.first[head], 0
    for edge in range(base, search.first[head + 1]):
        square = search.near[edge]
        if search.seen[square]:
            continue
        if last:
            viable = may_end[square] == 1
        elif free[square] == 0:
            return 0
        else:
            relief = 2 - may_end[square] if free[square] == 1 else 0
            viable = tight - relief <= 1 and enders > may_end[square]
        if not (viable and search.allowed[edge]) or (only >= 0 and square != only):
            continue
        if search.when[square] > step or search.latest[search.row[step] + square] < step:
            continue
        key, place = free[square] * size + rank[square], base + count
        while place > base and free[options[place - 1]] * size + rank[options[place - 1]] < key:
            options[place] = options[place - 1]
            place -= 1
        options[place] = square
        count += 1
    return count


@inlined
def is_cut(search: TourSearch, source: int) -> bool:
    """Whether some unvisited square cannot be reached from `source` over unvisited squares."""
    flood, queue, stamp = search.flood, search.queue, search.registers[NODES]
    flood[source], queue[0] = stamp, source
    done, reached = 0, 1
    while done < reached:
        square = queue[done]
        done += 1
        for edge in range(search.first[square], search.first[square + 1]):
            other = search.near[edge]
            if flood[other] != stamp and not search.seen[other]:
                flood[other], queue[reached] = stamp, other
                reached += 1
    return bool(reached < len(search.path) - 1 - search.registers[DEPTH])


@inlined
def memo_slot(search: TourSearch, head: int) -> int:
    """Where the count for the visited set and this head belongs."""
    return (search.registers[CODE] ^ (search.code[head] >> 24)) & (len(search.memo) - 2)


@kernel
def advance(search: TourSearch, work: int, counting: bool, turns: int) -> int:
    """Search on until a tour is found (unless counting), none is left, or `work` is spent.

    It also pauses after so many `turns`, each a step on or back, with the work left in UNSPENT.
    The first square is entered by the caller, who sets its `left` to -1: not yet listed.
    A flood fill costs as much as visiting every remaining square, so one is run only when the
    search has to turn back, and as rarely as keeps its share of the time constant. After one
    that finds a cut-off region they follow each other, until the step that cut it is undone.
    """
    path, left, registers, memo = search.path, search.left, search.registers, search.memo
    while work > 0 and turns > 0:
        turns -= 1
        depth = registers[DEPTH]
        head, remaining = path[depth], len(path) - 1 - depth
        if left[depth] < 0:
            work -= 1
            registers[NODES] += 1
            search.before[depth] = -1
            if remaining == 0:
                left[depth] = 0
                registers[TOURS] += 1
                if not counting:
                    return FOUND
            else:
                left[depth] = list_options(search)
            if len(memo) > 0 and left[depth] > 1 and remaining >= MEMO_FLOOR:
                slot = memo_slot(search, head)
                if memo[slot] == registers[MASK] and memo[slot + 1] & 127 == head + 1:
                    registers[TOURS] += memo[slot + 1] >> 7
                    left[depth] = 0
                else:
                    search.before[depth] = registers[TOURS]
        elif left[depth] > 0 and registers[NODES] >= registers[NEXT_FLOOD]:
            work -= remaining
            registers[NODES] += 1
            if is_cut(search, search.options[search.first[head]]):
                left[depth] = 0
            else:
                registers[NEXT_FLOOD] = registers[NODES] + 4 * remaining
        if left[depth] > 0:
            left[depth] -= 1
            left[depth + 1] = -1
            enter(search, search.options[search.first[head] + left[depth]])
        elif depth == 0:
            return EXHAUSTED
        else:
            tours = registers[TOURS] - search.before[depth]
            if search.before[depth] >= 0 and tours < MEMO_CEILING:
                slot = memo_slot(search, head)
                memo[slot], memo[slot + 1] = registers[MASK], head + 1 + (tours << 7)
            retreat(search)
    registers[UNSPENT] = work
    return PAUSED
