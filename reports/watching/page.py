"""A film as one HTML page that needs no other file."""

import io
from typing import Any

import numpy as np

from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Result
from knightboard.problems.squares import Shape
from knightboard.reports.markup import data_address, render
from knightboard.reports.plots import own_style
from knightboard.reports.views.choice import view_of
from knightboard.reports.views.glyphs import LARGEST_WITH_GLYPHS, outline
from knightboard.reports.views.scene import EXPANDED, ROUTE
from knightboard.reports.views.terrain import FAULT
from knightboard.reports.watching.film import Film, outcome
from knightboard.support.stored import plain


def page(film: Film, result: Result) -> str:
    problem, scenes = film.problem, list(film.scenes(result))
    first = scenes[0][1]
    image, legend = _backdrop(problem, first.shape) if first.shape else ("", {})
    legend |= {scene.wrong_name: FAULT + "59" for _, scene in scenes if len(scene.wrong)}
    if any(len(scene.attacks) for _, scene in scenes):
        legend["attack"] = FAULT
    if first.shape and film.expanded:
        legend["expanded"] = EXPANDED + "59"
    frames = [
        {
            "caption": film.caption(frame.step),
            "expanded": frame.expanded,
            "note": scene.note,
            "text": scene.text,
            **{x: _flat(getattr(scene, x)) for x in ("pieces", "route", "attacks", "wrong")},
        }
        for frame, scene in scenes
    ]
    data = {
        "frames": frames,
        "curve": plain([(step.number, step.cost) for step in film.curve]),
        "expanded": _flat(film.expanded) if first.shape else [],
        "outcome": f"{outcome(result)}. {film.gap()}".strip(),
    }
    return render(
        "steps.html",
        solver=result.solver,
        seed=result.seed,
        about=kind_of(problem).describe(problem),
        cost=film.cost_name,
        shape=first.shape,
        image=image,
        piece=_piece(first.piece, max(first.shape)) if first.shape else None,
        legend=legend,
        colours={"route": ROUTE, "fault": FAULT, "expanded": EXPANDED},
        data=data,
    )


def _piece(name: str, side: int) -> str:
    """As an SVG path: a browser's own fonts would put it anywhere. On a large board, a dot."""
    from matplotlib.transforms import Affine2D

    shapes = outline(name if side <= LARGEST_WITH_GLYPHS else "dot").to_polygons(
        Affine2D().scale(1000)
    )
    size = 0.001 * max(side / 40, 1)
    return "".join(f"M{' '.join(f'{x:.3f}' for x in size * np.ravel(shape))}Z" for shape in shapes)


def _flat(points: Any) -> list[float]:
    numbers = np.asarray(points, float).round(2).ravel().tolist()
    return [int(x) if x.is_integer() else x for x in numbers]


@own_style()
def _backdrop(problem: Problem, shape: Shape) -> tuple[str, dict[str, str]]:
    """The board from edge to edge, and the colours of its legend by their names."""
    from matplotlib.colors import to_hex
    from matplotlib.figure import Figure

    rows, columns = shape
    figure = Figure(figsize=(5.5 * columns / max(shape), 5.5 * rows / max(shape)))
    axes, legend = figure.add_axes((0, 0, 1, 1)), {}
    view_of(problem).draw(axes, problem, None)
    axes.axis((-0.5, columns - 0.5, rows - 0.5, -0.5))
    axes.set_axis_off()
    if key := axes.get_legend():
        handle: Any
        for handle, text in zip(key.legend_handles, key.get_texts(), strict=True):
            colours = [handle.get_color()] if hasattr(handle, "get_color") else []
            colours = colours or [handle.get_facecolor(), handle.get_edgecolor()]
            names = [to_hex(colour, keep_alpha=True) for colour in colours]
            legend[text.get_text()] = next((x for x in names if x[-2:] != "00"), names[0])
        key.remove()
    data = io.BytesIO()
    figure.savefig(data, format="png", dpi=180)
    return data_address(data.getvalue()), legend
