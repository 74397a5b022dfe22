"""The look that a report's charts share: axes, the solvers' colours, a legend, and SVG."""

import io
import math
import re
import warnings
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from knightboard.reports.comparison.rounding import shortened
from knightboard.reports.markup import data_address
from knightboard.support.values import printable

# Okabe and Ito's colours, without the yellow, and then some more. Shapes repeat the distinction.
_COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#222222", "#7b4ea3", "#8c6d31", "#8a8a8a", "#b2182b", "#6b8e23"),
)
_MARKERS = "osD^vPX<>hp*"
MOST_SOLVERS = len(_COLOURS)
_WIDTH, _PLOT_HEIGHT, _AXIS_HEIGHT, _LEGEND_ROW = 5.4, 2.5, 0.55, 0.19
_GREY = "#5b6470"

Styles = dict[str, dict[str, Any]]


class Picture(NamedTuple):
    title: str
    caption: str
    address: str  # empty if there is nothing to show


def styles_of(solvers: Sequence[str]) -> Styles:
    """How each of the first `MOST_SOLVERS` is drawn."""
    return {
        solver: {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.5}
        for solver, colour, marker in zip(solvers, _COLOURS, _MARKERS, strict=False)
    }


def varied(style: dict[str, Any], **changes: Any) -> dict[str, Any]:
    return style | changes


def label(name: str) -> str:
    return shortened(printable(name), 40)


def new_axes(x: str, y: str, styles: Styles) -> Axes:
    """Axes above a legend of these solvers. Fixed margins spare a second drawing."""
    names = [label(solver) for solver in styles]
    columns = max(1, min(4, 78 // (max(map(len, names), default=0) + 8)))
    below = _AXIS_HEIGHT + _LEGEND_ROW * math.ceil(len(names) / columns) + 0.05
    height = below + _PLOT_HEIGHT + 0.1
    figure = Figure(figsize=(_WIDTH, height))
    axes = figure.add_axes((0.135, below / height, 0.83, _PLOT_HEIGHT / height))
    axes.set_xlabel(x, fontsize=9, color=_GREY)
    axes.set_ylabel(y, fontsize=9, color=_GREY)
    axes.tick_params(labelsize=8.5, colors=_GREY, length=0, pad=5)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color("#b8bec6")
    axes.grid(color="#e8eaed", linewidth=0.7)
    axes.set_axisbelow(True)
    if styles:
        handles = [Line2D([], [], **style) for style in styles.values()]
        legend = figure.legend(
            handles, ["x"] * len(names), loc="lower center", ncols=columns, frameon=False,
            fontsize=8.5, borderaxespad=0, columnspacing=1.4, handlelength=1.6,
        )  # fmt: skip
        # Set afterwards: a legend drops names that start with "_", and reads "$" as mathematics.
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set(text=name, parse_math=False, usetex=False)
    return axes


def name_rows(axes: Axes, names: list[str]) -> None:
    """Give the y axis a row for each name, from the top, and make room for them."""
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set_ylim(len(names) - 0.4, -0.6)
    box, left = axes.get_position(), min(0.03 + 0.0125 * max(map(len, names)), 0.55)
    axes.set_position((left, box.y0, box.x1 - left, box.height))


def seconds_label(value: float) -> str:
    if value < 0.9995e-3:
        return f"{value * 1e6:g} µs"
    return f"{value * 1e3:g} ms" if value < 0.9995 else f"{value:,g} s"


def logarithmic(axes: Axes, which: str, values: Iterable[float], write: Any) -> None:
    """Make the "x" or "y" axis logarithmic around these values, with ticks that `write` names."""
    shown = list(values)
    low, high = min(shown) / 1.3, max(shown) * 1.3
    if high < 4 * low:
        low, high = low / 1.6, high * 1.6
    axes.set(**{f"{which}scale": "log", f"{which}lim": (low, high)})
    axis: Axis = getattr(axes, f"{which}axis")
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 200 * low else (1,), numticks=9))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: write(value)))


def svg(axes: Axes) -> str:
    """The address of a file in which text is text, and equal charts have equal bytes."""
    data, figure = io.BytesIO(), axes.figure
    assert isinstance(figure, Figure)
    with (
        matplotlib.rc_context({"svg.fonttype": "none"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser's fonts draw the text
        figure.savefig(data, format="svg", metadata={"Date": None, "Creator": None})
    return data_address(re.sub(rb">\n\s*<", b"><", data.getvalue()))
