"""The kind `space`."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from textwrap import shorten
from typing import Any

from knightboard.problems.kind import Kind
from knightboard.problems.reading.blocks import Block, whole_text
from knightboard.problems.spaces.checker import check_moves
from knightboard.problems.spaces.problem import StateSpace, Step
from knightboard.problems.verdict import Verdict
from knightboard.support.errors import InputError
from knightboard.support.stored import parse_json, plain


@dataclass(frozen=True)
class Arcs:
    """The successors of a generated space, from (source, target, cost). A move is its target."""

    arcs: tuple[tuple[int, int, int], ...]

    def __call__(self, state: int) -> list[Step]:
        return [(target, target, cost) for source, target, cost in self.arcs if source == state]


def _is_zero(state: int) -> bool:
    return state == 0


class SpaceKind(Kind[StateSpace]):
    problem = StateSpace
    baseline = "astar"
    largest = 30

    def check(self, problem: StateSpace, solution: Any) -> Verdict:
        return check_moves(problem, solution)

    def tidy(self, problem: StateSpace, solution: Any) -> Any:
        return list(solution)

    def describe(self, problem: StateSpace) -> str:
        return f"{problem.name} from {shorten(repr(problem.start), 60, placeholder=' ...')}"

    def why_unstorable(self, problem: StateSpace) -> str:
        return "is code"

    def size(self, problem: StateSpace) -> int:
        """Only a generated space has a size that is known without a search."""
        return len(problem.successors.arcs) + 1 if isinstance(problem.successors, Arcs) else 1

    def load(self, instance: str, **settings: Any) -> StateSpace:
        raise InputError("a state space is code and has no file; build it with StateSpace(...)")

    def find_solutions(self, problem: StateSpace, text: str, source: str) -> list[Block]:
        return [whole_text(source, parse_json(text, source))]

    def write_solution(self, problem: StateSpace, solution: Any) -> str:
        return json.dumps(plain(solution))

    def generate(self, random: Random, size: int, **settings: Any) -> StateSpace:
        """A sparse directed graph with loops, free moves, and a goal that may be out of reach."""
        pairs = {(random.randint(0, size), random.randint(0, size)) for _ in range(3 * size)}
        arcs = tuple((*pair, random.choice((0, 1, 1, 2, 5, 9))) for pair in sorted(pairs))
        return StateSpace(random.randint(0, size), Arcs(arcs), _is_zero, name="random graph")

    def shrink(self, problem: StateSpace) -> Iterator[StateSpace]:
        arcs = problem.successors.arcs if isinstance(problem.successors, Arcs) else ()
        for at in range(len(arcs)):
            yield replace(problem, successors=Arcs(arcs[:at] + arcs[at + 1 :]))


SPACE = SpaceKind()
