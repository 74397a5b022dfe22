"""Which problems the solvers of `queens` take."""

from collections.abc import Callable

from knightboard.problems.queens.problem import Queens, is_plain, leaps

MAX_CLASSIC = 30_000
MAX_BACKTRACKING = 1000
MAX_MODEL, MAX_MODEL_FREE = 100_000, 500


def up_to(limit: int) -> Callable[[Queens], str | None]:
    return lambda problem: f"takes n up to {limit:,}" if problem.n > limit else None


def too_large_to_model(problem: Queens) -> str | None:
    if problem.n - len(problem.placed) > MAX_MODEL_FREE:
        return f"takes up to {MAX_MODEL_FREE} pieces that are not placed beforehand"
    return up_to(MAX_MODEL)(problem)


def not_plain_queens(problem: Queens) -> str | None:
    if leaps(problem) or not is_plain(problem):
        return "takes only queens, on a board with no placed or blocked squares"
    return None
