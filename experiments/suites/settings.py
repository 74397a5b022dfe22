"""Making a problem with its settings, of which `where` and the objective may ask for chance."""

from collections.abc import Callable, Mapping
from pathlib import Path
from random import Random
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_of
from knightboard.problems.terms.kind import split_settings
from knightboard.problems.terms.problem import Modelled
from knightboard.problems.terms.varying.requests import with_requests
from knightboard.solvers.solve import solve

EXAMPLE_SECONDS = 10


def made(
    make: Callable[[dict[str, Any]], Problem],
    settings: Mapping[str, Any],
    random: Random,
    folder: str = "",
) -> Problem:
    """`make` gets the puzzle's own settings. Regions' files are named from `folder`."""
    own, stated = split_settings(settings)
    problem = make(own)
    if not stated:
        return problem
    assert isinstance(problem, Modelled)  # no other kind has such settings
    return with_requests(problem, stated, random, Path(folder), _best_solution)


def _best_solution(puzzle: Problem) -> Any:
    """Only a finished search counts: what a stopped one holds depends on the machine."""
    result = solve(puzzle, time_limit=EXAMPLE_SECONDS)
    is_final = result.status == "optimal" or kind_of(puzzle).sense(puzzle) is None
    return result.solution if is_final else None
