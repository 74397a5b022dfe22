"""The objective and the limits as rows of one form: a sum that must not pass its cap.

A lower limit is its sum's negative, so the search needs only a floor under each row.
"""

from typing import Any, NamedTuple

import numpy as np

from knightboard.problems.terms.tables import UNBOUNDED, Sum, Tables
from knightboard.search.simple_paths.net import Edges


class Rows(NamedTuple):
    """Row 0 is the objective, without its constant. Its cap is one less than the best so far."""

    # By node and row.
    standing: Any
    landing: Any
    place: Any  # the factor of the node's position
    least: Any  # the least that the node's standing and landing add, if it is not the start
    sure: Any  # the same, but at most 0 for a node that may be left out
    # By row.
    turns: Any
    meetings: Any
    cap: Any
    excluded: Any  # a value that the row must not have
    toll: Any  # the smallest positive `least`
    small_prize: Any  # the negative `least` nearest to 0
    large_prize: Any  # and the farthest; 0 if a multiple of it could overflow
    placed: Any  # the nodes whose position counts in some row


def rows_of(tables: Tables, edges: Edges, required: Any) -> Rows:
    nothing = Sum(*np.zeros((2, *edges.shape), np.int64))
    sides = [(tables.objective or nothing, 1, UNBOUNDED, UNBOUNDED)]
    for total, low, high, excluded in tables.limits:
        if high < UNBOUNDED or excluded is not None:
            sides.append((total, 1, high, UNBOUNDED if excluded is None else excluded))
        if low > -UNBOUNDED:
            sides.append((total, -1, -low, UNBOUNDED))
    size, cells = edges.graph.size, tuple(edges.graph.squares.T)
    standing, landing, place = np.zeros((3, size + 1, len(sides)), np.int64)
    for row, (total, sign, _, _) in enumerate(sides):
        standing[:size, row] = sign * total.standing[cells]
        landing[:size, row] = sign * total.landing[cells]
        place[edges.nodes(list(total.positions)), row] = [
            sign * x for x in total.positions.values()
        ]
    least = standing + np.where(edges.is_teleport[:, None], np.minimum(landing, 0), landing)
    large_prize = least.min(axis=0)
    by_row = [(sign * x.turns, sign * x.intersections, *limits) for x, sign, *limits in sides]
    turns, meetings, cap, excluded = np.array(by_row, np.int64).T.copy()
    return Rows(
        standing=standing,
        landing=landing,
        place=place,
        least=least,
        sure=np.where(required[:, None], least, np.minimum(least, 0)),
        turns=turns,
        meetings=meetings,
        cap=cap,
        excluded=excluded,
        toll=least.min(axis=0, where=least > 0, initial=UNBOUNDED),
        small_prize=least.max(axis=0, where=least < 0, initial=-UNBOUNDED),
        large_prize=np.where(large_prize > -UNBOUNDED // size, large_prize, 0),
        placed=np.flatnonzero(place.any(axis=1)),
    )


def floors(rows: Rows, starts: Any, most_hits: int) -> list[int]:
    """By row, a value that no route is below. `starts` are the nodes where one may begin without
    a landing, and no move meets more than `most_hits` others."""
    size = len(rows.sure) - 1
    total = rows.sure.sum(axis=0) - (rows.landing[starts].max(axis=0) if len(starts) else 0)
    total += np.minimum(rows.place, 0).sum(axis=0) * size + np.minimum(rows.turns, 0) * size
    return list((total + np.minimum(rows.meetings, 0) * size * most_hits).tolist())


def limited_floor(rows: Rows) -> int:
    """The floor that limits on the objective itself put under it."""
    parts = np.vstack([rows.standing, rows.landing, rows.place, rows.turns, rows.meetings])
    is_negative = (parts == -parts[:, :1]).all(axis=0)
    return -int(rows.cap[1:][is_negative[1:]].min(initial=UNBOUNDED))
