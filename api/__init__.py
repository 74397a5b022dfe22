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

__all__ = list(_HOMES)


def __getattr__(name: str) -> _typing.Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = getattr(_importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    globals()[name] = value
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
