"""Small problems with random constraints and objectives, and their answers by brute force.

Each random term and constraint comes with a naive function that measures it, so nothing here
relies on the checker.
"""

import heapq
import itertools
import operator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from random import Random
from typing import Any, NamedTuple

import naive
import numpy as np
from certifying import certify_once

import knightboard as kb
from knightboard import terms

KINDS = ("path", "longest", "tour", "queens")
MOST = 1500  # candidates that brute force looks at


class Candidate(NamedTuple):
    solution: list
    squares: list
    moves: list  # (from, to)


class Variation(NamedTuple):
    problem: Any
    holds: Any  # of a Candidate
    value: Any  # of a Candidate; None without an objective
    sign: int  # 1 to minimise, -1 to maximise
    ranking: list  # the value of every solution below the horizon, best first
    horizon: float  # paths are endless, so they are listed only up to this value


def candidate(problem, solution):
    if problem.kind == "queens":
        return Candidate(list(solution), list(enumerate(solution)), [])
    stops = [*solution, solution[0]] if getattr(problem, "closed", False) else solution
    moves, crossed = [], False
    for a, b in itertools.pairwise(stops):
        crossed = naive.twin_of(problem.board, a) == b and not crossed
        moves += [] if crossed else [(a, b)]
    return Candidate(list(solution), list(solution), moves)


@cache
def meet(one, other):
    """Whether two moves share a point other than a common end, by exact fractions."""
    (a, b), (c, d) = one, other
    u, v, w = ((q[0] - p[0], q[1] - p[1]) for p, q in ((a, b), (c, d), (a, c)))
    if determinant := u[0] * v[1] - u[1] * v[0]:
        s = Fraction(w[0] * v[1] - w[1] * v[0], determinant)
        t = Fraction(w[0] * u[1] - w[1] * u[0], determinant)
        return 0 <= s <= 1 and 0 <= t <= 1 and not (s in (0, 1) and t in (0, 1))
    if w[0] * u[1] != w[1] * u[0]:
        return False
    return max(min(one), min(other)) < min(max(one), max(other))


def turns(problem, moves, closed):
    rows, columns = shape_of(problem)
    rows *= 1 if problem.wrap in ("rows", "both") else 3  # too large to join two vectors
    columns *= 1 if problem.wrap in ("columns", "both") else 3
    vectors = [((b[0] - a[0]) % rows, (b[1] - a[1]) % columns) for a, b in moves]
    return sum(vectors[at] != vectors[at - 1] for at in range(0 if closed else 1, len(vectors)))


def shape_of(problem):
    return (problem.n, problem.n) if problem.kind == "queens" else problem.board.shape


def squares_of(problem):
    every = itertools.product(*map(range, shape_of(problem)))
    return [x for x in every if problem.kind == "queens" or problem.board.is_open(x)]


