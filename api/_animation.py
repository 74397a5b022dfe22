"""Animations: a watched run joined to its pictures."""

import html

from knightboard.problems.base import Problem
from knightboard.problems.budget import Budget, Run
from knightboard.problems.results import Result
from knightboard.reports.watching import files
from knightboard.reports.watching.film import Film
from knightboard.reports.watching.page import page
from knightboard.solvers.choice import SolverLike
from knightboard.solvers.stepping import stepping_of
from knightboard.solvers.watching import watch
from knightboard.support.files import FilePath
from knightboard.support.values import whole


class Animation:
    """What `animate` returns. Jupyter shows it as the HTML page; `result` is the run's."""

    def __init__(self, film: Film, result: Result) -> None:
        self._film, self.result = film, result

    def save(self, path: FilePath) -> None:
        """Write a .gif, or an .html page."""
        files.require_animation(path, len(self._film.frames) - 2)
        files.save_animation(path, self._film, self.result)

    def __repr__(self) -> str:
        return f"<Animation of {self.result.solver}, {len(self._film.frames):,} frames>"

    def _repr_html_(self) -> str:
        source = html.escape(page(self._film, self.result))
        style = "width:100%;height:620px;border:0"
        return f'<iframe title="Steps" sandbox="allow-scripts" style="{style}" srcdoc="{source}"></iframe>'  # noqa: E501


def animate(
    problem: Problem,
    solver: SolverLike,
    path: FilePath | None = None,
    *,
    seed: int = 0,
    frames: int = files.FRAMES,
    every: int = 1,
    max_steps: int | None = None,
    time_limit: float | None = None,
) -> Animation:
    """Watch the run that `solve` makes, and write it to `path` as a .gif or an .html page.

    It shows the start, the next `frames` steps and the result. With `every=10` it keeps one step
    in ten, and so reaches ten times as far. The rest of the run goes at full speed.
    """
    run = Run(seed, budget=Budget(time_limit, max_steps=max_steps))
    stepping = stepping_of(problem, solver, watched=True)
    film = Film(problem, stepping.cost_name(problem), frames, every)
    files.require_small(problem)
    if path is not None:
        files.require_animation(path, whole(frames, "frames"))
    animation = Animation(film, watch(problem, solver, run, film.see))
    if path is not None:
        animation.save(path)
    return animation
