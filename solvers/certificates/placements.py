"""Certificates of packings and coverings, from the bounds of the native solvers."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import vstack

from knightboard.graphs.placements.attacks import Attacks, attacks_of
from knightboard.graphs.placements.bounds import Inequalities, Weights, clique_partition
from knightboard.graphs.placements.matching import most_candidates
from knightboard.graphs.placements.program import Impossible, Program, demands_of, program_of
from knightboard.graphs.placements.relaxation import dual_weights
from knightboard.kernels.jit import interpreted
from knightboard.problems.budget import Budget
from knightboard.problems.certificates.placements import HEAVIEST, free_squares
from knightboard.problems.certificates.proof import Certificate
from knightboard.problems.placements.problem import Covering, Placement, rules_of
from knightboard.problems.terms.tables import tabulate
from knightboard.solvers.certificates.sparse import INTERPRETED_ARCS
from knightboard.solvers.certificates.writing import lists, number_rows
from knightboard.solvers.placements.limits import too_large_for_arrays

_SCALE = 2**30
_MOST_BY_SIMPLEX = 200  # candidates; it ends in milliseconds, but cannot be interrupted
_WORK, _STEPS = 30_000_000, (200, 1500)  # of the relaxation, in steps times candidates


def candidates(problem: Placement, bound: float | None, budget: Budget) -> Iterator[Certificate]:
    yield {"type": "clash"}
    if too_large_for_arrays(problem):
        return
    covers, attacks = isinstance(problem, Covering), attacks_of(rules_of(problem), budget)
    try:
        program = program_of(attacks, demands_of(problem, tabulate(problem)), budget)
    except Impossible:
        yield from _uncovered(problem, attacks)
        return
    if not covers and bound is None:
        return
    if not covers:
        yield _partition(program, clique_partition(program, attacks))
        with interpreted(program.cliques.nnz <= INTERPRETED_ARCS):
            packed = most_candidates(program, budget)
        yield from [_partition(program, packed.parts)] if packed else []
    system, size = Inequalities(program), len(program.cost)
    wanted = size + 1 if bound is None else (bound if covers else -bound) - program.constant
    for weights in _duals(system, budget):
        if system.bound(weights) >= wanted:
            yield _weights(problem, program, weights)
    budget.check()


def _duals(system: Inequalities, budget: Budget) -> Iterator[Weights]:
    yield system.exact(system.even_weights())
    program, size = system.program, len(system.program.cost)
    if 0 < size <= _MOST_BY_SIMPLEX and len(system.needs):
        from scipy.optimize import linprog

        rows = vstack([program.pairs().T, system.others])
        best = linprog(program.cost, -rows, -system.needs, bounds=(0, 1))
        if best.success:
            yield system.exact((-best.ineqlin.marginals).clip(0))
            return
    if size:
        yield from dual_weights(system, int(np.clip(_WORK // size, *_STEPS)), budget.expired)


def _uncovered(problem: Placement, attacks: Attacks) -> Iterator[Certificate]:
    holds = free_squares(problem).astype(np.int32)
    holds[[row * problem.board.shape[1] + column for row, column in problem.placed]] = 1
    lines = attacks.members(attacks.lines)
    coverers = holds + attacks.leaps.T @ holds + lines.T @ (lines @ holds)
    for square in np.flatnonzero(attacks.is_open & (coverers == 0))[:1].tolist():
        yield {"type": "uncovered", "square": square}


def _partition(program: Program, parts: np.ndarray) -> Certificate:
    label = np.full(program.squares.shape[1], -1)
    label[program.squares.indices] = parts
    return {"type": "partition", "cliques": [x for x in lists(label) if len(x) > 1]}


def _weights(problem: Placement, program: Program, weights: Weights) -> Certificate:
    coarser = max(weights.scale // _SCALE, 1)
    values, targets = np.minimum(weights.values // coarser, HEAVIEST), len(program.targets)
    data: Certificate = {"type": "weights", "scale": weights.scale // coarser}
    if isinstance(problem, Covering):
        grid = np.zeros(problem.board.costs.size, np.int64)
        grid[program.targets] = values[:targets]
        data["squares"] = number_rows(grid, problem.board.shape)
    if len(used := np.flatnonzero(values[targets:])):
        cliques = program.cliques[used]
        squares = np.split(program.squares.indices[cliques.indices], cliques.indptr[1:-1])
        data["cliques"] = [x.tolist() for x in squares]
        data["weights"] = values[targets:][used].tolist()
    return data
