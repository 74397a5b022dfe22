"""Counting the placements on a flat board of up to 64 rows, where many diagonals are closed."""

from fractions import Fraction
from functools import partial

from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens, leaps
from knightboard.problems.results import Tally
from knightboard.search.queens import masks
from knightboard.search.queens.diagonals.cover import Cover
from knightboard.search.queens.diagonals.lines import Lines
from knightboard.search.queens.diagonals.pairs import Pairing, Pairs, why_none
from knightboard.search.queens.forward import Forward
from knightboard.search.queens.parts import Part, add_up

# In pieces placed by forward checking: its start, and what it does while a pair is set up.
_FIRST_LOOK, _PIECES_PER_PAIR = 300_000, 1000
_MOST_PAIRS = 1 << 17


def count(problem: Queens, run: Run) -> Tally | None:
    """Count by diagonals, unless forward checking is done first. None if the pairs are many."""
    allowed = masks.of(problem)
    forward = Forward(allowed, leaps(problem))
    if tally := _count_within(forward, _FIRST_LOOK, run):
        return tally
    lines = Lines(allowed, leaps(problem))
    pairs = _listed(lines, min(4 << problem.n - len(problem.placed), 1 << 26), run)
    if pairs is None or len(pairs.places) > _MOST_PAIRS:
        return _stopped(forward) if run.budget.expired() else None
    size = len(pairs.places)
    if tally := _count_within(forward, size * _PIECES_PER_PAIR, run):
        return tally
    if not size:
        return Tally(0, reason=why_none(problem.n), stats={"expanded": forward.expanded})

    def cover(pair: int) -> Cover:
        return Cover(lines, pairs.taken(pair))

    cover(0).advance(1)  # compiles on this thread, and so off its clock
    return add_up([Part(partial(cover, pair), Fraction(1)) for pair in range(size)], run)


def _count_within(forward: Forward, nodes: int, run: Run) -> Tally | None:
    while forward.expanded < nodes:
        if run.budget.expired():
            return _stopped(forward)
        if forward.advance():
            return Tally(forward.found, stats={"expanded": forward.expanded})
    return None


def _stopped(forward: Forward) -> Tally:
    return Tally(forward.found, False, "stopped by the time limit", {"expanded": forward.expanded})


def _listed(lines: Lines, effort: int, run: Run) -> Pairs | None:
    listing = Pairing(lines, run.seed).every(effort)
    try:
        while not run.budget.expired():
            next(listing)
    except StopIteration as end:
        pairs: Pairs | None = end.value
        return pairs
    return None
