"""The judge of packings and coverings."""

from collections.abc import Iterator, Sequence, Set
from typing import Any, NamedTuple

import numpy as np

from knightboard.problems.board import letter_at
from knightboard.problems.placements.attacks import Cells, attackers
from knightboard.problems.placements.problem import (
    Covering,
    Placement,
    is_independent,
    plural,
    rules_of,
    singular,
)
from knightboard.problems.routes.walk import as_squares, square_at
from knightboard.problems.squares import Square
from knightboard.problems.terrain import NAMES
from knightboard.problems.verdict import Verdict, invalid
from knightboard.support.values import brief


class Fault(NamedTuple):
    reason: str
    squares: tuple[Square, ...]  # those that the reason names


def check_pieces(problem: Placement, solution: Any) -> Verdict:
    """Judge the pieces' squares, in any order."""
    cells = as_cells(problem, solution)
    if isinstance(cells, str):
        return invalid(cells)
    fault = first_fault(problem, cells)
    return invalid(fault.reason) if fault else Verdict(True, len(cells))


def as_cells(problem: Placement, solution: Any) -> Cells | str:
    """The pieces' cells in order, or why `solution` is no list of the board's squares."""
    if isinstance(solution, np.ndarray) and not solution.size * solution.ndim:
        solution = solution.tolist()
    solution = list(solution) if isinstance(solution, Set) else solution
    if not isinstance(solution, Sequence | np.ndarray) or isinstance(solution, str | bytes):
        return f"a placement is a list of squares, not {brief(solution)}"
    squares = as_squares(solution) if len(solution) else np.zeros((0, 2), np.int64)
    if isinstance(squares, str):
        return squares
    height, width = problem.board.shape
    if (is_off := ((squares < 0) | (squares >= (height, width))).any(axis=1)).any():
        return f"{square_at(squares, int(is_off.argmax()))} is off the {height}x{width} board"
    return np.sort(squares.astype(np.int64) @ (width, 1))


def first_fault(problem: Placement, cells: Cells) -> Fault | None:
    return next(_faults(problem, cells), None)


def clash_of_placed(problem: Placement) -> str | None:
    """Why the placed pieces alone leave no solution, if they break a rule among themselves."""
    if both := sorted(set(problem.placed) & set(problem.blocked)):
        return f"the placed {singular(problem)} on {both[0]} stands on a blocked square"
    if len(problem.placed) < 2 or not is_independent(problem):
        return None
    cells = _cells(problem, problem.placed)
    fault = _attack(problem, cells, attackers(rules_of(problem), cells))
    return fault and fault.reason.replace("the ", "the placed ", 1)


def _cells(problem: Placement, squares: Sequence[Square]) -> Cells:
    return np.array(squares, np.int64).reshape(-1, 2) @ (problem.board.shape[1], 1)


def _faults(problem: Placement, cells: Cells) -> Iterator[Fault]:
    """Only the first is sure to be true."""
    board, name = problem.board, singular(problem)
    is_open, holds = board.costs.ravel() > 0, np.zeros(board.costs.size, bool)
    holds[cells] = True
    placed, blocked = _cells(problem, problem.placed), _cells(problem, problem.blocked)

    def first(found: Cells) -> list[Square]:
        return [divmod(int(cell), board.shape[1]) for cell in found[:1]]

    for x in first(cells[1:][cells[1:] == cells[:-1]]):
        yield Fault(f"{x} is listed twice", (x,))
    for x in first(cells[~is_open[cells]]):
        yield Fault(f"the {name} on {x} stands on {NAMES[letter_at(board, x)]}", (x,))
    for x in first(placed[~holds[placed]]):
        yield Fault(f"the placed {name} on {x} is missing", (x,))
    for x in first(blocked[holds[blocked]]):
        yield Fault(f"the {name} on {x} stands on a blocked square", (x,))
    attacker = attackers(rules_of(problem), cells)
    if is_independent(problem) and (fault := _attack(problem, cells, attacker)):
        yield fault
    if isinstance(problem, Covering):
        bare = np.flatnonzero(is_open & ~holds & (attacker < 0))
        more = f"; {len(bare):,} squares are bare in all" * (len(bare) > 1)
        for x in first(bare):
            yield Fault(f"{x} is left bare: no {name} stands on it or attacks it{more}", (x,))


def _attack(problem: Placement, cells: Cells, attacker: Cells) -> Fault | None:
    hit = cells[attacker[cells] >= 0]
    if not len(hit):
        return None
    victim, other = int(hit[0]), int(attacker[hit[0]])
    target, source = (divmod(x, problem.board.shape[1]) for x in (victim, other))
    if attackers(rules_of(problem), hit[:1])[other] < 0:  # a barrier can make an attack one-way
        reason = f"the {singular(problem)} on {source} attacks the one on {target}"
    else:
        reason = f"the {plural(problem)} on {target} and {source} attack each other"
    return Fault(reason, (source, target))
