"""Chessboard problems, solved exactly and by heuristics, with every answer checked.

>>> import knightboard as kb
>>> result = kb.solve(kb.ShortestPath(kb.Board.empty(8, 8), (0, 0), (7, 7)))
>>> result.status, result.objective
('optimal', 6)

Names load on first use, so importing the package is quick.
"""

import importlib as _importlib
import typing as _typing

__version__ = "0.1.0"

# Each public name, and the module that defines it.
_HOMES = {
    "Answer": "problems.results",
    "Board": "problems.board",
    "Comparison": "_comparison",
    "Count": "problems.results",
    "InputError": "problems.errors",
    "Klondike": "problems.klondike.problem",
    "LongestPath": "problems.routes.problem",
    "Problem": "problems.base",
    "Queens": "problems.queens.problem",
    "Result": "problems.results",
    "ShortestPath": "problems.routes.problem",
    "SolverError": "problems.errors",
    "StateSpace": "problems.spaces.problem",
    "Tour": "problems.tours.problem",
    "Verdict": "problems.results",
    "check": "problems.judge",
    "compare": "_compare",
    "count": "solvers.counting",
    "crosscheck": "_verify",
    "distances": "graphs.field",
    "generate": "_verify",
    "graph": "graphs.network",
    "is_valid_move": "problems.routes.checker",
    "list_solvers": "solvers.catalogue",
    "load_runs": "_compare",
    "model": "solvers.solve",
    "plot": "reports.plots",
    "route": "graphs.network",
    "solutions": "solvers.counting",
    "solve": "solvers.solve",
    "terrain_map": "problems.terrain_maps",
    "verify": "_verify",
    "write_graph": "reports.search_graph",
}

if _typing.TYPE_CHECKING:
    from knightboard._compare import compare as compare
    from knightboard._compare import load_runs as load_runs
    from knightboard._comparison import Comparison as Comparison
    from knightboard._verify import crosscheck as crosscheck
    from knightboard._verify import generate as generate
    from knightboard._verify import verify as verify
    from knightboard.graphs.field import distances as distances
    from knightboard.graphs.network import graph as graph
    from knightboard.graphs.network import route as route
    from knightboard.problems.base import Problem as Problem
    from knightboard.problems.board import Board as Board
    from knightboard.problems.errors import InputError as InputError
    from knightboard.problems.errors import SolverError as SolverError
    from knightboard.problems.judge import check as check
    from knightboard.problems.klondike.problem import Klondike as Klondike
    from knightboard.problems.queens.problem import Queens as Queens
    from knightboard.problems.results import Answer as Answer
    from knightboard.problems.results import Count as Count
    from knightboard.problems.results import Result as Result
    from knightboard.problems.results import Verdict as Verdict
    from knightboard.problems.routes.checker import is_valid_move as is_valid_move
    from knightboard.problems.routes.problem import LongestPath as LongestPath
    from knightboard.problems.routes.problem import ShortestPath as ShortestPath
    from knightboard.problems.spaces.problem import StateSpace as StateSpace
    from knightboard.problems.terrain_maps import terrain_map as terrain_map
    from knightboard.problems.tours.problem import Tour as Tour
    from knightboard.reports.plots import plot as plot
    from knightboard.reports.search_graph import write_graph as write_graph
    from knightboard.solvers.catalogue import list_solvers as list_solvers
    from knightboard.solvers.counting import count as count
    from knightboard.solvers.counting import solutions as solutions
    from knightboard.solvers.solve import model as model
    from knightboard.solvers.solve import solve as solve
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> _typing.Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = getattr(_importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
        globals()[name] = value
        return value

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
