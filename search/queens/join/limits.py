"""Which problems the join takes. This loads nothing heavy, so the catalogue can use it."""

from collections.abc import Sized
from typing import Protocol

LARGEST = 24


class QueensProblem(Protocol):
    @property
    def n(self) -> int: ...
    @property
    def piece(self) -> str: ...
    @property
    def placed(self) -> Sized: ...
    @property
    def blocked(self) -> Sized: ...


def refuses(problem: QueensProblem) -> str | None:
    """Why the join cannot count this problem, in words that follow its name."""
    if problem.piece != "queen":
        return "counts only queens, not amazes"
    if problem.placed or problem.blocked:
        return "takes no placed pieces or blocked squares"
    return f"takes n up to {LARGEST}" if problem.n > LARGEST else None
