"""Which lines of a board meet."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from math import gcd

from knightboard.models.terms.vocabulary import Move
from knightboard.problems.budget import Budget
from knightboard.problems.squares import Square


def meeting_pairs(lines: Collection[Move], budget: Budget) -> Iterator[tuple[Move, Move]]:
    """Each pair that shares a point other than a common end. A line has its lesser end first.

    That depends only on their two vectors and on the offset between them.
    """
    by_vector = defaultdict(list)
    for (r, c), (far_r, far_c) in lines:
        by_vector[far_r - r, far_c - c].append((r, c))
    for u, starts in by_vector.items():
        for v in by_vector:
            for down, right in _offsets(u, v, budget) if u <= v else ():
                budget.check()
                for r, c in starts if u < v or (down, right) > (0, 0) else ():
                    other = (r + down, c + right), (r + down + v[0], c + right + v[1])
                    if other in lines:
                        yield ((r, c), (r + u[0], c + u[1])), other


def _offsets(u: Square, v: Square, budget: Budget) -> Iterator[Square]:
    """The squares w from which a line along v meets the line from (0, 0) along u."""
    area = u[0] * v[1] - u[1] * v[0]
    if not area:  # parallel, so they must overlap: count in the shortest step along both
        units = gcd(*u)
        yield from ((k * u[0] // units, k * u[1] // units) for k in range(1 - gcd(*v), units))
        return
    columns = (0, u[1], -v[1], u[1] - v[1])
    for down in range(-v[0], u[0] + 1):
        budget.check()
        for right in range(min(columns), max(columns) + 1):
            # Cramer's rule for s u = w + t v, times the area.
            s, t = down * v[1] - right * v[0], down * u[1] - right * u[0]
            if 0 <= s * area <= area**2 and 0 <= t * area <= area**2 and {s, t} - {0, area}:
                yield down, right


def meeting_cliques(lines: Collection[Move], budget: Budget) -> Iterator[list[Move]]:
    """Sets of lines that all meet one another, grown greedily until they hold every such pair."""
    pairs, met = list(meeting_pairs(lines, budget)), defaultdict(set)
    for one, other in pairs:
        met[one].add(other)
        met[other].add(one)
    covered: set[tuple[Move, Move]] = set()
    for pair in pairs:
        if pair not in covered:
            budget.check()
            clique, candidates = list(pair), met[pair[0]] & met[pair[1]]
            while candidates:
                clique.append(min(candidates))
                candidates &= met[clique[-1]]
            covered.update((one, other) for one in clique for other in clique)
            yield clique
