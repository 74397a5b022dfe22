"""Pictures of results, problems and boards."""

from __future__ import annotations

import io
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from knightboard.problems.base import Problem
from knightboard.problems.board import Board
from knightboard.problems.explanation import Explanation
from knightboard.problems.judge import check
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Result
from knightboard.problems.terms.problem import Modelled, bare, is_varied, with_constraints
from knightboard.problems.verdict import Verdict
from knightboard.reports.views.choice import view_of
from knightboard.reports.views.overlay import draw_breaches
from knightboard.reports.views.scene import draw_scene
from knightboard.reports.views.terrain import draw_board, draw_ends, draw_legend
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, replacing, require_suffix, require_writable
from knightboard.support.memory import LEAST_PICTURE_MIB, require_memory
from knightboard.support.values import brief, printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Drawable = Result | Problem | Board | Explanation

FORMATS = (".svg", ".png", ".pdf", ".gif")
_SIZE = (7.0, 6.2)
_LONGEST_TITLE = 110  # characters; beyond, constraints are only counted
_TITLE_WIDTH, _LETTER_POINTS = 70, 5.5
_FRAME_MS, _LAST_FRAME_MS = 150, 2000


class Offer(NamedTuple):
    """A solution from outside, with the checker's word on it."""

    problem: Problem
    solution: Any
    verdict: Verdict


def plot(result: Drawable, ax: Any = None, *, solution: Any = None) -> Axes:
    """Draw a result, a problem, a board or an explanation on `ax`, or anew. Returns the axes.

    A problem may come with a solution, as `plot(problem, [1, 3, 0, 2])`. It is checked, and an
    invalid one is drawn with its attacks, its first illegal step or the constraint it breaks.
    """
    from matplotlib.axes import Axes

    if not isinstance(result, Drawable):
        raise InputError(f"expected a result, a problem or a board to plot, not {brief(result)}")
    is_problem = isinstance(result, Problem)
    if is_problem and solution is None and isinstance(ax, Iterable):
        is_grid_of_axes = isinstance(next(iter(getattr(ax, "flat", ())), None), Axes)
        ax, solution = (ax, None) if is_grid_of_axes else (None, ax)
    if not isinstance(ax, Axes | None) or (solution is not None and not is_problem):
        raise InputError(
            "write plot(result, ax) or plot(problem, ax, solution=...), where ax is one "
            "matplotlib Axes or left out; a solution needs its problem, not a board or a result"
        )
    item: Drawable | Offer = result
    if isinstance(result, Problem) and solution is not None:
        solution = list(solution) if isinstance(solution, Iterator) else solution
        item = Offer(result, solution, check(result, solution))
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots(figsize=_SIZE, layout="constrained")[1]
    if isinstance(item, Board):
        draw_legend(ax, draw_ends(ax, item.start, item.end) + draw_board(ax, item))
    elif isinstance(item, Problem):
        _draw(ax, item, None, "")
    else:
        _draw_answer(ax, item)
    return ax


def headline(result: Result) -> str:
    """The solver and its outcome, in a few words."""
    value = "" if result.objective is None else f", {result.objective:,}"
    is_open = result.bound is not None and result.status != "optimal"
    solver = f"{result.solver} ({result.edited})" if result.edited else result.solver
    return f"{solver}: {result.status}{value}" + (f" (bound {result.bound:,})" if is_open else "")


def _draw_answer(axes: Axes, item: Result | Offer | Explanation) -> tuple[Any, str]:
    """Returns the solution if it is valid, and the outcome in words."""
    if isinstance(item, Explanation):
        if item.status == "feasible" and item.result:
            return _draw_answer(axes, item.result)
        from knightboard.reports.explanations import draw_explanation

        _entitle(axes, item.asked, draw_explanation(axes, item))
        return None, ""
    problem = item.problem
    if isinstance(item, Result) and item.last is not None:
        _draw_last(axes, item)
        return None, ""
    if isinstance(item, Result):
        solution, outcome = item.solution, headline(item)
    elif item.verdict:
        solution, outcome = kind_of(problem).tidy(problem, item.solution), "valid"
    else:
        _draw_invalid(axes, problem, item.solution)
        _entitle(axes, problem, printable(f"not valid: {item.verdict.reason}"))
        return None, ""
    _draw(axes, problem, solution, outcome)
    return solution, outcome


def _draw_last(axes: Axes, result: Result) -> None:
    """Where a solver gave up, and what is wrong there."""
    view, problem = view_of(result.problem), result.problem
    scene = view.scene(problem, result.last, is_last=True)
    if scene.shape:
        view.draw(axes, problem, None)
    draw_scene(axes, scene)
    lines = [f"{headline(result)}; {result.reason or 'it gave up'}", scene.note]
    _entitle(axes, problem, "\n".join(map(printable, lines)))


