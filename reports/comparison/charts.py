"""Charts of distributions and of single runs. Each draws on the axes that it is given."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator, PercentFormatter

from knightboard.experiments.analysis import curves
from knightboard.experiments.analysis.cells import Group, Instance, seconds_of
from knightboard.experiments.analysis.measures import time_to
from knightboard.reports.comparison.canvas import (
    Drawn,
    count_label,
    logarithmic,
    name_axes,
    name_rows,
    seconds_label,
)
from knightboard.reports.comparison.rounding import listing
from knightboard.reports.comparison.subject import Style, Subject
from knightboard.reports.comparison.tables import basis_names
from knightboard.workers.task import Row

_MOST_POINTS = 200
_MARKS = 5  # on a curve, so that it can be followed in grey

Legend = list[tuple[str, Style]]


def _thinned(count: int) -> np.ndarray:
    """Evenly spread indices, with the first and the last."""
    return np.unique(np.linspace(0, count - 1, min(count, _MOST_POINTS)).round().astype(int))


def _steps(axes: Axes, lines: dict[str, curves.Curve], subject: Subject, best: bool) -> Legend:
    """Draw rising curves from zero to the right edge. The last rise always has a mark."""
    legend, solvers = [], [x for x in subject.solvers if len(lines[x][0])]
    for at, solver in enumerate(solvers):
        legend.append((subject.name(solver), subject.style(solver)))
        # Ever thinner lines keep solvers visible where they coincide.
        width = 2 - at / max(len(solvers) - 1, 2)
        x, y = (values[_thinned(len(values))] for values in lines[solver])
        marks = sorted(range(len(x), 0, -max(1, len(x) // _MARKS)))
        x, y = np.r_[x[0], x, axes.get_xlim()[1]], np.r_[0, y, y[-1]]
        style = subject.style(solver, linewidth=width, label=legend[-1][0])
        axes.plot(x, y, drawstyle="steps-post", markevery=marks, **style)
    for solver in (x for x in subject.solvers if x not in solvers):
        # One that never passed lies along the axis, or a figure without its caption would hide it.
        cells = subject.group.solvers[solver]
        if all(time == np.inf for cell in cells for time in time_to(cell, best=best)):
            legend.append((subject.name(solver), subject.style(solver)))
            style = subject.style(solver, label=legend[-1][0], clip_on=False, zorder=3)
            axes.plot(axes.get_xlim(), (0, 0), markevery=[1], **style)
    return legend


def _ends(lines: dict[str, curves.Curve], subject: Subject) -> list[float]:
    starts = (lines[x][0] for x in subject.solvers)
    return [x[at] for x in starts if len(x) for at in (0, -1)] or [1.0]


def _remarks(subject: Subject, lines: dict[str, curves.Curve]) -> str:
    group, absent = subject.group, [x for x in subject.solvers if not len(lines[x][0])]
    partial = any(len(cells) < len(group.instances) for cells in group.solvers.values())
    words = " An instance that a solver did not meet counts as unsolved." * partial
    return words + (f" With no such run: {listing(absent)}." if absent else "")


def _within(
    axes: Axes, subject: Subject, x: str | None, *, best: bool, share: bool
) -> tuple[Legend, str]:
    """The runs that passed within each time, or each amount of the work that `x` names."""
    group, count = subject.group, len(subject.group.instances)
    lines = curves.cactus(group, best=best, work=x)
    passed = "at the best objective" if best and group.has_objective else group.success
    name_axes(axes, f"{x or 'time'} for one run", f"{'runs' if share else 'instances'} {passed}")
    logarithmic(axes, "x", _ends(lines, subject), count_label if x else seconds_label)
    if share:
        lines = {solver: (costs, weights / count) for solver, (costs, weights) in lines.items()}
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    else:
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    legend = _steps(axes, lines, subject, best)
    axes.set_ylim(0, 1.04 * (1 if share else count))
    return legend, _remarks(subject, lines)


def cactus(axes: Axes, subject: Subject, x: str | None = None, *, best: bool = False) -> Drawn:
    group, caption = subject.group, "Higher and further left is better."
    legend, remarks = _within(axes, subject, x, best=best, share=len(group.instances) == 1)
    if best:
        caption += " Only runs that ended with the best objective found count here."
    elif len(group.instances) > 1 and any(len(cell.rows) > 1 for cell in group.cells()):
        caption += " Each seed counts as a part of its instance."
    return Drawn("Cactus plot" + ", best answers" * best, caption + remarks, legend)


def runtime(axes: Axes, subject: Subject, x: str | None = None) -> Drawn:
    """Hoos and Stützle's run-time distribution. With an objective, a run must reach the best."""
    group = subject.group
    legend, remarks = _within(axes, subject, x, best=group.has_objective, share=True)
    where = group.instances[0].name if len(group.instances) == 1 else "all instances, pooled"
    caption = f"On {where}: the share of runs that {_goal(group)} within each {x or 'time'}."
    return Drawn("Run-time distribution", caption + remarks, legend)


