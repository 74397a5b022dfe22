"""What charts share: scales, a legend, and the figures of the page and of files."""

import io
import math
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator
from matplotlib.transforms import ScaledTranslation

from knightboard.reports.comparison.subject import Style
from knightboard.reports.plots import own_style

AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}  # for the user's own words

_PLOT_HEIGHT = 0.56  # of the width
_LOOK: dict[Any, Any] = {
    **dict.fromkeys(["axes.spines.top", "axes.spines.right"], False),
    **dict.fromkeys(["xtick.major.size", "ytick.major.size"], 0),
    **dict.fromkeys(["xtick.major.pad", "ytick.major.pad"], 4),
    **dict.fromkeys(["axes.labelcolor", "xtick.color", "ytick.color"], "#39424d"),
    "axes.edgecolor": "#9aa1ab",
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e4e6ea",
    "grid.linewidth": 0.6,
}


class Drawn(NamedTuple):
    """The words that go with a chart."""

    title: str
    caption: str
    legend: Sequence[tuple[str, Style]] = ()  # only what is drawn


Chart = Callable[[Axes], Drawn]


class Sheet(NamedTuple):
    width: float  # inches
    font: float  # points


PAGE, COLUMN = Sheet(4.7, 9), Sheet(3.4, 8)


def name_axes(axes: Axes, x: str, y: str) -> None:
    axes.set_xlabel(x, **AS_TEXT)
    axes.set_ylabel(y, **AS_TEXT)


def name_rows(axes: Axes, names: list[str]) -> None:
    """Give the y axis a row for each name, from the top."""
    axes.set_yticks(range(len(names)), names, **AS_TEXT)
    axes.set_ylim(len(names) - 0.4, -0.6)


def seconds_label(value: float) -> str:
    if value < 0.9995e-3:
        return f"{value * 1e6:g} µs"
    return f"{value * 1e3:g} ms" if value < 0.9995 else f"{value:,g} s"


def count_label(value: float) -> str:
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= max(size, 1e4) and math.isclose(value, float(f"{value:.3g}")):
            return f"{value / size:g}{letter}"
    return f"{value:,.10g}"


def logarithmic(axes: Axes, which: str, values: Iterable[float], write: Any) -> None:
    """Make the "x" or "y" axis logarithmic around these values, with ticks that `write` names."""
    shown = list(values)
    low, high = min(shown) / 1.3, max(shown) * 1.3
    if high < 4 * low:
        low, high = low / 1.6, high * 1.6
    axes.set(**{f"{which}scale": "log", f"{which}lim": (low, high)})
    axis: Axis = getattr(axes, f"{which}axis")
    # Labels along x need far more room than those up y.
    fine, most = (40, 6) if which == "x" else (200, 9)
    subs = (1, 2, 5) if high < fine * low else (1,)
    axis.set_major_locator(LogLocator(subs=subs, numticks=most))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: write(value)))


def add_legend(axes: Axes, drawn: Drawn, **placing: Any) -> None:
    if not drawn.legend:
        return
    handles = [Line2D([], [], **style) for _, style in drawn.legend]
    legend = axes.legend(handles, ["x"] * len(handles), handlelength=2.6, **placing)
    # Set afterwards: a legend drops names that start with "_", and reads "$" as mathematics.
    for text, (name, _) in zip(legend.get_texts(), drawn.legend, strict=True):
        text.set(text=name, **AS_TEXT)


def fill(figure: Figure, chart: Chart, sheet: Sheet) -> tuple[Axes, Drawn]:
    """Draw a chart above its legend, on a figure of the sheet's width and the height it needs.

    The margins come from the lengths of the names, which spares a layout engine's second drawing.
    """
    axes = figure.add_subplot()
    drawn, em, width = chart(axes), sheet.font / 72, sheet.width
    columns = _columns([len(name) for name, _ in drawn.legend], width / em)
    rows = math.ceil(len(drawn.legend) / columns)
    is_slanted = any(tick.label1.get_rotation() for tick in axes.xaxis.majorTicks)
    below, height = em * (3.7 + 3 * is_slanted + 1.45 * rows), _PLOT_HEIGHT * width
    ticks = axes.yaxis.get_major_formatter().format_ticks(list(axes.get_yticks()))
    widest = max((len(line) for tick in ticks for line in tick.split("\n")), default=0)
    left = em * (0.62 * widest + 0.9 + 1.7 * bool(axes.get_ylabel()))
    left, total = min(left, 0.6 * width), below + height + em
    figure.set_size_inches(width, total)
    inner = width - left - 1.8 * em
    axes.set_position((left / width, below / total, inner / width, height / total))
    under = figure.transFigure + ScaledTranslation(0, 0.1 * em, figure.dpi_scale_trans)
    add_legend(
        axes, drawn, loc="lower center", bbox_to_anchor=(0.5, 0), bbox_transform=under,
        ncols=columns, frameon=False, borderaxespad=0, columnspacing=1.2, labelspacing=0.35,
        handletextpad=0.5, fontsize=sheet.font,
    )  # fmt: skip
    return axes, drawn


def _columns(lengths: list[int], room: float) -> int:
    """How many columns of a legend fit into so many ems. It fills them one by one."""
    for columns in range(min(len(lengths), 4), 1, -1):
        if sum(0.57 * max(part) + 4.3 for part in np.array_split(lengths, columns)) <= room + 1:
            return columns
    return 1


@contextmanager
def with_real_text() -> Iterator[None]:
    """Text stays text in SVG, and a PDF embeds TrueType fonts, as publishers ask."""
    with (
        own_style(),
        matplotlib.rc_context({"svg.fonttype": "none", "pdf.fonttype": 42}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a browser has its own fonts
        yield


def saved(figure: Figure, form: str, dpi: int = 300, **settings: Any) -> bytes:
    """A figure's file. Equal figures have equal bytes."""
    data = io.BytesIO()
    undated = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}
    figure.savefig(data, format=form, metadata=undated.get(form), dpi=dpi, **settings)
    return re.sub(rb">\n\s*<", b"><", data.getvalue()) if form == "svg" else data.getvalue()


def chart_file(chart: Chart, sheet: Sheet, form: str) -> tuple[bytes, Drawn]:
    with with_real_text(), matplotlib.rc_context(_LOOK | {"font.size": sheet.font}):
        figure = Figure()
        drawn = fill(figure, chart, sheet)[1]
        return saved(figure, form), drawn
