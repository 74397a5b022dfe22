"""The view of each kind of problem, imported when it is first asked for."""

from typing import Any

from knightboard.problems.base import Problem
from knightboard.reports.views.base import View


def view_of(problem: Problem) -> View[Any]:
    match problem.kind:
        case "path" | "longest":
            from knightboard.reports.views import routes

            return routes.VIEW
        case "tour":
            from knightboard.reports.views import tours

            return tours.VIEW
        case "queens":
            from knightboard.reports.views import queens

            return queens.VIEW
        case "pack" | "cover":
            from knightboard.reports.views import placements

            return placements.VIEW
        case "klondike":
            from knightboard.reports.views import klondike

            return klondike.VIEW
        case _:
            from knightboard.reports.views import spaces

            return spaces.VIEW
