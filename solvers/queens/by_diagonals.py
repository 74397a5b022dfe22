"""Forward checking and the search by diagonals, in turns, for flat boards of up to 64 rows.

Each is hopeless where the other is quick: the first suits scattered blocks and placed pieces, and
the second whole diagonals that are closed. Turns end by work, so answers repeat.
"""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens, leaps
from knightboard.problems.results import Answer, Tally
from knightboard.search.queens import masks
from knightboard.search.queens.backtracking import NO_PLACEMENT
from knightboard.search.queens.diagonals.cover import Cover
from knightboard.search.queens.diagonals.lines import Lines
from knightboard.search.queens.diagonals.pairs import Pairing, Pairs
from knightboard.search.queens.diagonals.search import EFFORT_PER_PAIR, Search
from knightboard.search.queens.forward import Forward
from knightboard.search.queens.parts import Part, add_up

_EFFORT_PER_PIECE = 2  # of forward checking
_LONGEST_EFFORT = 1 << 30  # about half a minute
_LOW_SHARE = 8
_FIRST_LOOK = 300_000
_MOST_PAIRS = 1 << 17


def solve(problem: Queens, run: Run, *, nodes: int) -> Answer:
    """Give up when forward checking has placed `nodes` pieces and the other shows no promise."""
    allowed = _board(problem)
    forward = Forward(allowed, leaps(problem), batch=1)
    diagonals = Search(Lines(allowed, leaps(problem)), run.seed)
    answer = None
    while answer is None and not run.budget.expired():
        is_promising = diagonals.is_promising() and diagonals.effort < _LONGEST_EFFORT
        due = diagonals.effort * (1 if is_promising else _LOW_SHARE) // _EFFORT_PER_PIECE
        if forward.expanded < min(due, nodes):
            if forward.advance() or forward.latest:
                answer = _verdict(forward.latest[0] if forward.latest else None, NO_PLACEMENT)
        elif forward.expanded >= nodes and not is_promising:
            break
        elif diagonals.advance():
            answer = _verdict(diagonals.placement, _why_none(problem, diagonals.pairs))
    answer = answer or Answer(reason=run.budget.why_stopped())
    return replace(answer, stats={"expanded": forward.expanded + diagonals.expanded})


def count(problem: Queens, run: Run) -> Tally | None:
    """Count by diagonals, unless forward checking is done first. None if the pairs are many."""
    allowed = _board(problem)
    forward = Forward(allowed, leaps(problem))
    if tally := _count_within(forward, _FIRST_LOOK, run):
        return tally
    lines = Lines(allowed, leaps(problem))
    pairs = _listed(lines, min(4 << problem.n - len(problem.placed), 1 << 26), run)
    if pairs is None or len(pairs.places) > _MOST_PAIRS:
        return _stopped(forward) if run.budget.expired() else None
    size = len(pairs.places)
    if tally := _count_within(forward, size * EFFORT_PER_PAIR // _EFFORT_PER_PIECE, run):
        return tally
    if not size:
        return Tally(0, reason=_why_none(problem, 0), stats={"expanded": forward.expanded})

    def cover(pair: int) -> Cover:
        return Cover(lines, pairs.taken(pair))

    cover(0).advance(1)  # compiles on this thread, and so off its clock
    return add_up([Part(partial(cover, pair), Fraction(1)) for pair in range(size)], run)


def _board(problem: Queens) -> list[int]:
    return masks.board(problem.n, leaps(problem), problem.placed, problem.blocked)


def _verdict(placement: list[int] | None, why_none: str) -> Answer:
    return Answer(placement) if placement else Answer(status="infeasible", reason=why_none)


def _why_none(problem: Queens, pairs: int | None) -> str:
    if pairs != 0:
        return NO_PLACEMENT
    return (
        f"no {problem.n} open diagonals of each direction have the sums, squares and colours "
        "that the diagonals of a placement have"
    )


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
