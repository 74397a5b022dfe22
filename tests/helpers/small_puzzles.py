"""Small puzzles of every kind and under all the rules, with their truth by brute force."""

from dataclasses import replace
from functools import lru_cache
from random import Random

import naive
import naive_placements
import variations

import knightboard as kb
from knightboard.problems.kinds import kind_named, kind_of

KINDS = ("path", "longest", "tour", "queens", "pack", "cover")
_MOST_OPEN = 9


def small_problem(random, kind):
    """A bare puzzle under any of the rules, small enough for `truth`."""
    if kind in ("pack", "cover"):
        return naive_placements.random_puzzle(random, kind, most_free=_MOST_OPEN)
    if kind == "queens":
        problem = kind_named(random.choice(["queens"] * 3 + ["amazes"])).generate(
            random, random.randint(1, 7)
        )
        return replace(problem, wrap=random.choice(["none"] * 5 + ["rows", "columns", "both"]))
    while True:
        try:
            if kind == "tour" and random.random() < 0.5:
                rules = {"barrier": "long-first", "piece": random.choice(["knight", "wazir"])}
                problem = kind_named(kind).generate(random, random.randint(2, 4), **rules)
            else:
                problem = variations.random_puzzle(random, kind)
            problem = (
                variations.with_geometry(random, problem) if random.random() < 0.4 else problem
            )
        except kb.InputError:  # clues that clash
            continue
        squares = variations.squares_of(problem)
        moves = sum(len(naive.targets(problem, square)) for square in squares)
        if kind == "path" or moves + 4 * len(problem.board.pairs) <= 2 * len(squares) + 10:
            return problem


@lru_cache(maxsize=256)
def truth(problem):
    """By brute force: whether there is a solution, and the best objective if there is one."""
    if problem.kind in ("path", "longest"):
        is_path = problem.kind == "path"
        best = naive.cheapest(problem).get(problem.end) if is_path else naive.longest(problem)
        return best is not None, best
    if problem.kind in ("pack", "cover"):
        sizes = list(map(len, naive_placements.every_solution(problem)))
        return bool(sizes), (max if problem.kind == "pack" else min)(sizes, default=None)
    try:
        return bool(variations.every_solution(problem)), None
    except variations.TooMany:
        return kb.solve(problem, "cpsat").status == "feasible", None


def holds(problem, bound):
    """Whether no solution is better than `bound`; for None, whether there is none."""
    is_solvable, best = truth(problem)
    if not is_solvable or bound is None or best is None:
        return not is_solvable
    return bound <= best if kind_of(problem).sense(problem) == "min" else bound >= best


def seeded(kind, seed):
    random = Random(f"certificates {kind} {seed}")
    return random, small_problem(random, kind)
