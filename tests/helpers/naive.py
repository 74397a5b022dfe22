"""The rules of routes once more, as slowly and plainly as possible, and random problems."""

from functools import cache

import knightboard as kb
from knightboard.problems.kinds import kind_named

LEGS = {
    "knight": [(1, 2)],
    "camel": [(1, 3)],
    "wazir": [(0, 1)],
    "pawn": [(0, 3), (2, 2)],
    "1,1+1,2": [(1, 1), (1, 2)],
}
LEAPS = LEGS | {"0,1+1,1": [(0, 1), (1, 1)], "0,1+0,2": [(0, 1), (0, 2)]}


def random_route_problem(random, kind="path", most=7):
    settings = {
        "barrier": random.choice(["either", "long-first", "both"]),
        "teleport": random.choice(["forced", "forced", "optional"]),
        "piece": random.choice(["knight"] * 4 + list(LEGS)),
        "costs": random.choice([None, None, {"T": 4, "L": 9}, {".": 3, "W": 1}]),
        "minimize" if kind == "path" else "maximize": random.choice(["cost", "cost", "moves"]),
    }
    problem = kind_named(kind).generate(random, random.randint(1, most), **settings)
    if random.random() < 0.2:  # a cost for each square, so that the two teleports can differ
        board, stored = problem.board, problem.to_dict()
        costs = [[cost and random.randint(1, 60) for cost in row] for row in board.costs.tolist()]
        stored["board"]["costs"] = costs
        return kb.Problem.from_dict(stored)
    return problem


def between(a, b):
    return range(min(a, b), max(a, b) + 1)


def is_move(problem, a, b):
    down, across = abs(a[0] - b[0]), abs(a[1] - b[1])
    if (min(down, across), max(down, across)) not in LEAPS[problem.piece]:
        return False
    rows = str(problem.board).split()
    if not (0 <= b[0] < len(rows) and 0 <= b[1] < len(rows[0])) or rows[b[0]][b[1]] in "RB":
        return False
    vertical = [rows[r][a[1]] for r in between(a[0], b[0])]
    vertical += [rows[b[0]][c] for c in between(a[1], b[1])]
    horizontal = [rows[a[0]][c] for c in between(a[1], b[1])]
    horizontal += [rows[r][b[1]] for r in between(a[0], b[0])]
    if problem.barrier == "both":
        return "B" not in vertical + horizontal
    if problem.barrier == "long-first" and down != across:
        return "B" not in (vertical if down > across else horizontal)
    return "B" not in vertical or "B" not in horizontal


def steps(problem, square, how):
    """(square, how, price) for every next step. `how` is "start", "move" or "cross"."""
    teleports = problem.board.teleports
    twin = next(t for t in teleports if t != square) if square in teleports else None
    may_cross = twin is not None and how != "cross"
    if may_cross:
        yield twin, "cross", 0
    if may_cross and how == "move" and problem.teleport == "forced":
        return
    by_cost = getattr(problem, "minimize", None) or problem.maximize
    for down in range(-3, 4):
        for across in range(-3, 4):
            target = (square[0] + down, square[1] + across)
            if is_move(problem, square, target) and not (may_cross and target == twin):
                yield target, "move", problem.board.cost(target) if by_cost == "cost" else 1


def value(problem, route):
    """A route's objective, or None if it breaks a rule."""
    if not route or not problem.board.is_open(route[0]):
        return None
    if problem.start not in ("any", route[0]) or problem.end not in ("any", route[-1]):
        return None
    if problem.kind == "longest" and len(set(route)) < len(route):
        return None
    total, how = 0, "start"
    for at in range(1, len(route)):
        options = [step for step in steps(problem, route[at - 1], how) if step[0] == route[at]]
        if not options:
            return None
        _, how, price = options[0]
        total += price
    return total


def cheapest(problem):
    """The least cost of ending on each square, by relaxing until nothing changes."""
    best, changed = {(problem.start, "start"): 0}, [(problem.start, "start")]
    while changed:
        state = changed.pop(0)
        for square, how, price in steps(problem, *state):
            if best[state] + price < best.get((square, how), 10**18):
                best[square, how] = best[state] + price
                changed.append((square, how))
    costs = {}
    for (square, _), cost in best.items():
        costs[square] = min(cost, costs.get(square, cost))
    return costs


def longest(problem):
    """The best objective over every route that repeats no square, or None."""

    options = cache(lambda square, how: list(steps(problem, square, how)))

    def extend(route, how, total):
        if problem.end in ("any", route[-1]):
            yield total
        if problem.end != route[-1]:
            for square, way, price in options(route[-1], how):
                if square not in route:
                    yield from extend([*route, square], way, total + price)

    squares = [(int(r), int(c)) for r, c in zip(*problem.board.costs.nonzero(), strict=True)]
    starts = squares if problem.start == "any" else [problem.start]
    return max((total for start in starts for total in extend([start], "start", 0)), default=None)