def _goal(group: Group) -> str:
    return "ended at the best objective" if group.has_objective else f"were {group.success}"


def profile(axes: Axes, subject: Subject) -> Drawn:
    lines = curves.profile(subject.group, best=True)
    passed = "at the best objective" if subject.group.has_objective else subject.group.success
    name_axes(axes, "time, as a multiple of the quickest", f"runs {passed}")
    ends = [1, 2, *_ends(lines, subject)]
    logarithmic(axes, "x", ends, lambda x: f"{count_label(x)}×" * int(x >= 1))
    axes.set_xlim(left=0.93)
    legend = _steps(axes, lines, subject, best=True)
    axes.set_ylim(0, 1.04)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    caption = f"The share of runs that {_goal(subject.group)} within each multiple of the quickest "
    return Drawn("Performance profile", caption + "time." + _remarks(subject, lines), legend)


def gaps(axes: Axes, subject: Subject) -> Drawn:
    name_axes(axes, f"gap to {basis_names(subject.group).removeprefix('the ')}", "")
    names, widest = [], 0.0
    for at, solver in enumerate(subject.solvers):
        cells = subject.group.solvers[solver]
        every = [cell.instance.gap(row) for cell in cells for row in cell.rows]
        known = np.sort([gap for gap in every if gap is not None])
        names.append(subject.name(solver, "", f"{len(known):,}/{len(every):,}", most=22))
        if len(known):
            shown, widest = np.unique(known[_thinned(len(known))]), max(widest, known[-1])
            dots = subject.style(solver, linestyle="none", alpha=0.6, markersize=5)
            axes.plot(shown, np.full(len(shown), at), **dots)
            axes.plot(np.median(known), at, "|", color="#222222", markersize=14, mew=1.5)
    if widest > 3:
        axes.set_xscale("symlog", linthresh=0.1, linscale=0.7)
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set_xlim(-0.015, widest * 1.5)
    else:
        axes.set_xlim(-0.03 * (widest or 1), 1.05 * (widest or 1))
        axes.xaxis.set_major_locator(MaxNLocator(4))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{count_label(100 * x)}%"))
    name_rows(axes, [name.replace(" (", "\n(") if len(names) < 7 else name for name in names])
    caption = "A mark for each run, and a bar at the median. In brackets: runs with a gap, of all."
    return Drawn("Gaps", caption)


def traces(instance: Instance, subject: Subject) -> dict[str, Row]:
    """Each solver's first sound run that kept a trace, if the problem has an objective."""
    rows: dict[str, Row] = {}
    for solver, cell in instance.cells.items() if instance.best is not None else ():
        for row in cell.rows if solver in subject.solvers else ():
            if row["outcome"] == "ok" and row.get("trace"):
                rows[solver] = row
                break
    return rows


def improving(instance: Instance, subject: Subject) -> int:
    """How many of those runs moved on from their first objective or bound."""
    return sum(
        any(len({point[at] for point in row["trace"]} - {None}) > 1 for at in (1, 2))
        for row in traces(instance, subject).values()
    )


def progress(axes: Axes, subject: Subject, instance: Instance) -> Drawn:
    name_axes(axes, "time", "objective")
    rows, legend, has_bounds = traces(instance, subject), [], False
    times: list[float] = []
    for solver, row in rows.items():
        points = [row["trace"][at] for at in _thinned(len(row["trace"]))]
        points.append([max(seconds_of(row), points[-1][0]), *points[-1][1:]])
        seconds, objective, bound = np.array(points, dtype=float).T
        seconds = np.maximum(seconds, 1e-6)
        times += [seconds[0], seconds[-1]]
        legend.append((subject.name(solver), subject.style(solver)))
        style = subject.style(solver, drawstyle="steps-post", markevery=[-1])
        axes.plot(seconds, objective, label=legend[-1][0], **style)
        if not np.isnan(bound).all():
            has_bounds = True
            style.update(linestyle=":", markerfacecolor="white")
            axes.plot(seconds, bound, **style)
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
    dotted = {"color": "#39424d", "linestyle": ":", "marker": "o", "mfc": "white", "ms": 4}
    legend += [("a solver's bound", dotted)] * has_bounds
    caption = f"On {instance.name}, for each solver's first seed, as the solver reported them."
    return Drawn("Objective and bound over time", caption, legend)
