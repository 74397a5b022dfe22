"""The CP-SAT model of packings and coverings: a Boolean for each square that can hold a piece."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from knightboard.graphs.network import Moves
from knightboard.models import listing
from knightboard.models.base import Model, Value
from knightboard.models.variables import BySquare
from knightboard.problems.budget import Budget, Run
from knightboard.problems.maps.small_boards import open_squares
from knightboard.problems.pieces import line_directions, reach
from knightboard.problems.placements.checker import clash_of_placed
from knightboard.problems.placements.problem import Covering, Placement, is_independent, rules_of
from knightboard.problems.results import Answer, Tally
from knightboard.problems.squares import Square
from knightboard.problems.terms.problem import is_varied
from knightboard.problems.terrain import BARRIER

# By default clauses stay out of the linear relaxation, which is then left with no bound at all.
_RELAXED = {"linearization_level": 2}


class PlacementModel(Model[Placement]):
    """`holds[square]` is true if a piece stands there. Every open square has one."""

    _parameters = _RELAXED

    def _build(self, budget: Budget) -> None:
        problem = self.problem
        self.holds = BySquare("holds", problem.board)
        for square in open_squares(problem.board):
            budget.check()
            self.holds[square] = self.cp.new_bool_var("holds({},{})".format(*square))
        self.cp.add_bool_and(self.holds[square] for square in problem.placed)
        self.cp.add_bool_and(~self.holds[square] for square in problem.blocked)
        lines, leaps = list(self._ridden_lines()), self._leaps()
        if is_independent(problem):
            for line in lines:
                budget.check()
                self.cp.add_at_most_one(self.holds[square] for square in line)
            self._forbid_leaps(leaps)
        if isinstance(problem, Covering):
            self._cover(lines, leaps)

    def _ridden_lines(self) -> Iterator[list[Square]]:
        """Each stretch between barriers, on which a rider attacks every other open square."""
        moves, piece = Moves(rules_of(self.problem)), self.problem.piece
        for down, right in () if reach(piece) else line_directions(piece):
            seen: set[Square] = set()
            for square in self.holds if (down, right) > (0, 0) else ():
                if square not in seen:
                    self._budget.check()
                    ahead = moves.line(square, (down, right))
                    line = {square, *ahead, *moves.line(square, (-down, -right))}
                    seen |= line
                    yield from [sorted(line)] * (len(line) > 1)

    def _leaps(self) -> dict[Square, set[Square]]:
        """What a piece on each square attacks other than by riding."""
        rules = rules_of(self.problem)
        if rules.piece == "amaze":
            rules = rules._replace(piece="knight")
        elif line_directions(rules.piece) and not reach(rules.piece):
            return {}
        moves, leaps = Moves(rules), {}
        for square in self.holds:
            self._budget.check()
            leaps[square] = set(moves.targets(square))
        return leaps

    def _forbid_leaps(self, leaps: dict[Square, set[Square]]) -> None:
        """At most one piece in each clique. A square forbids its other neighbours all at once."""
        near = {square: set(targets) for square, targets in leaps.items()}
        for square, targets in leaps.items():
            for target in targets:
                near[target].add(square)
        left = {square: {x for x in others if x > square} for square, others in near.items()}
        for square, others in left.items():
            self._budget.check()
            for other in sorted(others):
                clique, common = [square, other], near[square] & near[other]
                while common and other in others:
                    clique.append(max(common))
                    common &= near[clique[-1]]
                if len(clique) > 2:
                    self.cp.add_at_most_one(self.holds[x] for x in clique)
                    for member in clique:
                        left[member].difference_update(clique)
            if others:
                empty = [~self.holds[x] for x in sorted(others)]
                self.cp.add_bool_and(empty).only_enforce_if(self.holds[square])

    def _cover(self, lines: list[list[Square]], leaps: dict[Square, set[Square]]) -> None:
        """Each square holds a piece, lies on a line that holds one, or is leapt at."""
        covers = defaultdict(list)
        for line in lines:
            is_held = self._any([self.holds[square] for square in line])
            for square in line:
                covers[square].append(is_held)
        for square, targets in leaps.items():
            for target in targets:
                covers[target].append(self.holds[square])
        for square, holds in self.holds.items():
            self._budget.check()
            self.cp.add_bool_or([holds, *covers[square]])

    def _any(self, flags: list[cp_model.IntVar]) -> cp_model.IntVar:
        some = self._helper(0, 1, lambda values: any(values[x.index] for x in flags))
        self.cp.add_bool_or([~some, *flags])
        self.cp.add_bool_and(~x for x in flags).only_enforce_if(~some)
        return some

    def _break_symmetry(self) -> None:
        """Keep at least one best solution of each class. A count must not have this."""
        problem, board = self.problem, self.problem.board
        if is_varied(problem) or problem.placed or problem.blocked:
            return
        if problem.wrap == "both" and board.costs.all():  # any piece can be shifted to the corner
            self.cp.add_bool_or([self.holds[0, 0]])
        elif isinstance(problem, Covering):  # a packing's relaxation is tight, and gains nothing
            # A mirror swaps two halves, and leaves the other two halves their pieces.
            ground = np.where(board.terrain == BARRIER, -1, board.costs > 0)
            for axis, length in enumerate(board.shape):
                if np.array_equal(ground, np.flip(ground, axis)):
                    sides = [int(np.sign(length - 1 - 2 * x[axis])) for x in self.holds]
                    self.cp.add(
                        cp_model.LinearExpr.weighted_sum(list(self.holds.values()), sides) >= 0
                    )

    def _why_infeasible(self) -> str:
        return clash_of_placed(self.problem) or super()._why_infeasible()

    def _stands(self) -> dict[Square, cp_model.IntVar]:
        return self.holds

    def _read(self, value: Value) -> list[Square]:
        return [square for square, holds in self.holds.items() if value(holds)]

    def _exclude(self, value: Value) -> None:
        self.cp.add_bool_or([~holds if value(holds) else holds for holds in self.holds.values()])

    def _assignment(self, solution: Sequence[Square]) -> Iterable[tuple[cp_model.IntVar, int]]:
        taken = set(solution)
        return ((holds, int(square in taken)) for square, holds in self.holds.items())


def solve(problem: Placement, run: Run, **parameters: Any) -> Answer:
    model = PlacementModel(problem, run.budget)
    model._break_symmetry()
    return model._answer(run, parameters)


def count(problem: Placement, run: Run, *, unique: bool = False, **parameters: Any) -> Tally:
    return listing.count(PlacementModel(problem, run.budget), run, _RELAXED | parameters)


def solutions(
    problem: Placement, run: Run, *, unique: bool = False, **parameters: Any
) -> Iterator[list[Square]]:
    return listing.solutions(PlacementModel(problem, run.budget), run, _RELAXED | parameters)
