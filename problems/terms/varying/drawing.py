"""Random constraints and objectives that suit a problem."""

from collections.abc import Callable
from contextlib import suppress
from random import Random
from typing import TypeVar

import numpy as np

from knightboard.problems.maps.small_boards import open_squares
from knightboard.problems.squares import Square
from knightboard.problems.terms import measures
from knightboard.problems.terms.constraints import (
    SYMMETRIES,
    Avoid,
    NoRevisit,
    Stated,
    Symmetric,
    Visit,
)
from knightboard.problems.terms.linear import Comparison, Term, as_term, term_of
from knightboard.problems.terms.problem import Modelled, measures_of, suited
from knightboard.problems.terms.regions import Region, as_region
from knightboard.problems.terms.trail import Trail
from knightboard.support.errors import InputError

T = TypeVar("T")

_TRIES = 100
# Each relation, and where to put its number so that a given value only just fails.
_NEAR_MISS = {"<=": -1, "<": 0, "==": 1, "!=": 0, ">=": 1, ">": 0}


class Drawer:
    """It draws from the whole language, and draws again where the problem refuses the result."""

    def __init__(self, problem: Modelled, random: Random) -> None:
        self.problem, self.random = problem, random
        self.squares = open_squares(problem._ground)

    def constraints(self, example: Trail | None) -> list[Stated]:
        """One to three. Most are just met or just broken by `example`, so that they matter."""
        return [
            _accepted(lambda: suited(self.problem, self._constraint(example)))
            for _ in range(self.random.choice((1, 1, 1, 2, 2, 3)))
        ]

    def objective(self, key: str) -> Term:
        aim = self.problem.minimizing if key == "minimize" else self.problem.maximizing

        def draw() -> Term:
            term = self._term()
            if self.problem._form == "walk":  # it must rise with every move
                term += self.random.choice((1, 1, 3)) * term_of(measures.Moves())
            aim(term)
            return term

        return _accepted(draw)

    def _constraint(self, example: Trail | None) -> Stated:
        random, taken = self.random, self.squares
        if example is not None and len(example.squares) and random.random() < 0.5:
            taken = list(zip(*example.squares.T.tolist(), strict=True))
        match random.choice(("limit",) * 5 + ("visit", "visit", "order", "avoid", "avoid", "rare")):
            case "visit":
                return Visit(*random.choices(taken, k=random.choice((1, 1, 2, 3))))
            case "order":
                return Visit(*random.choices(taken, k=random.choice((2, 2, 3))), ordered=True)
            case "avoid":
                return Avoid(self._region(taken))
            case "rare" if self.problem._form == "walk" and random.random() < 0.8:
                return NoRevisit()
            case "rare":
                return Symmetric(random.choice(("half-turn",) * 3 + SYMMETRIES))
        term = suited(self.problem, self._term())
        relation = random.choice(("<=", "<=", "<=", *_NEAR_MISS))
        if random.random() < 0.1:
            return Comparison(term, relation, term_of(self._measure()))
        value = random.randint(0, 5) if example is None else term._of(example)
        step = random.choice((_NEAR_MISS[relation],) * 2 + (-2, -1, 0, 0, 1, 2))
        return Comparison(term, relation, as_term(value + step))

    def _term(self) -> Term:
        term = term_of(self._measure())
        while self.random.random() < 0.3:
            factor, constant = (self.random.choice(x) for x in ((-2, -1, 1, 2, 3), (0, 0, 5, -9)))
            term += factor * term_of(self._measure()) + constant
        return term

    def _measure(self) -> measures.Measure:
        random = self.random
        known = [x.name for x in measures_of(self.problem)]
        measure = measures.MEASURES[random.choice([*known, "on"])]
        if measure is measures.Position:
            return measures.Position(random.choice(self.squares))
        if measure is not measures.On:
            return measure()
        if random.random() < 0.5:
            return measures.On(self._region(self.squares))
        (rows, columns), least = self.problem._ground.shape, random.choice((0, 0, -2))
        weights = [random.choices(range(least, 5), k=columns) for _ in range(rows)]
        return measures.On(as_region(np.array(weights)))

    def _region(self, likely: list[Square]) -> Region:
        random, form = self.random, self.random.choice(("square", "list", "mask", "letters"))
        if form == "letters":
            return as_region(random.choice(("W", "W", "L", "WL", "T")))
        if form == "square":
            return as_region(random.choice(likely))
        squares = random.sample(self.squares, random.randint(1, max(len(self.squares) // 4, 1)))
        listed = as_region(squares)
        return listed if form == "list" else as_region(listed.weights(self.problem._ground) != 0)


def _accepted(draw: Callable[[], T]) -> T:
    for _ in range(_TRIES):
        with suppress(InputError):
            return draw()
    return draw()
