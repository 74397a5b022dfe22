"""There is no tour: by colours, by too few neighbours, by a cut, or by its fixed numbers.

A step is a move or a crossing. That a crossing may be forced is ignored, which only adds tours.
"""

from itertools import pairwise

import numpy as np

from knightboard.problems.board import open_count
from knightboard.problems.certificates.proof import Certificate, Ints, Proof, counted, named
from knightboard.problems.certificates.reading import bit_grid, labels, members, number_grid
from knightboard.problems.certificates.steps import (
    Arcs,
    all_moves,
    move_below,
    neighbour_counts,
    pairs,
    require_alternating,
)
from knightboard.problems.tours.problem import Tour
from knightboard.support.errors import InputError
from knightboard.support.values import choice, table


def fixed(problem: Tour) -> list[tuple[int, int]]:
    """The (number, square) pairs that the ends and the clues fix, in order."""
    given = [*problem.clues, (problem.start, 1), (problem.end, open_count(problem.board))]
    return sorted({(n, x[0] * problem.board.shape[1] + x[1]) for x, n in given if x is not None})


def fixed_ends(problem: Tour) -> list[int]:
    """The first square and the last, as far as they are fixed. A closed tour has no ends."""
    squares, size = dict(fixed(problem)), open_count(problem.board)
    return [] if problem.closed else [squares[number] for number in (1, size) if number in squares]


def all_steps(problem: Tour) -> Arcs:
    (tails, heads), both = all_moves(problem), pairs(problem)
    return np.append(tails, both), np.append(heads, both[:, ::-1])


def clash(problem: Tour, data: Certificate) -> Proof:
    """The problem's own numbers contradict each other, so no data is needed."""
    table(data, "it", ("type",))
    pins, width = fixed(problem), problem.board.shape[1]
    if problem.closed and open_count(problem.board) < 3:
        return Proof(None, "a closed tour takes at least three squares")
    for (n, x), (m, y) in [*pairwise(pins), *pairwise(sorted(pins, key=lambda pin: pin[1]))]:
        if n == m or x == y:
            words = f"{divmod(x, width)} cannot be number {n} if {divmod(y, width)} is number {m}"
            return Proof(None, words, np.unique([x, y]))
    raise InputError("no two of the fixed numbers clash")


def colouring(problem: Tour, data: Certificate) -> Proof:
    """Every move changes colour, so the odd numbers share one colour and the even the other."""
    table(data, "it", ("type", "colours"))
    colour = bit_grid(data["colours"], "colours", problem.board.shape)
    require_alternating(problem, colour)
    is_open, both = problem.board.costs.ravel() > 0, pairs(problem)
    fact = "every move changes colour"
    fewer, more = sorted((np.flatnonzero(is_open & x) for x in (colour, ~colour)), key=len)
    # A crossing within one colour lets a tour take one more square of it.
    alike = colour[both[:, 0]] == colour[both[:, 1]]
    spare = np.count_nonzero(colour[both[alike, 0]] == colour[more[0]])
    if len(more) - len(fewer) > spare + (not problem.closed):
        shares = f"one colour has {counted(len(more), 'open square')} and the other {len(fewer):,}"
        return Proof(None, f"{fact}, but {shares}", more)
    pins = [] if alike.any() else fixed(problem)
    if len(more) > len(fewer):
        for number, square in pins:
            if (colour[square] == colour[more[0]]) != number % 2:
                there = divmod(square, problem.board.shape[1])
                words = f"{fact}, so the odd numbers fall on the colour with more squares"
                words += f"; {there} has the wrong colour for number {number:,}"
                return Proof(None, words, np.array([square]))
    for (n, x), (m, y) in pairwise(pins):
        if (colour[x] != colour[y]) != (m - n) % 2:
            one, other = (divmod(square, problem.board.shape[1]) for square in (x, y))
            words = f"{fact}, so {one} and {other} cannot be numbers {n:,} and {m:,}"
            return Proof(None, words, np.array([x, y]))
    raise InputError("the colours balance, and suit the fixed numbers")


