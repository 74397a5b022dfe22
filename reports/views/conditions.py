"""What a board can show of a problem's constraints and objective, and how a printed one does."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from knightboard.problems.squares import Square
from knightboard.problems.terms.blame import shortened
from knightboard.problems.terms.constraints import Avoid, Constraint, Visit
from knightboard.problems.terms.linear import Term
from knightboard.problems.terms.measures import On
from knightboard.problems.terms.problem import Modelled, measures_in
from knightboard.problems.terms.regions import Grid, Letters, Region
from knightboard.reports.views.geometry import pair_marks
from knightboard.support.values import printable

SIGNS = "~^+"  # of the regions that terms count on; more would not be legible


class Counted(NamedTuple):
    region: Region
    about: str  # the first constraint or objective that counts on it


class Conditions(NamedTuple):
    waypoints: dict[Square, str]  # each with its places in an order, as "1/3", or ""
    avoided: NDArray[np.bool_] | None
    regions: list[Counted]
    weights: Counted | None  # the objective's, or else a constraint's
    left_out: int  # regions and weights beyond those


def conditions_of(problem: Modelled) -> Conditions:
    avoided = None
    for region in {x.region for x in problem.constraints if isinstance(x, Avoid)}:
        mask = region.weights(problem._ground) != 0
        avoided = mask if avoided is None else avoided | mask
    counted: dict[Region, Counted] = {}
    for region, about in _counted(problem):
        counted.setdefault(region, Counted(region, about))
    weights = [x for x in counted.values() if isinstance(x.region, Grid) and not x.region.is_mask]
    regions = [x for x in counted.values() if not isinstance(x.region, Grid) or x.region.is_mask]
    left_out = len(weights[1:]) + len(regions[len(SIGNS) :])
    return Conditions(
        _waypoints(problem), avoided, regions[: len(SIGNS)], next(iter(weights), None), left_out
    )


def _counted(problem: Modelled) -> Iterator[tuple[Region, str]]:
    goals = (("minimize ", problem.minimize), ("maximize ", problem.maximize))
    stated: list[tuple[str, Term | Constraint]] = [(k, x) for k, x in goals if isinstance(x, Term)]
    for verb, item in stated + [("", x) for x in problem.constraints]:
        regions = [x.region for x in measures_in(item) if isinstance(x, On)]
        about = printable(verb + shortened(item)) if regions else ""
        for region in regions:
            yield (
                region,
                about if len(regions) == 1 else printable(shortened(On(region)._text(False))),
            )


def _waypoints(problem: Modelled) -> dict[Square, str]:
    """Where there are several orders, each has a letter: a1, a2, b1."""
    visits = [x for x in problem.constraints if isinstance(x, Visit)]
    places: dict[Square, list[str]] = {square: [] for x in visits for square in x.squares}
    orders = [x.squares for x in visits if x.ordered]
    for index, squares in enumerate(orders):
        letter = chr(ord("a") + index % 26) * (len(orders) > 1)
        for place, square in enumerate(squares, 1):
            places[square].append(f"{letter}{place}")
    return {square: joined(labels) for square, labels in places.items()}


def joined(labels: list[str]) -> str:
    """Several numbers on one square."""
    return "/".join(labels if len(labels) <= 3 else [*labels[:2], "..."])


class Marker:
    """Adds the conditions to printed boards, whose cells are parted by spaces."""

    def __init__(self, problem: Modelled) -> None:
        self._problem, self._conditions = problem, conditions_of(problem)
        self._pairs = pair_marks(problem._ground)
        regions = [x.region for x in self._conditions.regions]
        self._masks = [(x.weights(problem._ground), isinstance(x, Letters)) for x in regions]

    def board(self, text: str) -> str:
        if not (self._conditions.waypoints or self._masks or self._conditions.avoided is not None):
            return text
        letters = str(self._problem._ground).split("\n")
        rows = [
            [
                self._cell((r, c), x, x in (letters[r][c], ".", "x", self._pairs.get((r, c))))
                for c, x in enumerate(row.split())
            ]
            for r, row in enumerate(text.split("\n"))
        ]
        return _aligned(rows)

    def _cell(self, square: Square, cell: str, is_empty: bool) -> tuple[str, str]:
        """What a square shows, and what follows that."""
        waypoints, avoided = self._conditions[:2]
        after = "".join(
            sign
            for sign, (mask, is_terrain) in zip(SIGNS, self._masks, strict=False)
            if mask[square] and not (is_terrain and is_empty)  # there the letter says it
        )
        if avoided is not None and avoided[square]:
            cell, after = ("x", "") if is_empty else (cell, f"x{after}")
        if square in waypoints:
            return f"[{cell}", f"]{waypoints[square]}{after}"
        return cell, after

    def legend(self) -> str:
        waypoints, avoided, regions, weights, left_out = self._conditions
        entries = ["[ ] waypoint"] * ("" in waypoints.values())
        entries += ["[ ]k waypoint k of an order"] * any(waypoints.values())
        entries += ["x avoided"] * (avoided is not None)
        lines = ["   ".join(entries)] * bool(entries)
        lines += [f"{sign} {x.about}" for sign, x in zip(SIGNS, regions, strict=False)]
        lines += [f"Regions that are not marked: {left_out:,}"] * bool(left_out)
        if weights:
            rows = weights.region.weights(self._problem._ground).tolist()
            lines += [
                f"Weights ({weights.about}):",
                _aligned([[(str(x), "") for x in row] for row in rows]),
            ]
        return "\n".join(lines)


def _aligned(rows: list[list[tuple[str, str]]]) -> str:
    """Each column is as wide as it must be, so that one long label does not widen them all."""
    cells = [cell for row in rows for cell, _ in row]
    least = max((len(x) for x in cells if x[0] != "[" and "/" not in x), default=1)
    widths = [
        (max(least, *(len(x) for x, _ in column)), max(len(x) for _, x in column))
        for column in zip(*rows, strict=True)
    ]
    return "\n".join(
        " ".join(
            x.rjust(i) + y.ljust(j) for (x, y), (i, j) in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    )
