"""Requests for random constraints and objectives, in the settings `where`, `minimize`, `maximize`.

`random` stands for whole constraints, or a whole objective. Within the text form there are
`random_squares(20)`, `random_weights(1, 99)` and, after a comparison, a share such as `33%`.
"""

import math
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from knightboard.problems.maps.small_boards import open_squares
from knightboard.problems.terms.blame import Flagged, blaming, flagged
from knightboard.problems.terms.parsing import parse_term
from knightboard.problems.terms.problem import M, bare, listed, objective_of, suited, with_settings
from knightboard.problems.terms.regions import MAX_SUM
from knightboard.problems.terms.trail import Trail
from knightboard.problems.terms.varying.drawing import Drawer
from knightboard.support.errors import InputError

# Quoted text is matched too, so that nothing inside it is taken for a request.
_CALL = re.compile(r"""'[^']*'|"[^"]*"|\brandom_(squares|weights)\b\s*(?:\(([^()]*)\))?""")
_SHARE = re.compile(r"(.*[^<>=!])([<>]=?|[=!]=)\s*([0-9]{1,6}(?:\.[0-9]{1,6})?)\s*%\s*", re.DOTALL)
_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,16}\s*")


def _is_random(item: object) -> bool:
    return isinstance(item, str) and item.strip().lower() == "random"


def _is_request(item: object) -> bool:
    if not isinstance(item, str):
        return False
    is_share = item.rstrip().endswith("%") and _SHARE.fullmatch(item)
    return bool(_is_random(item) or is_share or any(x[1] for x in _CALL.finditer(item)))


def keeping(problem: Any, settings: Mapping[str, Any]) -> Callable[[Any], bool]:
    """The test of whether a variant of the problem still has all that the settings wrote out."""
    if not settings:
        return lambda variant: True
    texts = [x for x in listed(settings.get("where", ())) if not _is_request(x)]
    fixed = with_settings(bare(problem), {"where": texts}, Path()).constraints
    goals = [key for key, x in settings.items() if key != "where" and not _is_request(x)]

    def aim(problem: Any) -> object:
        objective = objective_of(problem)
        return objective.term._key if objective and goals else None

    return lambda variant: (
        aim(variant) == aim(problem) and all(x in variant.constraints for x in fixed)
    )


def with_requests(
    problem: M,
    settings: Mapping[str, Any],
    random: Random,
    folder: Path,
    solve: Callable[[M], Any],
) -> M:
    """As `with_settings`. `solve` gives a best solution of a bare puzzle, or None."""
    # First, since the puzzle's own objective decides which solution is best.
    goals = {key: x for key, x in settings.items() if key != "where" and not _is_request(x)}
    problem = with_settings(problem, goals, folder)

    @cache
    def example() -> Trail | None:
        solution = solve(bare(problem))
        return None if solution is None else problem._trail(solution)

    def granted(key: str, item: Any) -> Any:
        if not _is_request(item):
            return item
        if _is_random(item):
            drawer = Drawer(problem, random)
            return drawer.constraints(example()) if key == "where" else drawer.objective(key)
        with blaming(item):
            text = _CALL.sub(lambda x: _drawn(problem, random, x) if x[1] else x[0], item)
            if share := text.rstrip().endswith("%") and _SHARE.fullmatch(text):
                term = suited(problem, parse_term(share[1], folder))
                if (trail := example()) is None:
                    raise InputError(
                        "a share is of the puzzle's best solution, and none was found; "
                        "give a number"
                    )
                limit = math.floor(term._of(trail) * Fraction(share[3]) / 100)
                text = f"{share[1]}{share[2]} {limit}"
        return flagged(item.flag if isinstance(item, Flagged) else key, item, text)

    given: dict[str, Any] = {
        key: [granted(key, x) for x in listed(value)] if key == "where" else granted(key, value)
        for key, value in sorted(settings.items())
    }
    return with_settings(problem, given, folder)


def _drawn(problem: M, random: Random, call: re.Match[str]) -> str:
    """The text of a random region."""
    words = (call[2] or "").split(",")
    numbers = [int(x) for x in words] if all(map(_NUMBER.fullmatch, words)) else []
    match call[1], numbers:
        case "squares", [number] if number >= 0:
            squares = open_squares(problem._ground)
            return repr(random.sample(squares, min(number, len(squares))))
        case "weights", [least, most] if -MAX_SUM <= least <= most <= MAX_SUM:
            rows, columns = problem._ground.shape
            weights = [random.choices(range(least, most + 1), k=columns) for _ in range(rows)]
            return f"array({weights})"
        case "squares", _:
            raise InputError("random_squares takes how many, as random_squares(20)")
    raise InputError("random_weights takes the least and the greatest, as random_weights(1, 99)")
