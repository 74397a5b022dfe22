"""Small problems without a solution, and which subsets of their conditions have one.

Every solution of the puzzle without conditions is listed, and each condition is judged naively.
Routes of the kind `path` are endless, so only the shortest few hundred are listed.
"""

import operator
from dataclasses import replace
from itertools import combinations
from random import Random

import naive_placements
import variations
from variations import Candidate, TooMany

import knightboard as kb
from knightboard.problems.terms.conditions import Setting
from knightboard.problems.terms.linear import Comparison
from knightboard.problems.terms.regions import Grid, Letters

KINDS = ("path", "longest", "tour", "queens", "pack", "cover")
CLOSED = Setting("closed")
RELATIONS = {"<=": "le", "<": "lt", "==": "eq", "!=": "ne", ">=": "ge", ">": "gt"}


def is_placement(problem):
    return problem.kind in ("queens", "pack", "cover")


def candidate(problem, solution):
    if problem.kind in ("pack", "cover"):
        return Candidate(solution, list(solution), [])
    return variations.candidate(problem, list(solution))


def weight(problem, region, square):
    if isinstance(region, Grid):
        return int(region.array[square])
    if isinstance(region, Letters):
        return problem.board.terrain[square] in region.letters
    return square in region.squares


def measured(problem, measure, x):
    match measure.name:
        case "on":
            return sum(weight(problem, measure.region, square) for square in x.squares)
        case "position":
            return x.squares.index(measure.square) + 1 if measure.square in x.squares else 0
        case "cost" if problem.kind != "queens":
            paid = x.squares if is_placement(problem) else [to for _, to in x.moves]
            return sum(int(problem.board.costs[square]) for square in paid)
        case "moves":
            return len(x.moves)
        case "turns":
            return variations.turns(problem, x.moves, getattr(problem, "closed", False))
        case "intersections":
            return sum(variations.meet(*pair) for pair in combinations(x.moves, 2))
    return len(x.squares)


def value(problem, term, x):
    return term.constant + sum(k * measured(problem, measure, x) for measure, k in term.parts)


def holds(problem, condition, x):
    match condition:
        case Setting("closed"):
            return getattr(problem, "closed", False)
        case Setting("placed" | "blocked" as name, square):
            return (square in x.squares) == (name == "placed")
        case Setting(_, square, number):
            return x.squares[number - 1] == square
        case Comparison(left, relation, right):
            sides = (value(problem, side, x) for side in (left, right))
            return getattr(operator, RELATIONS[relation])(*sides)
        case kb.Visit(squares, ordered):
            rest = iter(x.squares) if ordered else x.squares
            return all(square in rest for square in squares)
        case kb.Avoid(region):
            return not any(weight(problem, region, square) for square in x.squares)
        case kb.NoRevisit():
            return len(set(x.squares)) == len(x.squares)
    if problem.kind in ("pack", "cover"):
        return naive_placements.image(problem, condition.name, x.squares) == sorted(x.squares)
    return variations.is_symmetric(problem, condition.name, x)


def conditions_of(problem):
    found = [Setting(k, x) for k in ("placed", "blocked") for x in getattr(problem, k, ())]
    if problem.kind == "tour":
        ends = [
            ("start", problem.start, 1),
            ("end", problem.end, len(variations.squares_of(problem))),
        ]
        found += [CLOSED] * problem.closed + [Setting(*x) for x in ends if x[1]]
        found += [Setting("clue", *x) for x in problem.clues]
    for x in problem.constraints:
        found += map(kb.Visit, x.squares) if isinstance(x, kb.Visit) and not x.ordered else [x]
    return set(found)


def can_be_stated(conditions):
    """Positions on a closed tour count from its start."""
    has_start = any(isinstance(x, Setting) and x.name == "start" for x in conditions)
    return has_start or CLOSED not in conditions or "position" not in str(conditions)


