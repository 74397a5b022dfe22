"""Charts of success and time as the instances grow."""

import math
from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from knightboard.experiments.analysis.cells import Cell, Group, Instance
from knightboard.experiments.analysis.measures import Score, score
from knightboard.problems.kinds import kind_of
from knightboard.reports.comparison.canvas import (
    Picture,
    Styles,
    label,
    logarithmic,
    name_rows,
    new_axes,
    seconds_label,
    svg,
    varied,
)
from knightboard.reports.comparison.rounding import shortened

_MOST_SIZES = 40
_INTERVALS = "95% intervals, over the instances where there are several, and otherwise the seeds."

Lines = dict[str, dict[int, Score]]  # by solver and size


def trends(group: Group, scores: list[Score], styles: Styles) -> Iterator[Picture]:
    lines = _pooled(group, styles, {x: kind_of(x.problem).size(x.problem) for x in group.instances})
    if len(_sizes(lines)) > 1:
        yield _success(group, scores, lines, styles)
        yield _times(_size_axes("median time", styles, lines), "Time against size", lines, styles)
        return
    if any(x.solved < 1 and x.runs > 1 for x in scores):
        yield _shares(group, scores, styles)
    if len(group.instances) > 2:  # of one size, they may still be in order of difficulty
        lines = _pooled(group, styles, {x: at for at, x in enumerate(group.instances, 1)})
        axes = new_axes("instance, in the order of the table", "median time", styles)
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True))
        yield _times(axes, "Time by instance", lines, styles)


def _pooled(group: Group, styles: Styles, size: dict[Instance, int]) -> Lines:
    """Scores for each size. Very many sizes are pooled into bands, each at its middle size."""
    sizes = sorted(set(size.values()))
    bands = np.array_split(sizes, min(len(sizes), _MOST_SIZES))
    middle = {int(x): int(band[len(band) // 2]) for band in bands for x in band}
    scores = {}
    for solver in styles if len(sizes) > 1 else ():
        cells: dict[int, list[Cell]] = {}
        for cell in group.solvers[solver]:
            cells.setdefault(middle[size[cell.instance]], []).append(cell)
        scores[solver] = {x: score(cells[x]) for x in sorted(cells)}
    return scores


def _sizes(lines: Lines) -> list[int]:
    return sorted({size for line in lines.values() for size in line})


def _size_axes(y: str, styles: Styles, lines: Lines) -> Axes:
    axes, sizes = new_axes("size of the instance", y, styles), _sizes(lines)
    if sizes[0] > 0 and sizes[-1] >= 4 * sizes[0]:
        logarithmic(axes, "x", sizes, lambda x: f"{x:,.0f}")
        span = math.log(sizes[-1] / sizes[0])
        if min(np.diff(np.log(sizes))) > span / 12:
            axes.set_xticks(sizes)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    return axes


def _success(group: Group, scores: list[Score], lines: Lines, styles: Styles) -> Picture:
    best = all(x.solved == 1 for x in scores) and any(x.at_best < 1 for x in scores)
    axes = _size_axes("at the best objective" if best else group.success, styles, lines)
    for at, (solver, line) in enumerate(lines.items()):
        # Ever smaller marks keep solvers visible where they coincide, as they often do at 100%.
        style = varied(styles[solver], markersize=8 - 5 * at / max(len(lines) - 1, 1))
        axes.plot(list(line), [x.at_best if best else x.solved for x in line.values()], **style)
        if not best and all(x.runs >= 10 for x in line.values()):
            low, high = zip(*(x.interval for x in line.values()), strict=True)
            axes.fill_between(list(line), low, high, color=style["color"], alpha=0.12, linewidth=0)
    axes.set_ylim(-0.04, 1.04)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    bands = f" Bands are {_INTERVALS}" if axes.collections else ""
    caption = "Every run was solved, so this shows how many reached the best. " * best
    caption += f"Instances of one size are pooled.{bands}"
    return Picture("Success against size", caption, svg(axes))


def _shares(group: Group, scores: list[Score], styles: Styles) -> Picture:
    axes, shown = new_axes(group.success, "", {}), [x for x in scores if x.solver in styles]
    for at, x in enumerate(shown):
        axes.barh(at, x.solved, height=0.55, color=styles[x.solver]["color"])
        axes.plot(x.interval, (at, at), "|-", color="#222222", linewidth=1, markersize=6)
    axes.set_xlim(0, 1.01)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    name_rows(axes, [shortened(label(x.solver), 32) for x in shown])
    return Picture("Success", f"The share of runs {group.success}, with {_INTERVALS}", svg(axes))


def _times(axes: Axes, title: str, lines: Lines, styles: Styles) -> Picture:
    times = {s: [max(x.median_seconds, 1e-6) for x in line.values()] for s, line in lines.items()}
    logarithmic(axes, "y", (x for line in times.values() for x in line), seconds_label)
    for solver, line in lines.items():
        x, y = np.array(list(line)), np.array(times[solver])
        failing = np.array([own.solved <= 0.5 for own in line.values()])
        axes.plot(x, y, **styles[solver])
        hollow = varied(styles[solver], linestyle="none", markerfacecolor="white", markersize=5.5)
        axes.plot(x[failing], y[failing], **hollow)
    caption = "Failed runs are included. A mark is hollow where half of the runs or more failed."
    return Picture(title, caption, svg(axes))
