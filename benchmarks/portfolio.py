"""`auto` beside the best single solver on each hard problem: all kinds, or those that are named."""

import math
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from hard_problems import FAMILIES
from harness import Figure, report

import knightboard as kb
from knightboard.problems.kinds import kind_of
from knightboard.solvers.catalogue import able

LIMIT, GRACE = 5, 0.2  # seconds
SEEDS = (1, 2, 3)


def seconds_to_settle(problem: Any, solver: str, limit: float) -> float:
    """Until a proof, or any solution if there is no objective. Any win settles a deal."""
    result = kb.solve(problem, solver, time_limit=limit)
    wants_any = problem.kind == "klondike" or not kind_of(problem).sense(problem)
    is_settled = result.status in ("optimal", "infeasible") or (wants_any and bool(result))
    return result.seconds if is_settled else math.inf


def race(name: str, problem: Any) -> tuple[float, str] | None:
    """The time of `auto`, less the grace, over the best rival's; and the times behind that.

    A rival is stopped once it can no longer bring the ratio above 1, so that is the least ratio.
    None if no solver settles the problem.
    """
    own = seconds_to_settle(problem, "auto", LIMIT)
    best, winner = min(own - GRACE, LIMIT / 2), None
    for rival in (x.name for x in able(problem) if x.name != "auto"):
        if best > 0 and (seconds := seconds_to_settle(problem, rival, best)) < best:
            best, winner = seconds, rival
    if winner:
        return (own - GRACE) / best, f"{name}: {own:.2f} s against {best:.2f} s by {winner}"
    return (1, f"no solver is {GRACE} s ahead") if own < math.inf else None


def beside_the_best(job: str, ratio: float, detail: str) -> Figure:
    """The one target for `auto`, whose time less `GRACE` is in the `ratio`."""
    unit = "x the best single solver's time"
    return Figure(job, ratio, unit, must=2, aim=1, higher=False, detail=detail)


def figures(kinds: Iterable[str] = FAMILIES) -> Iterator[Figure]:
    for kind in kinds:
        families = FAMILIES[kind].items()
        run = [race(f"{name} #{seed}", make(seed)) for name, make in families for seed in SEEDS]
        races = list(filter(None, run))
        ratio, detail = max(races)
        within = sum(x <= 2 for x, _ in races)
        yield beside_the_best(
            f"{kind}: auto less {GRACE} s, the worst of {len(races)} hard problems",
            ratio,
            f"{within} within 2x; {run.count(None)} more that none settles; {detail}",
        )


if __name__ == "__main__":
    raise SystemExit(report(figures(sys.argv[1:] or FAMILIES)))
