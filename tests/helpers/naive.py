"""The rules of routes once more, as slowly and plainly as possible, and random problems."""

import itertools
from functools import cache, lru_cache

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


STRAIGHT, DIAGONAL = [(0, 1), (1, 0), (0, -1), (-1, 0)], [(1, 1), (1, -1), (-1, 1), (-1, -1)]
LINES = {"rook": STRAIGHT, "bishop": DIAGONAL} | dict.fromkeys(
    ["king", "queen", "amaze"], STRAIGHT + DIAGONAL
)


def between(a, b):
    return range(min(a, b), max(a, b) + 1)


@lru_cache(maxsize=4096)
def reached(board, piece, barrier, wrap, a):
    """The open squares that a piece on `a` can move to."""
    rows, found = str(board).split(), set()
    height, width = board.shape

    def letter(r, c):
        r, c = (
            r % height if wrap in ("rows", "both") else r,
            c % width if wrap in ("columns", "both") else c,
        )
        return rows[r][c] if 0 <= r < height and 0 <= c < width else "B"

    legs = LEAPS.get("knight" if piece == "amaze" else piece, [])
    for down, across in itertools.product(range(-3, 4), repeat=2):
        b = (a[0] + down, a[1] + across)
        if tuple(sorted((abs(down), abs(across)))) not in legs or letter(*b) in "RB":
            continue
        vertical = [letter(r, a[1]) for r in between(a[0], b[0])]
        vertical += [letter(b[0], c) for c in between(a[1], b[1])]
        horizontal = [letter(a[0], c) for c in between(a[1], b[1])]
        horizontal += [letter(r, b[1]) for r in between(a[0], b[0])]
        if barrier == "both":
            ways = [vertical + horizontal]
        elif barrier == "long-first" and abs(down) != abs(across):
            ways = [vertical if abs(down) > abs(across) else horizontal]
        else:
            ways = [vertical, horizontal]
        found |= {(b[0] % height, b[1] % width)} if any("B" not in way for way in ways) else set()
    for down, across in LINES.get(piece, []):
        for k in range(1, 2 if piece == "king" else height * width + 1):
            r, c = a[0] + k * down, a[1] + k * across
            if letter(r, c) == "B":
                break
            found |= set() if letter(r, c) == "R" else {(r % height, c % width)}
    return sorted(found - {a})


def targets(problem, square):
    return reached(problem.board, problem.piece, problem.barrier, problem.wrap, square)


def is_move(problem, a, b):
    return b in targets(problem, a)


@lru_cache(maxsize=4096)
def twin_of(board, square):
    return next((b for pair in board.pairs for a, b in (pair, pair[::-1]) if a == square), None)


def steps(problem, square, how):
    """(square, how, price) for every next step. `how` is "start", "move" or "cross"."""
    twin = twin_of(problem.board, square)
    may_cross = twin is not None and how != "cross"
    if may_cross:
        yield twin, "cross", 0
    if may_cross and how == "move" and problem.teleport == "forced":
        return
    by_cost = getattr(problem, "minimize", None) or problem.maximize
    for target in targets(problem, square):
        if not (may_cross and target == twin):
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