def listed(puzzle):
    """Each solution with the puzzle that it is one of: a tour is listed open, and closed too."""
    if puzzle.kind == "path":
        solutions = variations.cheapest_walks(puzzle, lambda x: len(x.moves))[0]
    elif puzzle.kind in ("pack", "cover"):
        solutions = naive_placements.every_solution(puzzle)
    else:
        solutions = variations.every_solution(puzzle)
    if len(solutions) > variations.MOST:
        raise TooMany
    more = listed(replace(puzzle, closed=False)) if getattr(puzzle, "closed", False) else []
    return [(puzzle, candidate(puzzle, x)) for x in solutions] + more


class Truth:
    """For each solution, the conditions that it meets."""

    def __init__(self, problem, solutions):
        self.problem, self.conditions = problem, conditions_of(problem)
        self.met = [
            (puzzle, x, {c for c in self.conditions if holds(puzzle, c, x)})
            for puzzle, x in solutions
        ]

    def solutions(self, kept):
        kept = set(kept)
        alike = (y for y in self.met if (CLOSED in y[2]) == (CLOSED in kept))
        return [(puzzle, x) for puzzle, x, met in alike if kept <= met]

    def fewest_drops(self):
        """None if dropping does not help. A solution's misses may need company to be stated."""
        misses = (
            len(self.conditions - met)
            + sum("position" in str(x) for x in met) * (not can_be_stated(met))
            for _, _, met in self.met
        )
        return min(misses, default=None)


def random_puzzle(random, kind):
    if kind in ("pack", "cover"):
        puzzle = naive_placements.random_puzzle(random, kind, (1, 2, 3, 3, 3, 4), most_free=16)
    else:
        puzzle = variations.random_puzzle(random, kind)
    if kind == "tour":
        return replace(puzzle, start=None, end=None, closed=random.random() < 0.7, clues=())
    return replace(puzzle, placed=(), blocked=()) if is_placement(puzzle) else puzzle


def with_settings(random, puzzle, example):
    squares = variations.squares_of(puzzle)

    def some(*counts):
        return random.sample(squares, min(random.choice(counts), len(squares)))

    if is_placement(puzzle):
        return replace(puzzle, placed=some(0, 0, 0, 1, 1, 4), blocked=some(0, 0, 2, 5, 12))
    if puzzle.kind != "tour":
        return puzzle
    order = example if random.random() < 0.75 else random.sample(squares, len(squares))
    order = [*order, *(x for x in squares if x not in order)]
    clues = {x: order.index(x) + 1 for x in some(0, 0, 1, 2, 4, 10)}
    start, end = (random.choice([None, x, x, x, *some(1)]) for x in (order[0], order[-1]))
    return replace(puzzle, start=start, end=random.choice([None, end]), clues=clues)


def with_constraints(random, problem, solutions):
    """Constraints until no solution is left. Most can be met alone, so that conflicts are large."""
    is_set = problem.kind in ("pack", "cover")
    every = [x for puzzle, x in solutions if holds(puzzle, CLOSED, x) == holds(problem, CLOSED, x)]
    left = [x for x in every if all(holds(problem, c, x) for c in conditions_of(problem))]
    for _ in range(20 if every else 0):
        if not left and random.random() < 0.7:
            break
        example = random.choice(left if left and random.random() < 0.6 else every)
        constraint = (naive_placements if is_set else variations).random_constraint(
            random, problem, example.squares if is_set else example
        )[0]
        stated = problem.where(constraint).constraints[-1]
        if random.random() < 0.05 or any(holds(problem, stated, x) for x in every):
            problem, left = problem.where(stated), [x for x in left if holds(problem, stated, x)]
    return problem


def random_conflict(seed, kind):
    """A `Truth` whose problem has no solution. Each route that a `path` allows is listed."""
    random = Random(f"conflict {kind} {seed}")
    while True:
        try:
            solutions = listed(puzzle := random_puzzle(random, kind))
            if len(solutions) < 4 and random.random() < 0.99:
                continue
            example = random.choice(solutions)[1].squares if solutions else []
            problem = with_settings(random, puzzle, example)
            if kind == "path":
                longest = max((len(x.moves) for _, x in solutions), default=0)
                problem = problem.where(kb.terms.moves < random.randint(longest // 2, longest))
            truth = Truth(with_constraints(random, problem, solutions), solutions)
            if not truth.solutions(truth.conditions):
                return truth
        except (TooMany, kb.InputError):
            continue
