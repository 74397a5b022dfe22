"""Small packings and coverings of every sort, and their solutions by trying each set of squares.

Attacks come from `naive`, and nothing here relies on the checker.
"""

import operator
from random import Random
from typing import Any, NamedTuple

import naive
import numpy as np
from variations import random_region, squares_of

import knightboard as kb
from knightboard import terms

MOST_FREE = 13  # squares that may hold a piece; there are 2 to this power sets
PIECES = ["knight", "knight", "queen", "queen", *naive.LINES, *naive.LEAPS]
IMAGES = {
    "same": lambda r, c, h, w: (r, c),
    "half-turn": lambda r, c, h, w: (h - 1 - r, w - 1 - c),
    "left-right": lambda r, c, h, w: (r, w - 1 - c),
    "top-bottom": lambda r, c, h, w: (h - 1 - r, c),
    "quarter-turn": lambda r, c, h, w: (c, h - 1 - r),
    "three-quarters": lambda r, c, h, w: (w - 1 - c, r),
    "diagonal": lambda r, c, h, w: (c, r),
    "antidiagonal": lambda r, c, h, w: (w - 1 - c, h - 1 - r),
}


class Case(NamedTuple):
    problem: Any
    ranking: list  # (value, squares) of every solution, best first
    sign: int  # 1 to minimise, -1 to maximise

    @property
    def optimal(self):
        return sorted(x for value, x in self.ranking if value == self.ranking[0][0])


def is_valid(problem, pieces):
    """By the puzzle's own rules."""
    attacked = {x for piece in pieces for x in naive.targets(problem, piece)}
    if not set(problem.placed) <= set(pieces) <= set(squares_of(problem)) - set(problem.blocked):
        return False
    if (problem.kind == "pack" or problem.independent) and attacked & set(pieces):
        return False
    return problem.kind == "pack" or attacked | set(pieces) == set(squares_of(problem))


def every_solution(problem):
    """As `is_valid` would sift them, but for all sets at once."""
    squares = squares_of(problem)
    bit = {square: 1 << at for at, square in enumerate(squares)}
    held, attacked = np.zeros((2, 1), np.int64)
    for square in set(squares) - set(problem.blocked):
        held = np.append(held, held | bit[square])
        attacked = np.append(attacked, attacked | sum(map(bit.get, naive.targets(problem, square))))
    placed = sum(map(bit.get, problem.placed))
    good = held & placed == placed
    if problem.kind == "pack" or problem.independent:
        good &= held & attacked == 0
    if problem.kind == "cover":
        good &= held | attacked == sum(bit.values())
    return [[x for x in squares if bit[x] & bits] for bits in held[good].tolist()]


def image(problem, name, pieces):
    return sorted(IMAGES[name](*x, *problem.board.shape) for x in pieces)


def classes(problem, solutions):
    """Under the rotations and reflections that keep the costs, the barriers and the wrap."""
    board = problem.board
    ground = {x: (board.costs[x], board.terrain[x] == "B") for x in np.ndindex(board.shape)}
    names = list(IMAGES)[: 8 if problem.wrap in ("none", "both") else 4]
    names = [
        name
        for name in names
        if all(ground.get(image(problem, name, [x])[0]) == there for x, there in ground.items())
    ]
    return {min(tuple(image(problem, name, x)) for name in names) for x in solutions}


