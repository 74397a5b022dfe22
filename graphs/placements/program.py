"""A packing or a covering as a 0-1 program, which is all that the native solvers see of it.

A *candidate* is a square, or an orbit of squares that a symmetry fills together. A *target* is a
square that is still to be covered. What the problem fixes is already taken out.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array, diags_array, eye_array, hstack, vstack

from knightboard.graphs.placements.attacks import Attacks, Ints, Mask, Sparse, ones
from knightboard.problems.budget import Budget
from knightboard.problems.placements.problem import Covering, Placement, is_independent
from knightboard.problems.squares import Shape
from knightboard.problems.terms.tables import UNBOUNDED, Limit, Tables

NO_VALUE = -2 * UNBOUNDED  # that a limit excludes
_MOST_PAIRS = 2_000_000  # up to here, lines that overlap are spelt out


class Impossible(Exception):
    """The problem has no solution. The message says why."""


class Demands(NamedTuple):
    """What a problem asks, by square."""

    shape: Shape
    covers: bool
    packs: bool
    cost: NDArray[np.int64]  # to be minimised
    forced: Mask
    forbidden: Mask
    symmetries: tuple[str, ...]
    limits: tuple[Limit, ...]
    overlaps: bool  # two squares may share several lines


@dataclass(frozen=True, eq=False)
class Program:
    """Choose candidates of least cost: one or more for each target, at most one in each clique.

    Candidate v covers target t if `(reach @ groups)[v, t]` is positive. A group is a line, or all
    that one candidate leaps to. Negative entries of `reach` take back what its lines count twice.
    """

    fixed: Ints  # the squares that every solution has
    constant: int  # their cost
    squares: Sparse  # candidates by squares
    cost: NDArray[np.int64]
    targets: Ints  # their squares
    reach: Sparse  # candidates by groups
    groups: Sparse  # groups by targets
    cliques: Sparse  # cliques by candidates
    sums: NDArray[np.int64]  # limits by candidates
    ranges: NDArray[np.int64]  # for each limit: its least, its greatest and its excluded value

    def placement(self, chosen: Ints) -> Ints:
        """The squares of a solution in reading order, from its candidates."""
        squares = self.squares
        own = squares.indices[chosen] if squares.nnz == len(self.cost) else squares[chosen].indices
        return np.sort(np.concatenate([self.fixed, own]))

    def gains(self, weights: Ints) -> NDArray[np.int64]:
        """For each candidate, the weight of the targets that it covers, or somewhat more."""
        return np.asarray(self.reach @ (self.groups @ weights.astype(np.int64)))

    def pairs(self) -> Sparse:
        """Candidates by targets, with a 1 wherever the one covers the other."""
        return (self.reach @ self.groups > 0).astype(np.int32)


def demands_of(problem: Placement, tables: Tables) -> Demands:
    assert tables.objective is not None
    forced, forbidden = np.zeros_like(tables.avoided), tables.avoided.copy()
    wanted = [*problem.placed, *tables.waypoints]
    for mask, squares in (forced, wanted), (forbidden, problem.blocked):
        mask[tuple(np.array(squares, np.int64).reshape(-1, 2).T)] = True
    return Demands(
        problem.board.shape,
        isinstance(problem, Covering),
        is_independent(problem),
        tables.objective.standing.ravel(),
        forced.ravel(),
        forbidden.ravel(),
        tuple(tables.symmetries),
        tuple(tables.limits),
        problem.wrap != "none",
    )


def program_of(attacks: Attacks, demands: Demands, budget: Budget) -> Program:
    """Raises `Impossible` if what the problem fixes already rules out every solution."""
    size, width = len(attacks.is_open), demands.shape[1]
    orbit = orbits(demands.shape, demands.symmetries)
    budget.check()
    cliques = attacks.cliques() if demands.packs else csr_array((0, size), dtype=np.int32)

    def whole_orbits(mask: Mask) -> Mask:
        return np.isin(orbit, orbit[mask]) if demands.symmetries else mask

    fixed, barred = whole_orbits(demands.forced), demands.forbidden | ~attacks.is_open
    if (clash := np.flatnonzero(fixed & barred)).size:
        raise Impossible(f"{divmod(int(clash[0]), width)} must hold a piece, and cannot")
    budget.check()
    if fixed.any():
        held = cliques @ fixed.astype(np.int32)
        if (held > 1).any():
            crowd = np.sort(cliques[[held.argmax()]].indices)
            a, b = crowd[fixed[crowd]][:2].tolist()
            a, b = (b, a) if attacks.leaps[b, a] > attacks.leaps[a, b] else (a, b)
            raise Impossible(f"the piece on {divmod(a, width)} attacks that on {divmod(b, width)}")
        barred = barred | fixed | (cliques.T @ held > 0)

    budget.check()
    free = np.flatnonzero(~whole_orbits(barred))
    names, candidate = np.unique(orbit[free], return_inverse=True)
    squares = ones(candidate, free, (len(names), size))
    cliques = (cliques @ squares.T).tocsr()
    if (clashing := cliques.indices[cliques.data > 1]).size:
        kept = np.setdiff1d(np.arange(len(names)), clashing)
        squares, cliques = squares[kept], cliques[:, kept]
    cliques = cliques[np.flatnonzero(np.diff(cliques.indptr) > 1)]

    budget.check()
    count = squares.shape[0]
    sums, ranges = np.zeros((len(demands.limits), count), np.int64), []
    for row, (term, low, high, excluded) in zip(sums, demands.limits, strict=True):
        row[:], had = squares @ term.standing.ravel(), int(term.standing.ravel()[fixed].sum())
        ranges.append((low - had, high - had, NO_VALUE if excluded is None else excluded - had))
    program = Program(
        np.flatnonzero(fixed),
        int(demands.cost[fixed].sum()),
        squares,
        squares @ demands.cost,
        np.zeros(0, np.int64),
        csr_array((count, 0), dtype=np.int32),
        csr_array((0, 0), dtype=np.int32),
        cliques,
        sums,
        np.array(ranges, np.int64).reshape(-1, 3),
    )
    return _with_targets(program, attacks, demands, orbit, budget) if demands.covers else program


def _with_targets(
    program: Program, attacks: Attacks, demands: Demands, orbit: Ints, budget: Budget
) -> Program:
    size, lines = len(attacks.is_open), attacks.members(attacks.lines)
    itself = eye_array(size, dtype=np.int32, format="csr")
    # A square lies on each of its own lines, but is covered once.
    parts = [(lines.T, lines), (itself * (1 - len(attacks.lines)), itself)]
    if not attacks.lines:
        parts = [(itself, itself + attacks.leaps)]
    elif attacks.leaps.nnz:
        parts.append((diags_array(attacks.is_open, dtype=np.int32), attacks.leaps))
    reach = hstack([x for x, _ in parts], format="csr")
    groups = vstack([x for _, x in parts], format="csr")

    def covered_by(squares: Ints) -> Mask:
        return np.asarray(groups.T @ (reach.T @ np.bincount(squares, minlength=size)) > 0)

    budget.check()
    is_target = attacks.is_open & ~covered_by(program.fixed)
    if (bare := np.flatnonzero(is_target & ~covered_by(program.squares.indices))).size:
        raise Impossible(f"no piece can hold or attack {divmod(int(bare[0]), demands.shape[1])}")
    targets = np.flatnonzero(is_target)
    reach = (program.squares @ reach).tocsr()
    budget.check()
    used = np.flatnonzero(np.bincount(reach.indices, minlength=reach.shape[1]))
    program = replace(
        program, targets=targets, reach=reach[:, used], groups=groups[used][:, targets]
    )
    if not demands.symmetries and not (demands.overlaps and attacks.lines):
        return program
    if attacks.lines and (abs(program.reach) @ np.diff(program.groups.indptr)).sum() > _MOST_PAIRS:
        return program
    return _spelt_out(program, orbit[targets])


def _spelt_out(program: Program, orbit: Ints) -> Program:
    """With one group to a candidate, and one target for an orbit that is covered alike."""
    coverers = program.pairs().T.tocsr()
    _, first, which = np.unique(orbit, return_index=True, return_inverse=True)
    differs = np.diff((coverers != coverers[first[which]]).indptr) > 0
    differs[first] = True
    kept = np.flatnonzero(differs)
    itself = eye_array(len(program.cost), dtype=np.int32, format="csr")
    groups = coverers[kept].T.tocsr()
    return replace(program, targets=program.targets[kept], reach=itself, groups=groups)


def image(grid: Ints, symmetry: str) -> Ints:
    match symmetry:
        case "half-turn":
            return grid[::-1, ::-1]
        case "quarter-turn":
            return np.rot90(grid)
        case "left-right":
            return grid[:, ::-1]
        case "top-bottom":
            return grid[::-1]
    return grid.T


def orbits(shape: Shape, symmetries: tuple[str, ...]) -> Ints:
    """For each square, a number that it shares with those that the symmetries take it to."""
    squares = np.arange(shape[0] * shape[1])
    if not symmetries:
        return squares
    images = np.concatenate([image(squares.reshape(shape), x).ravel() for x in symmetries])
    graph = ones(np.tile(squares, len(symmetries)), images, (len(squares),) * 2)
    return np.asarray(csgraph.connected_components(graph, directed=False)[1])
