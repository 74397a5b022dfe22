"""The best solution and the best bound so far, which the methods of one run share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.placements.attacks import Ints, attacks_of
from knightboard.graphs.placements.bounds import Inequalities, clique_partition, partition_bound
from knightboard.graphs.placements.program import demands_of, program_of
from knightboard.graphs.placements.theorems import fewest_pieces
from knightboard.problems.budget import Run
from knightboard.problems.packed import as_sequence
from knightboard.problems.placements.problem import Placement, rules_of
from knightboard.problems.results import Answer
from knightboard.problems.terms.tables import tabulate


class Incumbent:
    """A *total* is the cost of all of a solution's squares, and is minimised.

    Every solution has a total of at least `floor`. Only those below `ceiling` are still wanted.
    Making one raises `Impossible` if what the problem fixes rules out every solution.
    """

    def __init__(self, problem: Placement, run: Run) -> None:
        self.problem, self.run = problem, run
        tables = tabulate(problem)
        assert tables.objective is not None
        self._sign, self._constant = tables.sign, tables.objective.constant
        self.demands = demands_of(problem, tables)
        self.attacks = attacks_of(rules_of(problem), run.budget)
        self.program = program = program_of(self.attacks, self.demands, run.budget)
        self.squares: Ints | None = None
        self.stats: dict[str, Any] = {}
        self.ceiling = program.constant + int(program.cost.clip(0).sum()) + 1
        self.floor = program.constant + int(program.cost.clip(max=0).sum())
        self._proof = "the costs of the squares"
        self._stride = int(np.gcd.reduce(program.cost)) or 1

    def offer(self, squares: Ints) -> None:
        """Take a solution, if it is better."""
        if (total := int(self.demands.cost[squares].sum())) < self.ceiling:
            self.squares, self.ceiling = squares, total
            self.run.note(self.objective(total))

    def prove(self, total: int, proof: str) -> None:
        """Take a total that no solution is below."""
        total += (self.program.constant - total) % self._stride
        if total > self.floor:
            self.floor, self._proof = total, proof
        if self.floor < self.ceiling or self.squares is not None:
            self.run.note(bound=self.objective(self.floor))

    def prove_quickly(self) -> None:
        """Take the bounds that need one pass over the board."""
        program, constant = self.program, self.program.constant
        if theorem := fewest_pieces(self.problem):
            costs = np.sort(self.demands.cost[program.squares.indices])
            more = max(theorem[0] - len(program.fixed), np.count_nonzero(costs < 0))
            self.prove(constant + int(costs[:more].sum()), theorem[1])
        if self.demands.packs and not self.is_over():
            parts = clique_partition(program, self.attacks)
            self.prove(constant + partition_bound(program, parts), "a partition into cliques")
        if len(program.targets) and not self.is_over():
            system = Inequalities(program)
            bound = system.bound(system.exact(system.even_weights()))
            self.prove(constant + bound, "the most squares that one piece covers")

    @property
    def is_settled(self) -> bool:
        return self.floor >= self.ceiling

    def is_over(self) -> bool:
        return self.is_settled or self.run.budget.expired()

    def objective(self, total: int) -> int:
        return self._sign * (total + self._constant)

    def total(self, objective: int) -> int:
        return self._sign * objective - self._constant

    def solution(self, squares: Ints) -> NDArray[np.int64]:
        return np.stack(np.divmod(squares.astype(np.int64), self.demands.shape[1]), axis=1)

    def state(self, squares: Ints) -> tuple[Any, int]:
        """Any pieces, as a step shows them, and their objective."""
        total = int(self.demands.cost[squares].sum())
        return as_sequence(self.solution(np.sort(squares))), self.objective(total)

    def answer(self, gave_up: str | None = None) -> Answer:
        """`gave_up` says why the search ended, unless a proof or the clock ended it."""
        if self.is_settled and self.squares is None:
            reason = f"every placement is ruled out by {self._proof}"
            return Answer(status="infeasible", reason=reason, stats=self.stats)
        why = self.run.budget.why_stopped() if self.run.budget.expired() else gave_up
        return Answer(
            None if self.squares is None else self.solution(self.squares),
            bound=self.objective(self.floor),
            reason=None if self.is_settled else why,
            stats=self.stats | {"bound_by": self._proof},
        )
