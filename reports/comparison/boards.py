"""The best solutions of a group, as pictures."""

from typing import NamedTuple

from knightboard.experiments.analysis.cells import Group, Instance
from knightboard.problems.kinds import kind_of
from knightboard.reports.comparison.canvas import saved, with_real_text
from knightboard.reports.comparison.rounding import number
from knightboard.reports.thumbnails import compact, legible_figure

_MOST_BOARDS = 3


class Picture(NamedTuple):
    title: str
    caption: str
    data: bytes  # empty if there is nothing to show


def with_solution(group: Group) -> list[Instance]:
    return [x for x in group.instances if x.champion and x.champion.get("solution") is not None]


def best_solutions(group: Group, form: str | None = None) -> list[Picture]:
    """The first, the last and those evenly between, since suites tend to go from small to large.

    Without a `form`, each is in the one that keeps a page small.
    """
    solved = with_solution(group)
    places = {round(at * (len(solved) - 1) / (_MOST_BOARDS - 1)) for at in range(_MOST_BOARDS)}
    return [_board(solved[at], form) for at in sorted(places) if solved]


def _board(instance: Instance, form: str | None) -> Picture:
    """The best solution, checked again: a stored file may have been edited."""
    row, problem, kind = instance.champion, instance.problem, kind_of(instance.problem)
    assert row is not None
    verdict = kind.check(problem, row["solution"])
    if not verdict:
        why = f"Not drawn. As stored, it fails the checker: {verdict.reason}."
        return Picture(instance.name, why, b"")
    quality = {None: "A solution", "optimum": "A proved optimum"}
    caption = quality.get(instance.basis, "The best found")
    caption += "" if verdict.objective is None else f", {number(verdict.objective)}"
    if instance.basis != "optimum" and instance.bound is not None:
        caption += f" (bound {number(instance.bound)})"
    solution = kind.tidy(problem, row["solution"])
    with with_real_text():
        figure, is_whole = legible_figure(problem, solution)

        def file(form: str, dpi: int = 300) -> bytes:
            return saved(figure, form, dpi=dpi, bbox_inches="tight", pad_inches=0.03)

        data = file(form) if form else compact(lambda x: file(x, 150), solution)
    caption += f", by {row['solver']}." + " Numbers too small to read are left out." * (
        not is_whole
    )
    return Picture(instance.name, caption, data)