def degrees(problem: Tour, data: Certificate) -> Proof:
    """Some squares need more neighbours in the tour than the squares beside them can be."""
    table(data, "it", ("type", "squares", "steps"))
    is_open = problem.board.costs.ravel() > 0
    squares, (tails, heads) = _open(problem, data["squares"], "squares"), all_steps(problem)
    inside, ends = np.zeros(len(is_open), bool), fixed_ends(problem)
    inside[squares] = True
    way = choice(data["steps"], "value of steps", ("both", "out", "in"))
    if way == "both":
        room = 2 - np.bincount(np.array(ends, np.int64), minlength=len(is_open))
        _, beside, links = neighbour_counts((tails, heads), np.where(inside, 0, -1))
        need = int(room[squares].sum()) - (0 if problem.closed else 2 - len(ends))
        supply, noun = int(np.minimum(links, room[beside]).sum()), "neighbour"
    else:
        near, far = (tails, heads) if way == "out" else (heads, tails)
        need, supply = len(squares) - (not problem.closed), len(np.unique(far[inside[near]]))
        noun = "successor" if way == "out" else "predecessor"
    if supply >= need:
        raise InputError(f"the squares need {counted(need, noun)}, and can have {supply:,}")
    words = f"a tour needs {counted(need, noun)} for {named(squares, problem.board.shape[1])}"
    return Proof(None, f"{words}, but the moves allow only {supply:,}", squares)


def cut(problem: Tour, data: Certificate) -> Proof:
    """Without k squares a tour falls into at most k + 1 stretches, and each keeps to one part.

    The open squares that are neither in the cut nor listed make one more part.
    """
    table(data, "it", ("type", "squares", "parts"))
    is_open, ends = problem.board.costs.ravel() > 0, fixed_ends(problem)
    squares = _open(problem, data["squares"], "squares")
    part = labels(data["parts"], "parts", len(is_open))
    is_left = is_open.copy()
    is_left[squares] = False
    tails, heads = all_steps(problem)
    if (joins := is_left[tails] & is_left[heads] & (part[tails] != part[heads])).any():
        step = np.array([tails[joins.argmax()], heads[joins.argmax()]])
        raise InputError(f"a step joins {named(step, problem.board.shape[1])}, in different parts")
    parts = len(np.unique(part[is_left]))
    most = max(len(squares), 1) if problem.closed else len(squares) + 1 - (~is_left[ends]).sum()
    if len(squares) and len(ends) == 2 and is_left[ends].all() and part[ends[0]] == part[ends[1]]:
        most -= 1  # that part holds both the first stretch and the last
    if parts <= most:
        raise InputError(f"the cut leaves {counted(parts, 'part')}, and a tour can pass {most:,}")
    if not len(squares):
        words = f"the board falls into {parts:,} parts that no move joins"
        return Proof(None, words, np.flatnonzero(is_left & (part >= 0)))
    words = f"without {named(squares, problem.board.shape[1])} the board falls into"
    words += f" {counted(parts, 'part')}, but this tour can pass through only {most:,}"
    return Proof(None, words, squares)


def distance(problem: Tour, data: Certificate) -> Proof:
    """No step raises the potential by more than 1, and two fixed numbers are too close for that."""
    table(data, "it", ("type", "potentials"))
    potential = number_grid(data["potentials"], "potentials", problem.board.shape, 0)
    square, both = move_below(problem, potential, potential - 1), pairs(problem)
    if square is not None or (abs(potential[both[:, 0]] - potential[both[:, 1]]) > 1).any():
        raise InputError("a step raises the potential by more than 1")
    pins, width = fixed(problem), problem.board.shape[1]
    for (n, x), (m, y) in pairwise(pins + pins[:1] * problem.closed):
        gap = m - n if m >= n else m - n + open_count(problem.board)
        if potential[y] - potential[x] > gap:
            words = f"number {m:,} on {divmod(y, width)} is more than {counted(gap, 'step')}"
            return Proof(None, f"{words} from number {n:,} on {divmod(x, width)}", np.array([x, y]))
    raise InputError("the potentials leave room between all the fixed numbers")


def _open(problem: Tour, value: object, name: str) -> Ints:
    squares = members(value, name, problem.board.costs.size)
    if not problem.board.costs.ravel()[squares].all():
        raise InputError(f"{name} must be open squares")
    return squares
