"""There is no placement: some rows have all their free squares on fewer lines."""

from collections.abc import Iterator

import numpy as np

from knightboard.problems.certificates.proof import Certificate, Ints, Mask, Proof, counted
from knightboard.problems.certificates.reading import members
from knightboard.problems.queens.problem import Queens
from knightboard.support.errors import InputError
from knightboard.support.values import choice, table

# Two squares share a line of one of these families if `place + slope * row` is the same for both.
SLOPES = {"straight": 0, "rising": 1, "falling": -1}
MOST_SQUARES = 100_000_000  # in all the rows of one certificate


def line_of(problem: Queens, slope: int, row: int | Ints, place: Ints) -> Ints:
    """The number of a square's line, from 0. Joining either pair of edges joins the diagonals."""
    line = place + slope * row
    return line % problem.n if problem.wrap != "none" else line + (problem.n - 1) * (slope < 0)


def free_places(problem: Queens, of: str, rows: Ints) -> Iterator[Ints]:
    """For each of these rows, or columns, the places that are not blocked or attacked."""
    n, order = problem.n, [0, 1] if of == "rows" else [1, 0]
    given = (problem.placed, problem.blocked)
    placed, blocked = (np.array(x, np.int64).reshape(-1, 2)[:, order] for x in given)
    blocked = blocked[np.argsort(blocked[:, 0], kind="stable")]
    for row in rows.tolist():
        is_own = placed[:, 0] == row
        own, (down, across) = placed[is_own, 1], (placed[~is_own] - (row, 0)).T
        is_free: Mask = np.full(n, len(own) == 0)
        is_free[own] = len(own) == 1
        is_free[blocked[slice(*np.searchsorted(blocked[:, 0], (row, row + 1))), 1]] = False
        hit = np.concatenate([across, across + down, across - down])
        hit = hit % n if problem.wrap != "none" else hit
        for rise in (1, 2) if problem.piece == "amaze" else ():  # over an edge they are ignored
            near = across[abs(down) == rise]
            hit = np.concatenate([hit, near + 3 - rise, near - 3 + rise])
        is_free[hit[(hit >= 0) & (hit < n)]] = False
        yield np.flatnonzero(is_free)


def lines(problem: Queens, data: Certificate) -> Proof:
    """Each of the rows needs a piece, and each of the lines holds at most one."""
    table(data, "it", ("type", "of", "numbers", *SLOPES))
    n, of = problem.n, choice(data["of"], "value of `of`", ("rows", "columns"))
    rows = members(data["numbers"], "numbers", n)
    if len(rows) * n > MOST_SQUARES:
        raise InputError(f"its {of} may have up to {MOST_SQUARES:,} squares in all")
    given = {SLOPES[name]: members(data[name], name, 2 * n - 1) for name in SLOPES}
    if (count := sum(map(len, given.values()))) >= len(rows):
        raise InputError(f"it must have fewer lines than {of}")
    free = []
    for row, places in zip(rows.tolist(), free_places(problem, of, rows), strict=True):
        free.append(row * n + places if of == "rows" else places * n + row)
        for slope, chosen in given.items():
            places = places[~np.isin(line_of(problem, slope, row, places), chosen)]
        if len(places):
            square = (row, int(places[0]))[:: 1 if of == "rows" else -1]
            raise InputError(f"the free square {square} is on none of its lines")
    which = f"{of} {', '.join(map(str, rows))}" if len(rows) <= 6 else f"{len(rows):,} {of}"
    if not count:
        words = f"every square of {of[:-1]} {rows[0]} is blocked or attacked"
    else:
        words = f"the free squares of {which} all lie on {counted(count, 'line')}"
        words += ", and a line holds one piece"
    return Proof(None, words, np.concatenate(free))
