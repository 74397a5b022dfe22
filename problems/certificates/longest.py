"""No route without repeats is worth more: a bound on each case, by Hall's sets or by prices."""

from collections import defaultdict
from typing import Any

import numpy as np

from knightboard.problems.certificates.cases import MOST_REGIONS, SINK, SOURCE, Case, Cases
from knightboard.problems.certificates.proof import Certificate, Ints, Mask, Proof, counted
from knightboard.problems.certificates.reading import bit_grid, labels, listed, members, numbers
from knightboard.problems.certificates.steps import NONE, neighbour_counts
from knightboard.problems.routes.problem import LongestPath
from knightboard.support.errors import InputError
from knightboard.support.values import table


def by_cases(problem: LongestPath, data: Certificate) -> Proof:
    table(data, "it", ("type", "cases"), ("colours", "regions"))
    shape = problem.board.shape
    colour = bit_grid(data["colours"], "colours", shape) if "colours" in data else None
    region = labels(
        listed(data.get("regions", []), "regions", MOST_REGIONS), "regions", shape[0] * shape[1]
    )
    cases, bounds = Cases(problem, colour, region), []
    given = listed(data["cases"], "cases", cases.count, exactly=True)
    for number, (case, entry) in enumerate(zip(cases, given, strict=True)):
        try:
            bounds.append(case_bound(case, entry))
        except InputError as error:
            raise InputError(f"in case {number}, {error}") from None
    best = max((bound for bound in bounds if bound is not None), default=None)
    ways = f"{counted(cases.count, 'way')} to cross the teleports and to choose the ends"
    found = "no route that repeats no square" if best is None else f"no route above {best:,}"
    return Proof(best, f"the moves allow {found}" + f" in any of the {ways}" * (cases.count > 1))


def case_bound(case: Case, entry: Any) -> int | None:
    """No route of the case is worth more than this. None if it has no route."""
    table(entry, "it", (), (*_PRUNINGS, "groups", "prices"))
    for key, prune in _PRUNINGS.items():
        if key in entry:
            gone = prune(case, entry[key])
            if (gone & case.is_terminal).any():
                return None
            case = case.without(gone)
    if "prices" in entry:
        if "groups" in entry:
            raise InputError("it must have groups or prices, not both")
        size = len(case.weight)
        return _by_prices(
            case, numbers(listed(entry["prices"], "prices", size, exactly=True), "prices")
        )
    return _by_groups(case, labels(entry.get("groups", []), "groups", len(case.weight)))


def _unreached(case: Case, value: Any) -> Mask:
    """A set that no step enters."""
    inside, (tails, heads) = _as_mask(case, value, "unreached"), case.steps()
    if inside[SOURCE] or (inside[heads] & ~inside[tails]).any():
        raise InputError("unreached has the source, or a step enters it")
    return inside


def _stuck(case: Case, value: Any) -> Mask:
    """A set that no step leaves."""
    inside, (tails, heads) = _as_mask(case, value, "stuck"), case.steps()
    if inside[SINK] or (inside[tails] & ~inside[heads]).any():
        raise InputError("stuck has the sink, or a step leaves it")
    return inside


def _pockets(case: Case, value: Any) -> Mask:
    """Sets that hang on one vertex, so that a route which entered one could not leave."""
    pocket = np.append(labels(value, "pockets", len(case.weight) - 2), [-1, -1])
    which, beside, _ = neighbour_counts(case.steps(), pocket)
    if np.bincount(which[pocket[beside] != which]).max(initial=0) > 1:
        raise InputError("a pocket has two ways in")
    return np.asarray(pocket >= 0)


def _spares(case: Case, value: Any) -> Mask:
    """Lists whose first square has two neighbours, and can stand in for any other of its list.

    A route through two of one list would close a cycle of four.
    """
    is_listed = np.append(labels(value, "spares", len(case.weight) - 2) >= 0, [False, False])
    links: dict[int, set[tuple[int, int]]] = defaultdict(set)
    for way, (near, far) in enumerate((case.arcs, case.arcs[::-1])):
        for square, other in np.stack([near, far], axis=1)[is_listed[near]].tolist():
            links[square].add((way, other))
    for kept, *rest in value:
        is_best = all(links[x] <= links[kept] and case.weight[x] <= case.weight[kept] for x in rest)
        is_plain = not case.is_terminal[[kept, *rest]].any()
        if not (is_best and is_plain and len({other for _, other in links[kept]}) == 2):
            raise InputError(f"square {kept} cannot stand in for its spares")
        is_listed[kept] = False
    return is_listed


_PRUNINGS = {"unreached": _unreached, "stuck": _stuck, "pockets": _pockets, "spares": _spares}


def _as_mask(case: Case, value: Any, name: str) -> Mask:
    inside = np.zeros(len(case.weight), bool)
    inside[members(value, name, len(inside))] = True
    return inside


def _by_groups(case: Case, group: Ints) -> int | None:
    """All that could be earned, less the lightest squares that a route may skip.

    A visited square has two neighbours on the route, and a terminal has one. A group that is short
    of d neighbours therefore skips at least d / 2 of its squares, rounded up.
    """
    room, weight = case.is_alive * (2 - case.is_terminal), case.weight
    starts = case.arcs[1][case.arcs[0] == len(weight) + SOURCE]
    inside = np.flatnonzero(case.is_alive & (group >= 0))
    which, beside, links = neighbour_counts(case.arcs, group)
    short, spare = np.zeros((2, group.max() + 1), np.int64)
    np.add.at(short, group[inside], room[inside])
    np.subtract.at(short, which, np.minimum(links, room[beside]))
    squares = inside[room[inside] == 2]
    np.add.at(spare, group[squares], 1)
    if not len(starts) or (short > 2 * spare).any():
        return None
    squares = squares[np.lexsort((weight[squares], group[squares]))]
    rank = np.arange(len(squares)) - (spare.cumsum() - spare)[group[squares]]
    room[squares[2 * rank < short[group[squares]]]] = 0
    if case.colour is not None:
        # Every arc joins the two colours, so the route has as many ends of arcs on each.
        if np.intersect1d(*(group[inside[case.colour[inside] == x]] for x in (0, 1))).size:
            raise InputError("a group has both colours")
        surplus = int(room[case.colour].sum() - room[~case.colour].sum())
        squares = np.flatnonzero((room == 2) & (case.colour == (surplus > 0)))
        if surplus % 2 or abs(surplus) > 2 * len(squares):
            return None
        room[squares[np.argsort(weight[squares], kind="stable")[: abs(surplus) // 2]]] = 0
    return int(weight[room > 0].sum() - weight[case.crossings[1]].sum() - weight[starts].min())


def _by_prices(case: Case, price: Ints) -> int | None:
    """The dual of the cycle cover: a step pays the price of the vertex that it enters.

    Then each vertex that a route passes adds its own price and what its best step out would gain.
    """
    (tails, heads), size = case.arcs, len(price)
    gain = np.full(size, -NONE)
    np.maximum.at(gain, tails, case.weight[heads] * (tails != size + SOURCE) - price[heads])
    gain[case.crossings[0]], gain[SINK] = -price[case.crossings[1]], 0
    if (gain[case.is_terminal] == -NONE).any():
        return None
    gain += price
    gain[SOURCE] -= price[SOURCE]
    bound: int = sum(gain[case.is_terminal | (gain > 0)].tolist())
    if case.counts_moves and case.colour is not None:
        # The colours of the terminals tell whether the number of moves is even or odd.
        bound -= (bound + int(case.colour[case.is_terminal].sum())) % 2
    return bound if bound >= 0 else None
