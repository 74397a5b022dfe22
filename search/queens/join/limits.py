"""Which problems the join takes. This loads nothing heavy, so the catalogue can use it."""

from knightboard.problems.queens.problem import Queens

LARGEST = 24


def refuses(problem: Queens) -> str | None:
    """Why the join cannot count this problem, in words that follow its name."""
    if problem.wrap != "none":
        return "does not take a board that wraps"
    if problem.placed or problem.blocked:
        return "takes no placed pieces or blocked squares"
    return f"takes n up to {LARGEST}" if problem.n > LARGEST else None
