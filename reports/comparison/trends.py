"""Charts of success, time, gap and work against a parameter."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator, PercentFormatter

from knightboard.experiments.analysis.along import Along, places_of
from knightboard.experiments.analysis.cells import Cell, Instance, is_solved
from knightboard.experiments.analysis.inference import wilson
from knightboard.experiments.analysis.measures import Score, mean, score, search_cost
from knightboard.problems.kinds import kind_of
from knightboard.reports.comparison.canvas import (
    AS_TEXT,
    Drawn,
    count_label,
    logarithmic,
    name_axes,
    name_rows,
    seconds_label,
)
from knightboard.reports.comparison.charts import Legend
from knightboard.reports.comparison.rounding import shortened
from knightboard.reports.comparison.subject import MOST_SOLVERS, Subject, style_number
from knightboard.reports.comparison.tables import basis_names
from knightboard.support.errors import InputError
from knightboard.support.values import brief, printable

_INTERVALS = "95% intervals, over the instances where there are several, and otherwise the seeds."
_HOLLOW = " A mark is hollow where half of the runs or more failed."
_MOST_MARKS = 12


class _Point(NamedTuple):
    y: float | None
    hollow: bool = False
    band: tuple[float, float] | None = None


def _scale(axes: Axes, subject: Subject, along: Along, places: list[float], y: str) -> None:
    problem, name = subject.group.instances[0].problem, printable(along.name)
    unit = kind_of(problem).size_unit
    names = {"size": f"size ({unit})" if unit else "size", "instance": "instance, as in the table"}
    name_axes(axes, names.get(name, name), y)
    steps, is_whole = np.diff(places), all(x == int(x) for x in places)
    if along.words:
        words = [shortened(printable(x), 16) for x in along.words]
        slant: dict[str, Any] = {"rotation": 20, "ha": "right"} if len("".join(words)) > 40 else {}
        axes.set_xticks(range(len(words)), words, **AS_TEXT | slant)
        axes.set_xlim(-0.5, len(words) - 0.5)
    elif 0 < 4 * places[0] <= places[-1] and steps.max() > 1.5 * steps.min() and name != "instance":
        logarithmic(axes, "x", places, count_label)
        if min(np.diff(np.log(places))) > math.log(places[-1] / places[0]) / 9:
            axes.set_xticks(places)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], integer=is_whole))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: count_label(x)))


def _line(axes: Axes, points: dict[float, _Point], **style: Any) -> None:
    x = np.array(sorted(points))
    y = np.array([points[at].y for at in x], dtype=float)
    axes.plot(x, y, **style)
    if (hollow := np.array([points[at].hollow for at in x])).any():
        empty: dict[str, Any] = {"linestyle": "none", "markerfacecolor": "white", "label": None}
        empty["markersize"] = style["markersize"] + 1
        axes.plot(x[hollow], y[hollow], **style | empty)
    if all(bands := [points[at].band for at in x]):
        low, high = np.array(bands).T
        if style["linestyle"] == "none":
            axes.vlines(x, low, high, color=style["color"], linewidth=0.8)
        else:
            axes.fill_between(x, low, high, color=style["color"], alpha=0.12, linewidth=0)


def _draw(
    axes: Axes,
    subject: Subject,
    along: Along,
    y: str,
    measure: Callable[[list[Cell]], _Point],
    notes: dict[str, str] | None = None,
) -> tuple[Legend, list[float]]:
    """A line for each solver that has something to show. Also returns the heights drawn."""
    if not along.lines:
        raise InputError(f"none of the leading solvers met an instance with {brief(along.name)}")
    _scale(axes, subject, along, along.places(), y)
    legend: Legend = []
    heights: list[float] = []
    levels = {x: {0.0: cells} for x, cells in along.levels.items() if x in subject.solvers}
    lines = [*along.lines.items(), *levels.items()][:MOST_SOLVERS]
    for at, (name, line) in enumerate(lines):
        points = {place: measure(cells) for place, cells in line.items()}
        if not (known := [x.y for x in points.values() if x.y is not None]):
            continue
        heights += known
        solver = next(iter(line.values()))[0].solver
        label = subject.name(solver, name, *filter(None, [(notes or {}).get(solver)]))
        style = subject.style(solver)
        if at >= len(along.lines):  # it has no such option, so it is the same all along
            axes.axhline(known[0], label=label, markevery=[1], clip_on=False, **style)
        else:
            if along.words:  # nothing lies between words, so the marks stand side by side
                aside = 0.5 * ((at + 0.5) / len(along.lines) - 0.5)
                points, style["linestyle"] = {x + aside: p for x, p in points.items()}, "none"
            # Ever smaller marks keep solvers visible where they coincide, as they do at 100%.
            size = 6 - 2.5 * at / max(len(lines) - 1, 1) - (len(points) > _MOST_MARKS)
            _line(axes, points, label=label, **style | {"markersize": size})
        legend.append((label, style))
    return legend, heights


def _against(what: str, along: Along) -> str:
    return f"{what} by instance" if along.name == "instance" else f"{what} against {along.name}"


def _pooling(along: Along) -> str:
    pooled = any(len(cells) > 1 for line in along.lines.values() for cells in line.values())
    level = " A level line is a solver without this option." * bool(along.levels)
    return " Each mark pools its instances." * pooled + level


def _apart(subject: Subject) -> str:
    """For an axis, since a figure may travel without its caption."""
    return ", infeasible left out" * bool(subject.group.set_apart)


def _mixed(subject: Subject) -> str:
    mixed = len({x.infeasible for x in subject.group.instances}) > 1
    return " Instances with and without a solution count alike." * mixed


def _shares(axes: Axes) -> None:
    axes.set_ylim(-0.04, 1.04)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def success(axes: Axes, subject: Subject, x: str) -> Drawn:
    along, scores = subject.sorter.along(x, subject.solvers), subject.scores
    best = all(x.solved == 1 for x in scores) and any(x.at_best < 1 for x in scores)

    def measure(cells: list[Cell]) -> _Point:
        own = score(cells)
        band = own.interval if own.runs >= 10 else None
        return _Point(own.at_best) if best else _Point(own.solved, band=band)

    before = len(axes.collections)
    y = "at the best objective" if best else subject.group.success
    legend, _ = _draw(axes, subject, along, y + _apart(subject), measure)
    _shares(axes)
    caption = f"The share of runs {subject.group.success}."
    if best:
        caption = "Every run was solved, so this shows how many reached the best."
    bands = f" Shown with {_INTERVALS}" * (len(axes.collections) > before)
    return Drawn(_against("Success", along), caption + _pooling(along) + bands, legend)


def success_bars(axes: Axes, subject: Subject) -> Drawn:
    shown: list[Score] = [x for x in subject.scores if x.solver in subject.solvers]
    name_axes(axes, subject.group.success + _apart(subject), "")
    for at, x in enumerate(shown):
        axes.barh(at, x.solved, height=0.55, color=subject.style(x.solver)["color"])
        axes.plot(x.interval, (at, at), "|-", color="#222222", linewidth=1, markersize=6)
    axes.set_xlim(0, 1.01)
    axes.set_xticks([0, 0.5, 1])
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    name_rows(axes, [subject.name(x.solver, most=26) for x in shown])
    return Drawn("Success", f"The share of runs {subject.group.success}, with {_INTERVALS}")


def time(axes: Axes, subject: Subject, x: str) -> Drawn:
    def measure(cells: list[Cell]) -> _Point:
        own = score(cells)
        return _Point(max(own.median_seconds, 1e-6), own.solved <= 0.5)

    along = subject.sorter.along(x, subject.solvers)
    legend, heights = _draw(axes, subject, along, "median time" + _apart(subject), measure)
    logarithmic(axes, "y", heights, seconds_label)
    caption = "Failed runs are included." + _mixed(subject) + _HOLLOW + _pooling(along)
    return Drawn(_against("Time", along), caption, legend)


def gap(axes: Axes, subject: Subject, x: str) -> Drawn:
    def measure(cells: list[Cell]) -> _Point:
        own = score(cells)
        return _Point(own.gap, own.solved <= 0.5)

    along = subject.sorter.along(x, subject.solvers)
    legend, _ = _draw(axes, subject, along, "mean gap", measure)
    axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{count_label(100 * y)}%"))
    caption = f"To {basis_names(subject.group)}, of the runs with a solution."
    return Drawn(_against("Gap", along), caption + _HOLLOW + _pooling(along), legend)


def work_units(subject: Subject) -> dict[str, str]:
    """The counter that stands for each solver's work: the first that it reports."""
    costs = {
        solver: search_cost([row for cell in cells for row in cell.rows])
        for solver, cells in subject.group.solvers.items()
    }
    return {solver: next(iter(own)) for solver, own in costs.items() if own}


