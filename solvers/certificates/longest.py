"""Certificates of bounds on a longest route. Each case gets no more proof than the claim needs."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from knightboard.problems.budget import Budget
from knightboard.problems.certificates.cases import MOST_REGIONS, SINK, SOURCE, Case, Cases
from knightboard.problems.certificates.longest import case_bound
from knightboard.problems.certificates.proof import Certificate, Ints
from knightboard.problems.certificates.steps import all_moves, can_list, pairs
from knightboard.problems.routes.problem import LongestPath
from knightboard.solvers.certificates import routes, sparse
from knightboard.solvers.certificates.cuts import between, core_of
from knightboard.solvers.certificates.prices import cover_prices
from knightboard.solvers.certificates.writing import bit_rows, lists
from knightboard.support.errors import InputError

Entry = dict[str, Any]

_MOST_WEIGHTS = 6  # each has a wave of its own


def candidates(problem: LongestPath, bound: float | None, budget: Budget) -> Iterator[Certificate]:
    if bound is None:
        yield from routes.candidates(problem, None, budget)
    if not can_list(problem):
        return
    shape, moves = problem.board.shape, all_moves(problem)
    colour = sparse.two_colours(moves, shape)
    data: Certificate = {} if colour is None else {"colours": bit_rows(colour, shape)}
    for region in _regions(problem, moves, budget.check):
        try:
            cases = Cases(problem, colour, region)
        except InputError:  # there are too many
            return
        if (entries := _entries(cases, bound, budget.check)) is not None:
            data |= {"regions": lists(region)} if region.max() >= 0 else {}
            yield {"type": "cases", **data, "cases": entries}


def _regions(problem: LongestPath, moves: sparse.Arcs, check_clock: sparse.Clock) -> Iterator[Ints]:
    """Ever finer classes for free ends: none; all but the largest island; each dead end too.

    Within one class, a route seems free to dip into every dead end that the class has.
    """
    is_open, both = problem.board.costs.ravel() > 0, pairs(problem)
    yield np.full(len(is_open), -1)
    if "any" not in (problem.start, problem.end):
        return
    steps = np.append(moves[0], both[:, 0]), np.append(moves[1], both[:, 1])
    island = sparse.components(steps, is_open)
    is_main = island == np.bincount(island[is_open]).argmax()
    region = (is_open & ~is_main) - 1
    if island.max() > 0 and problem.start == problem.end:
        yield region
    core = core_of(sparse.among(steps, is_main), len(is_open))
    check_clock()
    dead_ends = [x for x in lists(sparse.components(steps, is_main & ~core)) if len(x) > 1]
    for number, squares in enumerate(dead_ends[: MOST_REGIONS - 1], 1):
        region[squares] = number
    if dead_ends:
        yield region


def _entries(cases: Cases, bound: float | None, check_clock: sparse.Clock) -> list[Entry] | None:
    entries: list[Entry] = []
    for case in cases:
        for entry in _attempts(case, entries, check_clock):
            check_clock()
            with suppress(InputError):  # another case's groups may not suit this one
                found = case_bound(case, entry)
                if found is None or (bound is not None and found <= bound):
                    entries.append(entry)
                    break
        else:
            return None
    return entries


def _attempts(case: Case, earlier: list[Entry], check_clock: sparse.Clock) -> Iterator[Entry]:
    """Ever stronger entries for one case."""
    yield {}
    known = [{"groups": x["groups"]} for x in earlier if "groups" in x][-1:]
    yield from (x for x in earlier[-1:] if "groups" in x)
    entry: Entry = {}
    for key, gone in _prunings(case):
        check_clock()
        if gone.max() >= 0:
            entry[key] = lists(gone) if key == "pockets" else lists(gone)[0]
            if (gone[case.is_terminal] >= 0).any():
                yield entry
            case = case.without(gone >= 0)
    if spares := _spares(case):
        entry["spares"] = spares
        case = case.without(
            np.isin(np.arange(len(case.weight)), np.concatenate([x[1:] for x in spares]))
        )
    yield from (entry | x for x in known)
    yield entry | {"groups": lists(_groups(case, check_clock))}
    if (prices := cover_prices(case, check_clock)) is not None:
        yield entry | {"prices": prices.tolist()}


def _prunings(case: Case) -> Iterator[tuple[str, Ints]]:
    """The vertices that no route uses, labelled from 0, and -1 for the others."""
    size = len(case.weight)
    for key, root, way in (("unreached", SOURCE, 1), ("stuck", SINK, -1)):
        tails, heads = case.steps()[::way]
        gone = case.is_alive & ~sparse.reached((tails, heads), size, np.array([size + root]))
        yield key, gone - 1
        case = case.without(gone)
    gone = case.is_alive & ~between(case.steps(), size, size + SOURCE, size + SINK)
    gone[[SOURCE, SINK]] = False
    yield "pockets", sparse.components(case.steps(), gone)


def _spares(case: Case) -> list[list[int]]:
    """Squares with moves to and from the same two neighbours and no others, the heaviest first."""
    size = len(case.weight)
    graph = sparse.matrix(case.arcs, size)
    is_narrow = (np.diff(graph.indptr) == 2) & (np.bincount(graph.indices, minlength=size) == 2)
    squares = np.flatnonzero(is_narrow & ~case.is_terminal)
    alike: dict[frozenset[int], list[int]] = {}
    for square in squares[np.argsort(-case.weight[squares], kind="stable")].tolist():
        beside = graph.indices[graph.indptr[square] :][:2].tolist()
        if all(square in graph.indices[graph.indptr[x] : graph.indptr[x + 1]] for x in beside):
            alike.setdefault(frozenset(beside), []).append(square)
    return [squares for squares in alike.values() if len(squares) > 1]


def _groups(case: Case, check_clock: sparse.Clock) -> Ints:
    """Disjoint groups that are short of neighbours, as a label for each vertex.

    Rounding up in many small groups proves more than in one large one. So the vertices ask in
    waves, and a group replaces those within it only if it loses more than they do together.
    """
    room, weight = 2 - case.is_terminal, case.weight
    asking = sparse.Neighbours(sparse.both_ways(case.arcs), room, check_clock)
    size, degree = len(room), asking.degrees()
    levels = np.unique(weight[case.is_alive & ~case.is_terminal])[::-1].tolist()
    levels = [*levels[:-1][:: len(levels) // _MOST_WEIGHTS + 1], *levels[-1:]] or [0]
    waves = (
        case.is_terminal | (case.is_alive & (weight >= level) & (degree <= most))
        for level in levels
        for most in ((3, size) if level == levels[-1] else (size,))
    )
    chosen, lost, fresh = np.full(size, -1), np.zeros(size, np.int64), 0
    for group, short in asking.in_waves(waves):
        inside = np.flatnonzero(group >= 0)
        order = inside[np.lexsort((weight[inside], case.is_terminal[inside], group[inside]))]
        rank = np.arange(len(order)) - np.searchsorted(group[order], group[order])
        skipped = order[2 * rank < short[group[order]]]
        loss = np.zeros(size, np.int64)
        loss[skipped] = np.where(case.is_terminal[skipped], weight.sum(), weight[skipped])
        gain = np.bincount(group[inside], (loss - lost)[inside])
        better = inside[gain[group[inside]] > 0]
        chosen[better], lost[better] = fresh + group[better], loss[better]
        fresh += len(short)
    return chosen
