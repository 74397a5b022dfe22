"""Correct solvers, and the same with one fault planted in each."""

import heapq
import itertools
import os
import re
import time
from functools import partial

import knightboard as kb

LEAPS = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]
COSTS = {".": 1, "S": 1, "E": 1, "T": 1, "W": 2, "L": 5}


def moves(rows, square, walls):
    r, c = square
    for down, across in LEAPS:
        s, d = r + down, c + across
        if 0 <= s < len(rows) and 0 <= d < len(rows[0]) and rows[s][d] not in "RB":
            lines, files = range(min(r, s), max(r, s) + 1), range(min(c, d), max(c, d) + 1)
            one = [rows[x][c] for x in lines] + [rows[s][x] for x in files]
            other = [rows[r][x] for x in files] + [rows[x][d] for x in lines]
            if not set(one) & set(walls) or not set(other) & set(walls):
                yield s, d


def route(problem, walls="B", costs=COSTS, estimates=False, charges_left=False, swaps=False):
    """Dijkstra's search under the default rules."""
    rows, start, end = str(problem.board).split(), problem.start, problem.end
    twins = dict(zip(problem.board.teleports, problem.board.teleports[::-1], strict=True))
    if swaps:
        start, end = start[::-1], end[::-1]

    def estimate(square):
        down, across = abs(square[0] - end[0]), abs(square[1] - end[1])
        return max(-(-down // 2), -(-across // 2), -(-(down + across) // 3)) if estimates else 0

    queue, done = [(0, 0, [start], "start")], set()
    while queue:
        _, cost, squares, how = heapq.heappop(queue)
        here = squares[-1]
        if here == end:
            return kb.Answer(squares, bound=cost) if charges_left else squares
        if (here, how) in done:
            continue
        done.add((here, how))
        twin = twins.get(here) if how != "cross" else None
        steps = [(twin, "cross", 0)] if twin else []
        for square in moves(rows, here, walls) if not twin or how == "start" else ():
            r, c = here if charges_left else square
            steps += [(square, "move", costs[rows[r][c]])] if square != twin else []
        for square, way, price in steps:
            entry = (cost + price + estimate(square), cost + price, [*squares, square], way)
            heapq.heappush(queue, entry)
    return kb.Answer(status="infeasible")


blind_to_teleports = partial(route, estimates=True)
jumps_barriers = partial(route, walls="")
rock_is_a_barrier = partial(route, walls="BR")
lava_at_4 = partial(route, costs=COSTS | {"L": 4})
charges_the_square_left = partial(route, charges_left=True)
swaps_rows_and_columns = partial(route, swaps=True)


def false_infeasible(problem):
    """Takes a route of more than four squares for none at all."""
    found = route(problem)
    return kb.Answer(status="infeasible") if isinstance(found, list) and found[4:] else found


def never_closes(problem):
    stored = problem.to_dict() | {"closed": False}
    return kb.solve(kb.Problem.from_dict(stored), "backtracking").solution


def stops_at_the_first_route(problem):
    """Takes the shortest route for the longest."""
    found = route(problem)
    if isinstance(found, list) and len(set(found)) == len(found):
        return kb.Answer(found, status="optimal")
    return None


def amazes(problem, leaps=((1, 2), (1, -2), (2, 1), (2, -1))):
    def extend(columns):
        row = len(columns)
        if row == problem.n:
            return columns
        placed = [c for r, c in problem.placed if r == row]
        for column in range(problem.n):
            gaps = [(row - r, column - c) for r, c in enumerate(columns)]
            is_free = (row, column) not in problem.blocked and set(placed) <= {column}
            is_safe = not any(b in (0, a, -a) or (a, b) in leaps for a, b in gaps)
            if is_free and is_safe and (found := extend([*columns, column])):
                return found
        return None

    return extend([]) or kb.Answer(status="infeasible")


misses_a_direction = partial(amazes, leaps=((1, 2), (1, -2), (2, 1)))


def never_recycles(problem):
    answer = kb.solve(problem, "astar")
    if answer.solution is None or "recycle" in answer.solution:
        return kb.Answer(status="infeasible")
    return answer.solution


def gives_up(problem):
    return None


def hangs(problem):
    for _ in itertools.count():
        time.sleep(1)


def dies(problem):
    os._exit(3)


def fails_on_odd_seeds(problem, seed):
    return [] if seed % 2 else route(problem)


def restated(problem, change):
    """Solves the problem with each constraint's text, and the objective's, changed."""
    stored = problem.to_dict()
    stored["where"] = [x for x in map(change, stored.get("where", [])) if x]
    stored |= {key: change(stored[key]) for key in ("minimize", "maximize") if key in stored}
    result = kb.solve(kb.Problem.from_dict(stored))
    return kb.Answer(result.solution, status=result.status)


def misreading(pattern, replacement):
    return partial(restated, change=partial(re.sub, pattern, replacement))


reads_all = misreading("^$", "")
ignores_avoid = misreading("^Avoid.*", "")
ignores_the_order = misreading(", ordered=True", "")
takes_at_most_for_less = misreading("<=", "<")
drops_minus_signs = misreading(r"(?<=[\[ ])-(?=\d)", "")