def random_region(random, problem, weighted):
    """A region, and each square's weight."""
    squares, (rows, columns) = squares_of(problem), shape_of(problem)
    form = random.choice(["square", "list", "mask", "letters"] + ["weights"] * 3 * weighted)
    if form == "letters" and problem.kind != "queens":
        letters = random.choice(["W", "L", "WL", "T"])
        return letters, {x: int(problem.board.terrain[x] in letters) for x in squares}
    if form == "weights":
        least = random.choice([0, 0, -2])
        grid = np.array([[random.randint(least, 4) for _ in range(columns)] for _ in range(rows)])
        return grid, {x: int(grid[x]) for x in squares}
    chosen = random.sample(squares, 1 if form == "square" else random.randint(0, len(squares) // 3))
    weights = {x: int(x in chosen) for x in squares}
    if form == "mask":
        return np.array([[(r, c) in chosen for c in range(columns)] for r in range(rows)]), weights
    return chosen[0] if form == "square" else chosen, weights


def random_measure(random, problem):
    closed = getattr(problem, "closed", False)
    names = ["on", "on", "cost"] + ["moves", "turns"] * (problem.kind != "queens")
    names += ["intersections"] * (problem.kind in ("longest", "tour"))
    names += ["position"] * ("intersections" in names and not (closed and not problem.start))
    name, square = random.choice(names), random.choice(squares_of(problem))
    if name == "on":
        region, weights = random_region(random, problem, weighted=True)
        return terms.on(region), lambda x: sum(weights[s] for s in x.squares)
    if name == "position":
        return terms.position(
            square
        ), lambda x: [*x.squares, square].index(square) + 1 if square in x.squares else 0
    if name == "cost" and problem.kind == "queens":
        return terms.cost, lambda x: len(x.squares)
    return getattr(terms, name), {
        "cost": lambda x: sum(int(problem.board.costs[b]) for _, b in x.moves),
        "moves": lambda x: len(x.moves),
        "turns": lambda x: turns(problem, x.moves, closed),
        "intersections": lambda x: sum(meet(*pair) for pair in itertools.combinations(x.moves, 2)),
    }[name]


def random_term(random, problem):
    term, measure = random_measure(random, problem)
    if random.random() < 0.6:
        return term, measure
    other, second = random_term(random, problem)
    factor, constant = random.choice([-2, -1, 1, 1, 2, 3]), random.choice([0, 0, 5, -1])
    return term + factor * other + constant, lambda x: measure(x) + factor * second(x) + constant


def is_symmetric(problem, name, x):
    rows, columns = shape_of(problem)
    image = {
        "half-turn": lambda r, c: (rows - 1 - r, columns - 1 - c),
        "quarter-turn": lambda r, c: (columns - 1 - c, r),
        "left-right": lambda r, c: (r, columns - 1 - c),
        "top-bottom": lambda r, c: (rows - 1 - r, c),
        "diagonal": lambda r, c: (c, r),
    }[name]
    items = [[s] for s in x.squares] if problem.kind == "queens" else x.moves
    return set(map(frozenset, items)) == {frozenset(image(*s) for s in item) for item in items}


def random_constraint(random, problem, example):
    """Most are near to what `example` does, so that they bind but can often be met."""
    form = random.choice(["limit"] * 6 + ["visit"] * 2 + ["ordered", "avoid", "once", "symmetric"])
    squares = example.squares if random.random() < 0.7 else squares_of(problem)
    some = [random.choice(squares) for _ in range(random.randint(1, 3))]
    if form == "ordered" and problem.kind != "queens":

        def in_order(x):
            rest = iter(x.squares)
            return all(square in rest for square in some)

        return kb.Visit(*some, ordered=True), in_order
    if form == "visit":
        return kb.Visit(*some), lambda x: set(some) <= set(x.squares)
    if form == "avoid":
        region, weights = random_region(random, problem, weighted=False)
        return kb.Avoid(region), lambda x: not any(weights[s] for s in x.squares)
    if form == "once":
        return kb.NoRevisit(), lambda x: len(set(x.squares)) == len(x.squares)
    if form == "symmetric":
        names = ["half-turn", "half-turn", "left-right", "top-bottom"]
        name = random.choice(
            names + ["quarter-turn", "diagonal"] * (len(set(shape_of(problem))) == 1)
        )
        return kb.Symmetric(name), lambda x: is_symmetric(problem, name, x)
    term, measure = random_term(random, problem)
    relation = getattr(operator, random.choice(["le", "le", "le", "lt", "eq", "ne", "ge", "gt"]))
    if random.random() < 0.15:
        other, second = random_measure(random, problem)
        return relation(term, other), lambda x: relation(measure(x), second(x))
    number = measure(example) + random.choice([-1, 0, 0, 0, 1])
    return relation(term, number), lambda x: relation(measure(x), number)


def random_puzzle(random, kind):
    if kind == "queens":
        piece = random.choice(["queen"] * 5 + ["amaze"])
        n = random.choice(
            [1, 4, 10, 10, 11] if piece == "amaze" else [1, 2, 4, 5, 5, 6, 7, 7, 8, 8]
        )
        placed, blocked = (
            [(random.randrange(n), random.randrange(n)) for _ in range(random.choice(numbers))]
            for numbers in ([0, 0, 0, 1], [0, 0, 1, 4])
        )
        return kb.Queens(n, piece=piece, placed=placed, blocked=blocked)
    piece = random.choice(
        ["knight"] * (1 if kind == "tour" else 4)
        + ["wazir", "pawn", "1,1+1,2", "0,1+1,1", "0,1+0,2"]
    )
    sides = [3, 4, 4, 5] if piece in ("knight", "pawn") else [1, 2, 3, 3, 4]
    rows, columns = random.choice(sides), random.choice(sides)
    terrain = random.choice([".", "...WL", "....WWLRB", "........RB"])
    letters = [random.choice(terrain) for _ in range(rows * columns)]
    letters[random.randrange(rows * columns)] = "."
    for at in (
        random.sample(range(len(letters)), 2) if len(letters) > 1 and random.random() < 0.4 else ()
    ):
        letters[at] = "T"
    board = kb.Board.parse(
        "\n".join("".join(letters[r * columns : (r + 1) * columns]) for r in range(rows))
    )
    if random.random() < 0.2:
        costs = [[cost and random.randint(1, 5) for cost in row] for row in board.costs.tolist()]
        board = kb.Board.from_dict(board.to_dict() | {"costs": costs})
    rules = {
        "piece": piece,
        "barrier": random.choice(["either", "long-first", "long-first", "both"]),
        "teleport": random.choice(["forced", "optional"]),
    }
    squares = [x for x in itertools.product(range(rows), range(columns)) if board.is_open(x)]
    start, end = random.choice(squares), random.choice(squares)
    if kind == "path":
        return kb.ShortestPath(
            board, start, end, minimize=random.choice(["cost", "moves"]), **rules
        )
    if kind == "longest":
        start, end = (random.choice([x, x, "any"]) for x in (start, end))
        return kb.LongestPath(board, start, end, maximize=random.choice(["cost", "moves"]), **rules)
    clues = (
        {random.choice(squares): random.randint(1, len(squares))} if random.random() < 0.15 else ()
    )
    start, end = random.choice([None, start]), random.choice([None, None, None, end])
    return kb.Tour(board, start, end, closed=random.random() < 0.5, clues=clues, **rules)


class TooMany(Exception):
    """Brute force would take too long."""


@cache
def placements(n, piece, wrap="none"):
    board = kb.Board.empty(n)
    attacked = cache(lambda square: set(naive.reached(board, piece, "either", wrap, square)))

    def extend(columns):
        row = len(columns)
        if row == n:
            yield columns
        for column in range(n if row < n else 0):
            if attacked((row, column)).isdisjoint(enumerate(columns)):
                yield from extend([*columns, column])

    return list(extend([]))


def stepper(problem):
    rules = kb.LongestPath(
        problem.board,
        barrier=problem.barrier,
        teleport=problem.teleport,
        piece=problem.piece,
        wrap=problem.wrap,
    )
    return cache(lambda square, how: [x[:2] for x in naive.steps(rules, square, how)])


def every_solution(problem):
    """Of a puzzle with finitely many; a closed tour in each way that it can be written."""
    if problem.kind == "queens":
        return [
            x
            for x in placements(problem.n, problem.piece, problem.wrap)
            if set(problem.placed) <= set(enumerate(x))
            and not set(problem.blocked) & set(enumerate(x))
        ]
    steps, squares, found, work = stepper(problem), squares_of(problem), [], itertools.count()

    def is_tour(route, how):
        closes = len(route) >= 3 and route[0] in dict(steps(route[-1], how))
        clued = all(route[number - 1] == square for square, number in problem.clues)
        return clued and (closes or not problem.closed)

    def extend(route, how):
        if next(work) > 30 * MOST or len(found) > MOST:
            raise TooMany
        is_whole = problem.kind == "longest" or (len(route) == len(squares) and is_tour(route, how))
        if is_whole and problem.end in (None, "any", route[-1]):
            found.append(route)
        for square, way in steps(route[-1], how):
            if square not in route:
                extend([*route, square], way)

    for start in squares if problem.start in (None, "any") else [problem.start]:
        extend([start], "start")
    return found


def cheapest_walks(problem, value):
    """Every route below a horizon, and that horizon. A move and its crossing are one step."""
    steps, found = stepper(problem), []

    def entries(route, how):
        yield value(candidate(problem, route)), route, how
        for square, way in steps(route[-1], how):
            if way == "cross":
                yield from entries([*route, square], way)

    heap = sorted(entries([problem.start], "start"))
    for _ in range(MOST // 3):
        if not heap:
            return found, float("inf")
        _, route, how = heapq.heappop(heap)
        found += [route] if route[-1] == problem.end else []
        for square, way in steps(route[-1], how):
            for entry in entries([*route, square], way) if way == "move" else ():
                heapq.heappush(heap, entry)
    return found, heap[0][0] if heap else float("inf")


def identity(problem, solution):
    """What a count counts: a closed tour is a cycle, directed only if some move is one-way."""
    if not getattr(problem, "closed", False):
        return tuple(solution)
    steps = itertools.pairwise([*solution, solution[0]])
    return frozenset(steps if has_one_way_move(problem) else map(frozenset, steps))


@cache
def has_one_way_move(problem):
    pairs = itertools.permutations(squares_of(problem), 2)
    moves = {
        x
        for x in pairs
        if naive.is_move(problem, *x) and naive.twin_of(problem.board, x[0]) != x[1]
    }
    return any((b, a) not in moves for a, b in moves)


def with_geometry(random, puzzle):
    """The puzzle with a piece that moves along lines, a board that wraps, or more teleports."""
    wrap = random.choice(["columns", "rows", "both"])
    if puzzle.kind == "queens":
        n = random.choice([1, 2, 3, 5, 5, 6, 7, 7, 7] if puzzle.piece == "queen" else [1, 5, 11])
        placed, blocked = ([x for x in y if max(x) < n] for y in (puzzle.placed, puzzle.blocked))
        return replace(puzzle, n=n, placed=placed, blocked=blocked, wrap=wrap)
    squares, board = squares_of(puzzle), puzzle.board
    chosen = random.sample(squares, min(random.choice([4, 4, 6]), len(squares) // 2 * 2))
    rows = [
        "".join("T" if (r, c) in chosen else x for c, x in enumerate(row))
        for r, row in enumerate(str(board).replace("T", ".").split())
    ]
    pairs = list(zip(chosen[::2], chosen[1::2], strict=True))
    changes = {
        "wrap": wrap,
        "piece": random.choice(list(naive.LINES)),
        "board": kb.Board.from_dict(board.to_dict() | {"rows": rows, "teleports": pairs}),
    }
    return replace(
        puzzle, **dict(random.sample(list(changes.items()), random.choice([1, 1, 2, 3])))
    )


def random_variation(seed, kind, geometry=False):
    """With `geometry`, about half are bare puzzles."""
    random = Random(f"{kind} {seed}")
    while True:
        try:
            puzzle = random_puzzle(random, kind)
            puzzle = with_geometry(random, puzzle) if geometry else puzzle
            return _variation(random, puzzle, is_bare=geometry and seed % 2 == 0)
        except (TooMany, kb.InputError):  # an objective that does not rise, or clashing clues
            continue


def _variation(random, puzzle, is_bare):
    problem, value, sign, horizon = puzzle, None, 1, float("inf")
    if random.random() < 0.5 and not is_bare:
        term, value = random_term(random, puzzle)
        sign = 1 if puzzle.kind == "path" else random.choice([1, -1])
        if puzzle.kind == "path":
            base, extra = random.choice([1, 1, 3]), value
            term, value = base * terms.moves + term, lambda x: base * len(x.moves) + extra(x)
        problem = puzzle.minimizing(term) if sign == 1 else puzzle.maximizing(term)
    elif puzzle.kind in ("path", "longest"):
        sign, by_moves = (
            (1 if puzzle.minimize else -1),
            "moves" in (puzzle.minimize, puzzle.maximize),
        )

        def value(x):
            return sum(1 if by_moves else int(puzzle.board.costs[b]) for _, b in x.moves)

    if puzzle.kind == "path":
        solutions, horizon = cheapest_walks(puzzle, value)
    else:
        solutions = every_solution(puzzle)
    if not solutions and random.random() < 0.95:
        raise TooMany
    candidates = [candidate(puzzle, x) for x in solutions]
    example = random.choice(candidates or [Candidate([], squares_of(puzzle)[:1], [])])
    pairs = [
        random_constraint(random, puzzle, example)
        for _ in range(0 if is_bare else random.choice([0, 1, 1, 1, 2, 2, 3]))
    ]

    def holds(x):
        return all(test(x) for _, test in pairs)

    best = {}
    for x in filter(holds, candidates):
        name, score = identity(puzzle, x.solution), sign * value(x) if value else 0
        best[name] = min(score, best.get(name, score))
    ranking = [sign * x for x in sorted(best.values()) if x < horizon]
    return Variation(problem.where(*(x for x, _ in pairs)), holds, value, sign, ranking, horizon)


def require_true(case, result, exact):
    """A result's solution, status and bound against brute force."""
    certify_once(result)
    story = (case.problem.to_json(), result, case.ranking[:3], case.horizon)
    is_known = bool(case.ranking) or case.horizon == float("inf")
    if result:
        found = candidate(case.problem, result.solution)
        assert case.holds(found), story
        assert result.objective == (case.value and case.value(found)), story
        assert case.ranking or result.objective >= case.horizon, story
    if case.ranking:
        assert result.status != "infeasible", story
        assert result.bound is None or case.sign * result.bound <= case.sign * case.ranking[0], (
            story
        )
        assert result.status != "optimal" or result.objective == case.ranking[0], story
    if exact and is_known:
        expected = "infeasible" if not case.ranking else "optimal" if case.value else "feasible"
        assert result.status == expected, story


def require_counted(case, solver, time_limit):
    """`count`, `solutions` and `best` against brute force, where it knows the answer."""
    if not case.ranking and case.horizon != float("inf"):
        return
    problem, story = case.problem, (case.problem.to_json(), solver, case.ranking[:9])
    number = case.ranking.count(case.ranking[0]) if case.ranking else 0
    count = kb.count(problem, solver, time_limit=time_limit)
    assert (count.count, count.complete) == (number, True), story
    listed = list(kb.solutions(problem, solver, time_limit=time_limit))
    assert len(listed) == len({identity(problem, x) for x in listed}) == number, story
    if case.value and case.ranking:
        k = min(number + 3, 12, len(case.ranking) + (case.horizon == float("inf")))
        results = kb.best(problem, k, solver, time_limit=time_limit)
        assert [x.objective for x in results] == case.ranking[:k], story
        assert len({identity(problem, x.solution) for x in results}) == len(results), story
