"""No route is cheaper, by potentials; there is no route, by a set that no move leaves."""

import numpy as np

from knightboard.problems.board import twins
from knightboard.problems.certificates.proof import Certificate, Ints, Proof, counted
from knightboard.problems.certificates.reading import bit_grid, number_grid
from knightboard.problems.certificates.steps import earnings, move_below, pairs
from knightboard.problems.routes.problem import RouteProblem, ShortestPath
from knightboard.support.errors import InputError
from knightboard.support.values import table


def potentials(problem: ShortestPath, data: Certificate) -> Proof:
    """No move raises the potential by more than it costs, so no route does."""
    table(data, "it", ("type", "potentials"))
    potential = number_grid(data["potentials"], "potentials", problem.board.shape, 0)
    rise = _rise(problem, potential, earnings(problem))
    words = f"no move raises the potential by more than it costs, and it must rise by {rise:,}"
    return Proof(max(rise, 0), words)


def closed_set(problem: RouteProblem, data: Certificate) -> Proof:
    """A potential of 0 inside the set and 1 outside, which no move raises at all."""
    table(data, "it", ("type", "squares"))
    inside = bit_grid(data["squares"], "squares", problem.board.shape)
    if "any" in (problem.start, problem.end):
        raise InputError("a route with a free end may stay on one square")
    if _rise(problem, np.where(inside, 0, 1), np.zeros(len(inside), np.int64)) < 1:
        raise InputError("the set must hold the start, and neither the end nor its twin")
    region = np.flatnonzero(inside & (problem.board.costs.ravel() > 0))
    words = (
        f"no move leaves a region of {counted(len(region), 'square')} that holds the start "
        f"{problem.start} but not the end {problem.end}"
    )
    return Proof(None, words, region)


def _rise(problem: RouteProblem, potential: Ints, price: Ints) -> int:
    """The least rise in potential over a whole route, once no move is seen to exceed its price.

    A square's potential is that of landing on it. A move from a teleport follows a landing on its
    twin, or on the teleport itself if the piece need not cross.
    """
    grid, both = potential.reshape(problem.board.shape), pairs(problem)
    start = np.ravel_multi_index(problem.start, grid.shape)  # type: ignore[arg-type]
    may_stay = (both == start) | (problem.teleport == "optional")
    leaving, crossed = potential.copy(), potential[both[:, ::-1]]
    leaving[both] = np.where(may_stay, np.minimum(potential[both], crossed), crossed)
    if (square := move_below(problem, leaving, potential - price)) is not None:
        fault = "raises the potential by more than it costs" if price.any() else "leaves the set"
        raise InputError(f"a move to {divmod(square, grid.shape[1])} {fault}")
    ends = (problem.end, twins(problem.board).get(problem.end, problem.end))  # type: ignore[arg-type]
    return min(int(grid[end]) for end in ends) - int(potential[start])  # type: ignore[index]