def work(axes: Axes, subject: Subject, x: str) -> Drawn:
    along, units = subject.sorter.along(x, subject.solvers), work_units(subject)

    def measure(cells: list[Cell]) -> _Point:
        costs = [search_cost(cell.rows).get(units.get(cell.solver, "")) for cell in cells]
        means = [cost.mean for cost in costs if cost]
        solved = mean([mean([is_solved(row) for row in cell.rows]) for cell in cells])
        return _Point(mean(means) if means else None, solved <= 0.5)

    names = set(units.values())
    y, notes = (f"mean {min(names)}", None) if len(names) == 1 else ("mean work", units)
    legend, heights = _draw(axes, subject, along, y, measure, notes)
    if heights and min(heights) > 0:
        logarithmic(axes, "y", heights, count_label)
    else:
        axes.set_yscale("symlog", linthresh=1, linscale=0.5)
        axes.set_ylim(-0.2, 1.5 * max([1, *heights]))
        axes.yaxis.set_minor_locator(NullLocator())
        axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _: count_label(y)))
    caption = "Each solver counts in its own unit. Failed runs are included if they report it."
    caption += _mixed(subject) + _HOLLOW + _pooling(along)
    return Drawn(_against("Work", along), caption, legend)


def _has_solution(instance: Instance) -> bool:
    rows = (row for cell in instance.cells.values() for row in cell.rows)
    return bool(instance.champion) or any(x["outcome"] == "ok" and x.get("count") for x in rows)


