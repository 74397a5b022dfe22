"""Floors under the rows, for every way in which the route so far can be finished."""

from knightboard.kernels.integers import int64, uint64
from knightboard.kernels.jit import inlined
from knightboard.search.simple_paths.links import (
    IN,
    LOOSE,
    MEETINGS,
    MOST_MEETINGS,
    OPEN,
    OUT,
    Links,
)
from knightboard.search.simple_paths.net import Net
from knightboard.search.simple_paths.rows import Rows
from knightboard.search.simple_paths.walk import (
    DEPTH,
    FEWEST,
    FLOOR,
    GOAL,
    MOST,
    MOST_HITS,
    NEEDED,
    OPTIONAL,
    PARITY,
    SURE_MEETINGS,
    SURE_TURNS,
    SURVEYS,
    Walk,
)

_FAR = 1 << 40
_BASE, _PRIZE, _PRIZES, _TOLLS = range(4)  # the columns of `Walk.sums`


@inlined
def may_fit(rows: Rows, links: Links, walk: Walk) -> bool:
    """The quick test, which takes every unvisited square to be within reach."""
    registers, depth = walk.registers, walk.registers[DEPTH]
    registers[MOST] = len(walk.seen) - 2 - depth
    registers[SURE_TURNS] = registers[SURE_MEETINGS] = 0
    for row in range(len(rows.cap)):
        floor = walk.total[depth, row] + walk.rest[depth, row]
        if floor + _shape_floor(rows, links, walk, row, -1) > rows.cap[row]:
            return False
    return True


@inlined
def survey(net: Net, rows: Rows, links: Links, walk: Walk) -> bool:
    """The thorough test, over the squares that undecided and chosen edges still lead to.

    The route takes all the needed ones, and a number of the others between two limits. Each row
    may lower the upper limit for all: it can afford only so many squares that add to it.
    """
    registers, sums = walk.registers, walk.sums
    registers[SURVEYS] += 1
    if not _flood(net, links, walk):
        return False
    needed, optional = registers[NEEDED], registers[OPTIONAL]
    if links.tally[MOST_MEETINGS] == 0 and len(net.faces.capacity) > 0:
        registers[MOST] = min(registers[MOST], _uncrossed_steps(net, links, walk))
    for row in range(len(rows.cap)):
        base, prize, prizes, tolls = walk.total[registers[DEPTH], row], 0, 0, 0
        for at in range(1, 1 + needed + optional):
            node = walk.queue[uint64(at)]
            least = rows.least[node, row]
            if links.degree[node] > 0 or links.required[node]:
                base += least
            else:
                prize += min(least, 0)
                prizes += least < 0
                tolls += least > 0
        sums[row, _BASE], sums[row, _PRIZE] = base, prize
        sums[row, _PRIZES], sums[row, _TOLLS] = prizes, tolls
        if rows.turns[row] > 0 and needed > 0 and registers[SURE_TURNS] == 0:
            registers[SURE_TURNS] = _sure_turns(net, links, walk)
        if rows.meetings[row] > 0 and needed > 0 and registers[SURE_MEETINGS] == 0:
            registers[SURE_MEETINGS] = _sure_meetings(net, links, walk)
    for at in range(2 * len(rows.cap)):  # twice, so that each row has the last word on MOST
        row = at if at < len(rows.cap) else at - len(rows.cap)
        if registers[MOST] < registers[FEWEST]:
            return False
        most, tolls = registers[MOST] - needed, sums[row, _TOLLS]
        prize = sums[row, _PRIZE] - max(sums[row, _PRIZES] - most, 0) * rows.small_prize[row]
        if rows.large_prize[row] < 0:
            prize = max(prize, most * rows.large_prize[row])
        floor = sums[row, _BASE] + prize + _shape_floor(rows, links, walk, row, registers[SURVEYS])
        if tolls > 0:
            affordable = (rows.cap[row] - floor) // rows.toll[row]
            steps = needed + optional - tolls + affordable
            registers[MOST] = min(registers[MOST], steps - (steps & 1 == 1 - registers[PARITY]))
            floor += max(registers[FEWEST] - needed - optional + tolls, 0) * rows.toll[row]
        if floor > rows.cap[row]:
            return False
        if row == 0 and registers[SURVEYS] == 1:  # nothing has been chosen yet
            registers[FLOOR] = max(registers[FLOOR], floor)
    return True


@inlined
def _shape_floor(rows: Rows, links: Links, walk: Walk, row: int, stamp: int) -> int:
    """Of a row's turns, intersections and future positions. `stamp` is -1 without a survey."""
    registers, depth, most = walk.registers, walk.registers[DEPTH], walk.registers[MOST]
    turns, meetings = rows.turns[row], rows.meetings[row]
    floor: int = turns * (walk.turns[depth] + (registers[SURE_TURNS] if turns > 0 else most + 2))
    more = registers[SURE_MEETINGS] if meetings > 0 else (most + 1) * registers[MOST_HITS]
    floor += meetings * (links.tally[MEETINGS] + more)
    for at in range(len(rows.placed)):
        node = rows.placed[at]
        if walk.seen[node] or (stamp >= 0 and walk.stamp[node] != stamp):
            continue
        if rows.place[node, row] < 0:
            floor += rows.place[node, row] * (depth + 1 + most)
        elif links.degree[node] > 0 or links.required[node]:
            floor += rows.place[node, row] * (depth + 1 + (walk.distance[node] if stamp > 0 else 1))
    return floor