def random_puzzle(random, kind, sides=(1, 2, 3, 3, 4, 4, 4, 5, 6), most_free=MOST_FREE):
    rows = random.choice(sides)
    columns = random.choice([rows, random.choice(sides)])
    mix = random.choice([".", ".", "...WL", "....WWLRB", ".....RB", "....B", "..R"])
    letters = [random.choice(mix) for _ in range(rows * columns)]
    if random.random() < 0.2:  # a half-turn keeps it
        letters = [letters[min(at, len(letters) - 1 - at)] for at in range(len(letters))]
    if set(letters) <= set("RB"):
        letters[0] = "."
    if len(letters) > 1 and random.random() < 0.15:
        for at in random.sample(range(len(letters)), 2):
            letters[at] = "T"
    board = kb.Board.parse(
        "\n".join("".join(letters[at:][:columns]) for at in range(0, len(letters), columns))
    )
    squares = [x for x in np.ndindex(board.shape) if board.is_open(x)]
    blocked = random.sample(squares, max(len(squares) - most_free, random.random() < 0.2))
    free = [x for x in squares if x not in blocked or random.random() < 0.03]
    settings = {
        "piece": random.choice(PIECES),
        "barrier": random.choice(["either", "long-first", "long-first", "both"]),
        "wrap": random.choice(["none", "none", "none", "rows", "columns", "both"]),
        "placed": random.sample(free, min(random.choice([0, 0, 0, 0, 1, 2]), len(free))),
        "blocked": blocked,
    }
    if kind == "pack":
        return kb.Packing(board, **settings)
    return kb.Covering(board, independent=random.random() < 0.4, **settings)


def random_term(random, problem):
    name = random.choice(["on", "on", "cost", "pieces"])
    if name == "on":
        region, weights = random_region(random, problem, weighted=True)
        term = terms.on(region)
    else:
        term = getattr(terms, name)
        weights = {x: problem.board.cost(x) if name == "cost" else 1 for x in squares_of(problem)}
    if random.random() < 0.75:
        return term, lambda pieces: sum(map(weights.get, pieces))
    other, second = random_term(random, problem)
    factor, constant = random.choice([-2, -1, 1, 3]), random.choice([0, 0, 5, -1])
    return (
        term + factor * other + constant,
        lambda pieces: sum(map(weights.get, pieces)) + factor * second(pieces) + constant,
    )


def random_constraint(random, problem, example):
    """Most are near to what `example` does, so that they bind but can often be met."""
    form = random.choice(["limit", "limit", "limit", "visit", "avoid", "symmetric"])
    if form == "visit":
        some = random.choices(example or squares_of(problem), k=random.randint(1, 2))
        return kb.Visit(*some), lambda pieces: set(some) <= set(pieces)
    if form == "avoid":
        region, weights = random_region(random, problem, weighted=False)
        return kb.Avoid(region), lambda pieces: not any(map(weights.get, pieces))
    if form == "symmetric":
        names = ["half-turn", "left-right", "top-bottom"]
        name = random.choice(
            names + ["quarter-turn", "diagonal"] * (len(set(problem.board.shape)) == 1)
        )
        return kb.Symmetric(name), lambda pieces: image(problem, name, pieces) == pieces
    term, measure = random_term(random, problem)
    relation = getattr(operator, random.choice(["le", "le", "lt", "eq", "ne", "ge", "ge", "gt"]))
    number = measure(example) + random.choice([-1, 0, 0, 0, 1])
    return relation(term, number), lambda pieces: relation(measure(pieces), number)


def random_case(seed, kind):
    """Every other one is a bare puzzle."""
    random = Random(f"{kind} {seed}")
    while True:
        problem = random_puzzle(random, kind)
        if (solutions := every_solution(problem)) or random.random() < 0.25:
            break
    sign, value = (-1 if kind == "pack" else 1), len
    if seed % 2:
        example = random.choice(solutions or [[]])
        for _ in range(random.choice([0, 1, 1, 2])):
            constraint, holds = random_constraint(random, problem, example)
            problem, solutions = problem.where(constraint), list(filter(holds, solutions))
        if not problem.constraints or random.random() < 0.4:
            (term, value), sign = random_term(random, problem), random.choice([sign, sign, -sign])
            problem = problem.minimizing(term) if sign == 1 else problem.maximizing(term)
    ranking = sorted(((value(x), x) for x in solutions), key=lambda pair: sign * pair[0])
    return Case(problem, ranking, sign)
