"""The charts of a comparison: those that its report shows, and any one by its name."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from matplotlib.axes import Axes

from knightboard.experiments.analysis.cells import Group, groups_of, is_number
from knightboard.experiments.runs import Runs
from knightboard.reports.comparison import charts, trends
from knightboard.reports.comparison.canvas import COLUMN, Chart, Sheet, add_legend, fill
from knightboard.reports.comparison.choosing import choose_group, only
from knightboard.reports.comparison.subject import Subject, palette
from knightboard.reports.comparison.tables import MANY_SEEDS
from knightboard.support.errors import InputError
from knightboard.support.values import brief, choice

PICTURES = (
    *("cactus", "cactus-best", "profile", "runtime", "trace"),
    *("success", "time", "gap", "work", "solvable"),
)
_MOST_TRACES, _MOST_PARAMETERS = 2, 4

Named = tuple[str, Chart]  # the name is for its file


def report_charts(subject: Subject) -> Iterator[Named]:
    """Every chart that has something to show."""
    group, scores = subject.group, subject.scores
    if any(x.solved for x in scores):
        yield "cactus", partial(charts.cactus, subject=subject)
        if any(x.at_best < x.solved for x in scores):
            yield "cactus-best", partial(charts.cactus, subject=subject, best=True)
        if len(scores) > 1:
            yield "profile", partial(charts.profile, subject=subject)
        seeded = (x for x in group.cells() if len(x.rows) >= MANY_SEEDS and x.solved())
        if len(group.instances) > 1 and (last := [x.instance for x in seeded][-1:]):
            yield "runtime", partial(charts.runtime, subject=subject.on(only(group, last[0].name)))
    if subject.sorter.varies("size"):
        yield "success", partial(trends.success, subject=subject, x="size")
        yield "time", partial(trends.time, subject=subject, x="size")
    else:
        if any(x.solved < 1 and x.runs > 1 for x in scores):
            yield "success", partial(trends.success_bars, subject=subject)
        if len(group.instances) > 2 and not subject.sorter.studied():
            yield "time", partial(trends.time, subject=subject, x="instance")
    yield from _by_parameter(subject)
    if any(x.gap for x in scores):
        yield "gap", partial(charts.gaps, subject=subject)
    ranked = sorted(group.instances, key=lambda x: -charts.improving(x, subject))
    for at, instance in enumerate(ranked[:_MOST_TRACES], 1):
        if charts.improving(instance, subject):
            yield f"trace-{at}", partial(charts.progress, subject=subject, instance=instance)


def _by_parameter(subject: Subject) -> Iterator[Named]:
    """Effort peaks where instances stop having solutions, so it is drawn over both sorts."""
    group, scores, whole = subject.group, subject.scores, subject.whole
    if group.infeasible and whole is not subject:
        return
    studied = whole.sorter.studied()
    for x in [*studied, *subject.sorter.tuned(least=3)][:_MOST_PARAMETERS]:
        effort = whole if x in studied else subject
        if not (solvers := _varying(effort, x)):
            continue
        if x in studied and whole is not subject:
            yield f"solvable-{x}", partial(trends.solvable, subject=whole, x=x)
        if (x not in studied or subject.sorter.varies(x)) and _varying(subject, x):
            if any(own.at_best < 1 for own in scores):
                yield f"success-{x}", partial(trends.success, subject=subject, x=x)
            if any(own.gap for own in scores):
                yield f"gap-{x}", partial(trends.gap, subject=subject, x=x)
        yield f"time-{x}", partial(trends.time, subject=effort, x=x)
        if solvers & trends.work_units(effort).keys():
            yield f"work-{x}", partial(trends.work, subject=effort, x=x)


def _varying(subject: Subject, x: str) -> set[str]:
    """The solvers that would have a line against this parameter."""
    try:
        lines = subject.sorter.along(x, subject.solvers).lines.values()
    except InputError:  # it has too many words for an axis
        return set()
    return {cells[0].solver for line in lines for cells in line.values()}


def plot(runs: Runs, picture: Any, kind: Any, x: Any, instance: Any, ax: Any) -> Axes:
    picture = choice(picture, "picture", PICTURES)
    if not isinstance(ax, Axes | None):
        raise InputError(f"ax is one matplotlib Axes, not {brief(ax)}")
    if not isinstance(x, str | None):
        raise InputError(f'x is the name of a parameter, as "size", not {brief(x)}')
    groups = groups_of(runs)
    group = choose_group(groups, kind, instance)
    if picture in ("work", "solvable") and not group.infeasible:
        group = group.whole
    chart = _chart(Subject(runs, group, palette(groups)), picture, x)
    if ax is not None:
        add_legend(ax, chart(ax))
        return ax
    from matplotlib import pyplot, rcParams

    # In proportion to the user's font, so that it reads once it is scaled to a column.
    figure, font = pyplot.figure(), rcParams["font.size"]
    try:
        return fill(figure, chart, Sheet(COLUMN.width * font / COLUMN.font, font))[0]
    except InputError:
        pyplot.close(figure)
        raise


def _chart(subject: Subject, picture: str, x: str | None) -> Chart:
    group = subject.group
    if picture in ("profile", "trace") and x not in (None, "time"):
        raise InputError(f"the picture {picture} has time on its x axis; leave out x")
    if picture in ("gap", "trace") and not group.has_objective:
        raise InputError(f"{group.name} has no {picture}: no run has an objective")
    if picture == "work" and not trends.work_units(subject):
        raise InputError(f"no solver of {group.name} reports its work; plot time")
    if picture == "profile":
        return partial(charts.profile, subject=subject)
    if picture == "trace":
        traced = [one for one in group.instances if charts.traces(one, subject)]
        if not traced:
            raise InputError(f"no run of {group.name} kept a trace")
        instance = max(traced, key=lambda one: charts.improving(one, subject))
        return partial(charts.progress, subject=subject, instance=instance)
    if picture == "runtime":
        return partial(charts.runtime, subject=subject, x=_counter(group, x))
    if picture in ("cactus", "cactus-best"):
        best = picture == "cactus-best"
        return partial(charts.cactus, subject=subject, x=_counter(group, x), best=best)
    if x is None and picture == "gap":
        return partial(charts.gaps, subject=subject)
    if x is None:
        sorter = subject.sorter
        varied = ["size"] if sorter.varies("size") else sorter.studied()
        if picture == "success" and not varied:
            return partial(trends.success_bars, subject=subject)
        x = varied[0] if varied else "instance"
    drawing = {"success": trends.success, "time": trends.time, "gap": trends.gap}
    drawing |= {"work": trends.work, "solvable": trends.solvable}
    return partial(drawing[picture], subject=subject, x=x)


def _counter(group: Group, x: str | None) -> str | None:
    """The name in `stats` that stands in for time, if any."""
    if x in (None, "time", "seconds"):
        return None
    stats = (row.get("stats") or {} for cell in group.cells() for row in cell.rows)
    known = dict.fromkeys(key for own in stats for key, value in own.items() if is_number(value))
    if x not in known:
        raise InputError(f"here x is one of {', '.join(['time', *known])}, not {brief(x)}")
    return x
