"""Bounds on a packing or a covering: by a partition into cliques, or by weights.

A square is *free* if a piece may be added there to the placed ones.
"""

from itertools import chain
from typing import Any

import numpy as np

from knightboard.problems.certificates.proof import Certificate, Ints, Mask, Proof, counted
from knightboard.problems.certificates.reading import listed, number_grid, numbers
from knightboard.problems.certificates.steps import all_moves, can_list
from knightboard.problems.pieces import leaps, lines, reach
from knightboard.problems.placements.attacks import attackers, jumps, stretches
from knightboard.problems.placements.checker import clash_of_placed
from knightboard.problems.placements.problem import (
    Covering,
    Packing,
    Placement,
    is_independent,
    rules_of,
)
from knightboard.problems.routes.moves import is_move
from knightboard.support.errors import InputError
from knightboard.support.values import table

HEAVIEST = 2**33  # so that every sum for one square fits in 64 bits
_MOST_CLIQUES = 64  # to a square, on average
_LARGEST_OFF_A_LINE = 4


def clash(problem: Placement, data: Certificate) -> Proof:
    """The placed pieces break a rule among themselves, so no data is needed."""
    table(data, "it", ("type",))
    if not (words := clash_of_placed(problem)):
        raise InputError("the placed pieces keep the rules")
    return Proof(None, words, _cells(problem, problem.placed))


def uncovered(problem: Covering, data: Certificate) -> Proof:
    table(data, "it", ("type", "square"))
    size = problem.board.costs.size
    square = numbers([data["square"]], "square", 0, size - 1)
    weight = np.bincount(square, minlength=size) * _targets(problem)
    if not weight.any() or _covered(problem, weight)[free_squares(problem)].any():
        raise InputError("the square can be covered, or need not be")
    there = divmod(int(square[0]), problem.board.shape[1])
    return Proof(None, f"no piece can hold or attack {there}", square)


def partition(problem: Packing, data: Certificate) -> Proof:
    """Each clique holds one piece at most, and so does each free square that is in none."""
    table(data, "it", ("type", "cliques"))
    _, squares = _cliques(problem, data["cliques"])
    is_left = free_squares(problem)
    is_left[squares] = False
    parts = len(data["cliques"]) + int(is_left.sum())
    words = f"the free squares fall into {counted(parts, 'clique')}, and each holds one piece"
    return Proof(len(problem.placed) + parts, words)