@inlined
def _flood(net: Net, links: Links, walk: Walk) -> bool:
    """Queue the squares within reach, and count them. False if a needed one is not among them.

    Of the dead ends, a route takes at most one. If every edge joins an odd distance to an even
    one, it takes those in turns, and its last square must be of a kind that leads to the goal.
    """
    registers, queue, distance, stamp = walk.registers, walk.queue, walk.distance, walk.stamp
    depth, goal, now = registers[DEPTH], registers[GOAL], registers[SURVEYS]
    head = walk.path[depth]
    queue[0], distance[head] = head, 0
    loose = 4 - links.degree[head] - links.degree[goal]
    done, count, alternates, fewest, nearest_end = 0, 1, True, 0, _FAR
    needed = needed_odd = through = through_odd = 0
    enders = dead_ends = 0  # a bit for each parity
    while done < count:
        node = queue[uint64(done)]
        away, ends_here = distance[node], False
        odd = away & 1
        for arc in range(net.first[node], net.first[node + 1]):
            if links.state[net.edge[arc]] == OUT:
                continue
            other = net.near[arc]
            if other == goal:
                ends_here = True
            elif stamp[other] == now:
                alternates &= distance[other] != away
            elif not walk.seen[other]:
                stamp[other], distance[other], queue[uint64(count)] = now, away + 1, other
                count += 1
        if ends_here:
            enders, nearest_end = enders | 1 << odd, min(nearest_end, away)
        done += 1
        walk.is_passable[node] = False
        if done == 1:
            continue
        if links.degree[node] > 0 or links.required[node]:
            if 0 <= walk.when[node] < depth + away:
                return False
            loose += 2 - links.degree[node]
            needed, needed_odd, fewest = needed + 1, needed_odd + odd, away
        elif ends_here and links.spare[node] == 2:
            dead_ends |= 1 << odd
            continue
        walk.is_passable[node] = True
        through, through_odd = through + 1, through_odd + odd
    most, fewest = through + (dead_ends > 0), max(fewest, nearest_end, needed)
    if alternates:
        odds, evens = through_odd, through - through_odd
        to_odd = 2 * min(odds + (dead_ends >> 1) - 1, evens) + 1 if enders & 2 else -1
        to_even = 2 * min(odds, evens + (dead_ends & 1)) if enders & 1 else -1
        most = max(to_odd, to_even)
        fewest = max(fewest, 2 * needed_odd - 1, 2 * (needed - needed_odd))
    registers[MOST], registers[FEWEST] = most, fewest
    registers[PARITY] = enders - 1 if alternates and enders < 3 else -1
    registers[NEEDED], registers[OPTIONAL] = needed, count - 1 - needed
    return bool(loose == links.tally[LOOSE] and fewest <= most)


@inlined
def _uncrossed_steps(net: Net, links: Links, walk: Walk) -> int:
    """The most further steps that fit into the faces within reach, if no two may meet."""
    faces, arcs, total, last = net.faces, walk.arcs, 0, 0
    for at in range(1, 1 + walk.registers[NEEDED] + walk.registers[OPTIONAL]):
        node = walk.queue[at]
        if not walk.is_passable[node]:
            last = 1
            continue
        for arc in range(net.first[node], net.first[node + 1]):
            is_inner = (links.state[net.edge[arc]] != OUT) & walk.is_passable[net.near[arc]]
            arcs[faces.face[arc]] |= faces.bit[arc] * is_inner
    for face in range(len(arcs)):
        total += int64(faces.capacity[arcs[face]])
        arcs[face] = 0
    return 1 + total // 2 + last + faces.crossings


@inlined
def _sure_turns(net: Net, links: Links, walk: Walk) -> int:
    """The needed squares that no straight line passes through, less one for an open end."""
    registers, state = walk.registers, links.state
    count = -1 if registers[GOAL] == len(walk.seen) - 1 else 0
    for at in range(1, 1 + registers[NEEDED] + registers[OPTIONAL]):
        node = walk.queue[at]
        must_turn = links.degree[node] > 0 or links.required[node]
        for arc in range(net.first[node], net.first[node + 1]):
            if state[net.edge[arc]] == (IN if links.degree[node] > 0 else OPEN):
                must_turn &= net.opposite[arc] < 0 or state[net.opposite[arc]] == OUT
        count += must_turn
    return max(count, 0)


@inlined
def _sure_meetings(net: Net, links: Links, walk: Walk) -> int:
    """Each needed square fills up with its least crossed edges, and an edge has two ends."""
    total = 0
    for at in range(1, 1 + walk.registers[NEEDED] + walk.registers[OPTIONAL]):
        node = walk.queue[at]
        if links.degree[node] == 1 or (links.degree[node] == 0 and links.required[node]):
            best = second = _FAR
            for arc in range(net.first[node], net.first[node + 1]):
                if links.state[net.edge[arc]] == OPEN:
                    hits = links.hits[net.edge[arc]]
                    best, second = min(best, hits), min(second, max(best, hits))
            total += best if links.degree[node] == 1 else best + second
    return (total + 1) // 2
