"""Why the conditions of a conflict, or the puzzle itself, leave no solution."""

from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.budget import Run
from knightboard.problems.results import Result


def cause_of(problem: Problem, proof: Result | None, run: Run) -> dict[str, Any]:
    return {"cause": proof and proof.reason}