def weights(problem: Placement, data: Certificate) -> Proof:
    """The dual of the linear relaxation, in whole numbers, with a piece worth `scale`.

    A covering collects the weight of every square, and pays that of a clique for each piece in it.
    No free square is allowed to gain by that, or its gain comes off the bound.
    """
    covers = isinstance(problem, Covering)
    table(data, "it", ("type", "scale", *["squares"] * covers), ("cliques", "weights"))
    scale = int(numbers([data["scale"]], "scale", 1, HEAVIEST)[0])
    clique, squares = _cliques(problem, data.get("cliques", []))
    given = listed(data.get("weights", []), "weights", len(data.get("cliques", [])), exactly=True)
    price = numbers(given, "weights", 0, HEAVIEST)
    if len(price) and not is_independent(problem):
        raise InputError("these pieces may attack each other, so a clique can hold several")
    total, net = -sum(given), np.full(problem.board.costs.size, scale if covers else -scale)
    np.add.at(net, squares, price[clique])
    if covers:
        weight = number_grid(data["squares"], "squares", problem.board.shape, 0, HEAVIEST)
        weight *= _targets(problem)
        total, net = total + int(weight.sum()), net - _covered(problem, weight)
    is_free = free_squares(problem)
    least = -(-(total + sum(net[is_free & (net < 0)].tolist())) // scale)
    if least > is_free.sum():
        return Proof(None, "by their weights, the squares need more pieces than there is room for")
    bound = len(problem.placed) + (max(least, 0) if covers else -least)
    return Proof(bound, f"the weights allow no {'fewer' if covers else 'more'} than {bound:,}")


def _cells(problem: Placement, squares: Any) -> Ints:
    return np.array(squares, np.int64).reshape(-1, 2) @ (problem.board.shape[1], 1)


def _targets(problem: Placement) -> Mask:
    """The open squares that no placed piece holds or attacks."""
    placed = _cells(problem, problem.placed)
    is_target = (problem.board.costs.ravel() > 0) & (attackers(rules_of(problem), placed) < 0)
    is_target[placed] = False
    return np.asarray(is_target)


def free_squares(problem: Placement) -> Mask:
    is_free = _targets(problem) if is_independent(problem) else problem.board.costs.ravel() > 0
    is_placed = np.bincount(_cells(problem, problem.placed), minlength=len(is_free)) > 0
    if problem.placed and is_independent(problem):  # a barrier can make an attack one-way
        for sources, targets in jumps(rules_of(problem), np.flatnonzero(is_free)):
            is_free[sources[is_placed[targets]]] = False
    is_free[_cells(problem, problem.blocked)] = False
    return np.asarray(is_free & ~is_placed)


def _lines(problem: Placement) -> list[Any]:
    """For each of a rider's directions, the line of each square."""
    return stretches(rules_of(problem)) if lines(problem.piece) and not reach(problem.piece) else []


def _covered(problem: Placement, weight: Ints) -> Ints:
    """The weight that a piece on each square covers. On a large torus, some may count twice."""
    rules, total, size = rules_of(problem), weight.copy(), len(weight)
    if problem.wrap != "none" and can_list(rules):
        tails, heads = all_moves(rules, between_twins=True)
        tails, heads = np.divmod(np.unique(tails * size + heads), size)
        np.add.at(total, tails, weight[heads])
        return total
    for sources, targets in jumps(rules, np.flatnonzero(problem.board.costs)):
        np.add.at(total, sources, weight[targets])
    for line in _lines(problem):
        sums = np.zeros(line.max() + 1, np.int64)
        np.add.at(sums, line, weight)
        total += sums[line] - weight
    return total


def _cliques(problem: Placement, value: Any) -> tuple[Ints, Ints]:
    """Each clique's number beside each of its squares: they share a line, or are leaps apart."""
    size, width = problem.board.costs.size, problem.board.shape[1]
    given = listed(value, "cliques", _MOST_CLIQUES * size)
    lengths = [len(listed(x, "a clique", size)) for x in given]
    if sum(lengths) > _MOST_CLIQUES * size:
        raise InputError(f"the cliques may have up to {_MOST_CLIQUES * size:,} squares in all")
    squares = numbers(list(chain.from_iterable(given)), "cliques", 0, size - 1)
    clique = np.repeat(np.arange(len(given)), np.array(lengths, np.int64))
    is_repeated = np.diff(np.sort(clique * size + squares)) == 0
    if is_repeated.any() or not problem.board.costs.ravel()[squares].all():
        raise InputError("a clique must list open squares, each once")
    is_bent, follows = np.array(lengths, np.int64) > 1, clique[1:] == clique[:-1]
    for line in _lines(problem):
        turns = follows & (np.diff(line[squares]) != 0)
        is_bent &= np.bincount(clique[1:][turns], minlength=len(given)) > 0
    rules = rules_of(problem)._replace(
        piece="knight" if problem.piece == "amaze" else problem.piece
    )
    for gap in range(1, _LARGEST_OFF_A_LINE + 1):
        at = np.flatnonzero((clique[gap:] == clique[:-gap]) & is_bent[clique[gap:]])
        if gap < _LARGEST_OFF_A_LINE and (leaps(rules.piece) or reach(rules.piece)):
            one, other = np.divmod(squares[at], width), np.divmod(squares[at + gap], width)
            at = at[~(is_move(rules, one, other) | is_move(rules, other, one))]
        if len(at):
            raise InputError(f"clique {clique[at[0]]} is neither on a line nor joined by leaps")
    return clique, squares