def _solvable_share(instances: list[Instance]) -> _Point:
    """The band holds whichever way the undecided instances fall."""
    distinct = list({x.original: x for x in instances}.values())
    least = mean([_has_solution(x) for x in instances])
    most = mean([not x.infeasible for x in instances])
    band = wilson(least, len(distinct))[0], wilson(most, len(distinct))[1]
    return _Point(least, least < most, band)


def solvable(axes: Axes, subject: Subject, x: str) -> Drawn:
    """The share of instances with a solution, in a line for each size that `x` varies within."""
    if not (values := subject.sorter.values(x)):
        raise subject.sorter.unknown(x)
    (place, words), sizes = places_of(values.values()), subject.sorter.values("size")
    lines: dict[Any, dict[float, list[Instance]]] = {}
    for instance, value in values.items():
        lines.setdefault(sizes[instance], {}).setdefault(place[value], []).append(instance)
    if len(lines) > MOST_SOLVERS or any(len(line) == 1 for line in lines.values()):
        lines = {None: {}}
        for instance, value in values.items():
            lines[None].setdefault(place[value], []).append(instance)
    along = Along(x, words)
    _scale(axes, subject, along, sorted(set(place.values())), "instances with a solution")
    legend, undecided = [], False
    for at, size in enumerate(sorted(lines)):
        points = {where: _solvable_share(instances) for where, instances in lines[size].items()}
        style = style_number(at if len(lines) > 1 else 6) | {"linestyle": "none" if words else "-"}
        _line(axes, points, **style)
        legend += [(f"size {size:,}", style)] if len(lines) > 1 else []
        undecided |= any(point.hollow for point in points.values())
    _shares(axes)
    caption = "The share of instances on which some run found a solution, with 95% intervals."
    if undecided:
        caption += " At a hollow mark some are undecided, and the interval allows for either end."
    return Drawn(_against("Share solvable", along), caption, legend)