def _draw_invalid(axes: Axes, problem: Problem, solution: Any) -> None:
    """One that keeps the puzzle's own rules, and so breaks a constraint, is drawn whole."""
    if isinstance(problem, Modelled) and is_varied(problem) and check(bare(problem), solution):
        solution = kind_of(problem).tidy(problem, solution)
        view_of(problem).draw(axes, problem, solution)
        draw_breaches(axes, problem, problem._trail(solution).squares)
    else:
        view_of(problem).draw_invalid(axes, problem, solution)


def _draw(axes: Axes, problem: Problem, solution: Any, outcome: str) -> None:
    view_of(problem).draw(axes, problem, solution)
    _entitle(axes, problem, outcome)


def _entitle(axes: Axes, problem: Problem, outcome: str) -> None:
    about = kind_of(problem).describe(problem)
    if isinstance(problem, Modelled) and problem.constraints and len(about) > _LONGEST_TITLE:
        count, about = (
            len(problem.constraints),
            kind_of(problem).describe(with_constraints(problem, ())),
        )
        about += f", with {count:,} constraint{'s' * (count > 1)}"
    lines, width = [printable(about[:1].upper() + about[1:]), *outcome.split("\n")], _room(axes)
    title = "\n".join(textwrap.fill(line, width) for line in lines).strip()
    axes.set_title(title, fontsize=10, loc="left", parse_math=False)


def _room(axes: Axes) -> int:
    """The characters in a line of the title, which must end before the next subplot begins."""
    place, figure = axes.get_subplotspec(), axes.figure
    if place is None or place.get_topmost_subplotspec().get_geometry()[1] == 1:
        return _TITLE_WIDTH
    share = axes.get_position(original=True).x1 - axes.get_position().x0
    points = share * figure.bbox.width * 72 / figure.dpi
    return min(max(int(points / _LETTER_POINTS), 12), _TITLE_WIDTH)


@contextmanager
def own_style() -> Iterator[None]:
    """For a picture that we write, from its figure to its file: no `matplotlibrc` has a say.

    The fixed salt gives equal pictures equal names for their parts.
    """
    from matplotlib import style

    with style.context(["default", {"svg.hashsalt": "knightboard"}]):
        yield


def _figure() -> tuple[Figure, Axes]:
    """A figure that pyplot does not know of, so that no window or global state is touched."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=_SIZE, layout="constrained")
    return figure, figure.add_subplot()


def require_picture(path: FilePath) -> None:
    require_suffix(path, "a picture", FORMATS, strict=True)
    require_writable(path)
    require_memory(LEAST_PICTURE_MIB)


@own_style()
def save_picture(path: FilePath, item: Result | Offer | Explanation) -> None:
    """Write a picture in the format that its name says. A GIF shows the solution step by step."""
    figure, axes = _figure()
    solution, outcome = _draw_answer(axes, item)
    with replacing(path) as draft:
        if draft.suffix.lower() != ".gif":
            figure.savefig(draft, dpi=150, bbox_inches="tight")
            return
        figure.draw_without_rendering()
        figure.set_layout_engine("none")  # every frame keeps the last one's layout
        frames, problem = [], item.asked if isinstance(item, Explanation) else item.problem
        for part in [] if solution is None else view_of(problem).frames(problem, solution):
            axes.clear()
            _draw(axes, problem, part, outcome)
            frames.append(_bitmap(figure))
        frames = frames or [_bitmap(figure)]
        durations = [_FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS]
        frames[0].save(draft, save_all=True, append_images=frames[1:], duration=durations, loop=0)


@own_style()
def save_panels(path: FilePath, results: Mapping[str, Result]) -> None:
    """Write one picture of several results, two to a row, each under its title."""
    from matplotlib.figure import Figure

    rows = -(-len(results) // 2)
    figure = Figure(figsize=(12, 5.2 * rows), layout="constrained")
    for place, (title, result) in enumerate(results.items(), 1):
        axes = figure.add_subplot(rows, 2, place)
        view_of(result.problem).draw(axes, result.problem, result.solution)
        axes.set_title(f"{title}\n{headline(result)}", fontsize=11, loc="left", parse_math=False)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=110, bbox_inches="tight")


def _bitmap(figure: Figure) -> Any:
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from PIL import Image

    pixels, size = FigureCanvasAgg(figure).print_to_buffer()
    return Image.frombytes("RGBA", size, pixels).convert("RGB")


@own_style()
def picture(item: Drawable, form: str = "svg") -> bytes:
    """A picture as the bytes of an "svg" or "png" file."""
    figure, axes = _figure()
    plot(item, axes)
    data = io.BytesIO()
    figure.savefig(data, format=form, dpi=90, bbox_inches="tight")
    return data.getvalue()
