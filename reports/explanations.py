"""An explanation, marked on its board."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from knightboard.problems.certificates.checking import proof_of
from knightboard.problems.explanation import Explanation, conflict_words, facts
from knightboard.problems.kinds import kind_of
from knightboard.problems.squares import Square
from knightboard.problems.terms.conditions import Condition, Setting
from knightboard.problems.terms.constraints import Visit
from knightboard.problems.terms.measures import Position
from knightboard.problems.terms.problem import measures_in
from knightboard.reports.views.choice import view_of
from knightboard.reports.views.terrain import FAULT, draw_legend
from knightboard.support.values import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_REPAIR = "#0b5fd0"
_MOST_NAMED, _LONGEST_LINE = 4, 210
_FINEST = 200  # squares to a side


def draw_explanation(axes: Axes, why: Explanation) -> str:
    """Draw the puzzle with the constraints of the conflict alone. Returns the finding in words."""
    kind, named = kind_of(why.asked), (*why.conflict, *why.given)
    if why.problem is None:
        view_of(why.asked).draw(axes, why.asked, None)
        return _lines([facts(why)["Conflict"]])
    settings = [x for x in kind.conditions(why.asked) if isinstance(x, Setting)]
    shown = kind.with_conditions(
        why.asked, settings + [x for x in named if not isinstance(x, Setting)]
    )
    view_of(shown).draw(axes, shown, None)
    marks = _mark_cause(axes, why)
    marks += _ring(axes, _squares(named), "conflict", FAULT, "o")
    marks += _ring(axes, _squares(why.repair or ()), "repair drops", _REPAIR, "s")
    if marks:
        legend = axes.get_legend()
        for handle, text in zip(legend.legend_handles, legend.texts, strict=True) if legend else ():
            assert handle is not None
            handle.set_label(text.get_text())
            marks.append(handle)
        draw_legend(axes, marks)
    lines = [conflict_words(why, _MOST_NAMED)] if why.conflict else []
    lines += [why.cause] if why.cause and (why.certificate or not why.conflict) else []
    return _lines(lines + [str(why.nearest)] * bool(why.nearest))


def _lines(texts: list[str]) -> str:
    short = (textwrap.shorten(printable(x), _LONGEST_LINE, placeholder=" ...") for x in texts)
    return "\n".join(textwrap.fill(x, 70) for x in short)


def _shape(axes: Axes) -> tuple[int, int]:
    left, right, bottom, top = axes.images[0].get_extent()
    return round(bottom - top), round(right - left)


def _squares(conditions: Iterable[Condition]) -> list[Square]:
    """Those that the conditions name. Regions are drawn with their constraints."""
    squares: list[Square] = []
    for condition in conditions:
        if isinstance(condition, Setting):
            squares += [condition.square] if condition.square else []
        elif isinstance(condition, Visit):
            squares += condition.squares
        else:
            squares += [x.square for x in measures_in(condition) if isinstance(x, Position)]
    return squares


def _ring(axes: Axes, squares: list[Square], label: str, colour: str, marker: str) -> list[Any]:
    from matplotlib.lines import Line2D

    if not squares:
        return []
    size = float(np.clip(300 / max(_shape(axes)), 14 if len(squares) <= 20 else 3, 56))
    style: dict[str, Any] = {"marker": marker, "ls": "", "mfc": "none", "mec": colour}
    width = min(2.0, size / 8)
    columns, rows = np.transpose(squares)[::-1]
    axes.plot(columns, rows, **style, ms=size, mew=width, zorder=4.5, clip_on=False, gid=label)
    return [Line2D([], [], **style, ms=9, mew=1.6, label=label)]


def _mark_cause(axes: Axes, why: Explanation) -> list[Any]:
    from matplotlib.colors import to_rgba
    from matplotlib.patches import Patch

    if why.certificate is None or why.problem is None:
        return []
    cells = proof_of(why.problem, why.certificate).marked
    shape = _shape(axes)
    if not len(cells):
        return []
    stride = -(-max(shape) // _FINEST)  # coarse enough that one square of a huge board shows
    rows, columns = np.divmod(cells, shape[1])
    image = np.zeros((-(-shape[0] // stride), -(-shape[1] // stride), 4))
    image[rows // stride, columns // stride] = to_rgba(FAULT, 0.3 if stride == 1 else 0.7)
    axes.imshow(image, extent=axes.images[0].get_extent(), interpolation="none", gid="cause")
    return [Patch(color=FAULT, alpha=0.3, linewidth=0, label="cause")]
