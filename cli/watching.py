"""The flags --show and --animate, and where a solver gave up."""

from collections.abc import Iterator

from knightboard.cli.jobs import Job
from knightboard.problems.results import Result
from knightboard.reports.views.choice import view_of
from knightboard.reports.watching.files import FRAMES, require_animation, require_small
from knightboard.reports.watching.film import Film
from knightboard.solvers.stepping import stepping_of, why_no_steps
from knightboard.support.errors import InputError

SHOWN = 100


def film_for(job: Job) -> Film | None:
    """None if the run is not to be watched. --show alone takes any solver."""
    flags, problem = job.flags, job.problem
    chosen = [name for name in ("frames", "every") if flags[name] is not None]
    if flags["animate"] is None:
        if chosen and not flags["show"]:
            raise InputError(f"--{chosen[0]} goes with --show or --animate; leave it out")
        if not chosen and (
            not flags["show"] or why_no_steps(problem, flags["solver"], watched=True)
        ):
            return None
    stepping = stepping_of(problem, flags["solver"], watched=True)
    frames = flags["frames"] if "frames" in chosen else FRAMES if flags["animate"] else SHOWN
    if flags["animate"] is not None:
        require_small(problem)
        require_animation(flags["animate"], frames)
    every = flags["every"] if "every" in chosen else 1
    return Film(problem, stepping.cost_name(problem), frames, every)


def show(job: Job, film: Film | None, result: Result) -> None:
    """A graph search leaps from state to state, so its solution is then played as well."""
    if film:
        job.print_boards(_boards(film))
    if result and (film is None or any(x.step.event == "expand" for x in film.frames)):
        job.show(result.solution)


def _boards(film: Film) -> Iterator[str]:
    view, frames = view_of(film.problem), film.frames
    for frame in frames:
        if frame is frames[-1] and film.has_gap:
            yield f"{film.gap()} --frames and --every show more."
        state, expanded = frame.step.state, film.expanded[: frame.expanded]
        board = None if state is None else view.state_text(film.problem, state, expanded)
        yield film.caption(frame.step) + (f"\n{board}" if board else "")


def last_text(result: Result) -> list[str]:
    """Where a solver gave up, if the board fits a terminal."""
    view, problem = view_of(result.problem), result.problem
    if result.last is None or not (board := view.state_text(problem, result.last)):
        return []
    note = view.scene(problem, result.last, is_last=True).note
    return [f"Where it gave up{f' ({note})' if note else ''}:\n{board}"]
