"""What a chart is about: one group of a comparison, and how each of its solvers looks."""

from collections import Counter
from functools import cached_property
from typing import Any

from knightboard.experiments.analysis.along import Sorter
from knightboard.experiments.analysis.cells import Group
from knightboard.experiments.analysis.measures import standings
from knightboard.experiments.runs import Runs
from knightboard.reports.comparison.rounding import shortened
from knightboard.support.values import printable

# Okabe and Ito's colours, without the yellow, and then some more. Shapes repeat the distinction.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#222222", "#7b4ea3", "#8c6d31", "#8a8a8a", "#b2182b", "#6b8e23"),
)
MARKERS = "osD^vPX<>hp*"
MOST_SOLVERS = len(COLOURS)
_DASHES = {"heuristic": (0, (3.5, 1.5)), "own": (0, (5, 1.3, 1, 1.3))}

Style = dict[str, Any]
Styles = dict[str, Style]


def style_number(number: int, shift: int = 0) -> Style:
    colour, marker = COLOURS[number], MARKERS[(number + shift) % MOST_SOLVERS]
    return {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.4}


def _leaders(group: Group) -> list[str]:
    if len(group.solvers) <= MOST_SOLVERS:
        return list(group.solvers)
    best = {x.solver for x in standings(group)[:MOST_SOLVERS]}
    return [solver for solver in group.solvers if solver in best]


def palette(groups: list[Group]) -> Styles:
    """One look for each solver, in all groups. Only solvers that never meet share one."""
    company: dict[str, set[str]] = {}
    for solvers in map(_leaders, dict.fromkeys([*groups, *(x.whole for x in groups)])):
        for solver in solvers:
            company.setdefault(solver, set()).update(solvers)
    for group in groups:
        for solver in group.solvers:
            company.setdefault(solver, set(group.solvers))
    numbers: dict[str, int] = {}
    styles = {}
    for solver, others in company.items():
        near, used = Counter(numbers[x] for x in others if x in numbers), Counter(numbers.values())
        numbers[solver] = number = min((near[x], used[x], x) for x in range(MOST_SOLVERS))[-1]
        styles[solver] = style_number(number, near[number])
    return styles


class Subject:
    def __init__(self, runs: Runs, group: Group, looks: Styles) -> None:
        self.group, self.sorter, self._looks = group, Sorter(runs, group), looks
        self.scores = standings(group)
        leaders = {x.solver for x in self.scores[:MOST_SOLVERS]}
        self.solvers = [solver for solver in group.solvers if solver in leaders]

    @cached_property
    def whole(self) -> "Subject":
        """With the instances that have a solution and those that have none."""
        group = self.group.whole
        return self if group is self.group else self.on(group)

    def on(self, group: Group) -> "Subject":
        return Subject(self.sorter.runs, group, self._looks)

    def style(self, solver: str, **changes: Any) -> Style:
        dashes = _DASHES.get(self.group.sorts.get(solver, ""), "-")
        return self._looks[solver] | {"linestyle": dashes} | changes

    def name(self, solver: str, shown: str = "", *notes: str, most: int = 36) -> str:
        """A solver in a legend, where `shown` may stand for its label."""
        words = ", ".join([*["exact"] * (self.group.sorts.get(solver) == "exact"), *notes])
        return shortened(printable(shown or solver), most) + f" ({words})" * bool(words)
