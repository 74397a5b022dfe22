"""Simpler variants of a problem that has constraints or a term as its objective."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from knightboard.problems.maps.small_boards import fewer
from knightboard.problems.squares import Relocate, Shape
from knightboard.problems.terms.constraints import Avoid, Symmetric, Visit
from knightboard.problems.terms.linear import Comparison, Term, as_term, term_of
from knightboard.problems.terms.measures import Measure, On, Position
from knightboard.problems.terms.problem import M, bare
from knightboard.problems.terms.regions import Grid, Letters, Region, Squares, as_region
from knightboard.support.errors import InputError

_LOOSER = {"==": ("<=", ">="), "<": ("<=",), ">": (">=",)}


def simpler_problems(problem: M, puzzles: Iterable[tuple[M, Relocate]]) -> Iterator[M]:
    """With less asked, then on each of the simpler `puzzles`, then with each part simplified.

    Cropping comes before simplifying, since it takes most of a large region with it.
    """
    key = "minimize" if isinstance(problem.minimize, Term) else "maximize"
    goal, constraints, puzzle = getattr(problem, key), problem.constraints, bare(problem)
    goal = goal if isinstance(goal, Term) else None

    def stated(puzzle: M, constraints: Iterable[Any], goal: Term | None) -> Iterator[M]:
        with suppress(InputError):  # a waypoint on rock, or an objective that no longer rises
            made = puzzle.where(*constraints)
            aim = made.minimizing if key == "minimize" else made.maximizing
            yield made if goal is None else aim(goal)

    if constraints and goal is not None:
        yield from (puzzle, puzzle.where(*constraints))
    elif goal is not None:
        yield puzzle
    for rest in fewer(constraints):
        yield from stated(puzzle, rest, goal)
    for simpler, relocate in puzzles:
        move = partial(_moved, relocate=relocate, shape=simpler._ground.shape)
        yield from stated(simpler, map(move, constraints), move(goal))
    for at, constraint in enumerate(constraints):
        for other in _simpler(constraint):
            yield from stated(puzzle, (*constraints[:at], other, *constraints[at + 1 :]), goal)
    for term in _simpler(goal):
        yield from stated(puzzle, constraints, term)


def _moved(item: Any, relocate: Relocate, shape: Shape) -> Any:
    """A constraint, or any part of one, on the new board. What named a lost square loses it."""
    move: Callable[[Any], Any] = partial(_moved, relocate=relocate, shape=shape)
    match item:
        case Visit(squares, ordered):
            return Visit(*filter(None, map(relocate, squares)), ordered=ordered)
        case Avoid(region) | On(region):
            return type(item)(move(region))
        case Comparison(left, relation, right):
            return Comparison(move(left), relation, move(right))
        case Term(parts, constant):
            kept = [(x, k) for x, k in parts if not isinstance(x, Position) or relocate(x.square)]
            return _sum([(move(x), k) for x, k in kept], constant)
        case Position(square):
            return Position(relocate(square))
        case Squares(squares):
            return _squares(filter(None, map(relocate, squares)))
        case Grid():
            grid = np.zeros(shape, item.array.dtype)
            for row, column in np.argwhere(item.array).tolist():
                if square := relocate((row, column)):
                    grid[square] = item.array[row, column]
            return as_region(grid)
    return item


def _simpler(item: Any) -> Iterator[Any]:
    """Each step lowers a count or a magnitude, or loosens, so that no chain of them is endless."""
    match item:
        case Visit(squares, ordered):
            yield from [Visit(*squares)] * ordered
            yield from (Visit(*rest, ordered=ordered) for rest in fewer(squares) if rest)
        case Symmetric("quarter-turn"):
            yield Symmetric("half-turn")
        case Avoid(region) | On(region):
            yield from map(type(item), _simpler_regions(region))
        case Comparison(left, relation, right):
            yield from (replace(item, relation=x) for x in _LOOSER.get(relation, ()))
            yield from (replace(item, left=x) for x in _simpler(left) if x.parts or right.parts)
            yield from (replace(item, right=x) for x in _simpler(right))
        case Term(parts, constant):
            yield from (_sum(rest, constant) for rest in fewer(parts))
            yield from (_sum(parts, x) for x in _nearer_zero(constant))
            for at, (measure, factor) in enumerate(parts):
                others = [(measure, k) for k in _nearer_zero(factor) if k]
                for other in others + [(x, factor) for x in _simpler(measure)]:
                    yield _sum([*parts[:at], other, *parts[at + 1 :]], constant)


def _simpler_regions(region: Region) -> Iterator[Region]:
    if isinstance(region, Letters):
        yield from (Letters("".join(x)) for x in fewer(tuple(region.letters)) if x)
    elif isinstance(region, Squares):
        yield from (_squares(x) for x in fewer(region.squares) if x)
    else:
        weights = region.array.astype(np.int64)
        squares = tuple((row, column) for row, column in np.argwhere(weights).tolist())
        yield _squares(squares)
        if not region.is_mask:
            yield from [as_region(np.sign(weights))] * bool(abs(weights).max() > 1)
            for rest in fewer(squares):
                kept = np.zeros_like(weights)
                for square in rest:
                    kept[square] = weights[square]
                yield as_region(kept)


def _squares(squares: Iterable[Any]) -> Squares:
    listed = tuple(squares)
    return Squares(listed, is_single=len(listed) == 1)


def _sum(parts: Iterable[tuple[Measure, int]], constant: int) -> Term:
    return sum((factor * term_of(measure) for measure, factor in parts), as_term(constant))


def _nearer_zero(number: int) -> list[int]:
    sign, size = (1 if number > 0 else -1), abs(number)
    return [sign * x for x in sorted({0, 1, size // 2, size - 1}) if 0 <= x < size]
