"""Which problems the solvers of `queens` take."""

from collections.abc import Callable

from knightboard.problems.queens.problem import Queens, is_plain, leaps
from knightboard.problems.terms.linear import Comparison
from knightboard.problems.terms.problem import is_varied

MAX_CLASSIC = 30_000
MAX_BACKTRACKING = 1000
MAX_WEIGHTS = 80_000_000  # eight bytes each, and a few copies
MAX_MODEL, MAX_MODEL_FREE = 100_000, 500


def up_to(limit: int) -> Callable[[Queens], str | None]:
    return lambda problem: f"takes n up to {limit:,}" if problem.n > limit else None


def too_many_weights(problem: Queens) -> str | None:
    """The native searches keep a weight for each square in the objective and in each limit."""
    limits = sum(isinstance(x, Comparison) for x in problem.constraints)
    if is_varied(problem) and (limits + 1) * problem.n**2 > MAX_WEIGHTS:
        return f"takes up to {MAX_WEIGHTS // problem.n**2 - 1:,} limits on a board of this size"
    return None


def too_large_to_search(problem: Queens) -> str | None:
    return up_to(MAX_BACKTRACKING)(problem) or too_many_weights(problem)


def too_large_to_model(problem: Queens) -> str | None:
    if problem.n - len(problem.placed) > MAX_MODEL_FREE:
        return f"takes up to {MAX_MODEL_FREE} pieces that are not placed beforehand"
    return up_to(MAX_MODEL)(problem)


def has_no_formula(problem: Queens) -> str | None:
    if problem.wrap == "none" and (leaps(problem) or not is_plain(problem)):
        return "takes only queens, on a board with no placed or blocked squares"
    return None
