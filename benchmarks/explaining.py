"""Explaining a 12x12 clued tour in which one clue has the wrong number."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from random import Random
from statistics import median

from harness import Figure, report

import knightboard as kb

SIDE, LIMIT = 12, 10


def miscopied(clues: int, seed: int, is_near: bool = False) -> kb.Tour:
    """Every other wrong number suits its square's colour. The nearest that does hides best."""
    random, board = Random(seed), kb.Board.empty(SIDE)
    start = divmod(random.randrange(SIDE**2), SIDE)
    tour = kb.solve(kb.Tour(board, start), "warnsdorff,restarts=99", seed=seed).solution
    right, *others = numbers = random.sample(range(1, SIDE**2 + 1), clues)
    odd = 0 if is_near else seed % 2
    free = [x for x in range(1, SIDE**2 + 1) if x not in numbers and (x - right) % 2 == odd]
    wrong = min(free, key=lambda x: abs(x - right)) if is_near else random.choice(free)
    return kb.Tour(board, clues={tour[x - 1]: x for x in others} | {tour[right - 1]: wrong})


def _times(clues: int, is_near: bool) -> Iterator[tuple[float, bool]]:
    """The seconds for each problem that its wrong clue leaves no tour, and if it was complete."""
    for seed in count():
        problem = miscopied(clues, seed, is_near)
        why = kb.explain(problem, time_limit=LIMIT)
        if why.status == "feasible":
            continue
        if why.complete:
            (dropped,) = why.repair
            rest = [x for x in problem.clues if x[0] != dropped.square]
            assert dropped in why.conflict
            assert kb.check(replace(problem, clues=rest), why.result.solution)
            assert not kb.solve(why.problem, "backtracking", time_limit=0.2)
        yield why.seconds, why.complete


def figures() -> Iterator[Figure]:
    kb.explain(miscopied(48, 0))  # loads and compiles
    for clues, is_near, runs, must in (
        (72, False, 10, LIMIT),
        (48, False, 10, LIMIT),
        (48, True, 4, None),
        (30, False, 4, None),
    ):
        wrong = "nearly right" if is_near else "wrong"
        times, completes = zip(*islice(_times(clues, is_near), runs), strict=True)
        yield Figure(
            f"Explain a 12x12 tour with one {wrong} clue of {clues}, the slowest of {runs}",
            max(times) if all(completes) else max(*times, LIMIT + 0.01),
            "s",
            must,
            higher=False,
            detail=f"median {median(times):.2f} s; {sum(completes)} complete in {LIMIT} s",
        )


if __name__ == "__main__":
    raise SystemExit(report(figures()))
