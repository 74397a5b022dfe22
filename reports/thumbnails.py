"""Pictures small enough to stand inside a page."""

from __future__ import annotations

import io
import textwrap
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from knightboard.problems.base import Problem
from knightboard.problems.results import Result
from knightboard.reports.markup import data_address
from knightboard.reports.plots import Drawable, picture
from knightboard.reports.views.choice import view_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.text import Text

_LARGEST_SVG = 60_000
_LONGEST_LINE = 68
_SIDE, _FONT = 4.4, 8.3  # inches and points: on a phone, the text is still 9 px high


def small_picture(item: Drawable) -> str:
    """The address of a picture."""
    solution = item.solution if isinstance(item, Result) else None
    return data_address(compact(partial(picture, item), solution))


def compact(file: Callable[[str], bytes], solution: Any) -> bytes:
    """A drawing, or else a bitmap of few colours, which stays small however long the route."""
    if solution is None or len(solution) <= 200:
        drawing = file("svg")
        if len(drawing) <= _LARGEST_SVG:
            return drawing
    from PIL import Image

    bitmap, data = Image.open(io.BytesIO(file("png"))).convert("RGB"), io.BytesIO()
    bitmap.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(data, "png")
    return data.getvalue()


def legible_figure(problem: Problem, solution: Any) -> tuple[Figure, bool]:
    """A narrow picture with text of one size, and whether all of its text found room."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from matplotlib.transforms import offset_copy

    figure = Figure(figsize=(_SIDE, _SIDE))
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0.07, 0.07, 0.93, 0.93))
    view_of(problem).draw(axes, problem, solution)
    if not axes.axison:
        axes.set_position((0, 0, 1, 1))
    axes.tick_params(labelsize=_FONT)
    axes.xaxis.label.set_fontsize(_FONT)
    if legend := axes.get_legend():
        names = [x.get_text() for x in legend.get_texts()]
        handles: list[Any] = legend.legend_handles
        axes.legend(
            handles, names, loc="upper left", bbox_to_anchor=(0, 0), frameon=False,
            bbox_transform=offset_copy(axes.transAxes, figure, y=-2.2 * _FONT, units="points"),
            ncols=max(1, min(4, 60 // (max(map(len, names)) + 6))), fontsize=_FONT, handlelength=1,
            borderaxespad=0, borderpad=0, columnspacing=1.2,
        )  # fmt: skip
    axes.apply_aspect()
    by_size: dict[Any, list[Text]] = {}
    for text in axes.texts:
        by_size.setdefault(text.get_fontsize(), []).append(text)
    is_whole = True
    for size, texts in by_size.items():
        for text in texts:
            text.set_fontsize(_FONT)
            if len(words := text.get_text()) > _LONGEST_LINE:  # or it would shrink the whole
                text.set_text(textwrap.fill(words, _LONGEST_LINE))
        # Labels of one size are of one sort, such as move numbers. Some of them would mislead.
        if size < _FONT and not _lie_apart(texts):
            is_whole = False
            for text in texts:
                text.remove()
    return figure, is_whole


def _lie_apart(texts: list[Text]) -> bool:
    left, low, right, high = np.array([x.get_window_extent().padded(-0.5).extents for x in texts]).T
    meets = (left[:, None] < right) & (low[:, None] < high)
    return int((meets & meets.T).sum()) <= len(texts)  # each meets itself
