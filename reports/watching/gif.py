"""A film as a GIF: the board, and the curve of costs beside it."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Result
from knightboard.reports.plots import own_style
from knightboard.reports.views.choice import view_of
from knightboard.reports.views.scene import ROUTE, draw_scene
from knightboard.reports.views.terrain import INK
from knightboard.reports.watching.film import Film, outcome
from knightboard.support.files import FilePath, replacing
from knightboard.support.values import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHORTEST_MS, _LONGEST_MS, _WHOLE_MS, _LAST_MS = 80, 800, 12_000, 3000


@own_style()
def write_gif(path: FilePath, film: Film, result: Result) -> None:
    first, *others = _bitmaps(film, result)
    each = min(max(_WHOLE_MS // (len(others) + 1), _SHORTEST_MS), _LONGEST_MS)
    durations = [each] * len(others) + [_LAST_MS]
    with replacing(path) as draft:
        first.save(draft, save_all=True, append_images=others, duration=durations, loop=0)


def _bitmaps(film: Film, result: Result) -> Iterator[Any]:
    """What stays the same is drawn once, and each frame over a copy of it."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from PIL import Image

    problem, scenes = film.problem, list(film.scenes(result))
    figure = Figure(figsize=(9, 5.4), dpi=90, layout="constrained")
    figure.get_layout_engine().set(rect=(0, 0, 1, 0.8))  # type: ignore[union-attr,call-arg]
    canvas: Any = FigureCanvasAgg(figure)
    board, chart = figure.subplots(1, 2, width_ratios=(3, 2))
    if has_board := scenes[0][1].shape is not None:
        view_of(problem).draw(board, problem, None)
    else:
        board.set_axis_off()
    xs, ys = _draw_curve(chart, film)
    words: dict[str, Any] = {"va": "top", "color": INK, "parse_math": False}
    about = f"{result.solver}: {kind_of(problem).describe(problem)}"
    figure.text(0.02, 0.98, _fitted(about), fontsize=10, **words)
    canvas.draw()
    backdrop, fixed = canvas.copy_from_bbox(figure.bbox), set(board.get_children())
    caption = figure.text(0.02, 0.935, "", fontsize=13, fontweight="bold", **words)
    note = figure.text(0.02, 0.875, "", fontsize=10, **words)
    (past,) = chart.plot([], [], color=ROUTE, lw=1.6)
    (dot,) = chart.plot([], [], "o", color=ROUTE, clip_on=False)
    for at, (frame, scene) in enumerate(scenes):
        canvas.restore_region(backdrop)
        draw_scene(board, scene, film.expanded[: frame.expanded] if has_board else ())
        added = sorted((x for x in board.get_children() if x not in fixed), key=lambda x: x.zorder)
        ending = f"{outcome(result)}. {film.gap()}" * (at == len(scenes) - 1)
        caption.set_text(film.caption(frame.step))
        note.set_text("\n".join(_fitted(x) for x in (scene.note, ending) if x))
        past.set_data(xs[: at + 1], ys[: at + 1])
        dot.set_data(xs[at : at + 1], ys[at : at + 1])
        for artist in (*added, caption, note, past, dot):
            figure.draw_artist(artist)
        for artist in added:
            artist.remove()
        pixels = Image.frombytes("RGBA", canvas.get_width_height(), bytes(canvas.buffer_rgba()))
        yield pixels.convert("RGB").quantize(256, Image.Quantize.FASTOCTREE)


def _fitted(text: str) -> str:
    return textwrap.shorten(printable(text), 116, placeholder=" ...")


def _draw_curve(axes: Axes, film: Film) -> tuple[list[int], list[float]]:
    from matplotlib.ticker import MaxNLocator

    xs = [step.number for step in film.curve]
    ys = [float("nan") if step.cost is None else step.cost for step in film.curve]
    axes.plot(xs, ys, color="#c4cad1", lw=1.2)
    axes.set(xlabel="step", ylabel=film.cost_name)
    axes.set_box_aspect(1)
    axes.autoscale_view()
    axes.autoscale(False)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    axes.spines[["top", "right"]].set_visible(False)
    return xs, ys
