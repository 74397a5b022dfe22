"""The inner loop: a depth-first walk along the route, which can stop and resume."""

from knightboard.kernels.integers import int64
from knightboard.kernels.jit import inlined, kernel
from knightboard.search.simple_paths.bounds import may_fit, survey
from knightboard.search.simple_paths.links import (
    DECIDED,
    IN,
    MEETINGS,
    OPEN,
    OUT,
    Links,
    decide,
    review,
    settle,
    undo,
)
from knightboard.search.simple_paths.net import Net
from knightboard.search.simple_paths.rows import Rows
from knightboard.search.simple_paths.walk import (
    ARRIVED,
    BEGIN,
    DEPTH,
    FAILED,
    GOAL,
    IS_HUNGRY,
    NEXT_SURVEY,
    NODES,
    PHASE,
    RETURNED,
    ROUTES,
    VALUE,
    WORK,
    Walk,
)

PAUSED, FOUND, EXHAUSTED = 0, 1, 2
"""What `advance` returns. After FOUND, the route is `path[:DEPTH]`."""

STEP_WORK = 8  # a survey's work is 1 for each square and row
_SURVEYED = 128  # with more squares left than this, surveys are spread out to keep their share


@kernel
def advance(net: Net, rows: Rows, links: Links, walk: Walk, until: int, counting: bool) -> int:
    """Search on until a route is found (unless counting), none is left, or WORK reaches `until`.

    The head takes an edge, and when all that follows from it has been searched, the edge is put
    OUT. Either decision spreads to the edge's images and through the degrees of the nodes, so
    fragments of the route grow ahead of the walk, which then only follows them.
    """
    registers, row_count = walk.registers, len(rows.cap)
    if registers[PHASE] == BEGIN:
        registers[PHASE] = ARRIVED if _begin(net, links, walk) else FAILED
    while registers[WORK] < until:
        depth, phase = registers[DEPTH], registers[PHASE]
        head = walk.path[depth]
        if phase == FAILED:
            if depth == 0:
                return EXHAUSTED
            walk.seen[head] = head == walk.path[0]
            registers[DEPTH] = depth - 1
            undo(net, links, walk.mark[depth - 1])
            if walk.choice[depth - 1] >= 0:
                decide(links, walk.choice[depth - 1], OUT)
                registers[PHASE] = RETURNED
            continue
        registers[PHASE] = FAILED  # unless it gets to take a step
        registers[WORK] += STEP_WORK + row_count * (1 + len(rows.placed))
        if not settle(net, links):
            continue
        if depth > 0 and head == registers[GOAL]:
            if _fits(rows, links, walk):
                registers[ROUTES] += 1
                if not counting:
                    return FOUND
            continue
        if not may_fit(rows, links, walk):
            continue
        is_free = links.degree[head] < 2 and walk.due[depth + 1] < 0
        if is_free and phase == ARRIVED and registers[NODES] >= registers[NEXT_SURVEY]:
            left = len(walk.seen) - depth
            registers[WORK] += left * row_count // 2
            if not survey(net, rows, links, walk):
                continue
            registers[NEXT_SURVEY] = registers[NODES] + left // _SURVEYED
        arc = _best_arc(net, links, walk)
        if arc >= 0:
            walk.choice[depth] = net.edge[arc] if is_free else -1
            walk.mark[depth] = links.tally[DECIDED]
            decide(links, net.edge[arc], IN)
            _step(rows, walk, net.near[arc], net.heading[arc])
            registers[PHASE] = ARRIVED
    return PAUSED


@inlined
def _begin(net: Net, links: Links, walk: Walk) -> bool:
    for edge in range(len(walk.given)):
        if walk.given[edge] != OPEN:
            decide(links, edge, walk.given[edge])
    is_possible = True
    for node in range(len(walk.seen)):
        is_possible &= review(net, links, node)
    return is_possible


@inlined
def _best_arc(net: Net, links: Links, walk: Walk) -> int:
    """The step from the head to try next, or -1."""
    registers, depth, size = walk.registers, walk.registers[DEPTH], len(walk.seen)
    head, due = walk.path[depth], walk.due[depth + 1]
    twin = net.twin[head]
    must_cross = twin >= 0 and depth > 0 and walk.path[depth - 1] != twin
    best, best_key = -1, 0
    for arc in range(net.first[head], net.first[head + 1]):
        state, node = links.state[net.edge[arc]], net.near[arc]
        if state == OUT or (state == OPEN and links.degree[head] == 2) or not net.allowed[arc]:
            continue
        if (node != due if due >= 0 else walk.seen[node]) or 0 <= walk.when[node] != depth + 1:
            continue
        is_ready = not must_cross or net.heading[arc] == 0
        for at in range(walk.first_earlier[node], walk.first_earlier[node + 1]):
            is_ready &= walk.seen[walk.earlier[at]]
        if node == links.mate[head]:  # it finishes the route
            key = size * size if registers[IS_HUNGRY] else -1
        else:
            key = walk.rank[node] + (links.spare[node] * size if registers[IS_HUNGRY] else 0)
        if is_ready and (best < 0 or key < best_key):
            best, best_key = int64(arc), key
    return best


@inlined
def _step(rows: Rows, walk: Walk, node: int, heading: int) -> None:
    """Walk on to a node. A closed tour has paid its start's `least`, and ends with the rest."""
    registers, before = walk.registers, walk.registers[DEPTH]
    depth, last, is_goal = before + 1, walk.heading[before], node == registers[GOAL]
    registers[DEPTH] = depth
    registers[NODES] += 1
    walk.path[depth], walk.seen[node] = node, True
    walk.heading[depth] = heading if heading != 0 else last
    walk.opening[depth] = walk.opening[before] if last != 0 else heading
    walk.turns[depth] = walk.turns[before] + (heading != 0 and last != 0 and heading != last)
    if node == walk.path[0]:
        walk.turns[depth] += walk.heading[depth] != walk.opening[depth]
    for row in range(len(rows.cap)):
        gain = rows.standing[node, row] + (rows.landing[node, row] if heading != 0 else 0)
        gain += -rows.least[node, row] if is_goal else rows.place[node, row] * (depth + 1)
        walk.total[depth, row] = walk.total[before, row] + gain
        walk.rest[depth, row] = walk.rest[before, row] - rows.sure[node, row]


@inlined
def _fits(rows: Rows, links: Links, walk: Walk) -> bool:
    """Whether the finished route keeps every row. If so, VALUE is its row 0."""
    depth = walk.registers[DEPTH]
    for row in range(len(rows.cap) - 1, -1, -1):
        value = walk.total[depth, row] + rows.turns[row] * walk.turns[depth]
        value += rows.meetings[row] * links.tally[MEETINGS]
        if value > rows.cap[row] or value == rows.excluded[row]:
            return False
        walk.registers[VALUE] = value
    return True
