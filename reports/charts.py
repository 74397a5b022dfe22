"""The charts of one group of a comparison."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator, PercentFormatter

from knightboard.experiments import curves
from knightboard.experiments.cells import Cell, Group, Instance, seconds_of
from knightboard.experiments.measures import Score, score
from knightboard.experiments.runs import Row
from knightboard.problems.kinds import kind_of
from knightboard.reports.canvas import (
    MOST_SOLVERS,
    Styles,
    label,
    logarithmic,
    name_rows,
    new_axes,
    seconds_label,
    styles_of,
    svg,
)
from knightboard.reports.figures import shortened
from knightboard.reports.tables import basis_names

_MOST_POINTS = 200
_MOST_SIZES = 40
_MOST_TRACES = 2

Lines = dict[str, dict[int, Score]]  # by solver and size


class Chart(NamedTuple):
    title: str
    caption: str
    svg: bytes


def charts(group: Group, scores: list[Score]) -> Iterator[Chart]:
    """Every chart that has something to show, for the leading solvers."""
    leaders = {x.solver for x in scores[:MOST_SOLVERS]}
    styles = styles_of([solver for solver in group.solvers if solver in leaders])
    if any(x.solved for x in scores):
        yield _cactus(group, styles, best=False)
        if any(x.at_best < x.solved for x in scores):
            yield _cactus(group, styles, best=True)
        if len(scores) > 1:
            yield _profile(group, styles)
    lines = _by_size(group, styles)
    sizes = sorted({size for line in lines.values() for size in line})
    if len(sizes) > 1:
        yield _success(lines, sizes, styles, best=_only_quality_differs(scores))
        yield _times(lines, sizes, styles)
    elif any(x.solved < 1 and x.runs > 1 for x in scores):
        yield _shares(scores, styles)
    if any(x.gap for x in scores):
        yield _gaps(group, styles)
    traced = [(instance, _traces(instance, styles)) for instance in group.instances]
    traced.sort(key=lambda x: -sum(map(_improves, x[1].values())))
    for instance, rows in traced[:_MOST_TRACES]:
        if any(map(_improves, rows.values())):
            yield _progress(instance, rows, styles)


def _but(style: dict[str, Any], **changes: Any) -> dict[str, Any]:
    return style | changes


def _thinned(count: int) -> np.ndarray:
    """Evenly spread indices, with the first and the last."""
    return np.unique(np.linspace(0, count - 1, min(count, _MOST_POINTS)).round().astype(int))


def _steps(axes: Axes, lines: dict[str, curves.Curve], styles: Styles) -> None:
    """Draw rising curves from zero to the right edge, with a mark at the last rise."""
    for solver, style in styles.items():
        x, y = (values[_thinned(len(values))] for values in lines[solver])
        if len(x):
            x, y = np.r_[x[0], x, axes.get_xlim()[1]], np.r_[0, y, y[-1]]
            axes.plot(x, y, drawstyle="steps-post", markevery=[len(x) - 2], **style)


def _ends(lines: dict[str, curves.Curve], styles: Styles) -> list[float]:
    return [lines[x][0][at] for x in styles if len(lines[x][0]) for at in (0, -1)] or [1.0]


def _cactus(group: Group, styles: Styles, *, best: bool) -> Chart:
    lines, count = curves.cactus(group, best=best), len(group.instances)
    passed = "at the best objective" if best else "solved"
    axes = new_axes("time for one run", f"{'instances' if count > 1 else 'runs'} {passed}", styles)
    logarithmic(axes, "x", _ends(lines, styles), seconds_label)
    _steps(axes, lines, styles)
    axes.set_ylim(0, count * 1.04)
    if count > 1:
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    else:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    caption = "Higher and further left is better."
    if best:
        caption += " Only runs that ended with the best objective found count here."
    elif count > 1 and any(len(cell.rows) > 1 for cell in group.cells()):
        caption += " Each seed counts as a part of its instance."
    return Chart("Cactus plot" + ", best answers" * best, caption, svg(axes))


def _profile(group: Group, styles: Styles) -> Chart:
    lines = curves.profile(group, best=True)
    axes = new_axes("time, as a multiple of the quickest solver's", "share of runs", styles)
    logarithmic(axes, "x", [1, 2, *_ends(lines, styles)], lambda x: f"{x:,.0f}×" * int(x >= 1))
    axes.set_xlim(left=0.93)
    _steps(axes, lines, styles)
    axes.set_ylim(0, 1.04)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    goal = "reached the best objective" if group.has_objective else "were solved"
    caption = f"The share of runs that {goal} within each multiple of the quickest time."
    return Chart("Performance profile", caption, svg(axes))


def _by_size(group: Group, styles: Styles) -> Lines:
    """Scores for each size. Very many sizes are pooled into bands, each at its middle size."""
    size = {x: kind_of(x.problem).size(x.problem) for x in group.instances}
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


def _size_axes(y: str, styles: Styles, sizes: list[int]) -> Axes:
    axes = new_axes("size of the instance", y, styles)
    if sizes[0] > 0 and sizes[-1] >= 4 * sizes[0]:
        logarithmic(axes, "x", sizes, lambda x: f"{x:,.0f}")
        span = math.log(sizes[-1] / sizes[0])
        if min(np.diff(np.log(sizes))) > span / 12:
            axes.set_xticks(sizes)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    return axes


def _only_quality_differs(scores: list[Score]) -> bool:
    return all(x.solved == 1 for x in scores) and any(x.at_best < 1 for x in scores)


def _success(lines: Lines, sizes: list[int], styles: Styles, *, best: bool) -> Chart:
    axes = _size_axes("at the best objective" if best else "solved", styles, sizes)
    for at, (solver, line) in enumerate(lines.items()):
        # Ever smaller marks keep solvers visible where they coincide, as they often do at 100%.
        style = _but(styles[solver], markersize=8 - 5 * at / max(len(lines) - 1, 1))
        axes.plot(list(line), [x.at_best if best else x.solved for x in line.values()], **style)
        if not best and all(x.runs >= 10 for x in line.values()):
            low, high = zip(*(x.interval for x in line.values()), strict=True)
            axes.fill_between(list(line), low, high, color=style["color"], alpha=0.12, linewidth=0)
    axes.set_ylim(-0.04, 1.04)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    bands = " Bands are 95% Wilson intervals." if axes.collections else ""
    caption = "Every run was solved, so this shows how many reached the best. " * best
    caption += f"Instances of one size are pooled.{bands}"
    return Chart("Success against size", caption, svg(axes))


def _shares(scores: list[Score], styles: Styles) -> Chart:
    axes, shown = new_axes("solved", "", {}), [x for x in scores if x.solver in styles]
    for at, x in enumerate(shown):
        axes.barh(at, x.solved, height=0.55, color=styles[x.solver]["color"])
        axes.plot(x.interval, (at, at), "|-", color="#222222", linewidth=1, markersize=6)
    axes.set_xlim(0, 1.01)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    name_rows(axes, [shortened(label(x.solver), 32) for x in shown])
    return Chart("Success", "The share of runs solved, with 95% Wilson intervals.", svg(axes))


def _times(lines: Lines, sizes: list[int], styles: Styles) -> Chart:
    axes = _size_axes("median time", styles, sizes)
    times = {s: [max(x.median_seconds, 1e-6) for x in line.values()] for s, line in lines.items()}
    logarithmic(axes, "y", (x for line in times.values() for x in line), seconds_label)
    for solver, line in lines.items():
        x, y = np.array(list(line)), np.array(times[solver])
        failing = np.array([own.solved <= 0.5 for own in line.values()])
        axes.plot(x, y, **styles[solver])
        hollow = _but(styles[solver], linestyle="none", markerfacecolor="white", markersize=5.5)
        axes.plot(x[failing], y[failing], **hollow)
    caption = "Failed runs are included. A mark is hollow where half of the runs or more failed."
    return Chart("Time against size", caption, svg(axes))


def _gaps(group: Group, styles: Styles) -> Chart:
    axes = new_axes(f"gap to {basis_names(group)}", "", {})
    names, widest = [], 0.0
    for at, (solver, style) in enumerate(styles.items()):
        cells = group.solvers[solver]
        every = [cell.instance.gap(row) for cell in cells for row in cell.rows]
        gaps = np.sort([gap for gap in every if gap is not None and gap < math.inf])
        names.append(f"{shortened(label(solver), 24)} ({len(gaps):,}/{len(every):,})")
        if len(gaps):
            shown, widest = np.unique(gaps[_thinned(len(gaps))]), max(widest, gaps[-1])
            dots = _but(style, linestyle="none", alpha=0.6, markersize=5)
            axes.plot(shown, np.full(len(shown), at), **dots)
            axes.plot(np.median(gaps), at, "|", color="#222222", markersize=14, markeredgewidth=1.5)
    if widest > 3:
        axes.set_xscale("symlog", linthresh=0.1, linscale=0.7)
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set_xlim(-0.015, widest * 1.5)
    else:
        axes.set_xlim(-0.03 * (widest or 1), 1.05 * (widest or 1))
        axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{100 * x:,g}%"))
    name_rows(axes, names)
    caption = "A mark for each run, and a bar at the median. In brackets: runs with a gap, of all."
    return Chart("Gaps", caption, svg(axes))


def _traces(instance: Instance, styles: Styles) -> dict[str, Row]:
    """Each solver's first sound run that kept a trace, if the problem has an objective."""
    rows: dict[str, Row] = {}
    for solver, cell in instance.cells.items() if instance.best is not None else ():
        for row in cell.rows if solver in styles else ():
            if row["outcome"] == "ok" and row.get("trace"):
                rows[solver] = row
                break
    return rows


