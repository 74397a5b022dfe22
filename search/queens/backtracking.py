"""The solver `backtracking`: one solution, all of them in order, or their number."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from typing import Any, Protocol

from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens, is_plain, leaps
from knightboard.problems.queens.symmetry import representatives
from knightboard.problems.results import Answer, Tally
from knightboard.problems.steps import Descent
from knightboard.search.queens import masks, orientations
from knightboard.search.queens.forward import Forward
from knightboard.search.queens.parts import Counter, Part, add_up
from knightboard.search.queens.sweep import Sweep
from knightboard.search.queens.wide import WideForward

WIDEST_COMPILED = 64
NO_PLACEMENT = "a complete search found no placement"

_BATCH = 512
# With a larger share of open squares than this, the sweep's speed beats forward checking's cuts.
_ROOMY = 0.65
# From this many free rows a count is shared out, and from two more it is cut finer.
_WORTH_SPLITTING = 14


class Enumerator(Counter, Protocol):
    latest: list[list[int]]

    def advance(self, nodes: int = ...) -> bool: ...

    def stack(self) -> list[tuple[int, int]]: ...


def solve(problem: Queens, run: Run, *, compiled: bool = True, nodes: float = math.inf) -> Answer:
    """Find a solution or prove that there is none, giving up after about `nodes` placements."""
    search = _engine(problem, compiled)(masks.of(problem), leaps(problem), batch=1)
    descent = Descent(run.budget.steps, search.stack, partial(_partial_placement, problem.n))
    while True:
        before = search.expanded
        done = search.advance(run.budget.steps.allow())
        descent.took(search.expanded - before)
        if done or search.latest or run.budget.expired() or search.expanded >= nodes:
            break
    stats = {"expanded": search.expanded}
    if search.latest:
        return Answer(search.latest[0], stats=stats)
    if done:
        return Answer(status="infeasible", reason=NO_PLACEMENT, stats=stats)
    return Answer(reason=run.budget.why_stopped(), stats=stats)


def _partial_placement(n: int, squares: list[tuple[int, int]]) -> tuple[list[int | None], int]:
    return list(map(dict(squares).get, range(n))), n - len(squares)


def solutions(
    problem: Queens, run: Run, *, unique: bool = False, compiled: bool = True
) -> Iterator[list[int]]:
    """Every solution, or the first of each symmetry class, in lexicographic order."""
    engine = _engine(problem, compiled)
    search = engine(masks.of(problem), leaps(problem), ordered=True, batch=_BATCH)
    while True:
        done = search.advance()
        yield from representatives(problem, search.latest).tolist() if unique else search.latest
        if done:
            return
        run.budget.check()


def count(problem: Queens, run: Run, *, unique: bool = False, compiled: bool = True) -> Tally:
    compiled = compiled and problem.n <= WIDEST_COMPILED
    if unique and not (compiled and is_plain(problem) and problem.n > 1):
        return add_up(_classes(problem, compiled), run)
    parts = _all(problem, compiled)
    return add_up(_burnside(problem, parts) if unique else parts, run)


def _engine(problem: Queens, compiled: bool) -> Callable[..., Enumerator]:
    engine = _compiled(Forward) if compiled and problem.n <= WIDEST_COMPILED else WideForward
    return partial(engine, wrap=problem.wrap)


@cache
def _compiled(engine: Any) -> Any:
    """An engine whose kernel is compiled now, on this thread and so off its clock."""
    engine([1], False).advance()
    return engine


def _split(problem: Queens, allowed: list[int], again: bool = False) -> list[list[int]]:
    free = problem.n - len(problem.placed) - 2 * leaps(problem)  # Leaps save about two rows' work.
    is_long = free >= _WORTH_SPLITTING + 2 * again and problem.n <= WIDEST_COMPILED
    return masks.split(allowed) if is_long else [allowed]


def _all(problem: Queens, compiled: bool) -> list[Part]:
    n, allowed = problem.n, masks.of(problem)
    is_roomy = sum(mask.bit_count() for mask in allowed) > _ROOMY * n * n and problem.wrap == "none"
    engine = _compiled(Sweep) if compiled and is_roomy else _engine(problem, compiled)
    if is_plain(problem) and n <= WIDEST_COMPILED:
        cases = list(orientations.cases(n, leaps(problem)))
    elif problem.wrap != "none" and not (problem.placed or problem.blocked):
        # Of the n shifts of a solution over the edge, one has a piece in the top left corner.
        allowed = masks.board(n, leaps(problem), [(0, 0)], wrap=problem.wrap)
        cases = [(board, Fraction(n)) for board in _split(problem, allowed)]
    else:
        cases = [(board, Fraction(1)) for board in _split(problem, allowed)]
    return [
        Part(partial(engine, board, leaps(problem)), weight)
        for case, weight in cases
        for board in _split(problem, case, again=True)
    ]


def _burnside(problem: Queens, parts: list[Part]) -> list[Part]:
    """Burnside's lemma: there are as many classes as the average symmetry leaves solutions fixed.

    No reflection fixes a solution, and the two quarter turns fix the same ones.
    """
    fixed_by = partial(_engine(problem, True), masks.of(problem), leaps(problem))
    return [
        *(Part(part.start, part.weight / 8) for part in parts),
        Part(partial(fixed_by, turn=180), Fraction(1, 8)),
        Part(partial(fixed_by, turn=90), Fraction(2, 8)),
    ]


def _classes(problem: Queens, compiled: bool) -> list[Part]:
    engine = _engine(problem, compiled)
    return [
        Part(partial(_Representatives, problem, engine, board), Fraction(1))
        for board in _split(problem, masks.of(problem))
    ]


class _Representatives:
    """Counts those solutions of a board that come first in their symmetry class."""

    def __init__(
        self, problem: Queens, engine: Callable[..., Enumerator], board: list[int]
    ) -> None:
        self.found = self.expanded = 0
        self._problem = problem
        self._search = engine(board, leaps(problem), batch=_BATCH)

    def advance(self) -> bool:
        done = self._search.advance()
        self.found += len(representatives(self._problem, self._search.latest))
        self.expanded = self._search.expanded
        return done
