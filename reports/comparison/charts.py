"""The charts of one group of a comparison."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator, PercentFormatter

from knightboard.experiments.analysis import curves
from knightboard.experiments.analysis.cells import Group, Instance, seconds_of
from knightboard.experiments.analysis.measures import Score
from knightboard.reports.comparison.canvas import (
    MOST_SOLVERS,
    Picture,
    Styles,
    label,
    logarithmic,
    name_rows,
    new_axes,
    seconds_label,
    styles_of,
    svg,
    varied,
)
from knightboard.reports.comparison.rounding import shortened
from knightboard.reports.comparison.tables import basis_names
from knightboard.reports.comparison.trends import trends
from knightboard.workers.task import Row

_MOST_POINTS = 200
_MOST_TRACES = 2


def charts(group: Group, scores: list[Score]) -> Iterator[Picture]:
    """Every chart that has something to show, for the leading solvers."""
    leaders = {x.solver for x in scores[:MOST_SOLVERS]}
    styles = styles_of([solver for solver in group.solvers if solver in leaders])
    if any(x.solved for x in scores):
        yield _cactus(group, styles, best=False)
        if any(x.at_best < x.solved for x in scores):
            yield _cactus(group, styles, best=True)
        if len(scores) > 1:
            yield _profile(group, styles)
    yield from trends(group, scores, styles)
    if any(x.gap for x in scores):
        yield _gaps(group, styles)
    traced = [(instance, _traces(instance, styles)) for instance in group.instances]
    traced.sort(key=lambda x: -sum(map(_improves, x[1].values())))
    for instance, rows in traced[:_MOST_TRACES]:
        if any(map(_improves, rows.values())):
            yield _progress(instance, rows, styles)


def _thinned(count: int) -> np.ndarray:
    """Evenly spread indices, with the first and the last."""
    return np.unique(np.linspace(0, count - 1, min(count, _MOST_POINTS)).round().astype(int))


def _steps(axes: Axes, lines: dict[str, curves.Curve], styles: Styles) -> None:
    """Draw rising curves from zero to the right edge, with a mark at the last rise."""
    for at, (solver, style) in enumerate(styles.items()):
        # Ever thinner lines keep solvers visible where they coincide.
        style = varied(style, linewidth=2.6 - 1.6 * at / max(len(styles) - 1, 2), markersize=5)
        x, y = (values[_thinned(len(values))] for values in lines[solver])
        if len(x):
            x, y = np.r_[x[0], x, axes.get_xlim()[1]], np.r_[0, y, y[-1]]
            axes.plot(x, y, drawstyle="steps-post", markevery=[len(x) - 2], **style)


def _ends(lines: dict[str, curves.Curve], styles: Styles) -> list[float]:
    return [lines[x][0][at] for x in styles if len(lines[x][0]) for at in (0, -1)] or [1.0]


def _cactus(group: Group, styles: Styles, *, best: bool) -> Picture:
    lines, count = curves.cactus(group, best=best), len(group.instances)
    passed = "at the best objective" if best else group.success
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
    return Picture("Cactus plot" + ", best answers" * best, caption + _unmet(group), svg(axes))


def _unmet(group: Group) -> str:
    partial = any(len(cells) < len(group.instances) for cells in group.solvers.values())
    return " An instance that a solver did not meet counts as unsolved." * partial


def _profile(group: Group, styles: Styles) -> Picture:
    lines = curves.profile(group, best=True)
    axes = new_axes("time, as a multiple of the quickest solver's", "share of runs", styles)
    logarithmic(axes, "x", [1, 2, *_ends(lines, styles)], lambda x: f"{x:,.0f}×" * int(x >= 1))
    axes.set_xlim(left=0.93)
    _steps(axes, lines, styles)
    axes.set_ylim(0, 1.04)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    goal = "reached the best objective" if group.has_objective else f"were {group.success}"
    caption = f"The share of runs that {goal} within each multiple of the quickest time."
    return Picture("Performance profile", caption + _unmet(group), svg(axes))


def _gaps(group: Group, styles: Styles) -> Picture:
    axes = new_axes(f"gap to {basis_names(group)}", "", {})
    names, widest = [], 0.0
    for at, (solver, style) in enumerate(styles.items()):
        cells = group.solvers[solver]
        every = [cell.instance.gap(row) for cell in cells for row in cell.rows]
        gaps = np.sort([gap for gap in every if gap is not None])
        names.append(f"{shortened(label(solver), 24)} ({len(gaps):,}/{len(every):,})")
        if len(gaps):
            shown, widest = np.unique(gaps[_thinned(len(gaps))]), max(widest, gaps[-1])
            dots = varied(style, linestyle="none", alpha=0.6, markersize=5)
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
    return Picture("Gaps", caption, svg(axes))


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


def _progress(instance: Instance, rows: dict[str, Row], styles: Styles) -> Picture:
    axes = new_axes("time", "objective", {solver: styles[solver] for solver in rows})
    times: list[float] = []
    for solver, row in rows.items():
        points = [row["trace"][at] for at in _thinned(len(row["trace"]))]
        points.append([max(seconds_of(row), points[-1][0]), row["objective"], row["bound"]])
        seconds, objective, bound = np.array(points, dtype=float).T
        seconds = np.maximum(seconds, 1e-6)
        times += [seconds[0], seconds[-1]]
        style = varied(styles[solver], drawstyle="steps-post")
        axes.plot(seconds, objective, markevery=[-1], **style)
        axes.plot(seconds, bound, **varied(style, linestyle="--", marker="", linewidth=1))
    logarithmic(axes, "x", times, seconds_label)
    # First bounds are often far off, and would flatten everything else.
    values = [point[1] for row in rows.values() for point in row["trace"]]
    values += [instance.best, instance.bound, *(row["objective"] for row in rows.values())]
    low, high = (end(x for x in values if x is not None) for end in (min, max))
    if instance.sign > 0 and 0 < 20 * low < high:
        logarithmic(axes, "y", (low, high), lambda y: f"{y:,.10g}")
    else:
        margin = 0.12 * (high - low) or 1
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=low == int(low) and high == int(high)))
        axes.set_ylim(low - margin if low < 0 else max(low - margin, 0), high + margin)
        axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{y:,.10g}"))
    caption = f"On {instance.name}, for each solver's first seed. Dashed lines are proved bounds."
    return Picture("Objective and bound over time", caption, svg(axes))