def _improves(row: Row) -> bool:
    """Whether a run's objective or bound moved on from its first value."""
    return any(len({point[at] for point in row["trace"]} - {None}) > 1 for at in (1, 2))


def _progress(instance: Instance, rows: dict[str, Row], styles: Styles) -> Chart:
    axes = new_axes("time", "objective", {solver: styles[solver] for solver in rows})
    times: list[float] = []
    for solver, row in rows.items():
        points = [row["trace"][at] for at in _thinned(len(row["trace"]))]
        points.append((max(seconds_of(row), points[-1][0]), row["objective"], row["bound"]))
        seconds, objective, bound = np.array(points, dtype=float).T
        seconds = np.maximum(seconds, 1e-6)
        times += [seconds[0], seconds[-1]]
        style = _but(styles[solver], drawstyle="steps-post")
        axes.plot(seconds, objective, markevery=[-1], **style)
        axes.plot(seconds, bound, **_but(style, linestyle="--", marker="", linewidth=1))
    logarithmic(axes, "x", times, seconds_label)
    # First bounds are often far off, and would flatten everything else.
    values = [point[1] for row in rows.values() for point in row["trace"]]
    values += [instance.best, instance.bound, *(row["objective"] for row in rows.values())]
    low, high = (end(x for x in values if x is not None) for end in (min, max))
    if instance.sign > 0 and 0 < 20 * low < high:
        logarithmic(axes, "y", (low, high), lambda y: f"{y:,.10g}")
    else:
        margin = 0.12 * (high - low) or 1
        axes.set_ylim(max(low - margin, min(low, 0)), high + margin)
        axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{y:,.10g}"))
    caption = f"On {instance.name}, for each solver's first seed. Dashed lines are proved bounds."
    return Chart("Objective and bound over time", caption, svg(axes))
