"""Writing an animation in the format that its name says."""

from pathlib import Path

from knightboard.problems.base import Problem
from knightboard.problems.results import Result
from knightboard.reports.views.choice import view_of
from knightboard.reports.watching.film import Film
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, require_suffix, require_writable, write_text
from knightboard.support.memory import LEAST_PICTURE_MIB, require_memory

FRAMES = 300
MAX_SIDE = 200
MAX_GIF_FRAMES = 1000  # each is held in memory until all are written


def require_animation(path: FilePath, frames: int = FRAMES) -> None:
    require_suffix(path, "an animation", (".gif", ".html"), strict=True)
    require_writable(path)
    require_memory(LEAST_PICTURE_MIB)
    if _is_gif(path) and frames > MAX_GIF_FRAMES:
        raise InputError(
            f"a GIF takes up to {MAX_GIF_FRAMES:,} frames; keep fewer, or write an .html page"
        )


def require_small(problem: Problem) -> None:
    shape = view_of(problem).scene(problem, ()).shape
    if shape and max(shape) > MAX_SIDE:
        raise InputError(
            f"an animation takes boards of up to {MAX_SIDE} squares a side, not {max(shape):,}; "
            "use a smaller one"
        )


def save_animation(path: FilePath, film: Film, result: Result) -> None:
    from knightboard.reports.watching.gif import write_gif
    from knightboard.reports.watching.page import page

    if _is_gif(path):
        write_gif(path, film, result)
    else:
        write_text(path, page(film, result))


def _is_gif(path: FilePath) -> bool:
    return Path(path).suffix.lower() == ".gif"
